// The main screen.

import { activity, isBusy, isProgram, on, open, session, startNew } from "../chat/session.js";
import { follower, items, thread } from "../chat/thread.js";
import { composer, context, input } from "../composer/composer.js";
import { addFiles } from "../composer/files.js";
import { fill, h } from "../dom.js";
import { t } from "../i18n.js";
import { attempt, iconButton } from "../ui.js";
import { needsYou, stateBanner, waiting } from "./banners.js";
import { openSettings } from "./settings.js";
import { trouble } from "./trouble.js";
import { welcome } from "./welcome.js";

export const openHistory = async () => (await import("./history.js")).openHistory();

const title = h("h1", { class: "clip", dir: "auto" });
const banners = h("div", { class: "banners column", role: "status" });
const bar = h(
  "header",
  { class: "bar" },
  Object.assign(iconButton("menu", t("Conversations"), openHistory), { id: "history" }),
  title,
  Object.assign(iconButton("plus", t("New conversation"), newConversation), { id: "new" }),
  Object.assign(
    iconButton("settings", t("Settings"), () => openSettings()),
    { id: "settings" },
  ),
);
const foot = h("div", { class: "foot column" }, follower.button, composer);
export const chat = h(
  "div",
  { class: "screen chat", "data-drop": t("Drop files to attach them") },
  bar,
  h("main", null, banners, welcome, thread, trouble, foot),
);

context.items = items;

export function newConversation() {
  if (session.started) startNew();
  input.focus();
}

let announced = new Set();

function draw() {
  const { summary, started, id } = session;
  const focused = chat.contains(document.activeElement) ? document.activeElement : null;
  const others = waiting().filter((other) => other.id !== id);
  const fresh = others.find((other) => !announced.has(other.id) && (!started || isProgram(id) || isProgram(other.id)));
  announced = new Set(waiting().map((other) => other.id));
  title.textContent = summary?.title ?? (started ? "Pie" : t("New conversation"));
  chat.dataset.activity = started && !summary ? "loading" : activity();
  welcome.hidden = started;
  thread.hidden = !started;
  fill(
    banners,
    others.map((other) => needsYou(other)),
    stateBanner(),
  );
  // The banners go once they have done their work.
  if (focused && !focused.checkVisibility()) input.focus();
  // A card comes forward by itself only when that interrupts nothing.
  if (fresh && !isBusy() && !input.value) attempt(() => open(fresh.id));
}

on("changed", draw);
draw();

/** @param {DragEvent} event */
function overFiles(event) {
  const hasFiles = event.dataTransfer?.types.includes("Files") ?? false;
  if (hasFiles) event.preventDefault();
  chat.classList.toggle("dropping", hasFiles && event.type === "dragover");
  return hasFiles;
}

chat.ondragover = (event) => void overFiles(event);
chat.ondragleave = overFiles;
chat.ondrop = (event) => void (overFiles(event) && attempt(() => addFiles([...(event.dataTransfer?.files ?? [])])));
