// What Pie asks the user: approval cards and questions.

import { h, uniqueId } from "../dom.js";
import { call } from "../host.js";
import { fromHost, ifFromHost, t } from "../i18n.js";
import { icon } from "../icons.js";
import { actions, button, code, fold } from "../ui.js";

// A click that was meant for whatever stood there a moment ago must not approve.
const ARMING_MS = 400;

/** Right-to-left text must not reorder what stands beside it. @param {string} text */
const isolated = (text) => h("bdi", null, text);

/** A card for several calls joins their summaries, and has a "Then" for each after the first. @param {Wire.Card} card */
export function cardTitle({ title, details }) {
  const parts = title.split("; ");
  const calls = 1 + details.filter(({ label, from_page }) => label === "Then" && !from_page).length;
  return parts.length === calls ? parts.map((part) => fromHost(part)).join("; ") : fromHost(title);
}

/** Everything that the card says, in full. @param {Wire.Card} card */
export function cardBody(card) {
  const detail = (/** @type {Wire.CardDetail} */ { label, value, from_page }) =>
    h(
      "div",
      { class: value.length > 80 || value.includes("\n") ? "long" : "" },
      h("dt", null, isolated(from_page ? label : fromHost(label))),
      h("dd", null, value ? isolated(value) : h("span", { class: "hint" }, t("(empty)"))),
    );
  const tab = (/** @type {Wire.CardTab} */ { title, origin, outside }) =>
    h(
      "div",
      { class: "card-tab" },
      icon("globe"),
      h(
        "div",
        null,
        h("div", null, isolated(title)),
        origin,
        " ",
        outside && h("span", { class: "badge warning" }, t("Outside this task")),
      ),
    );
  const call = `${card.tool} ${JSON.stringify(card.arguments, null, 2)}`;
  return [
    h(
      "ul",
      { class: "reasons" },
      card.reasons.map((reason) => h("li", null, isolated(fromHost(reason)))),
    ),
    card.details.length > 0 && h("dl", null, card.details.map(detail)),
    ...card.tabs.map(tab),
    Object.assign(fold([t("Exact call"), h("code", null, card.tool)], code(call)), { open: !card.details.length }),
  ];
}

/** @param {Wire.CardItem} item @param {string} conversation */
export function drawOpenCard({ id, card }, conversation) {
  const reason = h("input", {
    type: "text",
    placeholder: t("Reason for rejecting (optional)"),
    "aria-label": t("Reason for rejecting (optional)"),
  });
  /** @param {Wire.Decision["choice"]} choice @param {string} label @param {Parameters<typeof button>[2]} [kind] */
  const choose = (choice, label, kind) => {
    const decision = () => ({ choice, reason: choice === "reject" ? reason.value : "" });
    const element = button(label, () => call("AnswerCard", { conversation, item: id, decision: decision() }), kind);
    element.dataset.choice = choice;
    element.disabled = choice.startsWith("approve");
    setTimeout(() => element.removeAttribute("disabled"), ARMING_MS);
    return element;
  };
  const reject = choose("reject", t("Reject"));
  reason.onkeydown = (event) => void (event.key === "Enter" && !event.isComposing && reject.click());
  const title = h("h2", { id: uniqueId() }, cardTitle(card));
  return h(
    "div",
    { class: "card open", role: "group", "aria-labelledby": title.id, "data-item": id },
    h("p", { class: "card-kind" }, icon("shield"), t("Needs your approval")),
    title,
    cardBody(card),
    reason,
    actions(choose("approve", t("Approve"), "primary"), reject, choose("discard", t("Discard task"), "quiet")),
    card.for_task && choose("approve_task", fromHost(card.for_task)),
    card.for_good && choose("approve_always", fromHost(card.for_good)),
  );
}

/** @param {Wire.QuestionItem} item @param {string} conversation */
export function drawQuestion({ id, text, options, open, answer }, conversation) {
  const question = ifFromHost(text);
  // A model's own options are left as it wrote them.
  const label = (/** @type {string} */ option) => (question === text ? option : fromHost(option));
  if (!open) {
    const reply =
      answer === null ? h("p", { class: "hint" }, t("Not answered")) : h("p", { class: "bubble" }, label(answer));
    return h("div", { class: "asked" }, h("p", null, question), reply);
  }
  const choose = (/** @type {string} */ option) =>
    button(label(option), () => call("AnswerQuestion", { conversation, item: id, answer: option }));
  return h(
    "div",
    { class: "card question", "data-item": id },
    h("p", { class: "card-kind" }, icon("info"), t("Pie has a question")),
    h("h2", null, question),
    options.length > 0 && actions(options.map(choose)),
  );
}
