// The toolbar badge: how many conversations need the user, or else that a task is running.

import { answer, link } from "./host.js";

/** @type {Map<string, string>} */
const activities = new Map();

function draw() {
  const waiting = [...activities.values()].filter((activity) => activity === "waiting").length;
  chrome.action.setBadgeBackgroundColor({ color: waiting ? "#f0b429" : "#69625a" });
  chrome.action.setBadgeText({ text: waiting ? String(waiting) : activities.size ? "…" : "" });
  chrome.action.setTitle({ title: waiting ? chrome.i18n.getMessage("needsYou") : "" });
}

answer("ShowActivity", ({ conversation, activity }) => {
  if (activity === "idle") activities.delete(conversation);
  else activities.set(conversation, activity);
  draw();
});

// Tasks end with their host.
link.watchers.add(() => {
  activities.clear();
  draw();
});
