// A stretch of one run: its telemetry rows and its events, each in order of time.

import { afterEvent } from "./moment.js";

/** How many of these items, which are in order of `t`, come no later than `t`. */
export function countUpTo(items, t) {
  let [low, high] = [0, items.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (items[middle].t <= t) low = middle + 1;
    else high = middle;
  }
  return low;
}

export class History {
  revision = 0;
  #latest = null; // For each field, the last row in which it has a value.

  constructor({ from, to, telemetry = [], events = [], gaps = [] } = {}) {
    this.from = from ?? telemetry[0]?.t ?? 0;
    this.to = to ?? this.from;
    this.rows = telemetry;
    this.events = events;
    this.gaps = gaps; // Each {from, to} lies between two rows, and nothing was heard in it.
  }

  get size() {
    return this.rows.length + this.events.length;
  }

  add(rows, events) {
    for (const row of rows) {
      const before = this.rows.at(-1);
      if (row.seq > before?.seq + 1) this.gaps.push({ from: before.t, to: row.t });
      this.rows.push(row);
      if (this.#latest) this.#note(row);
    }
    for (const event of events) this.events.splice(countUpTo(this.events, event.t), 0, event);
    this.to = Math.max(this.to, rows.at(-1)?.t ?? 0, events.at(-1)?.t ?? 0);
    this.revision++;
  }

  /** Each field that the robot has given a value for, with the last row that has one. */
  get reported() {
    if (!this.#latest) {
      this.#latest = new Map();
      for (const row of this.rows) this.#note(row);
    }
    return this.#latest;
  }

  #note(row) {
    for (const field in row) if (row[field] !== null) this.#latest.set(field, row);
  }

  /** This history with a stretch of it taken from `detail`, if that is finer. */
  refinedBy(detail) {
    // Its last rows are left out, as their events may have been on their way when it was read.
    const rows = detail?.rows.slice(0, -2) ?? [];
    const [from, to] = [rows[0]?.t, rows.at(-1)?.t];
    if (!(countUpTo(this.rows, to) - countUpTo(this.rows, from) < rows.length - 1)) return this;
    const splice = (own, finer) => [
      ...own.slice(0, countUpTo(own, from)),
      ...finer.slice(countUpTo(finer, from), countUpTo(finer, to)),
      ...own.slice(countUpTo(own, to)),
    ];
    const inside = (gap) => from <= gap.from && gap.to <= to;
    return new History({
      from: this.from,
      to: this.to,
      telemetry: splice(this.rows, rows),
      events: splice(this.events, detail.events),
      gaps: [...this.gaps.filter((gap) => !inside(gap)), ...detail.gaps.filter(inside)].sort(
        (a, b) => a.from - b.from,
      ),
    });
  }

  /** The rows from `from` to `to`, and one either side so that lines reach the edges. */
  rowsAround(from, to) {
    const first = Math.max(0, countUpTo(this.rows, from) - 1);
    return this.rows.slice(first, countUpTo(this.rows, to) + 1);
  }

  /** The same rows, and between them one for each event that changed what they say. */
  momentsAround(from, to) {
    const rows = this.rowsAround(from, to);
    let next = countUpTo(this.events, rows[0]?.t);
    return rows.flatMap((row, i) => {
      const moments = [row];
      const end = rows[i + 1]?.t ?? to + 1;
      for (; this.events[next]?.t < end; next++) {
        const event = this.events[next];
        if (event.t <= row.t) continue;
        const moment = afterEvent(moments.at(-1), event);
        moments[moments.length - (moment.t === moments.at(-1).t)] = moment;
      }
      return moments;
    });
  }

  gapAt(t) {
    return this.gaps.find(({ from, to }) => from < t && t < to);
  }

  eventsOf(...kinds) {
    return this.events.filter((event) => kinds.includes(event.kind));
  }
}
