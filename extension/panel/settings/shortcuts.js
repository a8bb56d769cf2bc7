// The keyboard shortcuts as they are set now. Chrome leaves one empty when another extension has it.

import { h } from "../dom.js";
import { t } from "../i18n.js";
import { actions, button, group, list, row } from "../ui.js";

export const title = t("Keyboard shortcuts");
export const topic = t("Help");
export const mark = "keyboard";
export const order = 52;

/** @param {string} job @param {string | undefined} keys */
const shortcut = (job, keys) => row(job, null, h("kbd", { class: "badge" }, keys || t("Not set")));

export async function render() {
  const commands = await chrome.commands.getAll();
  const { os } = await chrome.runtime.getPlatformInfo();
  const change = () => chrome.tabs.create({ url: "chrome://extensions/shortcuts" });
  return h(
    "div",
    { class: "stack" },
    group(
      t("Anywhere in the browser"),
      list(commands.map(({ description, shortcut: keys }) => shortcut(t(description || "Open or close Pie"), keys))),
      actions(button(t("Change shortcuts"), change)),
    ),
    group(
      t("In the panel"),
      list([
        shortcut(t("Send"), "Enter"),
        shortcut(t("New line"), "Shift+Enter"),
        shortcut(t("Stop"), "Esc"),
        shortcut(t("Search conversations"), os === "mac" ? "⌘K" : "Ctrl+K"),
      ]),
    ),
  );
}
