// Chrome opens a side panel only from a click or a key, so a new window shows this button.

import { h } from "../panel/dom.js";
import { language, t } from "../panel/i18n.js";
import { openWindow, prefersWindow } from "../shared/own-window.js";

const { id: windowId = chrome.windows.WINDOW_ID_CURRENT } = await chrome.windows.getCurrent();
const onclick = (await prefersWindow()) ? openWindow : () => chrome.sidePanel.open({ windowId });
const open = h("button", { class: "button primary", onclick }, t("Open Pie"));
const keys = (await chrome.commands.getAll()).find(({ name }) => name === "_execute_action")?.shortcut;

document.documentElement.lang = language;
document.body.append(
  h(
    "main",
    {},
    h("img", { src: "../icons/pie.svg", alt: "", width: 72, height: 72 }),
    h("h1", {}, t("Pie is ready")),
    h("p", {}, t("Ask in plain words. Pie reads pages, fills forms and tidies tabs, and asks before anything risky.")),
    open,
    h(
      "p",
      { class: "hint" },
      t("From any page, use Pie's button in the toolbar."),
      " ",
      keys && h("kbd", { class: "badge" }, keys),
    ),
  ),
);
open.focus();
