// What schedules need of the browser: which profile this is, and notifications.

import { answer } from "./host.js";

answer("GetProfileId", async () => {
  const { profileId = crypto.randomUUID() } = await chrome.storage.local.get("profileId");
  await chrome.storage.local.set({ profileId });
  return String(profileId);
});

answer("ShowNotification", async ({ id, title, message }) => {
  const iconUrl = chrome.runtime.getURL(chrome.runtime.getManifest().icons?.[128] ?? "");
  await chrome.notifications.clear(id);
  await chrome.notifications.create(id, { type: "basic", iconUrl, title, message });
});
