// A request that changes faster than it is answered, as when scrubbing. Only the newest is sent.

import { redraw } from "../draw.js";

export class Question {
  #next = null;
  #busy = false;

  constructor(ask, onAnswer, onError = () => {}) {
    this.ask = ask;
    this.onAnswer = onAnswer;
    this.onError = onError;
  }

  async put(request) {
    this.#next = request;
    if (this.#busy) return;
    this.#busy = true;
    while (this.#next) {
      const asked = this.#next;
      this.#next = null;
      const answer = await this.ask(asked);
      if (answer?.type === asked.type) this.onAnswer(answer, asked);
      else this.onError(answer?.error ?? "The monitor does not answer.", asked);
      redraw();
    }
    this.#busy = false;
  }
}
