// The map: the floor, the policy and the robot, in layers.

import { choose, chosen } from "../data/choices.js";
import { hasPlaces, standing } from "../data/moment.js";
import { cache, html, nothing, svg } from "../draw.js";
import { floorLayer, gridLayer, groundOf, markLayer, tapeLayer } from "./ground.js";
import { around, boundsOf, cellOf, ORIGIN, placeName, polyline, STEPS, squares } from "./places.js";
import {
  arrowLayer,
  entriesOf,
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
  const { telemetry, world, mind, status } = state;
  const gridded = hasPlaces(telemetry);
  const planning = hasPolicy(state);
  const layout = JSON.stringify([world?.maze, world?.shut, world?.tags, status?.settings?.floor]);
  const { ground, under, over } = slowLayers(watch, [layout, mind, gridded, planning], () =>
    layersOf(state, gridded, planning),
  );
  const decision = standing(state, "decision");
  const following =
    planning && telemetry.period === "goal-directed" && decision?.reason === "route";
  const trail = trailOf(watch.detailed, state, ground);
  const pose = poseOf(state);
  const open = !ground.enclosed && !gridded;
  const bounds = open ? openFloor(pose ?? ORIGIN) : ground.bounds;
  const { top, left, bottom, right } = bounds;
  const lead = RIM + (gridded ? rulerRoom(bounds) : 0);
  const [width, height] = [right - left + 1 + lead + RIM, bottom - top + 1 + lead + RIM];
  const where = pose && placeName({ row: Math.round(pose.row), col: Math.round(pose.col) });
  const picked = [cellOf(chosen.cell)].find((cell) => isWithin(bounds, cell));
  const picker = onPick && pickerOf(bounds, picked ?? cellOf(where), onPick);
  return html`
    <div class="map">
      <svg viewBox="${left - 0.5 - lead} ${top - 0.5 - lead} ${width} ${height}"
        role=${picker ? "application" : "img"} tabindex=${picker ? 0 : nothing}
        aria-label="Map of ${watch.id}${picker ? ". Arrow keys move, Enter picks a cell." : ""}"
        @click=${picker?.click} @keydown=${picker?.key}>
        ${floorLayer(ground, bounds)} ${open ? gridLayer(bounds) : nothing} ${under}
        ${following ? routeLayer(mind, telemetry.place, decision) : nothing}
        <polyline class="trail" points=${polyline(trail)} />
        ${gridded ? goalLayer(telemetry.goal) : nothing} ${over}
        ${picker ? pickLayer(picked && chosen.cell) : nothing} ${roverLayer(watch)}
      </svg>
      ${heldUp(state)}
    </div>`;
}

function layersOf(state, gridded, planning) {
  const { mind } = state;
  const ground = groundOf(gridded ? state : { ...state, mind: { tags: mind?.tags } });
  const tape = ground.tape ? tapeLayer(ground) : nothing;
  if (!gridded) return { ground, under: tape, over: markLayer(ground) };
  // The robot may still believe in a way through a wall, but no arrow is drawn on one.
  const walls = new Set(ground.walls.map(placeName));
  const entries = planning ? entriesOf(mind).filter((cell) => !walls.has(placeName(cell))) : [];
  return {
    ground,
    under: [planning ? shadeLayer(entries) : visitedLayer(mind, walls), tape],
    over: [
      arrowLayer(entries),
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
function pickLayer(picked) {
  const outline = (...signs) =>
    squares(
      signs.flatMap((sign) => cellOf(sign) ?? []),
      0.92,
    );
  return svg`
    <path class="picked" d=${outline(picked)} />
    <path class="pointed" d=${outline(chosen.link?.context, chosen.link?.outcome)} />`;
}

/** What a person is holding up to a simulated robot. */
function heldUp({ world, mind }) {
  const name = mind?.tags?.[world?.showing]?.name ?? String(world?.showing).replace(/^\w+:/, "");
  return html`<div class="held">
    ${world?.showing ? html`<span class="held-tag">Tag: ${name}</span>` : nothing}
    ${world?.obstacle ? html`<span class="held-obstacle">Obstacle</span>` : nothing}
  </div>`;
}

const isWithin = ({ top, left, bottom, right }, cell) =>
  cell?.row >= top && cell.row <= bottom && cell.col >= left && cell.col <= right;

function pickerOf(bounds, cursor, onPick) {
  return {
    click({ clientX, clientY, currentTarget }) {
      const toMap = currentTarget.getScreenCTM().inverse();
      const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(toMap);
      const cell = { row: Math.round(y), col: Math.round(x) };
      if (isWithin(bounds, cell)) onPick(cell);
    },
    key(event) {
      const corner = { row: bounds.top, col: bounds.left };
      const from = [cellOf(chosen.cell), cursor, corner].find((cell) => isWithin(bounds, cell));
      const step = STEPS.get(KEYS[event.key]);
      const to = step && { row: from.row + step.row, col: from.col + step.col };
      if (to) choose({ cell: placeName(isWithin(bounds, to) ? to : from) });
      else if (event.key === "Enter") onPick(from);
      else if (event.key === "Escape") choose({ cell: null });
      else return;
      event.preventDefault();
    },
  };
}
