// Each order with the robot's answer to it.

import { html } from "../draw.js";
import { plural } from "../words/format.js";
import { icon, iconButton } from "./icons.js";

const ICONS = { sent: "waiting", done: "done", refused: "warning" };
const MOST_REFUSALS = 4;

export function receipts(session) {
  return session.receipts.shown.map(
    (receipt) => html`
      <div class="receipt ${receipt.state}">
        ${icon(ICONS[receipt.state])}
        <div><b>${receipt.label}</b> ${answer(receipt)}</div>
        ${iconButton("close", "Dismiss", () => session.receipts.dismiss(receipt))}
      </div>`,
  );
}

function answer({ state, robots, refusals }) {
  const who = robots.length === 1 ? robots[0] : plural(robots.length, "robot");
  if (!robots.length) return html`<p>No robot is connected.</p>`;
  if (state === "sent") return html`<p>Waiting for ${who}…</p>`;
  if (state === "done") return html`<p>Acknowledged by ${who}.</p>`;
  if (robots.length === 1) return html`<p>Not done by ${who}. ${refusals[0].error}</p>`;
  return html`
    <p>Acknowledged by ${robots.length - refusals.length} of ${who}.</p>
    ${refusals.slice(0, MOST_REFUSALS).map(({ robot, error }) => html`<p>${robot}: ${error}</p>`)}`;
}
