// A mind with no places, as a graph: its signs are the nodes, and its μ-hypotheses the arrows.

import { choose, chosen } from "../data/choices.js";
import { standing } from "../data/moment.js";
import { isNumber, list } from "../data/values.js";
import { cache, html, nothing, svg } from "../draw.js";
import { amount, byName, chance, plural, shortened } from "../words/format.js";
import { cellOf } from "./places.js";

const MOST_SIGNS = 12;
const MOST_LINKS = 60;
const MOST_NAMED = 16; // With more arrows, only those from the present signs are named.
const [ACROSS, DOWN] = [150, 80]; // The ellipse on which the signs lie.
const [HALF_WIDTH, HALF_HEIGHT] = [40, 15]; // Of a sign's box.
const [HALF_LETTER, LINE] = [3, 13]; // Of an arrow's name.

const graphs = cache();

export const hasSignGraph = ({ mind }) =>
  list(mind?.links).length > 0 && !mind.links.some(({ context }) => cellOf(context));

export function signGraph(watch) {
  const { state } = watch;
  const inputs = [state.mind, standing(state, "decision"), state.telemetry?.goal, chosen.link];
  return graphs(watch, inputs, () => graph(...inputs));
}

function graph(mind, decision, goal, pointed) {
  const { points, links, total } = layOut(mind.links);
  const present = [decision?.sign, ...list(decision?.signs)];
  const isTaken = ({ context, action, outcome }) =>
    context === decision?.sign && action === decision.action && outcome === decision.expects;
  const arrows = Map.groupBy(links, ({ context, outcome }) => JSON.stringify([context, outcome]));
  const labels = [];
  const drawn = [...arrows.values()].map((parallel) => {
    const [{ context, outcome }] = parallel;
    const lit = parallel.find((link) => isTaken(link) || link === pointed);
    const named = Boolean(lit) || arrows.size <= MOST_NAMED || present.includes(context);
    return arrow(parallel, points.get(context), points.get(outcome), lit, named && labels);
  });
  const nodes = [...points].map(([sign, point]) => {
    const pv = goal && goal === mind.goal ? mind.policy?.[sign]?.[0] : null;
    return node(sign, point, pv, present.includes(sign), sign === goal);
  });
  return html`
    <figure class="signs">
      <figcaption>
        <h3>What leads to what</h3>
        <span class="hint">
          A thicker arrow is trusted more.
          ${links.length < total ? `The ${links.length} most tried of ${amount(total)} are drawn.` : nothing}
        </span>
      </figcaption>
      <svg viewBox="-225 -140 450 280" role="img" aria-label="The signs, and the actions between them">
        ${drawn}${nodes}
      </svg>
    </figure>`;
}

/** The most tried links whose signs fit. Signs go round in order of name, so that they keep still. */
function layOut(all) {
  const signs = new Set();
  const links = [];
  for (const link of all.toSorted((a, b) => b.trials - a.trials)) {
    const wanted = signs.union(new Set([link.context, link.outcome]));
    if (wanted.size > MOST_SIGNS || links.length === MOST_LINKS) continue;
    links.push(link);
    signs.add(link.context).add(link.outcome);
  }
  links.sort((a, b) => byName(a.action, b.action));
  const points = [...signs].sort(byName).map((sign, i) => {
    const angle = Math.PI * (1 + (2 * i) / signs.size);
    const [x, y] = [ACROSS * Math.cos(angle) * (signs.size > 1), DOWN * Math.sin(angle)];
    return [sign, { x, y, loop: signs.size > 4 ? angle : (y > 1 ? 0.5 : -0.5) * Math.PI }];
  });
  return { points: new Map(points), links, total: all.length };
}

/** Where a line from a sign's centre towards a point leaves its box. */
function rim(from, { x, y }) {
  const [dx, dy] = [x - from.x, y - from.y];
  const share = 1 / Math.max(Math.abs(dx) / (HALF_WIDTH + 2), Math.abs(dy) / (HALF_HEIGHT + 2));
  return { x: from.x + share * dx, y: from.y + share * dy };
}

