import { h, stylesheet } from "../dom.js";
import { t } from "../i18n.js";
import { icon } from "../icons.js";

stylesheet(import.meta.resolve("./plan.css"));

/** @param {{steps: {text: string, done: boolean}[]}} data */
export function render({ steps }) {
  const done = steps.filter((step) => step.done).length;
  const items = steps.map((step) =>
    h(
      "li",
      { class: step.done ? "done" : "" },
      icon(step.done ? "ticked" : "ring"),
      step.done && h("span", { class: "unseen" }, t("Done:")),
      step.text,
    ),
  );
  return h(
    "div",
    { class: "box plan", role: "group", "aria-label": t("Plan") },
    h("strong", {}, t("Plan: {done} of {total} done", { done, total: steps.length })),
    h("ul", {}, items),
  );
}
