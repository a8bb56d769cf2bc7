// Settings: a list of sections, each drawn by its own module in settings/.

import { SETTINGS_SECTIONS } from "../../shared/panel-parts.js";
import { fill, h } from "../dom.js";
import { t } from "../i18n.js";
import { icon } from "../icons.js";
import { explain, iconButton, list, notice } from "../ui.js";

/** @typedef {{name: string, title: string, order: number, render: () => Promise<Node>}} Section */

const heading = h("h1", { class: "clip", tabIndex: -1 });
const body = h("div", { class: "column stack" });
const screen = h(
  "div",
  { class: "screen settings", hidden: true },
  h("header", { class: "bar" }, iconButton("back", t("Back"), goBack), heading),
  h("main", { class: "scroller" }, body),
);
document.body.append(screen);

/** @type {Section | undefined} */
let current;

/** @returns {Promise<Section[]>} */
async function sections() {
  const load = async (/** @type {string} */ file) => ({
    ...(await import(`../settings/${file}`)),
    name: file.replace(/\.js$/, ""),
  });
  return (await Promise.all(SETTINGS_SECTIONS.map(load))).sort((a, b) => a.order - b.order);
}

/** @param {string} [name] A section's file name, without ".js". */
export async function openSettings(name) {
  const all = await sections();
  const section = all.find((candidate) => candidate.name === name);
  current = section;
  const content = section ? await section.render().catch((error) => notice("error", explain(error))) : index(all);
  if (current !== section) return;
  heading.textContent = t(section?.title ?? "Settings");
  fill(body, content);
  show(true);
  heading.focus();
}

/** @param {Section[]} all */
function index(all) {
  const link = (/** @type {Section} */ { name, title }) =>
    h(
      "button",
      { class: "section-link", "data-section": name, onclick: () => openSettings(name) },
      t(title),
      icon("chevron"),
    );
  return [
    list(all.map((section) => h("li", null, link(section)))),
    h("p", { class: "hint" }, `Pie ${chrome.runtime.getManifest().version}`),
  ];
}

export function closeSettings() {
  if (screen.hidden) return;
  current = undefined;
  fill(body);
  show(false);
  dispatchEvent(new Event("settingsclosed"));
}

function goBack() {
  return current ? openSettings() : closeSettings();
}

/** @param {boolean} shown */
function show(shown) {
  for (const other of document.querySelectorAll(".screen")) other.toggleAttribute("hidden", shown);
  screen.hidden = !shown;
}
