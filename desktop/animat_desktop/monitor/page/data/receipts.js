// Each order that was given, until its acknowledgement has been seen.

import { redraw } from "../draw.js";

const SHOWN_MS = { done: 3500, refused: 15_000 };
const MOST_SHOWN = 4;
const NO_CONNECTION = "The page has no connection to the monitor.";

export class Receipts {
  shown = [];

  /** Follow an order to its `answers`: pairs of a robot's name and its answer to come. */
  async follow(label, answers) {
    const receipt = { label, robots: answers.map(([id]) => id), state: "sent", refusals: [] };
    this.shown = [...this.shown, receipt].slice(-MOST_SHOWN);
    redraw();
    for (const [robot, coming] of answers) {
      const answer = await coming;
      if (!answer?.ok) receipt.refusals.push({ robot, error: answer?.error ?? NO_CONNECTION });
    }
    receipt.state = receipt.refusals.length || !answers.length ? "refused" : "done";
    setTimeout(() => this.dismiss(receipt), SHOWN_MS[receipt.state]);
    redraw();
    return receipt.state === "done";
  }

  dismiss(receipt) {
    this.shown = this.shown.filter((other) => other !== receipt);
    redraw();
  }
}
