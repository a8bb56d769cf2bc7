// Where the user writes.

import { sourceTabs } from "../chat/quotes.js";
import { activity, isBusy, on, send, session, stop, taskFor } from "../chat/session.js";
import { fill, h } from "../dom.js";
import { call } from "../host.js";
import { t } from "../i18n.js";
import { attempt, confirmed, iconButton, pickFiles, toast } from "../ui.js";
import { chip } from "./chip.js";
import { choices, mode, modeHint, modePicker, pickers, setMode } from "./choices.js";
import { readDraft, writeDraft } from "./drafts.js";
import { addFiles, files, setFiles } from "./files.js";
import { includePage, page } from "./page.js";
import { Parameters } from "./parameters.js";
import { Suggestions } from "./suggestions.js";

const MOST_CHARACTERS = 1_000_000;

export const input = /** @type {HTMLTextAreaElement} */ (document.getElementById("message"));
input.ariaLabel = t("Message");
const suggestions = new Suggestions(input, adopt);
const editingChip = h("span", { class: "editing-chip" });
const extras = h("div");
const sendButton = Object.assign(iconButton("send", t("Send"), submit), { id: "send" });
const stopButton = Object.assign(iconButton("stop", t("Stop"), stop), { id: "stop" });
const attach = iconButton("attach", t("Attach files"), async () => addFiles(await pickFiles({ multiple: true })));

export const composer = h(
  "div",
  { class: "composer" },
  suggestions.element,
  h("div", { class: "chips" }, editingChip, page.element, files.element),
  input,
  extras,
  modeHint,
  h("div", { class: "controls" }, attach, pickers, stopButton, sendButton),
);

/** What the thread knows. @type {{items: () => Wire.Item[]}} */
export const context = { items: () => [] };
const currentKey = () => (session.started ? session.id : "new");
let draftKey = currentKey();
/** @type {import("./drafts.js").Draft["mode"]} */
let pickedMode;
/** The message being rewritten, and the draft that it displaced. @type {{item: string, text: string, files: Wire.Attachment[]} | null} */
let editing = null;
/** @type {Parameters | null} */
let parameters = null;
/** Tabs by the words that name them in the text. @type {Map<string, number>} */
const mentions = new Map();
/** Too large for storage, so they last as long as the panel. @type {Map<string, Wire.Attachment[]>} */
const draftFiles = new Map();
/** The host keeps only their names. @type {Wire.Attachment[]} */
let lastSentFiles = [];

session.defaults = () => ({ ...choices, mode: mode(), tab: page.included ? page.tab?.id : null });

function openQuestion() {
  return isBusy() ? context.items().find((item) => item.kind === "question" && item.open) : undefined;
}

export function refresh() {
  const hasText = input.value.trim() !== "";
  input.placeholder = t(
    openQuestion()
      ? "Type your answer"
      : isBusy()
        ? "Add to the task, or change its course"
        : "Ask Pie, / for skills, @ for tabs",
  );
  stopButton.hidden = !isBusy();
  sendButton.hidden = isBusy() && !hasText;
  sendButton.disabled = !hasText || activity() === "elsewhere";
  modePicker.disabled = isBusy();
  if (parameters && input.value.split(/\s/)[0] !== parameters.command) parameters = null;
  if (!parameters) fill(extras);
  fill(editingChip, editing && chip("edit", t("Editing a message"), stopEditing));
}

function changed() {
  refresh();
  writeDraft(draftKey, { text: editing?.text ?? input.value, mode: pickedMode });
}

/** @param {string} text */
export function setText(text) {
  input.value = text;
  input.focus();
  changed();
}

/** Takes on what a chosen suggestion brings: a tab, or a skill's inputs. @param {Wire.Suggestion} chosen */
export function adopt({ insert, tab, parameters: schema }) {
  if (tab !== null) mentions.set(insert.trim(), tab);
  if (schema && Object.keys(schema.properties ?? {}).length) {
    parameters = new Parameters(insert.trim(), schema);
    fill(extras, parameters.element);
    parameters.controls[0].focus();
  }
  changed();
}

