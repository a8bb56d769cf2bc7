// Chrome downloads its built-in model on first use, and only after a click.

import { CHROME_MODEL_OPTIONS } from "../../../shared/chrome-model.js";
import { fill, h } from "../../dom.js";
import { t } from "../../i18n.js";

/** @returns {Promise<"unavailable" | "downloadable" | "downloading" | "available">} */
export async function chromeModelState() {
  const model = Reflect.get(globalThis, "LanguageModel");
  return model ? model.availability(CHROME_MODEL_OPTIONS).catch(() => "unavailable") : "unavailable";
}

/** @param {Element} status Where the progress is shown. */
export async function downloadChromeModel(status) {
  const bar = h("progress", { max: 1 });
  const show = (/** @type {Event} */ event) => {
    bar.value = /** @type {ProgressEvent} */ (event).loaded;
  };
  fill(status, h("label", { class: "stack hint" }, t("Chrome is downloading its model…"), bar));
  try {
    const monitor = (/** @type {EventTarget} */ target) => target.addEventListener("downloadprogress", show);
    (await Reflect.get(globalThis, "LanguageModel").create({ ...CHROME_MODEL_OPTIONS, monitor })).destroy();
  } finally {
    fill(status);
  }
}
