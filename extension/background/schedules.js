// What schedules need of the browser: which profile this is, and notifications.

import { openWindow } from "../shared/own-window.js";
import { answer } from "./host.js";

/** What a click on each notification opens. @type {Map<string, string>} */
const urlsById = new Map();

answer("GetProfileId", async () => {
  const { profileId = crypto.randomUUID() } = await chrome.storage.local.get("profileId");
  await chrome.storage.local.set({ profileId });
  return String(profileId);
});

answer("ShowNotification", async ({ id, title, message, url }) => {
  urlsById.set(id, url);
  const iconUrl = chrome.runtime.getURL(chrome.runtime.getManifest().icons?.[128] ?? "");
  await chrome.notifications.clear(id);
  await chrome.notifications.create(id, { type: "basic", iconUrl, title, message });
});

chrome.notifications.onClicked.addListener(async (id) => {
  const url = urlsById.get(id);
  await chrome.notifications.clear(id);
  if (!url) return openWindow();
  const { windowId } = await chrome.tabs.create({ url });
  await chrome.windows.update(windowId, { focused: true });
});
