// The state of the robot's body and of its link.

import { isNumber } from "../data/values.js";
import { html, nothing } from "../draw.js";
import { icon } from "../views/icons.js";
import { amount, clock, NONE } from "../words/format.js";

const LOW_BATTERY_V = 7;
const TICK_MS = 100;

export const batteryIsLow = (volts) => isNumber(volts) && volts < LOW_BATTERY_V;

const measure = (value, unit) => (isNumber(value) ? `${amount(value)} ${unit}` : NONE);

function vitals({ telemetry, lost }) {
  const { battery_v, tick_ms } = telemetry ?? {};
  return [
    { name: "Battery", text: measure(battery_v, "V"), worry: batteryIsLow(battery_v) && "low" },
    { name: "Tick", text: measure(tick_ms, "ms"), worry: tick_ms > TICK_MS && "slow" },
    { name: "Dropped", text: amount(lost) },
  ];
}

const reading = ({ text, worry }) =>
  worry ? html`<b class="ink-red">${icon("warning")}${text}, ${worry}</b>` : html`<b>${text}</b>`;

export function healthStrip(state) {
  const known = vitals(state).filter(({ text }) => text !== NONE);
  return html`<ul class="vitals">${known.map((vital) => html`<li>${vital.name} ${reading(vital)}</li>`)}</ul>`;
}

export function healthPanel({ session, robot, watch }) {
  const { telemetry, status, mind, last } = watch.state;
  const [battery, tick, lost] = vitals(watch.state);
  const link = session.silence(robot)
    ? { text: "silent", worry: "check the robot" }
    : { text: "live" };
  const rows = [
    ["Faults", telemetry?.fault ? { text: telemetry.fault, worry: "halted" } : { text: "none" }],
    ["Battery", battery],
    ["Longest recent tick", tick],
    ["Link", session.replay || robot.ended ? { text: "recorded" } : link],
    ["Messages that never came", lost],
    ["Malformed messages, all robots", { text: amount(session.monitor?.malformed) }],
    [
      "Copy of its memory",
      mind?.whole ? { text: "complete" } : { text: "partial", worry: "catching up" },
    ],
    ["Body", { text: robot.simulated ? "simulated" : "EV3" }],
    ["Version", { text: status?.version ?? NONE }],
    ["Recording to", { text: session.hello.recording ?? NONE }],
  ];
  return html`
    <dl class="health">${rows.map(([name, value]) => html`<dt>${name}</dt><dd>${reading(value)}</dd>`)}</dl>
    ${last?.fault ? html`<p>The last fault, at ${clock(last.fault.t)}: ${last.fault.text}</p>` : nothing}`;
}
