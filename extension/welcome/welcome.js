// Chrome opens a side panel only from a click or a key, so a new window shows this button.

import { h } from "../panel/dom.js";
import { t } from "../panel/i18n.js";

const { id: windowId = chrome.windows.WINDOW_ID_CURRENT } = await chrome.windows.getCurrent();
const open = h("button", { onclick: () => chrome.sidePanel.open({ windowId }) }, t("Open Pie"));

document.body.append(
  h(
    "main",
    {},
    h("h1", {}, t("Pie is ready")),
    h("p", {}, t("Ask in plain words. Pie reads pages, fills forms and tidies tabs, and asks before anything risky.")),
    open,
    h("p", {}, t("From any page, use Pie's button in the toolbar.")),
  ),
);
open.focus();
