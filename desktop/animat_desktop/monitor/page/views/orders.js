// Buttons and forms that give a robot an order.

import { html } from "../draw.js";
import { icon } from "./icons.js";

export const stopAll = (session) => session.orderAll("Stop all", { do: "stop" });

/** A button whose text is also the label of its receipt. */
export const orderButton = (session, id, label, order) =>
  html`<button @click=${() => session.order(id, label, order)}>${label}</button>`;

/** Start or Pause, whichever applies, and Stop. A silent robot can be taken off the list. */
export function runButtons(session, { id, telemetry, online, ended }) {
  const remove = html`<button aria-label="Remove ${id}" @click=${() => session.remove(id)}>${icon("close")}Remove</button>`;
  if (ended) return remove;
  const [label, verb, picture] =
    telemetry?.state === "running" ? ["Pause", "pause", "pause"] : ["Start", "start", "play"];
  const run = html`<button class="run" aria-label="${label} ${id}"
      @click=${() => session.order(id, label, { do: verb })}>${icon(picture)}${label}</button>`;
  return html`
    ${online ? run : remove}
    <button class="stop" aria-label="Stop ${id}"
      @click=${() => session.order(id, "Stop", { do: "stop" })}>${icon("stop")}Stop</button>`;
}

/** A submit listener that hands a form's fields to `send`. */
export const submitting = (send) => (event) => {
  event.preventDefault();
  send(Object.fromEntries(new FormData(event.target)));
};

/** A menu that shows `value`, the robot's own, until the robot has taken another. */
export function menu(label, options, value, onChoice) {
  const change = ({ target }) => {
    const choice = target.value;
    target.value = target.dataset.value;
    onChoice(choice);
  };
  const option = ([each, text]) =>
    html`<option value=${each} .selected=${String(each) === String(value)}>${text}</option>`;
  return html`<select aria-label=${label} data-value=${value} @change=${change}>${options.map(option)}</select>`;
}
