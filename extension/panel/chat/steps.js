// The small things between messages: steps, reasoning and answered cards. Each is a line that opens.

import { fill, h } from "../dom.js";
import { fromHost, phraseFromHost } from "../host-text.js";
import { t } from "../i18n.js";
import { icon } from "../icons.js";
import { code } from "../ui.js";
import { callText, cardBody, cardTitle } from "./cards.js";

/** @import { Child } from "../dom.js" */

// More lines than this fold into one when the work has moved on.
const MOST_UNFOLDED = 3;
const MARKS = /** @type {const} */ ({ done: "check", failed: "alert", rejected: "close", unknown: "alert" });

// The plan and the question that these bring up say it all.
const SELF_EVIDENT = ["update_plan", "ask_user"];

/** @param {Wire.Item} item */
export function isWorthShowing(item) {
  return item.kind !== "step" || item.status === "failed" || !SELF_EVIDENT.includes(item.tool);
}

/** Details are built on first sight, as a step's result can be a whole page.
 * @param {string} status @param {Node} mark @param {Child} label @param {() => Child} details */
function line(status, mark, label, details) {
  const body = h("div", { class: "step-details stack" });
  const summary = h("summary", null, mark, h("span", { class: "grow" }, label));
  const ontoggle = () => body.hasChildNodes() || fill(body, details());
  return h("details", { class: `step ${status}`, ontoggle }, summary, body);
}

/** @param {Wire.StepItem} step */
export function drawStep({ status, summary, tool, arguments: values, result, milliseconds }) {
  const notes = { failed: t("Failed"), rejected: t("Rejected"), unknown: t("Outcome unknown") };
  const note = status !== "running" && status !== "done" && h("span", { class: "step-note" }, notes[status]);
  const mark = status === "running" ? h("span", { class: "spinner" }) : icon(MARKS[status]);
  return line(status, mark, [phraseFromHost(summary), " ", note], () => [
    status === "unknown" && h("p", null, t("This may or may not have happened. Pie has not repeated it.")),
    code(callText(tool, values)),
    result !== "" &&
      (status === "failed" || status === "rejected"
        ? h("p", { class: "cause", tabIndex: 0 }, fromHost(result.replace(/^Error: /m, "")))
        : Object.assign(code(result), { tabIndex: 0 })),
    milliseconds > 0 && h("p", { class: "hint" }, t("{count} ms", { count: Math.round(milliseconds) })),
  ]);
}

/** @param {Wire.CardItem} item */
export function drawAnsweredCard({ card, decision }) {
  const approved = decision?.choice.startsWith("approve");
  const verdict = !decision
    ? t("Not answered, so not approved")
    : approved
      ? t("You approved this")
      : t("You rejected this");
  return line("decided", icon("shield"), verdict, () => [
    h("div", { class: "card" }, h("h2", null, cardTitle(card)), cardBody(card), decision?.reason || null),
  ]);
}

/** @param {Text} reasoning It may go on growing. */
export function drawReasoning(reasoning) {
  return line("reasoning", icon("spark"), t("Reasoning"), () => h("p", { class: "thought" }, reasoning));
}

export class StepGroup {
  lines = h("div", { class: "lines" });
  #label = h("span");
  #summary = h("summary", { hidden: true }, icon("chevron"), this.#label);
  element = h("details", { class: "fold steps", open: true }, this.#summary, this.lines);

  /** @param {boolean} finished */
  update(finished) {
    const count = (/** @type {string} */ selector) => this.lines.querySelectorAll(selector).length;
    const steps = count(":scope > :not(.decided, .reasoning)");
    const long = steps > 1 && this.lines.childElementCount > MOST_UNFOLDED;
    const failed = count(":scope > .failed");
    this.#summary.hidden = !long;
    this.#label.textContent = failed
      ? t("{steps} steps, {failed} failed", { steps, failed })
      : t("{steps} steps", { steps });
    // What the user is reading, or must check, stays in view.
    if (finished && long && !count(":scope > :is([open], .unknown, .running)")) this.element.open = false;
  }
}
