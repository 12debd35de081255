// A long run's history is thinned. This is one stretch of it, fetched again in finer detail.

import { History } from "./history.js";
import { Question } from "./question.js";

const REACH_S = 200;

export class Detail {
  history = null;
  #asked = null;

  constructor(ask) {
    this.question = new Question(ask, ({ history }) => {
      this.history = new History(history);
    });
  }

  cover(from, to) {
    if (this.#asked?.from === from && this.#asked.to === to) return;
    this.#asked = { type: "history", from, to };
    this.question.put(this.#asked);
  }

  /** Some minutes on each side of `t`. Nearby moments share one stretch. */
  around(t) {
    const middle = REACH_S * Math.round(t / REACH_S);
    this.cover(middle - REACH_S, middle + REACH_S);
  }
}
