// The websocket to the monitor. It reconnects by itself, and pairs answers with their requests.

import { parse } from "./values.js";

const RETRY_MS = 1000;
const SILENCE_MS = 10_000; // The monitor speaks every second.

export class Connection {
  #socket;
  #silence;
  #answers = new Map();
  #lastRef = 0;

  /** `receive` gets every message, and `{type: "closed"}` when the connection is lost. */
  constructor(receive) {
    this.receive = receive;
    this.#open();
  }

  get open() {
    return this.#socket.readyState === WebSocket.OPEN;
  }

  send(message) {
    if (this.open) this.#socket.send(JSON.stringify(message));
  }

  /** The first answer to a request, or null if the connection is lost before it. */
  ask(request) {
    if (!this.open) return Promise.resolve(null);
    const ref = ++this.#lastRef;
    this.send({ ...request, ref });
    return new Promise((resolve) => this.#answers.set(ref, resolve));
  }

  #open() {
    const scheme = location.protocol.replace("http", "ws");
    this.#socket = new WebSocket(`${scheme}//${location.host}/ws${location.search}`);
    this.#socket.onmessage = ({ data }) => this.#hear(parse(data));
    this.#socket.onclose = () => this.#lose();
  }

  #hear(message) {
    clearTimeout(this.#silence);
    this.#silence = setTimeout(() => this.#lose(), SILENCE_MS);
    this.#answers.get(message.ref)?.(message);
    this.#answers.delete(message.ref);
    this.receive(message);
  }

  #lose() {
    clearTimeout(this.#silence);
    this.#socket.onmessage = this.#socket.onclose = null;
    this.#socket.close();
    for (const resolve of this.#answers.values()) resolve(null);
    this.#answers.clear();
    this.receive({ type: "closed" });
    setTimeout(() => this.#open(), RETRY_MS);
  }
}
