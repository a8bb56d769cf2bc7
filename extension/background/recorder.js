// Passes on what the user does in a tab, only while the host is recording it.

import { onReport } from "./frames.js";
import { answer, emit } from "./host.js";

/** @type {Set<number>} */
const followed = new Set();
/** Tabs that a followed page opened, until they have loaded. @type {Set<number>} */
const opened = new Set();

/** @param {chrome.webNavigation.WebNavigationTransitionCallbackDetails} details */
function onCommitted({ tabId, frameId, url, transitionType, transitionQualifiers }) {
  if (!followed.has(tabId)) return;
  const typed =
    /typed|bookmark|generated|keyword/.test(transitionType) && !transitionQualifiers.includes("client_redirect");
  const byUser = transitionQualifiers.includes("forward_back") ? "back" : typed ? "typed" : "page";
  const cause = frameId ? "page" : opened.delete(tabId) ? "opened" : byUser;
  emit("FollowedFrameLoaded", { tab: tabId, frame: frameId, url, cause });
}

/** @param {chrome.webNavigation.WebNavigationSourceCallbackDetails} details */
function onOpened({ sourceTabId, tabId }) {
  if (followed.has(sourceTabId)) for (const tabs of [followed, opened]) tabs.add(tabId);
}

answer("FollowTab", ({ tab }) => {
  const change = tab === null ? "removeListener" : "addListener";
  followed.clear();
  opened.clear();
  if (tab !== null) followed.add(tab);
  chrome.webNavigation.onCommitted[change](onCommitted);
  chrome.webNavigation.onCreatedNavigationTarget[change](onOpened);
});

onReport("step", (step, { tab, origin }) => {
  if (followed.has(tab)) emit("UserActed", { step: { ...step, origin } });
});
