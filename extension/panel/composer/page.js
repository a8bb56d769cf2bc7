// The page beside the panel, as a chip that the user can take off.

import { fill, h } from "../dom.js";
import { t } from "../i18n.js";
import { icon } from "../icons.js";
import { chip } from "./chip.js";

export const inOwnWindow = new URLSearchParams(location.search).has("window");
// Pie cannot read these either, but a task can start in them.
const EMPTY = /^(about:blank|\w+:\/\/new-?tab)/;

export const page = {
  /** @type {chrome.tabs.Tab | undefined} */
  tab: undefined,
  included: true,
  element: h("span", { class: "page-chip" }),
  /** Told when the address changes. @type {Set<() => void>} */
  watchers: new Set(),
};

export async function activeTab() {
  if (!inOwnWindow) return (await chrome.tabs.query({ active: true, currentWindow: true }))[0];
  const window = await chrome.windows.getLastFocused({ windowTypes: ["normal"] }).catch(() => null);
  return window ? (await chrome.tabs.query({ active: true, windowId: window.id }))[0] : undefined;
}

export const isWebPage = () => /^https?:/.test(page.tab?.url ?? "");

/** @param {boolean} included */
export function includePage(included) {
  page.included = included;
  draw();
}

/** @param {boolean} included */
function choose(included) {
  includePage(included);
  page.element.querySelector("button")?.focus();
}

function draw() {
  const { title, url } = page.tab ?? {};
  if (!url || EMPTY.test(url)) return fill(page.element);
  const add = h(
    "button",
    { type: "button", class: "chip absent", onclick: () => choose(true) },
    icon("plus"),
    t("Add this page"),
  );
  const label = isWebPage() ? title || url : t("Pie cannot read this page");
  const shown = Object.assign(
    chip(isWebPage() ? "globe" : "alert", label, () => choose(false)),
    { title: url },
  );
  fill(page.element, page.included ? shown : add);
}

async function refresh() {
  const [before, tab] = [page.tab, await activeTab()];
  page.tab = tab;
  if (tab?.url !== before?.url || tab?.title !== before?.title) draw();
  if (tab?.url !== before?.url) for (const watch of page.watchers) watch();
}

chrome.tabs.onActivated.addListener(refresh);
chrome.tabs.onUpdated.addListener((id, change) => id === page.tab?.id && (change.url || change.title) && refresh());
if (inOwnWindow) chrome.windows.onFocusChanged.addListener(refresh);
refresh();
