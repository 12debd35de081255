// Each order that was given, with every robot's answer to it. Silence is not an answer.

import { redraw } from "../draw.js";

const SHOWN_MS = { done: 3500, refused: 15_000 }; // One with no answer stays until it is dismissed.
const STATES = ["sent", "silent", "refused", "done"]; // A receipt has the first that any row has.
const NOT_SENT = "The page has no connection to the monitor.";
const STOP_ALL = { type: "command", order: { do: "stop_all" } };

export class Receipts {
  shown = [];

  constructor(connection) {
    this.connection = connection;
  }

  /** Send `request` to each of `robots`. Resolves to whether all have obeyed it in time. */
  async give(label, robots, request, everyone = false) {
    const stop = request.order?.do === "stop";
    const rows = robots.map(({ id, key, boot }) => ({ id, key, boot, state: "sent" }));
    const receipt = { label, request, rows, stop, everyone, given: Date.now(), state: "sent" };
    const keys = (each) => JSON.stringify(each.rows.map(({ key }) => key));
    const repeated = (old) => stop && old.stop && keys(old) === keys(receipt);
    this.shown = [...this.shown.filter((old) => !repeated(old)), receipt];
    if (stop && everyone) this.#tellMonitor(receipt);
    this.#update(receipt);
    await Promise.all(
      robots.map((robot, n) =>
        robot.absent ? this.#settle(receipt, rows[n], {}) : this.#send(receipt, rows[n], robot),
      ),
    );
    return receipt.state === "done";
  }

  /** Take in late answers, and send again each Stop that a lost monitor may have forgotten. */
  review(robots) {
    for (const receipt of this.shown) {
      if (receipt.untold) this.#tellMonitor(receipt);
      for (const row of receipt.rows.filter(({ state }) => state === "silent")) {
        const robot = robots.find(({ key }) => key === row.key);
        if (robot?.late?.[row.command]) this.#settle(receipt, row, robot.late[row.command]);
        else if (robot && receipt.stop && !(row.command in robot.late)) {
          const begunSince =
            robot.boot !== row.boot && robot.to < (Date.now() - receipt.given) / 1e3;
          if (begunSince) this.#settle(receipt, row, { ok: true });
          else if (!row.sending) this.#send(receipt, row, robot);
        }
      }
    }
  }

  dismiss(receipt) {
    this.shown = this.shown.filter((other) => other !== receipt);
    redraw();
  }

  /** The monitor then also stops the robots that this page does not know of. */
  async #tellMonitor(receipt) {
    receipt.untold = false;
    receipt.untold = !(await this.connection.ask(STOP_ALL));
    this.#update(receipt);
  }

  async #send(receipt, row, { id }) {
    const unsent = this.connection.open || receipt.stop ? {} : { ok: false, error: NOT_SENT };
    row.sending = true;
    const answer = await this.connection.ask({ ...receipt.request, robot: id });
    row.sending = false;
    this.#settle(receipt, row, answer ?? unsent);
  }

  #settle(receipt, row, { ok, error, command }) {
    const state = ok ? "done" : ok === false ? "refused" : "silent";
    Object.assign(row, { state, error, command });
    this.#update(receipt);
  }

  #update(receipt) {
    const has = (state) => receipt.rows.some((row) => row.state === state);
    receipt.state = receipt.untold ? "silent" : (STATES.find(has) ?? "refused");
    const failedStop = receipt.stop && receipt.state === "refused" && receipt.rows.length;
    clearTimeout(receipt.timer);
    if (receipt.state in SHOWN_MS && !failedStop) {
      receipt.timer = setTimeout(() => this.dismiss(receipt), SHOWN_MS[receipt.state]);
    }
    redraw();
  }
}
