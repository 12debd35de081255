// Each order that was given, with every robot's answer to it. Silence is not an answer.
// A Stop is the monitor's to keep, so its receipt only shows how the list of robots stands.

import { redraw } from "../draw.js";

// One with no answer stays until it is dismissed.
const SHOWN_MS = { done: 3500, refused: 15_000, overruled: 15_000 };
// A receipt has the first of these that any row has.
const STATES = ["sent", "silent", "refused", "overruled", "done"];
const ANSWER_MS = 5000;
const NOT_SENT = "The page has no connection to the monitor.";
export const EVERYONE = "*";

export class Receipts {
  shown = [];
  #untaken = new Map(); // The Stops that no monitor has taken yet, by key, dismissed or not.

  constructor(connection) {
    this.connection = connection;
  }

  /** Send `request` to each of `robots`. */
  give(label, robots, request) {
    const receipt = this.#show(label, robots);
    const unsent = this.connection.open ? {} : { ok: false, error: NOT_SENT };
    for (const row of receipt.rows) {
      const asked = this.connection.ask({ ...request, robot: row.id });
      asked.then((answer) => this.#settle(receipt, [row], answer ?? unsent));
    }
  }

  /** Stop the robot of this key, or EVERYONE. `robots` are those that the page knows of. */
  stop(label, robots, key) {
    this.shown = this.shown.filter(({ stop }) => stop !== key);
    const receipt = this.#show(label, robots, key);
    this.#untaken.set(key, receipt);
    this.#handOver(receipt);
  }

  /** A Start is being sent, so an earlier Stop must not be handed over after it. */
  lift(key) {
    if (!this.connection.open) return;
    if (key === EVERYONE) this.#untaken.clear();
    else this.#untaken.delete(key);
  }

  /** Take in the monitor's list. It knows of the orders up to the one `given`. */
  review(robots, given) {
    for (const receipt of this.#untaken.values()) this.#handOver(receipt);
    for (const receipt of this.shown.filter((stop) => stop.given <= given)) {
      for (const row of receipt.rows) {
        const robot = robots.find(({ key }) => key === row.key);
        Object.assign(row, stopRow(row, robot));
      }
      this.#update(receipt);
    }
  }

  dismiss(receipt) {
    this.shown = this.shown.filter((other) => other !== receipt);
    redraw();
  }

  #show(label, robots, stop) {
    const rows = robots.map(({ id, key, boot }) => ({ id, key, boot, state: "sent" }));
    const receipt = { label, rows, stop };
    this.shown = [...this.shown, receipt];
    this.#update(receipt);
    setTimeout(() => this.#silence(receipt), ANSWER_MS);
    return receipt;
  }

  async #handOver(receipt) {
    if (receipt.sending) return;
    const key = receipt.stop;
    receipt.sending = true;
    const answer = await this.connection.ask({ type: "stop", key });
    receipt.sending = false;
    if (!answer) return this.#silence(receipt);
    if (this.#untaken.get(key) === receipt) this.#untaken.delete(key);
    receipt.given = answer.given;
    this.#settle(receipt, answer.ok ? [] : receipt.rows, answer);
  }

  /** An answer may yet come. */
  #silence(receipt) {
    const waiting = receipt.rows.filter(({ state }) => state === "sent");
    this.#settle(receipt, waiting, {});
  }

  #settle(receipt, rows, { ok, error }) {
    const state = ok ? "done" : ok === false ? "refused" : "silent";
    for (const row of rows) Object.assign(row, { state, error });
    this.#update(receipt);
  }

  #update(receipt) {
    const { rows, stop, given, state: before } = receipt;
    const has = (state) => rows.some((row) => row.state === state);
    receipt.state = STATES.find(has) ?? (!stop ? "refused" : given ? "done" : "silent");
    if (receipt.state !== before) {
      clearTimeout(receipt.timer);
      const failedStop = stop && receipt.state === "refused";
      if (before === "done")
        this.dismiss(receipt); // It was so, and is no longer.
      else if (receipt.state in SHOWN_MS && !failedStop) {
        receipt.timer = setTimeout(() => this.dismiss(receipt), SHOWN_MS[receipt.state]);
      }
    }
    redraw();
  }
}

/** What the list says of a Stop, for the robot of one row. */
function stopRow(row, robot) {
  if (!robot) return {};
  if (robot.stop === "obeyed") return { state: "done", error: null };
  if (robot.ended) return { state: "done", error: "Its program has ended." };
  if (robot.stop === "waiting") return { state: row.state === "sent" ? "sent" : "silent" };
  const what = robot.boot === row.boot ? "It" : "Its program";
  return { state: "overruled", error: `${what} was started again after this Stop.` };
}