/** @param {string} text */
function deliver(text) {
  const question = openQuestion();
  if (question && !files.list.length)
    return call("AnswerQuestion", { conversation: session.id, item: question.id, answer: text });
  const named_tabs = [...mentions].filter(([words]) => text.includes(words)).map(([, tab]) => tab);
  const extra = { attachments: [...files.list], named_tabs, params: parameters?.values() };
  sourceTabs.unshift(...named_tabs, ...(page.included && page.tab?.id ? [page.tab.id] : []));
  if (editing) return call("ResendMessage", { item: editing.item, task: taskFor(text, extra) });
  // Files go as a message of their own, which the task reads once it has its answer.
  return send(text, extra).then(
    () => question && call("AnswerQuestion", { conversation: session.id, item: question.id, answer: text }),
  );
}

/** The draft is cleared only once the host has saved it. */
async function submit() {
  const [typed, sentFiles] = [input.value, files.list];
  if (typed.length > MOST_CHARACTERS) throw new Error(t("That is too long for a message. Attach it as a file."));
  suggestions.close();
  const delivered = deliver(typed.trim());
  const { id } = session;
  await delivered;
  if (sentFiles.length) lastSentFiles = sentFiles;
  if (id !== session.id) {
    for (const key of [id, "new"]) if (readDraft(key).text === typed) writeDraft(key, { text: "" });
    return;
  }
  pickedMode = undefined;
  if (editing) return stopEditing();
  setFiles(files.list.filter((file) => !sentFiles.includes(file)));
  setText(input.value.startsWith(typed) ? input.value.slice(typed.length) : input.value);
}

/** Returns whether all of the message's files are still at hand. @param {Wire.UserItem} item */
export function editMessage(item) {
  editing = { text: input.value, files: files.list, ...editing, item: item.id };
  const isLatest = context.items().findLast((each) => each.kind === "user" && each.attachments.length) === item;
  setFiles(isLatest ? lastSentFiles.filter(({ name }) => item.attachments.includes(name)) : []);
  setText(item.text);
  const whole = files.list.length === item.attachments.length;
  if (!whole) toast(t("Pie keeps only the names of files. Attach them again before you send."));
  return whole;
}

function stopEditing() {
  if (!editing) return;
  const draft = editing;
  editing = null;
  setFiles(draft.files);
  setText(draft.text);
}

/** @param {Wire.UserItem | undefined} item */
export async function retryMessage(item) {
  if (!item) return;
  const later = context.items().slice(context.items().indexOf(item));
  const question = t("Run this task again from the start? What Pie has already done in the page is not undone.");
  if (later.some(({ kind }) => kind === "card") && !(await confirmed(question, t("Run again")))) return;
  if (editMessage(item)) await submit();
}

function loadDraft() {
  const draft = readDraft(draftKey);
  [input.value, pickedMode, editing, parameters] = [draft.text, draft.mode, null, null];
  setMode(draft.mode ?? "normal");
  setFiles(draftFiles.get(draftKey) ?? []);
  refresh();
}

on("switched", () => {
  draftFiles.set(draftKey, editing?.files ?? files.list);
  draftKey = currentKey();
  lastSentFiles = [];
  includePage(true);
  loadDraft();
});

on("loaded", (loaded) => setMode(pickedMode ?? loaded.mode));

on("changed", () => {
  if (draftKey === currentKey()) return refresh();
  // Its first message has given the new conversation a draft of its own.
  writeDraft(draftKey, { text: "" });
  draftFiles.delete(draftKey);
  draftKey = currentKey();
  changed();
});

input.addEventListener("input", changed);
modePicker.addEventListener("change", () => {
  pickedMode = mode();
  changed();
});

composer.addEventListener("keydown", (event) => {
  // The Enter that confirms an input method's text is that method's. Some report it only by this key code.
  if (event.isComposing || event.keyCode === 229) return;
  const isText = event.target === input || event.target instanceof HTMLInputElement;
  if (event.target === input && suggestions.takeKey(event)) event.preventDefault();
  else if (event.key === "Escape" && editing) stopEditing();
  else if (event.key === "Enter" && !event.shiftKey && isText) {
    event.preventDefault();
    sendButton.click();
  }
});

input.addEventListener("paste", (event) => {
  // Office programs put a picture of the cells beside their text.
  if (!event.clipboardData?.files.length || event.clipboardData.types.includes("text/rtf")) return;
  if (event.clipboardData.getData("text/plain") && event.clipboardData.types.includes("text/html")) return;
  event.preventDefault();
  attempt(() => addFiles([...(event.clipboardData?.files ?? [])]));
});

const typedWhileOpening = input.value;
loadDraft();
if (typedWhileOpening) setText(input.value + typedWhileOpening);
