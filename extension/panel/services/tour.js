// Follows the host's tour. Its view is loaded only when there is one.

import { call, listen, whenReady } from "../host.js";

const TOURING = "touring";

/** @param {Wire.TourState | null} tour */
async function show(tour) {
  if (tour) localStorage.setItem(TOURING, "yes");
  else localStorage.removeItem(TOURING);
  (await import("../settings/tutorials/bar.js")).draw(tour);
}

listen("TourChanged", ({ tour }) => show(tour));
whenReady(() => {
  // A lost host is reported by the panel itself.
  if (localStorage.getItem(TOURING)) call("GetTour", {}).then(show, () => {});
});
