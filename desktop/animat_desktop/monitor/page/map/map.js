// The map: the floor, the policy and the robot, in layers.

import { choose, chosen } from "../data/choices.js";
import { clamp } from "../data/values.js";
import { cache, html, nothing, svg } from "../draw.js";
import { floorLayer, gridLayer, groundOf, markLayer } from "./ground.js";
import { around, boundsOf, cellOf, ORIGIN, placeName, polyline, STEPS, squares } from "./places.js";
import {
  arrowLayer,
  hasPolicy,
  routeLayer,
  shadeLayer,
  visitedLayer,
  warnedLayer,
  weakLayer,
} from "./policy.js";
import { poseOf, roverLayer, trailOf } from "./rover.js";
import { rulerLayer, rulerRoom } from "./rulers.js";

const KEYS = { ArrowUp: "N", ArrowRight: "E", ArrowDown: "S", ArrowLeft: "W" };
const RIM = 0.1;
const OPEN_REACH = 3;

const slowLayers = cache();

/** `onPick` is given the cell that is clicked, or chosen with the arrow keys and Enter. */
export function map(watch, onPick) {
  const { state } = watch;
  const { telemetry, world, mind } = state;
  const foraging = telemetry?.task === "forage";
  const seeking = telemetry?.period === "goal-directed" && telemetry.goal === mind?.goal;
  const layout = JSON.stringify([world?.maze, world?.shut, world?.tags]);
  const { ground, under, over } = slowLayers(watch, [layout, mind, foraging], () =>
    layersOf(state, foraging),
  );
  const trail = trailOf(watch.nearby, state);
  const pose = poseOf(state);
  const open = !ground.enclosed && !foraging;
  const bounds = open ? openFloor(pose ?? ORIGIN) : ground.bounds;
  const { top, left, bottom, right } = bounds;
  const lead = RIM + (foraging ? rulerRoom(bounds) : 0);
  const [width, height] = [right - left + 1 + lead + RIM, bottom - top + 1 + lead + RIM];
  const where = pose && placeName({ row: Math.round(pose.row), col: Math.round(pose.col) });
  const picker = onPick && pickerOf(bounds, cellOf(chosen.cell ?? where), onPick);
  return html`
    <div class="map">
      <svg viewBox="${left - 0.5 - lead} ${top - 0.5 - lead} ${width} ${height}"
        role=${picker ? "application" : "img"} tabindex=${picker ? 0 : nothing}
        aria-label="Map of ${watch.id}${picker ? ". Arrow keys move, Enter picks a cell." : ""}"
        @click=${picker?.click} @keydown=${picker?.key}>
        ${floorLayer(ground, bounds)} ${open ? gridLayer(bounds) : nothing} ${under}
        ${seeking ? routeLayer(mind, telemetry.place) : nothing}
        <polyline class="trail" points=${polyline(trail)} />
        ${foraging ? goalLayer(telemetry.goal) : nothing} ${over}
        ${picker ? pickLayer() : nothing} ${roverLayer(watch)}
      </svg>
      ${heldUp(state)}
    </div>`;
}

function layersOf(state, foraging) {
  const { mind } = state;
  const ground = groundOf(foraging ? state : { world: state.world });
  if (!foraging) return { ground, over: markLayer({ ...ground, marks: [] }) };

  return {
    ground,
    under: hasPolicy(mind) ? shadeLayer(mind) : visitedLayer(mind),
    over: [
      arrowLayer(mind),
      markLayer(ground),
      weakLayer(mind),
      warnedLayer(mind),
      rulerLayer(ground.bounds),
    ],
  };
}

/** With no walls to frame, the view keeps near the robot, and moves seldom. */
function openFloor({ row, col }) {
  const coarse = (value) => OPEN_REACH * Math.round(value / OPEN_REACH);
  return boundsOf(around({ row: coarse(row), col: coarse(col) }, OPEN_REACH));
}

function goalLayer(goal) {
  const cell = cellOf(goal);
  if (!cell) return nothing;
  return svg`<g class="goal" transform="translate(${cell.col} ${cell.row})">
    <title>The goal</title><circle r=".42" /></g>`;
}

/** The cell that was picked, and the two ends of the link pointed at in the table. */
function pickLayer() {
  const outline = (...signs) =>
    squares(
      signs.flatMap((sign) => cellOf(sign) ?? []),
      0.92,
    );
  return svg`
    <path class="picked" d=${outline(chosen.cell)} />
    <path class="pointed" d=${outline(chosen.link?.context, chosen.link?.outcome)} />`;
}

/** What a person is holding up to a simulated robot. */
function heldUp({ world, mind, telemetry }) {
  if (telemetry?.task === "forage" && !world?.showing) return nothing;
  const name = mind?.tags?.[world?.showing]?.name ?? String(world?.showing).replace(/^\w+:/, "");
  return html`<div class="held">
    ${world?.showing ? html`<span class="held-tag">Tag: ${name}</span>` : nothing}
    ${world?.obstacle ? html`<span class="held-obstacle">Obstacle</span>` : nothing}
  </div>`;
}

function pickerOf({ top, left, bottom, right }, cursor, onPick) {
  const inside = (row, col) => ({ row: clamp(row, top, bottom), col: clamp(col, left, right) });
  return {
    click({ clientX, clientY, currentTarget }) {
      const toMap = currentTarget.getScreenCTM().inverse();
      const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(toMap);
      const [row, col] = [Math.round(y), Math.round(x)];
      const cell = inside(row, col);
      if (cell.row === row && cell.col === col) onPick(cell);
    },
    key(event) {
      const from = cellOf(chosen.cell) ?? cursor ?? { row: top, col: left };
      const step = STEPS.get(KEYS[event.key]);
      if (step) choose({ cell: placeName(inside(from.row + step.row, from.col + step.col)) });
      else if (event.key === "Enter") onPick(from);
      else if (event.key === "Escape") choose({ cell: null });
      else return;
      event.preventDefault();
    },
  };
}
