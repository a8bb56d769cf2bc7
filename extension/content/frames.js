// Tells which frame element holds which frame. Chrome has no call for it, so the parent posts each a key.

const FRAME_KEY_WAIT_MS = 200;
/** @type {WeakMap<Element, string>} */
const frameKeys = new WeakMap();
/** @type {Map<string, WeakRef<HTMLIFrameElement>>} */
const framesByKey = new Map();
const ownKey = /** @type {PromiseWithResolvers<string>} */ (Promise.withResolvers());

/** @param {Element} element */
function isFrame(element) {
  return element.localName === "iframe" || element.localName === "frame";
}

/** @param {Element} element */
function frameKey(element) {
  const key = frameKeys.get(element) ?? `${DOCUMENT_ID}/${framesByKey.size}`;
  frameKeys.set(element, key);
  framesByKey.set(key, new WeakRef(/** @type {HTMLIFrameElement} */ (element)));
  return key;
}

answer("TagFrames", () => {
  for (const [key, frame] of framesByKey) frame.deref()?.contentWindow?.postMessage({ pieFrameKey: key }, "*");
});

answer("FrameKey", ({ wait }) => (wait ? Promise.race([ownKey.promise, report("sleep", FRAME_KEY_WAIT_MS)]) : null));

addEventListener(
  "message",
  (event) => {
    if (event.source !== parent || typeof event.data?.pieFrameKey !== "string") return;
    event.stopImmediatePropagation();
    ownKey.resolve(event.data.pieFrameKey);
  },
  true,
);
