import { h } from "../dom.js";
import { call } from "../host.js";
import { fromHost, t } from "../i18n.js";
import { actions, button } from "../ui.js";

/** @param {{change: string, text: string}} data */
export function render({ change, text }) {
  const undo = button(t("Undo"), async () => {
    await call("UndoTabChange", { change });
    undo.replaceWith(h("span", { class: "badge" }, t("Undone")));
  });
  return actions(h("span", { class: "grow" }, fromHost(text)), undo);
}
