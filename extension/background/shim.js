// Registers the shim. It is not in the manifest, because users can switch it off per site.

import { SHIM_FILES } from "../shared/files.js";

const SHIM_ID = "shim";

/** @param {string[]} [excludeMatches] Left as they were when not given. */
async function register(excludeMatches) {
  const [existing] = await chrome.scripting.getRegisteredContentScripts({ ids: [SHIM_ID] });
  /** @type {chrome.scripting.RegisteredContentScript} */
  const script = {
    id: SHIM_ID,
    js: SHIM_FILES,
    matches: ["<all_urls>"],
    excludeMatches: excludeMatches ?? existing?.excludeMatches ?? [],
    allFrames: true,
    matchOriginAsFallback: true,
    runAt: "document_start",
    world: "MAIN",
  };
  if (!existing) await chrome.scripting.registerContentScripts([script]);
  else if (excludeMatches || `${existing.js}` !== `${SHIM_FILES}`)
    await chrome.scripting.updateContentScripts([script]);
}

let registered = register();

export const shimReady = () => registered;

/** @param {string[]} patterns */
export function excludeFromShim(patterns) {
  registered = registered.then(() => register(patterns));
  return registered;
}
