// The list of a conversation's items, kept in step with the host.

import { fill, h } from "../dom.js";
import { call, listen } from "../host.js";
import { t } from "../i18n.js";
import { button } from "../ui.js";
import { drawOpenCard, drawQuestion } from "./cards.js";
import { Answer, drawNotice, drawUser, drawWidget } from "./messages.js";
import { Follower } from "./scrolling.js";
import { isBusy, on, session } from "./session.js";
import { drawAnsweredCard, drawReasoning, drawStep, isWorthShowing, StepGroup } from "./steps.js";
import { working } from "./working.js";

/** @typedef {{item: Wire.Item, node: HTMLElement, answer?: Answer, group?: StepGroup}} Entry */
/** In the order shown. @type {Map<string, Entry>} */
let entries = new Map();
/** The group at the end, which the next step joins. @type {StepGroup | undefined} */
let lastGroup;
/** Those that fold when the task ends. @type {Set<StepGroup>} */
const unfolded = new Set();
let loaded = !session.started;

const blocks = h("div", { class: "blocks" });
const earlier = Object.assign(button(t("Show earlier messages"), loadEarlier, "quiet"), { hidden: true });
const announcer = h("div", { class: "unseen", "aria-live": "polite" });
const content = h("div", { class: "column thread" }, earlier, blocks, working, announcer);
export const thread = h(
  "div",
  { class: "scroller", tabIndex: 0, role: "region", "aria-label": t("Conversation") },
  content,
);
export const follower = new Follower(thread, content);

export const items = () => [...entries.values()].map(({ item }) => item);

/** @param {Wire.Item} item @param {Entry} [old] @returns {Entry} */
function draw(item, old) {
  const entry = (/** @type {HTMLElement} */ node) => ({ item, node });
  switch (item.kind) {
    case "user":
      return entry(drawUser(item));
    case "step":
      return entry(drawStep(item));
    case "card":
      return entry(item.open ? drawOpenCard(item, session.id) : drawAnsweredCard(item));
    case "question":
      return entry(drawQuestion(item, session.id));
    case "notice":
      return entry(drawNotice(item));
    case "widget":
      return entry(drawWidget(item, session.id, old?.node));
    case "answer": {
      if (!item.streaming && !item.text && item.reasoning) return entry(drawReasoning(new Text(item.reasoning)));
      const answer = new Answer(item, items);
      return { item, node: answer.element, answer };
    }
  }
}

/** Puts an entry after the others. Returns the group that the next step should join.
 * @param {Entry} entry @param {ParentNode} parent @param {StepGroup} [group] */
function place(entry, parent, group) {
  if (joinsAnswer(entry.node, parent)) return undefined;
  if (!entry.node.matches(".step")) {
    // Reasoning in progress, and a card, may yet become lines of the same group.
    if (!isUndecided(entry)) group?.finish();
    parent.append(entry.node);
    return isUndecided(entry) ? group : undefined;
  }
  entry.group = group && parent.lastChild === group.element ? group : new StepGroup();
  if (entry.group !== group) parent.append(entry.group.element);
  entry.group.add(entry.node);
  unfolded.add(entry.group);
  return entry.group;
}

/** What a task sent and what it used belong to its answer. @param {HTMLElement} node @param {ParentNode} parent */
function joinsAnswer(node, parent) {
  let last = parent.lastElementChild;
  while (last?.matches(".widget")) last = last.previousElementSibling;
  const tools = last?.querySelector(":scope.answer > .tools");
  if (node.dataset.widget === "sent") tools?.before(node);
  if (node.dataset.widget === "usage") tools?.append(node);
  return node.parentElement !== null;
}

/** @param {Entry} entry */
function isUndecided({ item }) {
  return (item.kind === "card" && item.open) || (item.kind === "answer" && item.streaming);
}

