// A stretch of one run: its telemetry rows and its events, each in order of time.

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

  constructor({ from, to, telemetry = [], events = [] } = {}) {
    this.from = from ?? telemetry[0]?.t ?? 0;
    this.to = to ?? this.from;
    this.rows = telemetry;
    this.events = events;
  }

  get size() {
    return this.rows.length + this.events.length;
  }

  add(rows, events) {
    this.rows.push(...rows);
    for (const event of events) this.events.splice(countUpTo(this.events, event.t), 0, event);
    this.to = Math.max(this.to, rows.at(-1)?.t ?? 0, events.at(-1)?.t ?? 0);
    this.revision++;
  }

  /** The rows from `from` to `to`, and one either side so that lines reach the edges. */
  rowsAround(from, to) {
    const first = Math.max(0, countUpTo(this.rows, from) - 1);
    return this.rows.slice(first, countUpTo(this.rows, to) + 1);
  }

  eventsOf(...kinds) {
    return this.events.filter((event) => kinds.includes(event.kind));
  }
}
