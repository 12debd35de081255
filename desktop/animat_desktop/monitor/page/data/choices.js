// What the viewer has chosen. `kept` lasts from one visit to the next; `chosen` does not.

import { redraw } from "../draw.js";

const KEY = "animat.dashboard.1";

export const kept = {
  theme: null, // null follows the system.
  shown: {}, // For each task and plot switched on or off by hand, whether it is shown.
  lines: {}, // For each line switched on or off by hand, whether it is shown.
  ...stored(),
};

export const chosen = {
  tab: "teach",
  tool: "goal",
  cell: null, // The place picked on the map.
  link: null, // The μ-hypothesis pointed at in the table.
  search: "",
  sort: { by: "ce", descending: true },
  cue: null,
  outcome: null,
  decisions: true, // Whether the log lists them.
  keep: false, // Whether a changed setting is saved on the robot.
};

export function choose(changes) {
  Object.assign(chosen, changes);
  redraw();
}

export function keep(changes) {
  Object.assign(kept, changes);
  redraw();
  try {
    localStorage.setItem(KEY, JSON.stringify(kept));
  } catch {
    // A browser that stores nothing keeps the choice until the page closes.
  }
}

function stored() {
  try {
    return JSON.parse(localStorage.getItem(KEY));
  } catch {
    return null;
  }
}
