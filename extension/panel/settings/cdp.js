import { h } from "../dom.js";
import { call } from "../host.js";
import { t } from "../i18n.js";
import { toggle } from "../ui.js";

export const title = t("CDP keyboard");
export const topic = t("More tools");
export const mark = "pointer";
export const order = 44;

export async function render() {
  const { enabled } = await call("GetCdpSetting", {});
  return h(
    "div",
    { class: "stack" },
    toggle(
      t("Allow real keys and clicks"),
      enabled,
      (checked) => call("SetCdpSetting", { enabled: checked }),
      t("Editors drawn on a canvas, such as Google Docs and Lark, take no other input."),
    ),
    h(
      "p",
      { class: "hint" },
      t(
        "Pie sends them through Chrome's debugger, and asks you first. Chrome shows a bar while it is attached. Pie detaches when the task ends.",
      ),
    ),
  );
}
