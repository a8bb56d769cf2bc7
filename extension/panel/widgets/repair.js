// Offers the repaired script of a skill that the model had to finish.

import { fill, h, stylesheet } from "../dom.js";
import { call } from "../host.js";
import { t } from "../i18n.js";
import { actions, button, notice } from "../ui.js";

stylesheet(import.meta.resolve("./repair.css"));

/** @param {Wire.Recording} recording @param {{conversation: string}} chat */
export function render({ id, name, diff, saved }, { conversation }) {
  const updated = notice("success", t("/{name} is updated.", { name }));
  if (saved) return updated;
  const lines = diff.split("\n").filter((line) => !line.startsWith("@@"));
  const shown = lines.map((line) => h(line[0] === "+" ? "ins" : line[0] === "-" ? "del" : "span", null, line));
  const update = async () => {
    await call("SaveRecording", { conversation, recording: id });
    fill(holder, updated);
  };
  const holder = h(
    "div",
    { class: "box stack" },
    h("strong", null, t("Update /{name} to fit the page?", { name })),
    h("pre", { class: "verbatim script-diff" }, shown),
    actions(button(t("Update the script"), update, "primary")),
  );
  return holder;
}
