// What the monitor has told this page: its robots, those watched closely, and their answers.

import { redraw } from "../draw.js";
import { byName } from "../words/format.js";
import { Connection } from "./connection.js";
import { EVERYONE, Receipts } from "./receipts.js";
import { Watch } from "./watch.js";

const STALE_S = 3;
const EXPECTED_MS = 60_000; // How long a robot may take to find a restarted monitor.
const RECENT_SAMPLES = 90; // One a second, for the classroom's small plots.

export class Session {
  hello = null;
  monitor = null; // The last `robots` message: the monitor's own health.
  lost = false;
  restarted = false; // This monitor is not the first that the page has spoken to.
  robots = new Map(); // Every run by its id, earlier ones too.
  watches = new Map();
  #connection = new Connection((message) => this.#receive(message));
  receipts = new Receipts(this.#connection);
  #before = null; // What was known as the connection came back.

  /** Each robot's latest run. */
  get present() {
    return [...this.robots.values()].filter((robot) => !robot.earlier);
  }

  earlierRuns({ key }) {
    return [...this.robots.values()].filter((run) => run.earlier && run.key === key);
  }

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

  /** Give an order, which `label` names for the operator. */
  order(robot, label, order) {
    this.#request(robot, label, { type: "command", order });
  }

  sendProtocol(robot, text) {
    this.#request(robot, "Load the protocol", { type: "protocol", text });
  }

  start({ id, key }) {
    this.receipts.lift(key);
    this.order(id, "Start", { do: "start" });
  }

  startAll() {
    const robots = this.present.filter((robot) => !robot.ended);
    this.receipts.lift(EVERYONE);
    this.#connection.send({ type: "lift_stops" });
    this.receipts.give("Start", robots, { type: "command", order: { do: "start" } });
  }

  stop(robot) {
    this.receipts.stop("Stop", [robot], robot.key);
  }

  /** Its receipt also names the robots that the last monitor had and this one lacks. */
  stopAll() {
    const known = Date.now() - this.#before?.at < EXPECTED_MS ? this.#before.robots : [];
    const missing = known.filter(({ key }) => !this.present.some((robot) => robot.key === key));
    const robots = [...this.present, ...missing].filter((robot) => !robot.ended);
    this.receipts.stop("Stop all", robots, EVERYONE);
  }

  /** Take a silent robot or an earlier run off the list. */
  remove(robot) {
    this.#connection.send({ type: "remove", robot });
  }

  #request(id, label, request) {
    this.receipts.give(label, [this.robots.get(id) ?? { id }], request);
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
    const { present: robots, monitor } = this;
    if (monitor) this.#before = { started: monitor.started, robots, at: Date.now() };
    this.hello = hello;
    this.lost = false;
    this.monitor = null;
    this.robots = new Map(); // This may be another monitor, with other robots.
    this.watch([]);
  }

  #list(message) {
    this.monitor = message;
    const sorted = message.robots.sort((a, b) => byName(a.id, b.id));
    const entries = sorted.map((robot) => {
      const recent = [...(this.robots.get(robot.id)?.recent ?? []), robot.telemetry ?? {}];
      return [robot.id, { ...robot, recent: recent.slice(-RECENT_SAMPLES) }];
    });
    this.robots = new Map(entries);
    if (this.#before && this.#before.started !== message.started) this.restarted = true;
    this.receipts.review(this.present, message.given);
  }
}
