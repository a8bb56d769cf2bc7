// What the user should know beside the screen that they are on.

import { activity, open, session } from "../chat/session.js";
import { h } from "../dom.js";
import { call } from "../host.js";
import { longDate, t } from "../i18n.js";
import { icon } from "../icons.js";
import { attempt, button, notice } from "../ui.js";

export const waiting = () => [...session.active.values()].filter((each) => each.activity === "waiting");

/** @param {Wire.ConversationSummary} other @param {() => void} [first] */
export function needsYou({ id, title }, first) {
  const onclick = () => {
    first?.();
    attempt(() => open(id));
  };
  const label = h("span", { class: "grow clip" }, t("Needs you: {title}", { title }));
  return h("button", { class: "notice warning one-line needs-you", onclick }, icon("shield"), label, icon("chevron"));
}

/** Why the conversation on show is not as usual, if it is not. */
export function stateBanner() {
  if (activity() === "elsewhere") return notice("info", t("This task is running in another browser or a terminal."));
  if (!session.summary?.expires) return null;
  const restore = () => call("ArchiveConversation", { conversation: session.id, archived: false });
  const banner = notice(
    "info",
    t("Archived. It will be deleted on {date}.", { date: longDate(session.summary.expires) }),
  );
  banner.classList.add("one-line");
  banner.append(button(t("Restore"), restore));
  return banner;
}
