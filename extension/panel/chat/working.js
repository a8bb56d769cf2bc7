// The sign that Pie is at work, with what the task has used so far.

import { h } from "../dom.js";
import { listen } from "../host.js";
import { locale, t } from "../i18n.js";
import { on, session } from "./session.js";

/** Of running tasks, by conversation. @type {Map<string, Wire.TaskUsage>} */
const usages = new Map();
const used = h("span", { class: "hint" });
export const working = h("div", { class: "working" }, h("i"), h("i"), h("i"), used);

/** @param {Wire.TaskUsage} usage */
export function usageLine(usage) {
  const short = new Intl.NumberFormat(locale, { notation: "compact", maximumFractionDigits: 1 });
  const count = `${usage.estimated ? "≈" : ""}${short.format(usage.input + usage.output)}`;
  const cost = usage.cost === null ? "" : `$${usage.cost.toFixed(usage.cost < 0.1 ? 4 : 2)}`;
  const parts = [
    t("{count} tokens", { count }),
    usage.cached && t("{percent}% cached", { percent: Math.round((100 * usage.cached) / usage.input) }),
    cost && cost + (usage.unpriced_tokens ? "+" : ""),
  ];
  return parts.filter(Boolean).join(" · ");
}

function draw() {
  for (const id of usages.keys()) if (!session.active.has(id)) usages.delete(id);
  const usage = usages.get(session.id);
  used.textContent = usage ? usageLine(usage) : "";
}

on("changed", draw);
listen("UsageGrew", ({ conversation, usage }) => {
  usages.set(conversation, usage);
  draw();
});
