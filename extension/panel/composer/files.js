// The files that go with the next message.

import { fill, h } from "../dom.js";
import { t } from "../i18n.js";
import { toAttachment } from "../transfer.js";
import { attempt, toast } from "../ui.js";
import { chip } from "./chip.js";

// In base64 this stays well within the 64 MB that Chrome passes to a host.
const MOST_MEGABYTES = 40;

/** @typedef {Wire.Attachment & {excerpt?: string, kept?: true}} Attached One that is `kept` is with the host already. */
export const files = {
  element: h("span", { class: "file-chips" }),
  list: /** @type {Attached[]} */ ([]),
  onChange: () => {},
};

/** @param {Attached[]} list */
export function showFiles(list) {
  files.list = list;
  fill(files.element, list.map(drawFile));
}

/** @param {Attached[]} list */
export function setFiles(list) {
  showFiles(list);
  files.onChange();
}

/** @param {Attached} file */
function drawFile(file) {
  const isPicture = /^image\/(png|jpeg|gif|webp)$/.test(file.media_type);
  const mark = isPicture
    ? h("img", { src: `data:${file.media_type};base64,${file.base64}`, alt: "" })
    : file.excerpt
      ? "quote"
      : "file";
  return chip(mark, file.excerpt ?? file.name, () => setFiles(files.list.filter((other) => other !== file)));
}

/** Tools find a file by its name, and every pasted picture is "image.png". @param {string} name */
function unusedName(name) {
  let candidate = name;
  for (let copy = 2; files.list.some((file) => file.name === candidate); copy++) {
    candidate = name.replace(/(\.[^.]*)?$/, ` ${copy}$1`);
  }
  return candidate;
}

/** @param {File[]} added @param {string} [excerpt] Shown in place of the name. */
export async function addFiles(added, excerpt) {
  for (const file of added) {
    const bytes = files.list.reduce((sum, { base64 }) => sum + base64.length * 0.75, file.size);
    if (bytes > MOST_MEGABYTES * 2 ** 20) {
      toast(
        t("{name} was not attached: a message takes up to {limit} MB of files.", {
          name: file.name,
          limit: MOST_MEGABYTES,
        }),
        "error",
      );
      continue;
    }
    // One that cannot be read, such as a folder, must not keep out those after it.
    await attempt(async () => {
      const attachment = await toAttachment(file);
      setFiles([...files.list, { ...attachment, name: unusedName(file.name), excerpt }]);
    });
  }
}

/** As a file, because words from a page must not pass for the user's own. @param {string} text */
export function addSelection(text) {
  return addFiles([new File([text], `${t("Selected text")}.txt`, { type: "text/plain" })], text.slice(0, 200));
}
