// The moment that every panel shows, and the range of time that the plots share.

import { redraw } from "../draw.js";
import { clamp } from "./values.js";

const LIVE_SPAN_S = 1800;
const SHORTEST_SPAN_S = 2;
const EMPTY_SPAN_S = 30; // The axis of a run that has only just begun.
const TICK_MS = 50;

export class Playhead {
  at = null; // null follows the robot live.
  hover = null; // The time under the pointer, on any plot.
  speed = 1;
  loop = false;
  #span = LIVE_SPAN_S;
  #end = null; // null keeps the newest data at the plots' right edge.
  #timer = null;

  constructor(watch) {
    this.watch = watch;
  }

  get live() {
    return this.at === null;
  }

  get playing() {
    return this.live || this.#timer !== null;
  }

  get t() {
    return this.at ?? this.watch.history.to;
  }

  /** The time that the plots can span: that of the run, and of any run compared with it. */
  get extent() {
    const runs = this.watch.runs.map(({ history }) => history);
    return {
      from: Math.min(...runs.map(({ from }) => from)),
      to: Math.max(...runs.map(({ to }) => to)),
    };
  }

  /** Whether the range keeps still. */
  get framed() {
    return this.#end !== null;
  }

  get range() {
    // The newest minutes of a live run are its own, whatever the other run's clock says.
    const following = this.#end === null && Number.isFinite(this.#span);
    const { from, to } = following ? this.watch.history : this.extent;
    const end = this.#end ?? Math.max(to, from + Math.min(this.#span, EMPTY_SPAN_S));
    return [Math.max(from, end - this.#span), end];
  }

  reset() {
    if (!this.watch.replay) return this.goLive();
    this.showAll();
    this.seek(this.watch.history.from);
    this.#play();
  }

  goLive() {
    this.halt();
    this.at = this.#end = null;
    this.watch.fetchMoment(null);
  }

  /** A moment could not be had, so go back to the one that is still shown, or else to live. */
  retreat(t) {
    this.halt();
    if (t !== undefined) this.at = t;
    else if (!this.watch.replay) this.goLive();
  }

  /** Pause, or play on from here. */
  toggle() {
    if (this.playing) return this.pauseAt(this.t);
    const { from, to } = this.watch.history;
    if (this.watch.replay && this.at >= to) this.seek(from);
    this.#play();
  }

  pauseAt(t) {
    this.halt();
    this.seek(t);
  }

  halt() {
    clearInterval(this.#timer);
    this.#timer = null;
    redraw();
  }

  seek(t) {
    const { from, to } = this.watch.history;
    const [left, right] = this.range;
    const wasLive = this.live;
    this.at = clamp(t, from, to);
    if (this.at < left || this.at > right) this.#frame(this.at + this.#span / 2);
    else if (wasLive) this.#frame(right);
    this.watch.fetchMoment(this.at);
    redraw();
  }

  /** Go to the next decision (1) or to the one before that which is shown (-1). */
  step(direction) {
    const { detailed, state } = this.watch;
    const times = detailed.eventsOf("decision").map(({ t }) => t);
    const shown = times.findLast((t) => t <= (this.at ?? state.t));
    const next = direction > 0 ? times.find((t) => t > this.t) : times.findLast((t) => t < shown);
    if (next !== undefined) this.pauseAt(next);
  }

  zoomTo(from, to) {
    this.#span = Math.max(SHORTEST_SPAN_S, to - from);
    this.#frame(to);
    if (this.live) this.seek(to);
  }

  /** Widen or narrow the plots about the playhead. */
  zoomBy(factor) {
    const [from, to] = this.range;
    this.#span = Math.max(SHORTEST_SPAN_S, (to - from) * factor);
    if (!this.live) this.#frame(this.at + this.#span / 2);
    redraw();
  }

  showAll() {
    this.#span = Number.POSITIVE_INFINITY;
    this.#end = null;
    redraw();
  }

  #frame(end) {
    const { from, to } = this.extent;
    this.#end = Math.min(Math.max(to, this.range[1]), Math.max(end, from + this.#span));
    redraw();
  }

  #play() {
    this.halt();
    let before = performance.now();
    this.#timer = setInterval(() => {
      const now = performance.now();
      this.#advance(((now - before) / 1000) * this.speed);
      before = now;
    }, TICK_MS);
  }

  #advance(seconds) {
    const { from, to } = this.watch.history;
    if (this.at + seconds < to) this.seek(this.at + seconds);
    else if (!this.watch.replay) this.goLive();
    else if (this.loop) this.seek(from);
    else this.pauseAt(to);
  }
}
