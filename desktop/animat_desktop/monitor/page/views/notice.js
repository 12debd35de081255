// What the robot has to say: a tag was named, its card is full, it wants putting on the start.

import { html, nothing } from "../draw.js";
import { iconButton } from "./icons.js";

const SHOWN_S = 15; // Of the wall clock, however fast a simulation runs.

/** One that a stopped robot is still waiting on stays until it is started. */
export function notice(watch) {
  if (watch.problem) {
    return html`<p class="notice ink-red" role="alert">${watch.problem}</p>
      ${iconButton("close", "Dismiss the message", () => watch.tell(null))}`;
  }
  const { t, last, telemetry, world } = watch.state;
  const told = last?.notice;
  const pending = telemetry?.state === "paused" && told?.t >= last?.state?.t;
  const fresh = !told?.until && t - told?.t < SHOWN_S * (world?.speed ?? 1);
  if (!(pending || fresh)) return nothing;
  return html`<p class="notice" role="status">${told.text}</p>`;
}
