// Facts about tabs, and changes to them.

import { PieError } from "../shared/peer.js";
import { answer, emit } from "./host.js";
import { describeUrl } from "./urls.js";

/** @param {number} id */
export async function liveTab(id) {
  try {
    return await chrome.tabs.get(id);
  } catch {
    throw new PieError("The tab was closed. Open the page again to carry on.", "tab_closed");
  }
}

/** @param {chrome.tabs.Tab} tab @returns {Wire.Tab} */
export function describeTab(tab) {
  const url = tab.url || tab.pendingUrl || "about:blank";
  return {
    id: tab.id ?? -1,
    window: tab.windowId,
    index: tab.index,
    title: tab.title ?? "",
    url,
    origin: describeUrl(url)?.origin ?? "null",
    active: tab.active,
    pinned: tab.pinned,
    audible: tab.audible ?? false,
    group: tab.groupId,
    last_used: (tab.lastAccessed ?? Date.now()) / 1000,
  };
}

answer("GetTab", async ({ tab }) => {
  if (tab !== null) return describeTab(await liveTab(tab));
  const window = await chrome.windows.getLastFocused({ windowTypes: ["normal"] });
  const [active] = await chrome.tabs.query({ active: true, windowId: window.id });
  return describeTab(active);
});

answer("CreateTab", async ({ active }) => describeTab(await chrome.tabs.create({ url: "about:blank", active })));

answer("CloseTabs", ({ tabs }) => Promise.allSettled(tabs.map((tab) => chrome.tabs.remove(tab))).then(() => null));

chrome.tabs.onRemoved.addListener((tab) => emit("TabClosed", { tab }));
