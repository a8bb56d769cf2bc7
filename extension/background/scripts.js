// Scripts that a tab is fetching. A page cannot see its own `import()` in flight, and the browser can.

import { within } from "./timing.js";

// Listening costs every tab a little, so it lasts only while tasks are acting.
const IDLE_MS = 60_000;
const LIMIT_MS = 10_000;
/** @type {chrome.webRequest.RequestFilter} */
const SCRIPTS = { urls: ["<all_urls>"], types: ["script"] };

/** @type {Map<string, {tab: number, started: number, ended: PromiseWithResolvers<void>}>} */
const inFlight = new Map();
let idleTimer = 0;

/** @param {{requestId: string, tabId: number}} request @returns {undefined} */
function onStart({ requestId, tabId }) {
  if (inFlight.has(requestId)) return;
  inFlight.set(requestId, { tab: tabId, started: Date.now(), ended: Promise.withResolvers() });
}

/** @param {{requestId: string}} request */
function onEnd({ requestId }) {
  inFlight.get(requestId)?.ended.resolve();
  inFlight.delete(requestId);
}

const { onBeforeRequest, onCompleted, onErrorOccurred } = chrome.webRequest;

function stopWatching() {
  onBeforeRequest.removeListener(onStart);
  for (const event of [onCompleted, onErrorOccurred]) event.removeListener(onEnd);
  inFlight.clear();
}

export function watchScripts() {
  clearTimeout(idleTimer);
  idleTimer = setTimeout(stopWatching, IDLE_MS);
  if (onBeforeRequest.hasListener(onStart)) return;
  onBeforeRequest.addListener(onStart, SCRIPTS);
  for (const event of [onCompleted, onErrorOccurred]) event.addListener(onEnd, SCRIPTS);
}

/** Resolves to whether there were any. @param {number} tab @param {number} since */
export async function scriptsFetched(tab, since) {
  const waits = [...inFlight.values()].filter((script) => script.tab === tab && script.started >= since);
  if (!waits.length) return false;
  await within(LIMIT_MS, Promise.all(waits.map(({ ended }) => ended.promise)));
  return true;
}
