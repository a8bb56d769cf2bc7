// What a task really sent, from the browser's own network events.

import { h } from "../dom.js";
import { t } from "../i18n.js";
import { wrappingAddresses } from "../ui.js";

/** @param {{rows: {ok: boolean, text: string}[], more: number}} data */
export function render({ rows, more }) {
  const lines = rows.map(({ ok, text }) =>
    h(
      "div",
      { class: "sent-line" },
      h("span", { class: `badge ${ok ? "success" : "error"}` }, ok ? t("Sent") : t("Failed")),
      h("span", { class: "mono" }, wrappingAddresses(text)),
    ),
  );
  return h("div", { class: "hint" }, lines, more > 0 && t("and {count} more", { count: more }));
}