/** The two control points of a curve. A loop goes outwards, or up where there is room. */
function handles(from, to) {
  if (from === to) {
    const reach = (angle) => ({
      x: from.x + 85 * Math.cos(angle),
      y: from.y + 62 * Math.sin(angle),
    });
    return [reach(from.loop - 0.5), reach(from.loop + 0.5)];
  }
  const [dx, dy] = [to.x - from.x, to.y - from.y];
  const swing = 30 / Math.hypot(dx, dy);
  return [1 / 3, 2 / 3].map((along) => ({
    x: from.x + along * dx + swing * dy,
    y: from.y + along * dy - swing * dx,
  }));
}

/** The first spot on a curve where a name is clear of `labels`, to which it is then added. */
function labelSpot([a, b, c, d], shares, letters, labels) {
  const half = letters * HALF_LETTER;
  const spots = shares.map((v) => {
    const u = 1 - v;
    const at = (k) => u ** 3 * a[k] + 3 * u * v * (u * b[k] + v * c[k]) + v ** 3 * d[k];
    return { x: at("x"), y: at("y"), half };
  });
  const isClear = ({ x, y }) =>
    labels.every((it) => Math.abs(it.x - x) > it.half + half || Math.abs(it.y - y) > LINE);
  labels.push(spots.find(isClear) ?? spots[0]);
  return labels.at(-1);
}

/** One arrow stands for all the actions from one sign to another. With no `labels`, it is unnamed. */
function arrow(links, from, to, lit, labels) {
  const [b, c] = handles(from, to);
  const [a, d] = [rim(from, b), rim(to, c)];
  const actions = [...new Set(links.map(({ action }) => action))];
  const shares = from === to ? [0.5] : [0.32, 0.5, 0.2, 0.65, 0.8];
  const spot = labels && labelSpot([a, b, c, d], shares, actions.join(", ").length, labels);
  const degrees = (Math.atan2(d.y - c.y, d.x - c.x) * 180) / Math.PI;
  const told = ({ context, action, outcome, delay, cm }) =>
    `${context}, then ${action}, leads to ${outcome} in ${plural(delay, "step")}: Cm ${chance(cm)}`;
  const name = (action, i) =>
    svg`${i ? ", " : ""}<tspan class=${action === lit?.action ? "taken" : ""}>${shortened(action)}</tspan>`;
  return svg`
    <g class="arrow ${lit ? "lit" : ""}">
      <title>${links.map(told).join("\n")}</title>
      <path stroke-width=${0.5 + 2.8 * Math.max(...links.map(({ cm }) => cm))}
        d="M${a.x} ${a.y}C${b.x} ${b.y} ${c.x} ${c.y} ${d.x} ${d.y}" />
      <path class="head" d="M1 0l-11-5v10z" transform="translate(${d.x} ${d.y}) rotate(${degrees})" />
      ${spot ? svg`<text x=${spot.x} y=${spot.y}>${actions.map(name)}</text>` : nothing}
    </g>`;
}

const node = (sign, { x, y }, pv, present, wanted) => svg`
  <g class="sign ${present ? "present" : ""} ${wanted ? "wanted" : ""}" transform="translate(${x} ${y})"
    @click=${() => choose({ cell: sign, tab: "links" })}>
    <title>${sign}${present ? ": sensed now" : ""}${wanted ? ": the goal" : ""}</title>
    <rect x=${-HALF_WIDTH} y=${-HALF_HEIGHT} width=${2 * HALF_WIDTH} height=${2 * HALF_HEIGHT} rx="9" />
    <text y=${isNumber(pv) ? -5 : 0}>${shortened(sign)}</text>
    ${isNumber(pv) ? svg`<text class="pv" y="8">${wanted ? "the goal" : `cost ${amount(pv)}`}</text>` : nothing}
  </g>`;
