// The Dynamic Policy Map (Witkowski, fig. 4): each place's cost to the goal, and the move to make.

import { isNumber, list } from "../data/values.js";
import { nothing, svg } from "../draw.js";
import { amount, brief } from "../words/format.js";
import { direction } from "../words/terms.js";
import { lettering } from "./lettering.js";
import { cellOf, placeName, polyline, STEPS, squares } from "./places.js";

const SHADES = 8;
const MOST_NUMBERED = 150; // With more places, their numbers are too small to read.
const WEAK_CM = 0.6;

export const CROSS = svg`
  <g class="weak"><circle r=".17" /><path d="M-.07-.07l.14.14m0-.14l-.14.14" /></g>`;

export const WARNING = svg`
  <g class="warned"><path d="M0-.21L.21.15H-.21z" /><path d="M0-.07V.02M0 .09v.005" /></g>`;

/** Whether the robot has a goal now, and knows a way to it from somewhere. */
export const hasPolicy = ({ mind, telemetry }) =>
  Boolean(telemetry?.goal) &&
  telemetry.goal === mind?.goal &&
  Object.keys(mind.policy ?? {}).length > 0;

export function entriesOf(mind) {
  return Object.entries(mind?.policy ?? {}).flatMap(([sign, [pv, action]]) => {
    const cell = cellOf(sign);
    return cell && placeName(cell) === sign && isNumber(pv) ? { ...cell, pv, action } : [];
  });
}

/** Deeper the nearer the goal. By rank, as a failing door makes some costs huge. */
export function shadeLayer(unsorted) {
  const entries = unsorted.toSorted((a, b) => a.pv - b.pv);
  const shades = Array.from({ length: SHADES }, () => []);
  let rank = 0;
  entries.forEach((entry, index) => {
    if (entry.pv > entries[rank].pv) rank = index;
    shades[Math.floor((rank / entries.length) * SHADES)].push(entry);
  });
  return shades.map(
    (cells, shade) =>
      svg`<path class="shade" fill-opacity=${0.62 * (1 - shade / SHADES) ** 1.3} d=${squares(cells, 0.97)} />`,
  );
}

/** With no goal there is no policy, so the map shows where the robot has been. */
export function visitedLayer(mind, walls) {
  const signs = new Set(list(mind?.links).flatMap((link) => (link.trials > 0 ? link.context : [])));
  const cells = [...signs.difference(walls)].flatMap((sign) => cellOf(sign) ?? []);
  return svg`<path class="visited" d=${squares(cells, 0.97)} />`;
}

export function arrowLayer(entries) {
  const arrow = ({ row, col, action }) => {
    const { row: dy, col: dx } = STEPS.get(action);
    const [x, y] = [col + 0.17 * dx, row + 0.17 * dy];
    const barb = (side) => `${x - 0.12 * (dx + side * dy)} ${y - 0.12 * (dy + side * dx)}`;
    return `M${col - 0.15 * dx} ${row - 0.15 * dy}L${x} ${y}M${barb(1)}L${x} ${y}L${barb(-1)}`;
  };
  const number = ({ row, col, pv }) =>
    lettering("pv", col + 0.45, row + 0.33, pv < 10 ? amount(pv) : brief(Math.round(pv)));
  const moves = entries.filter(({ action }) => STEPS.has(action));
  return svg`
    <path class="arrows" d=${moves.map(arrow).join("")} />
    ${entries.length <= MOST_NUMBERED ? moves.map(number) : nothing}`;
}

const stepped = ({ row, col }, step, share = 1) => ({
  row: row + share * step.row,
  col: col + share * step.col,
});

/** A mark on the edge that a move crosses. */
function onEdge(from, step, title, mark) {
  const { row, col } = stepped(from, step, 0.5);
  return svg`<g transform="translate(${col} ${row})"><title>${title}</title>${mark}</g>`;
}

/** The places that the policy leads through, from `place` on. A decision made there comes first. */
export function routeLayer(mind, place, decision) {
  const leaving = decision?.sign === place && cellOf(decision.expects);
  const next = (sign) => (leaving && sign === place ? decision.expects : mind.policy?.[sign]?.[2]);
  const signs = new Set();
  for (let sign = place; sign && !signs.has(sign); sign = next(sign)) signs.add(sign);
  const cells = [...signs].flatMap((sign) => cellOf(sign) ?? []);
  // A goal such as food names no cell, so the last move says where it lies.
  const [from, goal] = [...signs].slice(-2);
  const step = STEPS.get(mind?.policy?.[from]?.[1]);
  if (step && cellOf(from) && !cellOf(goal)) cells.push(stepped(cellOf(from), step));
  return svg`<polyline class="route" points=${polyline(cells)} />`;
}

/** A cross on each move that used to lead somewhere, and has been failing. */
export function weakLayer(mind) {
  return list(mind?.links).flatMap(({ context, action, outcome, cm }) => {
    const [from, to, step] = [cellOf(context), cellOf(outcome), STEPS.get(action)];
    if (!(cm < WEAK_CM && from && to && step)) return [];
    if (placeName(to) !== placeName(stepped(from, step))) return [];
    return onEdge(
      from,
      step,
      `${context} to ${outcome} has been failing: Cm ${cm.toFixed(2)}`,
      CROSS,
    );
  });
}

/** A triangle on each move that a cue has warned of. */
export function warnedLayer(mind) {
  return list(mind?.warned).flatMap(([place, action]) => {
    const [from, step] = [cellOf(place), STEPS.get(action)];
    const title = `A cue says that the way ${direction(action)} from ${place} is shut`;
    return from && step ? onEdge(from, step, title, WARNING) : [];
  });
}
