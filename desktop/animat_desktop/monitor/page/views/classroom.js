// Every robot at a glance.

import { isNumber } from "../data/values.js";
import { cache, html, nothing } from "../draw.js";
import { batteryIsLow } from "../panels/health.js";
import { amount, chance, clock, plural } from "../words/format.js";
import { icon } from "./icons.js";
import { robotHash } from "./links.js";
import { firstClick, runButtons } from "./orders.js";
import { seating } from "./seats.js";
import { modeChip, staleness, trouble } from "./status.js";

const JUST_RESTARTED_S = 60;
const sparklines = cache();
const seat = seating(".robots");

export function classroom(session) {
  const robots = session.present;
  const earlier = [...session.robots.values()].filter((run) => run.earlier);
  const silent = robots.filter((robot) => session.silence(robot) && !robot.ended);
  const running = robots.filter((r) => r.telemetry?.state === "running" && !session.silence(r));
  const cards = new Map([
    ...robots.map((robot) => [robot.key, robot]),
    ...(earlier.length ? [["heading", null]] : []),
    ...earlier.map((run) => [`${run.key} ${run.id}`, run]),
  ]);
  const heading = html`<li class="earlier"><h2 class="title">Earlier runs</h2></li>`;
  return html`
    <section class="classroom">
      <header>
        <h2 class="title">${plural(robots.length, session.replay ? "run" : "robot")}</h2>
        ${session.replay ? nothing : html`<span class="hint">${running.length} running${silent.length ? `, ${silent.length} not heard from` : ""}</span>`}
        ${session.control ? html`<button @click=${firstClick(() => session.startAll())}>${icon("play")}Start all</button>` : nothing}
      </header>
      <ul class="robots">${seat(cards).map(({ item, gone }) => (item ? card(session, item, gone) : heading))}</ul>
    </section>`;
}

function card(session, robot, gone) {
  const { id, telemetry } = robot;
  const { task, cost, p_reward, t, battery_v } = telemetry ?? {};
  const [name, value] = hasCost(robot) ? ["cost", amount(cost)] : ["chance", chance(p_reward)];
  const restarted = !robot.earlier && t < JUST_RESTARTED_S && session.earlierRuns(robot).length;
  const doing = restarted ? "restarted" : task;
  const problem = trouble(session, robot, telemetry);
  return html`
    <li class="card robot-card ${staleness(session, robot)}" data-robot=${id} ?inert=${gone}>
      <h3><a href=${robotHash(id)}>${id}</a></h3>
      <span class="hint">${batteryIsLow(battery_v) ? html`<b class="ink-red">low battery</b>` : doing} · ${clock(t)}</span>
      <div class="doing">${problem === nothing ? modeChip(telemetry) : problem}</div>
      <div class="figure"><span class="hint">${name}</span> <b>${value}</b>${sparkline(robot)}</div>
      ${session.control ? runButtons(session, robot) : nothing}
    </li>`;
}

const hasCost = ({ telemetry }) => "place" in (telemetry ?? {}) || isNumber(telemetry?.cost);

function sparkline(robot) {
  const path = sparklines(robot, [], () => {
    const values = robot.recent.map((row) => (hasCost(robot) ? row.cost : row.p_reward));
    const top = Math.max(1, ...values.filter(isNumber));
    const point = (value, i) => {
      const pen = isNumber(values[i - 1]) ? "L" : "M";
      return isNumber(value)
        ? `${pen}${i / Math.max(20, values.length - 1)} ${1 - value / top}`
        : "";
    };
    return values.map(point).join("");
  });
  return html`<svg class="sparkline" viewBox="0 0 1 1" preserveAspectRatio="none" aria-hidden="true"><path d=${path} /></svg>`;
}
