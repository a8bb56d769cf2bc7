// Files on their way between the user's disk and the host.

import { h } from "./dom.js";
import { t } from "./i18n.js";

/** @param {{accept?: string, multiple?: boolean, webkitdirectory?: boolean}} [options] @returns {Promise<File[]>} */
export function pickFiles(options) {
  return new Promise((resolve) => {
    const done = () => resolve([...(input.files ?? [])]);
    const input = h("input", { type: "file", ...options, onchange: done, oncancel: done });
    input.click();
  });
}

/** @param {File} file @returns {Promise<Wire.Attachment>} */
export function toAttachment(file) {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onerror = () => reject(new Error(t("Pie cannot read {name}. Is it a folder?", { name: file.name })));
    reader.onload = () => {
      const base64 = String(reader.result).split(";base64,")[1] ?? "";
      resolve({ name: file.name, media_type: file.type || "application/octet-stream", base64 });
    };
    reader.readAsDataURL(file);
  });
}

/** Saves to the user's downloads. @param {string} name @param {BlobPart} content @param {string} [type] */
export function download(name, content, type = "application/octet-stream") {
  const href = URL.createObjectURL(new Blob([content], { type }));
  h("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** @param {string} base64 */
export const bytesOf = (base64) => Uint8Array.from(atob(base64), (byte) => byte.charCodeAt(0));
