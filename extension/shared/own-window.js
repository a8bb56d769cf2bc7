// Pie in a window of its own.

const WINDOW_URL = chrome.runtime.getURL("panel/index.html?window");

/** A browser may accept the side panel's API and show nothing, so the user can choose a window too. */
export async function prefersWindow() {
  return !chrome.sidePanel || (await chrome.storage.local.get("inWindow")).inWindow === true;
}

export async function openWindow() {
  const [open] = await chrome.runtime.getContexts({ documentUrls: [WINDOW_URL] });
  if (open) await chrome.windows.update(open.windowId, { focused: true });
  else await chrome.windows.create({ url: WINDOW_URL, type: "popup", width: 420, height: 760 });
}
