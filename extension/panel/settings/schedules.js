import { open, session } from "../chat/session.js";
import { fill, h } from "../dom.js";
import { call, listen } from "../host.js";
import { fromHost } from "../host-text.js";
import { locale, t } from "../i18n.js";
import { closeSettings } from "../screens/settings.js";
import { actions, attempt, button, fold, iconButton, list, row, toast, toggle } from "../ui.js";
import { deleteButton, paged } from "./common/parts.js";
import { describeTimetable, scheduleForm } from "./schedules/form.js";

/** @import { Pages } from "./common/parts.js" */

export const title = t("Schedules");
export const topic = t("Automation");
export const mark = "clock";
export const order = 22;

/** @param {number} seconds */
function moment(seconds) {
  return new Date(seconds * 1000).toLocaleString(locale, { dateStyle: "medium", timeStyle: "short" });
}

/** @param {string} conversation */
async function openRun(conversation) {
  await open(conversation);
  if (session.started) closeSettings();
  else toast(t("This run has no conversation: it failed before it began, or was deleted."));
}

/** @param {Wire.ScheduleRun} run @param {boolean} running */
function runRow({ at, conversation, status, answer, changed }, running) {
  const trouble = status ? status !== "done" && t("Failed") : running ? t("Running") : t("Interrupted");
  const mark = trouble || (changed && t("Changed"));
  return row(
    [moment(at), " ", mark && h("span", { class: `badge ${trouble ? "warning" : "success"}` }, mark)],
    fromHost(answer)
      .replace(/\*\*|`/g, "")
      .slice(0, 140),
    button(t("Open"), () => openRun(conversation), "quiet"),
  );
}

/** @type {() => unknown} */
let redraw = () => {};
listen("SchedulesChanged", () => attempt(redraw));

export const render = () => paged(overview);

/** @param {Pages} pages */
async function overview(pages) {
  const boxes = h("div", { class: "stack" });
  const draw = async () => {
    const schedules = await call("ListSchedules", {});
    fill(boxes, schedules.length ? schedules.map((each) => describe(each, pages)) : list([], t("No schedules yet.")));
  };
  redraw = () => boxes.isConnected && draw();
  await draw();
  const about = t(
    "A schedule runs in a background tab while the browser is open. It never approves a card: it waits for you.",
  );
  const add = () => pages.open(scheduleForm(undefined, pages));
  return [h("p", { class: "hint" }, about), boxes, actions(button(t("Add schedule"), add, "primary"))];
}

/** @param {Wire.Schedule} schedule @param {Pages} pages */
function describe(schedule, pages) {
  const { id, text, timetable, enabled, next_run, runs, running } = schedule;
  const name = text.slice(0, 120);
  const next = enabled ? t("Next: {moment}", { moment: moment(next_run) }) : t("Paused");
  const switchTo = (/** @type {boolean} */ on) => call("SaveSchedule", { draft: { ...schedule, enabled: on } });
  const history = fold(t("History"), list(runs.map((run, index) => runRow(run, running && !index))));
  history.open = running;
  return h(
    "div",
    { class: "box stack" },
    toggle(name, enabled, switchTo, `${describeTimetable(timetable)} · ${next}`),
    runs.length > 0 && history,
    actions(
      !running && button(t("Run now"), () => call("RunSchedule", { id })),
      h("span", { class: "grow" }),
      iconButton("edit", t("Edit {name}", { name }), () => pages.open(scheduleForm(schedule, pages))),
      deleteButton(name, () => call("DeleteSchedule", { id }), pages),
    ),
  );
}
