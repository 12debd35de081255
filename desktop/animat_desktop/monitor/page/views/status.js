// What a robot is doing, and whether to believe it.

import { html, nothing } from "../draw.js";
import { clock } from "../words/format.js";
import { MODES, PERIODS } from "../words/terms.js";
import { icon } from "./icons.js";

const TONES = new Map([
  ["goal-directed", "blue"],
  ["unvalenced", "orange"],
  ["conditioning", "blue"],
  ["reactive", "orange"],
  ["lost", "bad"],
  ["wants carrying", "bad"],
]);

/** The mode in the papers' word, with plain ones beside it. */
export function modeChip(telemetry) {
  const { mode, state } = telemetry ?? {};
  if (state === "paused")
    return html`<span class="chip">${icon("pause")}<b class="mode">paused</b></span>`;
  if (state === "halted")
    return html`<span class="chip bad">${icon("warning")}<b class="mode">halted</b></span>`;
  if (!mode) return nothing;
  const plain = PERIODS.get(mode) ?? MODES.get(mode);
  return html`
    <span class="chip ${TONES.get(mode)}">
      <b class="mode">${mode}</b>${plain && plain !== mode ? html`<span>${plain}</span>` : nothing}
    </span>`;
}

/** What is wrong, if anything: silence first, as it makes the rest old news. */
export function trouble(session, robot, telemetry) {
  const silence = session.silence(robot);
  const since = robot.age_s > 0 ? ` for ${clock(robot.age_s)}` : "";
  const text =
    {
      monitor: "Not live: no connection to the monitor.",
      robot: `Not live: nothing heard${since}.`,
    }[silence] ?? telemetry?.fault;
  return text ? html`<span class="chip bad trouble">${icon("warning")}${text}</span>` : nothing;
}

export const staleness = (session, robot) => (session.silence(robot) ? "stale" : "");
