// Offers what was just done as a skill that needs no model.

import { fill, h } from "../dom.js";
import { call } from "../host.js";
import { t } from "../i18n.js";
import { icon } from "../icons.js";
import { actions, button, field, form, notice } from "../ui.js";

/** @param {string} name */
function savedAs(name) {
  return notice(
    "success",
    t("Saved. Run it with /{name}, or attach a CSV or XLSX file to run it on each row.", { name }),
  );
}

/** @param {Wire.Recording & {open: boolean}} recording @param {{conversation: string}} chat */
export function render(recording, { conversation }) {
  if (recording.saved) return savedAs(recording.name);
  const name = h("input", { value: recording.name, required: true });
  const description = h("input", { value: recording.description, required: true });
  const rows = Math.min(14, recording.script.split("\n").length + 1);
  const script = h("textarea", { class: "mono", value: recording.script, rows, spellcheck: false, wrap: "off" });
  const save = async () => {
    const chosen = { name: name.value, description: description.value, script: script.value };
    fill(holder, savedAs(await call("SaveRecording", { conversation, recording: recording.id, ...chosen })));
  };
  const editor = form(
    save,
    field(t("Name"), name),
    field(t("Description"), description),
    field(t("Script"), script, t("It runs with no model. Each params[…] is an input, or a column of your file.")),
    recording.passwords > 0 && notice("info", t("The password is kept as a saved secret, not in the script.")),
    actions(
      button(t("Save skill"), null, "primary"),
      button(t("Cancel"), () => fill(holder, offer)),
    ),
  );
  editor.classList.add("box");
  const offer = button([icon("spark"), t("Save as skill")], () => {
    fill(holder, editor);
    name.select();
    editor.scrollIntoView({ block: "nearest" });
  });
  const holder = h("div", null, recording.open ? editor : offer);
  return holder;
}
