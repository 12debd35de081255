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

  /** Send `request` to each of `robots`. Resolves to whether all have obeyed it in time. */
  async give(label, robots, request) {
    const receipt = this.#show(label, robots);
    const unsent = this.connection.open ? {} : { ok: false, error: NOT_SENT };
    const send = async (row) => {
      const answer = await this.connection.ask({ ...request, robot: row.id });
      Object.assign(row, rowFrom(answer ?? unsent));
      this.#update(receipt);
    };
    await Promise.all(receipt.rows.map(send));
    return receipt.state === "done";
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
    for (const receipt of this.shown) {
      for (const row of receipt.rows) {
        const robot = robots.find(({ key }) => key === row.key);
        if (receipt.given <= given) Object.assign(row, stopRow(receipt, row, robot));
        else if (robot?.late?.[row.command]) Object.assign(row, rowFrom(robot.late[row.command]));
      }
      this.#update(receipt);
    }
  }

  /** The connection is lost, so no more will be heard of the Stops that are on their way. */
  lose() {
    for (const receipt of this.shown.filter(({ stop }) => stop)) this.#silence(receipt);
  }

  dismiss(receipt) {
    this.shown = this.shown.filter((other) => other !== receipt);
    redraw();
  }

  #show(label, robots, stop) {
    const rows = robots.map(({ id, key, boot }) => ({ id, key, boot, state: "sent" }));
    const receipt = { label, rows, stop, at: Date.now() };
    this.shown = [...this.shown, receipt];
    this.#update(receipt);
    return receipt;
  }

  async #handOver(receipt) {
    if (receipt.sending) return;
    const key = receipt.stop;
    const order = { do: key === EVERYONE ? "stop_all" : "stop" };
    receipt.sending = true;
    const answer = await this.connection.ask({ type: "command", key, order });
    receipt.sending = false;
    if (!answer) return this.#silence(receipt);
    if (this.#untaken.get(key) === receipt) this.#untaken.delete(key);
    receipt.given = answer.given;
    if (!answer.ok) for (const row of receipt.rows) Object.assign(row, rowFrom(answer));
    this.#update(receipt);
  }

  #silence(receipt) {
    for (const row of receipt.rows) if (row.state === "sent") row.state = "silent";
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

function rowFrom({ ok, error, command }) {
  return { state: ok ? "done" : ok === false ? "refused" : "silent", error, command };
}

function stopRow({ at }, row, robot) {
  if (!robot && row.state === "done") return {};
  if (robot?.stop === "obeyed") return { state: "done" };
  if (robot?.ended) return { state: "done", error: "Its program has ended." };
  if (robot && robot.stop !== "waiting") {
    const what = robot.boot === row.boot ? "It" : "Its program";
    return { state: "overruled", error: `${what} was started again after this Stop.` };
  }
  return { state: Date.now() - at < ANSWER_MS ? "sent" : "silent" };
}
