// What the monitor has told this page: its robots, those watched closely, and their answers.

import { redraw } from "../draw.js";
import { byName } from "../words/format.js";
import { Connection } from "./connection.js";
import { Receipts } from "./receipts.js";
import { Watch } from "./watch.js";

const STALE_S = 3;
const RECENT_SAMPLES = 90; // One a second, for the classroom's small plots.

export class Session {
  hello = null;
  monitor = null; // The last `robots` message: the monitor's own health.
  lost = false;
  robots = new Map();
  watches = new Map();
  receipts = new Receipts();
  #connection = new Connection((message) => this.#receive(message));

  get replay() {
    return this.hello?.mode === "replay";
  }

  get control() {
    return this.hello?.control === true;
  }

  /** Why what is shown of a robot is not its present: "monitor", "robot", or null if it is. */
  silence(robot) {
    if (this.lost) return "monitor";
    return !this.replay && (!robot.online || robot.age_s > STALE_S) ? "robot" : null;
  }

  /** Follow these robots closely, and no others. */
  watch(ids) {
    if (ids.length === this.watches.size && ids.every((id) => this.watches.has(id))) return;
    for (const [id, watch] of this.watches) if (!ids.includes(id)) watch.playhead.halt();
    const ask = (request) => this.#connection.ask(request);
    this.watches = new Map(
      ids.map((id) => [id, this.watches.get(id) ?? new Watch(id, ask, this.replay)]),
    );
    this.#connection.send({ type: "watch", robots: ids });
  }

  /** Give an order, which `label` names for the operator. Resolves to whether it was obeyed. */
  order(robot, label, order) {
    return this.#request(robot, label, { type: "command", order });
  }

  sendProtocol(robot, text) {
    return this.#request(robot, "Load the protocol", { type: "protocol", text });
  }

  /** Order every robot, under one receipt. */
  orderAll(label, order) {
    const answers = [...this.robots.keys()].map((robot) => [
      robot,
      this.#connection.ask({ type: "command", robot, order }),
    ]);
    return this.receipts.follow(label, answers);
  }

  #request(robot, label, request) {
    return this.receipts.follow(label, [[robot, this.#connection.ask({ ...request, robot })]]);
  }

  #receive(message) {
    switch (message.type) {
      case "hello":
        this.#greet(message);
        break;
      case "closed":
        this.lost = true;
        break;
      case "robots":
        this.#list(message);
        break;
      case "pulse":
        for (const [id, telemetry] of Object.entries(message.telemetry)) {
          Object.assign(this.robots.get(id) ?? {}, { telemetry, online: true, age_s: 0 });
        }
        if (this.watches.size) return; // Only the classroom is drawn from pulses alone.
        break;
      case "watching":
        this.watches.get(message.robot)?.begin(message);
        break;
      case "update":
        this.watches.get(message.robot)?.update(message);
        break;
    }
    redraw();
  }

  #greet(hello) {
    this.hello = hello;
    this.lost = false;
    this.monitor = null;
    this.watch([]); // This may be another monitor, with other robots.
  }

  #list(message) {
    this.monitor = message;
    const sorted = message.robots.sort((a, b) => byName(a.id, b.id));
    const entries = sorted.map((robot) => {
      const recent = [...(this.robots.get(robot.id)?.recent ?? []), robot.telemetry ?? {}];
      return [robot.id, { ...robot, recent: recent.slice(-RECENT_SAMPLES) }];
    });
    this.robots = new Map(entries);
  }
}
