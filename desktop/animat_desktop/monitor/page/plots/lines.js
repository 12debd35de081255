// Turns a history into the points of lines, and into bands.

import { isNumber } from "../data/values.js";

/** A field of the telemetry as steps. Only the ends of each level stretch are kept. */
export function steps(rows, field, floor = Number.NEGATIVE_INFINITY) {
  const value = (row) => (isNumber(row?.[field]) ? Math.max(floor, row[field]) : null);
  const corners = rows.filter(
    (row, i) =>
      i === 0 ||
      i === rows.length - 1 ||
      value(row) !== value(rows[i - 1]) ||
      value(row) !== value(rows[i + 1]),
  );
  return { xs: corners.map(({ t }) => t), ys: corners.map(value) };
}

/** A line with nothing drawn in the gaps, each of which is {from, to}. */
export function withGaps(line, gaps) {
  let points = line.xs.map((x, i) => [x, line.ys[i]]);
  for (const { from, to } of gaps) {
    const before = points.filter(([x]) => x <= from);
    const after = points.filter(([x]) => x > to);
    const start = [from + Math.min(0.01, (to - from) / 2), null];
    points = [...before, start, [to, valueAt(line, to)], ...after];
  }
  return { ...line, xs: points.map(([x]) => x), ys: points.map(([, y]) => y) };
}

/** The stretches over which `valueIn(row)` stays the same: [{from, to, value}]. */
export function stretches(rows, valueIn) {
  const found = [];
  for (const row of rows) {
    const value = valueIn(row);
    if (found.length) found.at(-1).to = row.t;
    if (!found.length || found.at(-1).value !== value)
      found.push({ from: row.t, to: row.t, value });
  }
  return found;
}

/**
 * For each cue and outcome, its numbers over time. They are the monitor's `belief` events, after
 * whatever the robot predicted while it had learned nothing of the pair yet.
 */
export function beliefsOf(history) {
  const pairs = new Map();
  for (const event of history.eventsOf("belief", "prediction")) {
    const key = JSON.stringify([event.cue, event.outcome]);
    if (!pairs.has(key)) pairs.set(key, []);
    const events = pairs.get(key);
    if (event.kind === "belief" || events.at(-1)?.kind !== "belief") events.push(event);
  }
  const all = [...pairs.values()];
  const isLearned = (events) => events.at(-1).kind === "belief";
  const learnedCues = new Set(all.filter(isLearned).map(([{ cue }]) => cue));
  return all.filter((events) => isLearned(events) || !learnedCues.has(events[0].cue));
}

export function valueAt({ xs, ys }, t) {
  return ys[xs.findLastIndex((x) => x <= t)] ?? null;
}
