// Carries messages between panels and the host. Nothing else in the browser can reach the host's requests.

import { connect, emit, link } from "./host.js";

const PANEL_URL = chrome.runtime.getURL("panel/");

/** @type {Map<number, chrome.runtime.Port>} */
const panels = new Map();
let lastPanel = 0;

export const isPanelOpen = () => panels.size > 0;

/** @param {number} panel */
function greet(panel) {
  if (link.status.state === "ready") emit("PanelOpened", { panel });
  panels.get(panel)?.postMessage({ status: link.status });
}

link.toPanel = (panel, body) => panels.get(panel)?.postMessage(body);
link.watchers.add(() => [...panels.keys()].forEach(greet));

chrome.runtime.onConnect.addListener((port) => {
  // A content script carries this extension's id too, but its page's origin.
  const { origin, url } = port.sender ?? {};
  if (origin !== location.origin || !url?.startsWith(PANEL_URL)) return port.disconnect();
  const panel = ++lastPanel;
  connect();
  panels.set(panel, port);
  greet(panel);
  port.onMessage.addListener((body) => {
    if (body.reconnect) connect();
    else if (link.status.state === "ready") link.fromPanel(panel, body);
  });
  port.onDisconnect.addListener(() => {
    panels.delete(panel);
    if (link.status.state === "ready") emit("PanelClosed", { panel });
  });
});
