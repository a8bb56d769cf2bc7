import { h, stylesheet } from "../dom.js";
import { t } from "../i18n.js";

stylesheet(import.meta.resolve("./plan.css"));

/** @param {{steps: {text: string, done: boolean}[]}} data */
export function render({ steps }) {
  const done = steps.filter((step) => step.done).length;
  const items = steps.map((step) =>
    h("li", {}, h("label", {}, h("input", { type: "checkbox", checked: step.done, disabled: true }), step.text)),
  );
  return h(
    "section",
    { class: "box plan", "aria-label": t("Plan") },
    h("strong", {}, t("Plan: {done} of {total} done", { done, total: steps.length })),
    h("ul", {}, items),
  );
}
