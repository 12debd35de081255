// Buttons and forms that give a robot an order.

import { html, nothing } from "../draw.js";
import { icon } from "./icons.js";

/** A button whose text is also the label of its receipt. A double click is one order. */
export const orderButton = (session, id, label, order) =>
  html`<button @click=${firstClick(() => session.order(id, label, order))}>${label}</button>`;

/** The second click of a double click may have been meant for something that has just gone. */
export const firstClick = (act) => (event) => event.detail < 2 && act();

/** Each button keeps its place and its meaning, whatever the robot does. */
export function runButtons(session, robot) {
  const { id, online, ended } = robot;
  const button = (label, picture, style, disabled, act) => html`
    <button class=${style} title=${label} aria-label="${label} ${id}" ?disabled=${disabled}
      @click=${act}>${icon(picture)}${style === "square" ? nothing : label}</button>`;
  return html`<div class="run-buttons">
    ${button("Remove", "close", "square", online, () => session.remove(id))}
    ${button(
      "Start",
      "play",
      "",
      ended,
      firstClick(() => session.start(robot)),
    )}
    ${button("Pause", "pause", "square", ended, () => session.order(id, "Pause", { do: "pause" }))}
    ${button("Stop", "stop", "stop", ended, () => session.stop(robot))}
  </div>`;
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
