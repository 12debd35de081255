// What the robot has to say: a tag was named, its card is full, it wants putting on the start.

import { html, nothing } from "../draw.js";

const SHOWN_S = 15; // Of the wall clock, however fast a simulation runs.

/** One that a stopped robot is still waiting on stays until it is started. */
export function notice({ t, last, telemetry, world }) {
  const told = last?.notice;
  const pending = telemetry?.state === "paused" && told?.t >= last?.state?.t;
  if (!(pending || t - told?.t < SHOWN_S * (world?.speed ?? 1))) return nothing;
  return html`<p class="notice" role="status">${told.text}</p>`;
}
