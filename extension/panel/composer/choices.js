// The composer's mode, model and agent.

import { h } from "../dom.js";
import { t } from "../i18n.js";
import { select } from "../ui.js";

/** @typedef {NonNullable<Wire.StartTask["mode"]>} Mode */
/** Empty until the user picks, so that an agent's own model and the default both apply.
 * @type {{model?: Wire.ModelChoice, agent?: string | null}} */
export const choices = {};

/** @type {Record<Mode, string>} */
const MEANINGS = {
  normal: "",
  read_only: t("Pie can read and look around, but changes nothing."),
  rehearsal: t("Pie stops before it sends or saves anything, and shows what it would do."),
};

export const modeHint = h("p", { class: "hint mode-hint", id: "mode-hint" });
export const modePicker = select([
  ["normal", t("Normal")],
  ["read_only", t("Read-only")],
  ["rehearsal", t("Rehearsal")],
]);
Object.assign(modePicker, { id: "mode", ariaLabel: t("Mode") }).setAttribute("aria-describedby", modeHint.id);
modePicker.addEventListener("change", () => setMode(mode()));

export const mode = () => /** @type {Mode} */ (modePicker.value);

/** @param {Mode} chosen */
export function setMode(chosen) {
  modePicker.value = modePicker.dataset.mode = chosen;
  modeHint.textContent = MEANINGS[chosen];
}

export const pickers = h("div", { class: "pickers" }, modePicker);

/** Loaded late, so that typing never waits for them. */
export async function addPickers() {
  const [models, agents] = await Promise.all([import("../settings/models.js"), import("../settings/agents.js")]);
  pickers.append(
    agents.renderAgentPicker((agent) => Object.assign(choices, { agent })),
    models.renderModelPicker((model) => Object.assign(choices, { model })),
  );
}
