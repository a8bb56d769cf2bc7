// Watches the tabs that tasks act in: arms the shim in all their frames, and passes held requests to the host.

import { fence, unfence } from "./fence.js";
import { onReport } from "./frames.js";
import { answer, emit, link } from "./host.js";
import { noteCovered, startRecording, stopRecording, takeTraffic } from "./receipts.js";
import { excludeFromShim } from "./shim.js";
import { allowDownloads } from "./site-settings.js";
import { within } from "./timing.js";
import { describeUrl } from "./urls.js";

// A frame that is stuck in a script must not hold up the task.
const ARMING_LIMIT_MS = 500;

/** `armed` is false where some frame may not be. @type {Map<number, Wire.WatchTab & {armed: boolean}>} */
const watched = new Map();
/** Answering one of these refuses its request. @type {Map<string, () => void>} */
const unruled = new Map();

/** Runs in every frame, most of which have no content script and never need one. @param {string} name @param {object} params */
function tellShim(name, params) {
  dispatchEvent(new CustomEvent("pie:ask", { detail: JSON.stringify([name, params]) }));
  if ("pieRelay" in globalThis) return;
  const relay = (/** @type {string} */ report) => chrome.runtime?.sendMessage({ report }).catch(() => {});
  Object.assign(globalThis, { pieRelay: relay });
  addEventListener("pie:tell", (event) => {
    if (/** @type {CustomEvent<string>} */ (event).detail.startsWith('["held"') && !("reportHeld" in globalThis))
      relay("holding");
  });
  let used = false;
  addEventListener("pie:ask", (event) => {
    const { detail } = /** @type {CustomEvent<string>} */ (event);
    if (detail.startsWith('["arm"')) used = false;
  });
  const onInput = (/** @type {Event} */ event) => {
    if (event.isTrusted && !used) relay("input");
    used ||= event.isTrusted;
  };
  for (const type of ["pointerdown", "keydown"]) addEventListener(type, onInput, { capture: true, passive: true });
}

/** @param {number} tabId @param {string} name @param {object} params */
function tellFrames(tabId, name, params) {
  const target = { tabId, allFrames: true };
  const told = chrome.scripting.executeScript({
    target,
    func: tellShim,
    args: [name, params],
    injectImmediately: true,
  });
  // Pages that extensions cannot enter have no shim either.
  return within(ARMING_LIMIT_MS, told).catch(() => {});
}

/** @param {Wire.WatchTab} request */
async function watch(request) {
  const before = watched.get(request.tab);
  watched.set(request.tab, { ...request, armed: true });
  startRecording(request.tab, request.origins);
  const isArmed = before?.armed && before.own_input === request.own_input;
  await Promise.all([
    isArmed || tellFrames(request.tab, "arm", { ownInput: request.own_input }),
    fence(request),
    allowDownloads(request.tab, request.origins),
  ]);
}

/** @param {number} tab @param {boolean} userTookOver */
async function unwatch(tab, userTookOver) {
  if (!watched.delete(tab)) return;
  stopRecording(tab, userTookOver);
  await Promise.all([unfence(tab), allowDownloads(tab, []), tellFrames(tab, "disarm", { userTookOver })]);
}

answer("WatchTab", (request) => watch(request).then(() => null));
answer("UnwatchTab", ({ tab }) => unwatch(tab, false).then(() => null));
answer("TakeTraffic", async ({ tab }) => {
  const now = watched.get(tab);
  if (now?.own_input) await watch({ ...now, own_input: false, loading: false });
  else if (now?.loading) await fence(Object.assign(now, { loading: false }));
  return takeTraffic(tab);
});
answer("ExcludeFromShim", ({ hosts }) =>
  excludeFromShim(hosts.map((host) => (/^[\d.]+$|^\[/.test(host) ? `*://${host}/*` : `*://*.${host}/*`))).then(
    () => null,
  ),
);

onReport("held", (request, { tab, frame, document }) => {
  const url = describeUrl(request.url);
  if (!url || link.status.state !== "ready") return null;
  emit("RequestHeld", { tab, frame, document, request: { ...request, url } });
  return new Promise((resolve) => unruled.set(`${document} ${request.id}`, () => resolve(null)));
});
onReport("released", (id, { document }) => {
  unruled.get(`${document} ${id}`)?.();
  unruled.delete(`${document} ${id}`);
});
onReport("holding", (_, { tab, frame }) => emit("FrameHolding", { tab, frame }));
onReport("covered", (request, { tab }) => noteCovered(tab, request));
onReport("input", (_, { tab }) => watched.get(tab)?.own_input || unwatch(tab, true));
onReport("let go", (_, { tab }) => unwatch(tab, false));

chrome.webNavigation.onCommitted.addListener(({ tabId }) => {
  const entry = watched.get(tabId);
  if (entry) entry.armed = false;
});
chrome.tabs.onRemoved.addListener((tab) => unwatch(tab, true));
link.watchers.add(({ state }) => {
  if (state === "ready") return;
  for (const refuse of unruled.values()) refuse();
  unruled.clear();
  for (const tab of [...watched.keys()]) unwatch(tab, false);
});
