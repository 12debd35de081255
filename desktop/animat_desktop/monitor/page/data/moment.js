// One moment, one state. Telemetry is only a sample, so the events since the last are laid over it.

import { cellOf } from "../map/places.js";
import { list } from "./values.js";

const NO_GOAL = { goal: null, cost: null, vbp: null, period: null };

/** Whether the task keeps its place on a grid. */
export const hasPlaces = (telemetry) =>
  "place" in Object(telemetry) || telemetry?.on_floor === true;

/** Whether the robot's status says that its task takes this order. */
export const takes = ({ status }, verb) => list(status?.offers?.orders).includes(verb);

/** Whether this event is the extinction of a goal (Witkowski, section 7). */
export const isGivingUp = (event) => event?.what === "cancelled" && event.why === "gave up";

const ended = (row, { what, goal }) => (what !== "set" && goal === row.goal ? NO_GOAL : {});

function decided(row, { sign, goal, cost, vbp, period }) {
  const moves = row.moves + 1;
  if (!period) return { moves };
  const cell = hasPlaces(row) && sign !== row.place && cellOf(sign);
  return { moves, goal, cost, vbp, period, ...(cell && { place: sign, ...cell }) };
}

// What each kind of event changes, in the order in which they happen within a tick.
const CHANGES = new Map(
  Object.entries({
    task: (_, { task }) => ({ ...NO_GOAL, task }),
    state: (_, { state }) => ({ state }),
    outcome: (row) => ({ rewards: row.rewards + 1 }),
    goal: (row, it) => ({ ...ended(row, it), reached: row.reached + (it.what === "reached") }),
    home: ended,
    decision: decided,
    mode: (_, { mode }) => ({ mode }),
  }),
);

/** The telemetry as it stood just after a later event; the same row if that changed nothing. */
export function afterEvent(row, event) {
  const change = CHANGES.get(event.kind);
  return change ? { ...row, ...change(row, event), t: event.t } : row;
}

/** The monitor's state of a robot, with its telemetry brought up to its latest events. */
export function momentOf(state) {
  const { telemetry, last } = state;
  const since = [...CHANGES.keys()].map((kind) => last?.[kind]).filter((e) => e?.t > telemetry?.t);
  return { ...state, telemetry: since.sort((a, b) => a.t - b.t).reduce(afterEvent, telemetry) };
}

/** The latest event of this kind, unless it is over. A new task ends all; a new mode, giving up. */
export function standing({ last }, kind) {
  const event = last?.[kind];
  const ends = list(event?.gave_up).length ? [last.task, last.mode] : [last?.task];
  return ends.some((end) => end?.t > event?.t) ? undefined : event;
}
