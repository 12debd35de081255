// One robot followed closely: its present, its history, and its state at the playhead.

import { cache, redraw } from "../draw.js";
import { clock } from "../words/format.js";
import { Detail } from "./detail.js";
import { History } from "./history.js";
import { momentOf } from "./moment.js";
import { Playhead } from "./playhead.js";
import { Question } from "./question.js";

const MOST_HELD = 12_000; // Rows and events. Past this the monitor is asked for a thinner history.
const MARGIN_S = 15; // So that lines reach the edges of a zoomed plot.

const refined = cache();

export class Watch {
  latest = null; // The newest state; in a replay, the first.
  history = new History();
  obeys = false; // Whether this page may give it orders, and its program is there to take them.
  rival = null; // The watch of a second run, which shares the plots.
  problem = null; // Why the last moment or table that was asked for could not be had.
  #heard = null; // The newest state as the monitor has it.
  #past = null;
  #details = {}; // Of the plots' range, and around the playhead and the pointer.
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
  }

  /** What every panel shows. Until the monitor answers, its `t` is behind the playhead's. */
  get state() {
    return (this.playhead.live ? null : this.#past) ?? this.latest;
  }

  /** The stretch in which nothing was heard, if the moment shown lies in one. */
  get gap() {
    return this.playhead.live ? undefined : this.detailed.gapAt(this.state.t);
  }

  tell(problem) {
    this.problem = problem;
    redraw();
  }

  /** The history in the finest detail at hand. */
  get detailed() {
    const { history } = this;
    const { range, playhead, pointer } = this.#details;
    const details = [range, playhead, pointer].map((detail) => detail?.history);
    return refined(this, [history, history.revision, ...details], () =>
      details.reduce((coarse, detail) => coarse.refinedBy(detail), history),
    );
  }

  /** Call before drawing. `rival`, if there is one, gets the same detail as this run. */
  prepare(rival = null) {
    if (rival && rival !== this.rival) {
      if (rival.replay) rival.playhead.halt();
      this.playhead.showAll();
    }
    this.rival = rival;
    for (const run of this.runs) run.#fetchDetails(this.playhead);
  }

  /** Those on the plots. */
  get runs() {
    return this.rival ? [this, this.rival] : [this];
  }

  #fetchDetails({ framed, range: [from, to], at, hover }) {
    const detail = (name) => {
      this.#details[name] ??= new Detail(this.ask);
      return this.#details[name];
    };
    if (at === null && hover === null) this.#details = {};
    if (framed) detail("range").cover(from - MARGIN_S, to + MARGIN_S);
    if (at !== null) detail("playhead").around(at);
    if (hover !== null) detail("pointer").around(hover);
  }

  /** A run begins to be watched, or the robot has restarted. */
  begin({ state, history }) {
    this.#heard = state;
    this.latest = momentOf(state);
    this.history = new History(history);
    // If the recording has failed, its end is not the present.
    if (!this.replay && state.telemetry?.t > this.history.to)
      this.history.add([state.telemetry], []);
    this.#past = null;
    this.#details = {};
    this.playhead.reset();
  }

  /** `news` has the parts of the state that have changed. */
  update({ telemetry, events, ...news }) {
    const before = this.#heard;
    if (!before) return;
    const row = telemetry.at(-1) ?? before.telemetry;
    const t = Math.max(row?.t ?? 0, events.at(-1)?.t ?? 0, before.t ?? 0);
    const last = { ...before.last, ...Object.fromEntries(events.map((it) => [it.kind, it])) };
    this.#heard = { ...before, ...news, t, telemetry: row, last };
    this.latest = momentOf(this.#heard);
    if (telemetry.length || events.length) this.history.add(telemetry, events);
    if (this.history.size > MOST_HELD && !this.#thinning) this.#thin();
  }

  /** The playhead has moved to `t`, or with null gone back to the present. */
  fetchMoment(t) {
    if (t === null) this.#past = null;
    else this.stateQuestion.put({ type: "state", t });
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
