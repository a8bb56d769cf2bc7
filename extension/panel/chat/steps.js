// The small things between messages: steps, reasoning and answered cards. Each is a line that opens.

import { fill, h } from "../dom.js";
import { fromHost, phraseFromHost } from "../host-text.js";
import { t } from "../i18n.js";
import { icon } from "../icons.js";
import { button, code } from "../ui.js";
import { callText, cardBody, cardTitle } from "./cards.js";

/** @import { Child } from "../dom.js" */

// More lines than this fold into one when the work has moved on.
const MOST_UNFOLDED = 3;
const MOST_WHILE_RUNNING = 8;
// What the user is reading, or must check.
const KEPT_IN_VIEW = "[open], .unknown, .running";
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
  #counts = { lines: 0, steps: 0, failed: 0 };
  /** The newest lines, while the earlier ones are hidden. @type {HTMLElement[] | null} */
  #latest = [];
  #earlier = Object.assign(
    button(t("Show earlier steps"), () => this.#showAll(), "quiet"),
    { hidden: true },
  );
  #lines = h("div", { class: "lines" }, this.#earlier);
  #label = h("span");
  #summary = h("summary", { hidden: true }, icon("chevron"), this.#label);
  element = h("details", { class: "fold steps", open: true }, this.#summary, this.#lines);

  /** @param {HTMLElement} node */
  add(node) {
    this.#lines.append(node);
    this.#count(node, 1);
    if (!this.#latest || this.#latest.push(node) <= MOST_WHILE_RUNNING) return;
    const oldest = this.#latest.shift();
    if (!oldest || oldest.matches(KEPT_IN_VIEW)) return;
    oldest.hidden = true;
    this.#earlier.hidden = false;
  }

  /** @param {HTMLElement} old @param {HTMLElement} node */
  replaced(old, node) {
    node.hidden = old.hidden;
    this.#latest &&= this.#latest.map((each) => (each === old ? node : each));
    this.#count(old, -1);
    this.#count(node, 1);
  }

  /** The work has moved on. */
  finish() {
    if (this.#summary.hidden || this.#lines.querySelector(`:scope > :is(${KEPT_IN_VIEW})`)) return;
    this.element.open = false;
    this.#showAll();
  }

  #showAll() {
    if (this.#earlier.matches(":focus")) this.#summary.focus();
    for (const node of this.#lines.querySelectorAll(":scope > .step[hidden]")) node.removeAttribute("hidden");
    this.#earlier.hidden = true;
    this.#latest = null;
  }

  /** @param {HTMLElement} node @param {1 | -1} change */
  #count(node, change) {
    const counts = this.#counts;
    counts.lines += change;
    if (!node.matches(".decided, .reasoning")) counts.steps += change;
    if (node.matches(".failed")) counts.failed += change;
    this.#summary.hidden = counts.steps < 2 || counts.lines <= MOST_UNFOLDED;
    this.#label.textContent = counts.failed ? t("{steps} steps, {failed} failed", counts) : t("{steps} steps", counts);
  }
}
