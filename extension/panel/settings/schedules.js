import { open } from "../chat/session.js";
import { fill, h } from "../dom.js";
import { call, listen } from "../host.js";
import { fromHost, locale, t } from "../i18n.js";
import { closeSettings } from "../screens/settings.js";
import { actions, attempt, button, confirmed, fold, list, row, toggle } from "../ui.js";
import { describeTimetable, scheduleForm } from "./schedules/form.js";

export const title = t("Schedules");
export const order = 45;

/** @param {number} seconds */
function moment(seconds) {
  return new Date(seconds * 1000).toLocaleString(locale, { dateStyle: "medium", timeStyle: "short" });
}

/** @param {Wire.ScheduleRun} run @param {boolean} running */
function runRow({ at, conversation, status, answer, changed }, running) {
  const trouble = status ? status !== "done" && t("Failed") : running ? t("Running") : t("Interrupted");
  const mark = trouble || (changed && t("Changed"));
  return row(
    [moment(at), " ", mark && h("span", { class: `badge ${trouble ? "warning" : "success"}` }, mark)],
    fromHost(answer).slice(0, 140),
    button(t("Open"), () => open(conversation).then(closeSettings), "quiet"),
  );
}

export async function render() {
  const root = h("div", { class: "stack" });
  let editing = false;

  /** @param {Wire.Schedule} [schedule] */
  const edit = (schedule) => {
    editing = true;
    fill(root, scheduleForm(schedule, showAll));
  };

  /** @param {Wire.Schedule} schedule */
  const card = (schedule) => {
    const { id, text, timetable, enabled, next_run, runs, running } = schedule;
    const remove = async () =>
      (await confirmed(t("Delete this schedule?"), t("Delete"))) && call("DeleteSchedule", { id });
    const next = enabled ? t("Next: {moment}", { moment: moment(next_run) }) : t("Paused");
    const switchTo = (/** @type {boolean} */ on) => call("SaveSchedule", { draft: { ...schedule, enabled: on } });
    const history = fold(t("History"), list(runs.map((run, index) => runRow(run, running && !index))));
    history.open = running;
    return h(
      "div",
      { class: "box stack" },
      toggle(text.slice(0, 120), enabled, switchTo, `${describeTimetable(timetable)} · ${next}`),
      runs.length > 0 && history,
      actions(
        button(t("Delete"), remove, "quiet"),
        button(t("Edit"), () => edit(schedule)),
        !running && button(t("Run now"), () => call("RunSchedule", { id })),
      ),
    );
  };

  const draw = async () => {
    const schedules = await call("ListSchedules", {});
    const about = t(
      "A schedule runs in a background tab while the browser is open. It never approves a card: it waits for you.",
    );
    if (editing) return;
    fill(
      root,
      h("p", { class: "hint" }, about),
      schedules.map(card),
      actions(button(t("Add schedule"), () => edit(), "primary")),
    );
  };
  const showAll = () => {
    editing = false;
    return draw();
  };

  await draw();
  /** @type {() => void} */
  const stop = listen("SchedulesChanged", () => (root.isConnected ? attempt(draw) : stop()));
  return root;
}
