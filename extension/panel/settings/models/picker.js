// The composer's model switch.

import { fill, h } from "../../dom.js";
import { call, listen, whenReady } from "../../host.js";
import { t } from "../../i18n.js";

/** @param {(choice: Wire.ModelChoice) => unknown} onChange */
export function renderModelPicker(onChange) {
  const picker = h("select", { class: "model-picker", "aria-label": t("Model"), hidden: true });
  /** @type {Wire.ProviderForm[]} */
  let providers = [];
  /** @type {Map<string, string[]>} */
  const lists = new Map();
  // Empty while the default is in use, so that it follows Settings.
  let picked = "";

  const choiceOf = (/** @type {Wire.ProviderForm} */ form, model = form.model) =>
    JSON.stringify({ provider: form.name, model });

  function draw() {
    const groups = providers.map((form) => {
      const models = new Set([form.model, ...(lists.get(form.name ?? "") ?? [])]);
      const options = [...models].map((model) => h("option", { value: choiceOf(form, model) }, model || form.name));
      return h("optgroup", { label: form.name }, options);
    });
    fill(picker, groups);
    picker.hidden = !providers.length;
    if (picked) picker.value = picked;
    if (picked && picker.selectedIndex < 0) choose("");
  }

  /** @param {string} value */
  function choose(value) {
    picked = value;
    if (!value) picker.selectedIndex = 0;
    onChange(value ? JSON.parse(value) : {});
  }

  async function load() {
    // A mistake in the providers file is reported by the first screen, by Settings and by any task.
    const settings = await call("GetModelSettings", {}).catch(() => null);
    if (!settings) return;
    const isDefault = (/** @type {Wire.ProviderForm} */ form) => Number(form.name === settings.order[0]);
    providers = settings.providers.map((saved) => saved.form).sort((a, b) => isDefault(b) - isDefault(a));
    draw();
  }

  // Providers are asked for their lists only once the user reaches for the switch.
  function listModels() {
    for (const form of providers) {
      const name = form.name ?? "";
      if (lists.has(name)) continue;
      lists.set(name, []);
      call("ListModels", { form }).then(
        (models) => lists.set(name, models) && draw(),
        () => lists.delete(name),
      );
    }
  }

  picker.onpointerenter = picker.onfocus = listModels;
  picker.onchange = () => choose(picker.selectedIndex ? picker.value : "");
  listen("ModelsChanged", () => {
    lists.clear();
    load();
  });
  whenReady(load);
  return picker;
}
