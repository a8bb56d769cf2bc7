import { h } from "../dom.js";
import { call } from "../host.js";
import { t } from "../i18n.js";
import { attempt, field, toggle } from "../ui.js";

export const title = t("Scripts");
export const topic = t("Automation");
export const mark = "code";
export const order = 24;

export async function render() {
  let settings = await call("GetScriptSettings", {});
  const change = async (/** @type {Partial<Wire.ScriptSettings>} */ changes) => {
    await call("SetScriptSettings", { settings: { ...settings, ...changes } });
    settings = { ...settings, ...changes };
  };
  const python = h("input", { value: settings.python, class: "mono", spellcheck: false });
  python.onchange = () => attempt(() => change({ python: python.value.trim() }));
  return h(
    "div",
    { class: "stack" },
    toggle(
      t("Let the model run Python"),
      !!settings.run_python,
      (on) => change({ run_python: on }),
      t("In a sandbox with no files and no network. Each step on a page is checked as usual."),
    ),
    toggle(
      t("Let skills use full local Python"),
      !!settings.local_python,
      (on) => change({ local_python: on }),
      t("For scripts that need real libraries. They can use your files, so every run shows you the source first."),
    ),
    field(t("Path of that Python"), python, t("Leave it empty to use Pie's own.")),
  );
}
