// What was typed but not sent, for each conversation. It outlives the panel, the host and the browser.

import { listen } from "../host.js";

/** @typedef {{text: string, mode?: import("./choices.js").Mode}} Draft */

/** @param {string} key @returns {Draft} */
export function readDraft(key) {
  return JSON.parse(localStorage.getItem(`draft:${key}`) ?? '{"text": ""}');
}

/** @param {string} key @param {Draft} draft */
export function writeDraft(key, draft) {
  if (draft.text || draft.mode) localStorage.setItem(`draft:${key}`, JSON.stringify(draft));
  else localStorage.removeItem(`draft:${key}`);
}

listen("ConversationDeleted", ({ conversation }) => writeDraft(conversation, { text: "" }));
