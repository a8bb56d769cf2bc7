// The ways to reach Pie: its toolbar button, its shortcuts and "Ask Pie", in the side panel or in a window.

import { emit } from "./host.js";

const WINDOW_URL = chrome.runtime.getURL("panel/index.html?window");

// A browser may accept the side panel's API and show nothing, so the user can choose a window too.
let inWindow = !chrome.sidePanel;

async function loadChoice() {
  inWindow = !chrome.sidePanel || (await chrome.storage.local.get("inWindow")).inWindow === true;
  await chrome.sidePanel?.setPanelBehavior({ openPanelOnActionClick: !inWindow });
}

export async function openWindow() {
  const [open] = await chrome.runtime.getContexts({ documentUrls: [WINDOW_URL] });
  if (open) await chrome.windows.update(open.windowId, { focused: true });
  else await chrome.windows.create({ url: WINDOW_URL, type: "popup", width: 420, height: 760 });
}

/** Nothing may be awaited first: Chrome opens a side panel only during the user's gesture.
 * @param {chrome.tabs.Tab | undefined} tab @param {PanelIntent} intent */
function openPanel(tab, intent) {
  if (inWindow || !tab || tab.windowId < 0) {
    chrome.storage.session.set({ "intent:window": intent });
    return openWindow();
  }
  chrome.storage.session.set({ [`intent:${tab.windowId}`]: intent });
  return chrome.sidePanel.open({ windowId: tab.windowId });
}

async function createMenus() {
  await chrome.contextMenus.removeAll();
  const title = chrome.i18n.getMessage;
  chrome.contextMenus.create({ id: "ask", title: title("askPie"), contexts: ["selection"] });
  if (!chrome.sidePanel) return;
  chrome.contextMenus.create({
    id: "window",
    title: title("inWindow"),
    contexts: ["action"],
    type: "checkbox",
    checked: inWindow,
  });
}

chrome.contextMenus.onClicked.addListener(async ({ menuItemId, selectionText, checked }, tab) => {
  if (menuItemId === "ask") openPanel(tab, { selection: selectionText });
  if (menuItemId !== "window") return;
  await chrome.storage.local.set({ inWindow: checked });
  await loadChoice();
  if (checked) openWindow();
});

chrome.commands?.onCommand.addListener((command, tab) => {
  if (command === "new-conversation") openPanel(tab, { startNew: true });
  if (command === "stop") emit("StopPressed", {});
});

// Chrome fires this only when it does not open the side panel itself.
chrome.action.onClicked.addListener(openWindow);

loadChoice().then(createMenus);