/** @param {Wire.Item} item */
function show(item) {
  const old = entries.get(item.id);
  const entry = draw(item, old);
  entries.set(item.id, entry);
  const hadFocus = old?.node.contains(document.activeElement);
  if (!old || (isUndecided(old) && old.node === blocks.lastChild)) {
    old?.node.remove();
    lastGroup = place(entry, blocks, lastGroup);
  } else if (old.node !== entry.node) {
    if (old.node.hasAttribute("open")) entry.node.toggleAttribute("open", true);
    old.node.replaceWith(entry.node);
    entry.group = old.group;
    entry.group?.replaced(old.node, entry.node);
  }
  // Never to the next card's buttons.
  const heir = item.kind === "step" ? entry.node.querySelector("summary") : document.querySelector("textarea");
  if (hadFocus && old?.node !== entry.node) heir?.focus();
  return entry;
}

/** @param {Wire.Item} item */
function spoken(item) {
  if (item.kind === "card" && item.open)
    return `${t("Needs your approval")}: ${entries.get(item.id)?.node.querySelector("h2")?.textContent}`;
  if ((item.kind === "answer" && !item.streaming) || (item.kind === "question" && item.open)) return item.text;
}

listen("ItemChanged", ({ conversation, item }) => {
  if (conversation !== session.id || !loaded || !isWorthShowing(item)) return;
  const { node } = show(item);
  if (item.kind === "user") follower.toEnd();
  else if (node.matches(".card")) follower.toStartOf(node);
  announcer.textContent = spoken(item)?.slice(0, 500) ?? announcer.textContent;
});

listen("AnswerGrew", (change) => {
  if (change.conversation !== session.id || !loaded) return;
  const { item: id } = change;
  const blank = { text: "", reasoning: "", streaming: true, scripted: false, nodes: [] };
  const entry = entries.get(id) ?? show({ kind: "answer", id, ...blank });
  entry.answer?.grow(change);
});

// The session reads the conversation again, and that page takes the place of all that is shown.
listen("ItemsRemoved", ({ conversation }) => {
  if (conversation === session.id) loaded = false;
});

function clear() {
  entries = new Map();
  lastGroup = undefined;
  unfolded.clear();
  earlier.hidden = true;
  fill(blocks);
  fill(announcer);
}

on("switched", () => {
  clear();
  loaded = !session.started;
  follower.toEnd();
});

on("loaded", (page) => {
  const fresh = page.items.filter(isWorthShowing);
  // Reading it again, as after a restart, must not disturb a reader when nothing has changed.
  if (loaded && fresh.length && JSON.stringify(items().slice(-fresh.length)) === JSON.stringify(fresh)) return;
  clear();
  loaded = true;
  earlier.hidden = !page.has_earlier;
  for (const item of fresh) show(item);
  const card = blocks.querySelector(":scope > .card");
  if (card) follower.toStartOf(card);
});

on("changed", () => {
  if (isBusy()) return;
  for (const group of unfolded) group.finish();
  unfolded.clear();
});

async function loadEarlier() {
  const [conversation, [before]] = [session.id, entries.keys()];
  const page = await call("OpenConversation", { conversation, before });
  if (conversation !== session.id || before !== entries.keys().next().value) return;
  const [fragment, added] = [new DocumentFragment(), page.items.filter(isWorthShowing).map((item) => draw(item))];
  /** @type {StepGroup | undefined} */
  let group;
  for (const entry of added) group = place(entry, fragment, group);
  group?.finish();
  entries = new Map([...added, ...entries.values()].map((entry) => [entry.item.id, entry]));
  follower.keepingPlace(() => {
    blocks.prepend(fragment);
    earlier.hidden = !page.has_earlier;
  });
}

new IntersectionObserver(([{ isIntersecting }]) => isIntersecting && earlier.click(), { root: thread }).observe(
  earlier,
);

/** Scrolls to an item, loading earlier ones until it is there. @param {string} id */
export async function reveal(id) {
  while (!entries.has(id) && !earlier.hidden) await loadEarlier();
  const node = entries.get(id)?.node;
  if (!node) return;
  follower.toStartOf(node);
  node.animate([{ background: "var(--warning-soft)" }, {}], { duration: 2000, easing: "ease-in" });
}
