// One robot followed closely: its present, its history, and its state at the playhead.

import { redraw } from "../draw.js";
import { clock } from "../words/format.js";
import { History } from "./history.js";
import { momentOf } from "./moment.js";
import { Playhead } from "./playhead.js";
import { Question } from "./question.js";

const MOST_HELD = 12_000; // Rows and events. Past this the monitor is asked for a thinner history.
const PLOT_EVERY_MS = 100;
const NEARBY_S = 240;

export class Watch {
  latest = null; // The newest state; in a replay, the first.
  history = new History();
  obeys = false; // Whether this page may give it orders, and its program is there to take them.
  rival = null; // The watch of a second run, which shares the plots.
  problem = null; // Why the last moment or table that was asked for could not be had.
  #heard = null; // The newest state as the monitor has it.
  #past = null;
  #zoomed = null;
  #nearby = null;
  #nearbyAt = null;
  #waiting = { rows: [], events: [] };
  #rest = null;
  #thinning = false;

  constructor(id, ask, replay) {
    this.id = id;
    this.replay = replay;
    this.ask = (request) => ask({ ...request, robot: id });
    this.playhead = new Playhead(this);
    this.stateQuestion = new Question(
      this.ask,
      ({ state }, { t }) => {
        if (!this.playhead.live) this.#past = { ...momentOf(state), t };
        this.problem = null;
      },
      (error, { t }) => {
        this.tell(`${clock(t)} cannot be shown. ${error}`);
        this.playhead.retreat(this.#past?.t);
      },
    );
    this.zoomQuestion = new Question(this.ask, ({ history }, { from, to }) => {
      this.#zoomed = { from, to, history: new History(history) };
    });
    this.nearbyQuestion = new Question(this.ask, ({ history }) => {
      this.#nearby = new History(history);
    });
  }

  /** What every panel shows. Until the monitor answers, its `t` is behind the playhead's. */
  get state() {
    return (this.playhead.live ? null : this.#past) ?? this.latest;
  }

  /** The stretch in which nothing was heard, if the moment shown lies in one. */
  get gap() {
    return this.playhead.live ? undefined : this.history.gapAt(this.state.t);
  }

  tell(problem) {
    this.problem = problem;
    redraw();
  }

  /** The history of what the plots show, in the finest detail at hand. */
  get plotted() {
    const [from, to] = this.playhead.range;
    const zoomed = this.#zoomed;
    return zoomed?.from === from && zoomed.to === to ? zoomed.history : this.history;
  }

  /** The history around the playhead, with nothing left out. */
  get nearby() {
    return (this.playhead.live ? null : this.#nearby) ?? this.history;
  }

  /** A run begins to be watched, or the robot has restarted. */
  begin({ state, history }) {
    this.#heard = state;
    this.latest = momentOf(state);
    this.history = new History(history);
    // If the recording has failed, its end is not the present.
    if (!this.replay && state.telemetry?.t > this.history.to)
      this.history.add([state.telemetry], []);
    this.#past = this.#zoomed = this.#nearby = this.#nearbyAt = null;
    this.#waiting = { rows: [], events: [] };
    this.playhead.reset();
  }

  update({ telemetry = [], events = [], status, world, mind, lost }) {
    const before = this.#heard;
    if (!before) return;
    const row = telemetry.at(-1) ?? before.telemetry;
    this.#heard = {
      t: Math.max(row?.t ?? 0, events.at(-1)?.t ?? 0, before.t ?? 0),
      telemetry: row,
      lost,
      status: status ?? before.status,
      world: world ?? before.world,
      mind: mind ?? before.mind,
      last: { ...before.last, ...Object.fromEntries(events.map((event) => [event.kind, event])) },
    };
    this.latest = momentOf(this.#heard);
    this.#waiting.rows.push(...telemetry);
    this.#waiting.events.push(...events);
    if (this.#rest === null || events.length) this.#extendHistory();
  }

  /** The playhead has moved to `t`. */
  fetchMoment(t) {
    this.stateQuestion.put({ type: "state", t });
    const inside = this.#nearbyAt !== null && Math.abs(t - this.#nearbyAt) < NEARBY_S / 2;
    const outgrown = !this.replay && t > this.#nearby?.events.at(-1)?.t;
    if (inside && !outgrown) return;
    this.#nearbyAt = t;
    this.nearbyQuestion.put({ type: "history", from: t - NEARBY_S, to: t + NEARBY_S });
  }

  /** The plots have been fixed on this range. */
  fetchRange(from, to) {
    this.zoomQuestion.put({ type: "history", from, to });
  }

  /** The page has gone back to the present. */
  forgetMoment() {
    this.#past = this.#nearby = this.#nearbyAt = null;
  }

  // Telemetry alone comes more often than plots are worth drawing. Events are drawn at once.
  #extendHistory() {
    const { rows, events } = this.#waiting;
    clearTimeout(this.#rest);
    this.#rest = null;
    if (!rows.length && !events.length) return;
    this.history.add(rows.splice(0), events.splice(0));
    if (this.history.size > MOST_HELD && !this.#thinning) this.#thin();
    this.#rest = setTimeout(() => this.#extendHistory(), PLOT_EVERY_MS);
    redraw();
  }

  async #thin() {
    const full = this.history;
    const { to } = full;
    this.#thinning = true;
    const answer = await this.ask({ type: "history", to });
    this.#thinning = false;
    if (this.history !== full) return;
    const newer = (item) => item.t > to;
    this.history = new History(answer?.history ?? { from: to });
    this.history.add(full.rows.filter(newer), full.events.filter(newer));
  }
}
