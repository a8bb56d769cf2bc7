// Starts the panel. Whatever typing does not need is loaded afterwards.

import { SERVICES } from "../shared/panel-parts.js";
import { connect, isBusy, stop } from "./chat/session.js";
import { addPickers } from "./composer/choices.js";
import { input } from "./composer/composer.js";
import { addSelection } from "./composer/files.js";
import { inOwnWindow } from "./composer/page.js";
import { language } from "./i18n.js";
import { chat, newConversation, openHistory } from "./screens/chat.js";
import { setSettingsAside } from "./screens/settings.js";
import { attempt } from "./ui.js";

document.documentElement.lang = language;
document.getElementById("opening")?.replaceWith(chat);
input.focus();
performance.mark("drawn");
connect();
addPickers();
for (const service of SERVICES) import(`./services/${service}`);

addEventListener("settingsclosed", () => input.focus());
addEventListener("keydown", (event) => {
  if (event.isComposing || event.defaultPrevented || chat.hidden || document.querySelector("dialog[open]")) return;
  // A key that was held down to leave Settings is not meant for the task.
  if (event.key === "Escape" && !event.repeat && isBusy()) attempt(stop);
  if (event.key === "k" && (event.ctrlKey || event.metaKey)) {
    event.preventDefault();
    openHistory();
  }
});

const intentKey = `intent:${inOwnWindow ? "window" : (await chrome.windows.getCurrent()).id}`;

async function followIntent() {
  const intent = /** @type {PanelIntent | undefined} */ ((await chrome.storage.session.get(intentKey))[intentKey]);
  if (!intent) return;
  await chrome.storage.session.remove(intentKey);
  setSettingsAside();
  if (intent.startNew) newConversation();
  if (intent.selection) await addSelection(intent.selection);
  input.focus();
}

await followIntent();
chrome.storage.session.onChanged.addListener((changes) => changes[intentKey]?.newValue && followIntent());
