// What a watched tab really sent, from the browser's own network events, which no page can forge.

import { isFencedOut } from "./fence.js";
import { describeUrl } from "./urls.js";

// A page can hear of a reply a moment before this worker does.
const STATUS_LIMIT_MS = 150;
const CLOSED_LOG_MS = 10_000;
const MOST_WRITES = 500;
/** @type {chrome.webRequest.RequestFilter} */
const FILTER = { urls: ["http://*/*", "https://*/*"], types: ["main_frame", "sub_frame", "xmlhttprequest", "other"] };

/** @typedef {{origins: string[], on: boolean, writes: Wire.SentWrite[], covered: Set<string>, stopped: Wire.Url | null, left: Wire.Url | null}} Log */
/** @type {Map<number, Log>} */
const logs = new Map();
/** By request id. @type {Map<string, {write: Wire.SentWrite, wake: () => void}>} */
const unanswered = new Map();

/** @param {{tabId: number, frameId: number, method: string, url: string, requestId: string, initiator?: string}} request */
function onRequest({ tabId, frameId, method, url: address, requestId, initiator = "" }) {
  if (/^(GET|HEAD|OPTIONS)$/.test(method)) return undefined;
  const log = tabId < 0 ? [...logs.values()].find(({ origins }) => origins.includes(initiator)) : logs.get(tabId);
  const url = describeUrl(address.split("#")[0]);
  if (!log?.on || !url || log.writes.length >= MOST_WRITES) return undefined;
  const frame = Math.max(frameId, 0);
  const write = { frame, method, url, indirect: tabId < 0, covered: false, status: null, error: null };
  log.writes.push(write);
  unanswered.set(requestId, { write, wake: () => {} });
  return undefined;
}

/** @param {{requestId: string, statusCode?: number, error?: string}} reply */
function onReply({ requestId, statusCode, error }) {
  const entry = unanswered.get(requestId);
  unanswered.delete(requestId);
  if (entry) Object.assign(entry.write, { status: statusCode ?? null, error: error ?? null });
  entry?.wake();
  return undefined;
}

/** Listening costs every request a little, so it lasts only while some tab is watched. */
function listenAsNeeded() {
  const { onBeforeRequest, onHeadersReceived, onErrorOccurred } = chrome.webRequest;
  const needed = [...logs.values()].some(({ on }) => on);
  if (needed === onBeforeRequest.hasListener(onRequest)) return;
  const change = needed ? "addListener" : "removeListener";
  onBeforeRequest[change](onRequest, FILTER);
  onHeadersReceived[change](onReply, FILTER);
  onErrorOccurred[change](onReply, FILTER);
  if (!needed) unanswered.clear();
}

/** @param {number} tab @param {string[]} origins */
export function startRecording(tab, origins) {
  const log = logs.get(tab) ?? { origins, on: true, writes: [], covered: new Set(), stopped: null, left: null };
  logs.set(tab, Object.assign(log, { origins, on: true }));
  listenAsNeeded();
  chrome.tabs.get(tab).then(
    ({ url = "" }) => {
      if (!log.stopped) log.left = describeUrl(url);
    },
    () => {},
  );
}

/** @param {number} tab @param {boolean} keep Whether the host will still ask for what was noted. */
export function stopRecording(tab, keep) {
  const log = logs.get(tab);
  if (log && keep) log.on = false;
  else logs.delete(tab);
  listenAsNeeded();
}

/** @param {number} tab @param {string} request Its method and address. */
export function noteCovered(tab, request) {
  logs.get(tab)?.covered.add(request);
}

/** @param {number} tab @returns {Promise<Wire.Traffic>} */
export async function takeTraffic(tab) {
  const log = logs.get(tab);
  if (!log) return { writes: [], stopped: null, left: null };
  const writes = log.writes.splice(0);
  const waits = [...unanswered.values()]
    .filter(({ write }) => writes.includes(write) && write.url.origin === log.left?.origin)
    .map((entry) => new Promise((resolve) => Object.assign(entry, { wake: resolve })));
  if (waits.length) await Promise.race([Promise.all(waits), new Promise((done) => setTimeout(done, STATUS_LIMIT_MS))]);
  for (const write of writes) write.covered = log.covered.delete(`${write.method} ${write.url.href}`);
  const { stopped, left } = log;
  log.stopped = null;
  return { writes, stopped, left };
}

chrome.webNavigation.onErrorOccurred.addListener(({ tabId, frameId, url: address, error }) => {
  const [log, url] = [logs.get(tabId), describeUrl(address)];
  if (log && url && frameId === 0 && error === "net::ERR_BLOCKED_BY_CLIENT" && isFencedOut(tabId, url.origin))
    log.stopped = url;
});
chrome.webNavigation.onCommitted.addListener(({ tabId, frameId }) => {
  const log = logs.get(tabId);
  if (log && frameId === 0) log.stopped = null;
});
// A pop-up may post and close itself before the host has asked what it sent.
chrome.tabs.onRemoved.addListener((tab) => {
  if (!logs.has(tab)) return;
  stopRecording(tab, true);
  setTimeout(stopRecording, CLOSED_LOG_MS, tab, false);
});
