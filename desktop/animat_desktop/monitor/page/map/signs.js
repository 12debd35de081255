// A mind with no places, as a graph. Each μ-hypothesis has a row of its own, so no labels collide:
// the sign, the action with its chance, and an arrow to the sign that follows.

import { choose, chosen } from "../data/choices.js";
import { standing } from "../data/moment.js";
import { isNumber, list } from "../data/values.js";
import { cache, html, nothing, svg } from "../draw.js";
import { amount, byName, chance } from "../words/format.js";
import { cellOf } from "./places.js";

const MOST_LINKS = 40;

const graphs = cache();

export const hasSignGraph = ({ mind }) =>
  list(mind?.links).length > 0 && !mind.links.some(({ context }) => cellOf(context));

export function signGraph(watch) {
  const { state } = watch;
  const inputs = [state.mind, standing(state, "decision"), state.telemetry?.goal, chosen.link];
  return graphs(watch, inputs, () => graph(...inputs));
}

/** By name, so that the rows keep still. */
const inOrder = (a, b) =>
  byName(a.context, b.context) || byName(a.action, b.action) || byName(a.outcome, b.outcome);

function graph(mind, decision, goal, pointed) {
  const met = mind.links.filter(({ presumed }) => !presumed);
  const mostTried = met.toSorted((a, b) => b.trials - a.trials);
  const links = mostTried.slice(0, MOST_LINKS).sort(inOrder);
  const contexts = Map.groupBy(links, ({ context }) => context);
  const outcomes = [...new Set(links.map(({ outcome }) => outcome))].sort(byName);
  const present = [decision?.sign, ...list(decision?.signs)];
  const lit = (link) =>
    link === pointed || (link.context === decision?.sign && link.action === decision.action);
  const box = (sign, rows, marked) => {
    const pv = goal && goal === mind.goal ? mind.policy?.[sign]?.[0] : null;
    return html`
      <button class="sign ${marked ? "present" : ""} ${sign === goal ? "wanted" : ""}"
        .style=${`grid-row: span ${rows}`} @click=${() => choose({ cell: sign, tab: "links" })}>
        <span>${sign}</span>
        ${isNumber(pv) ? html`<small>${sign === goal ? "the goal" : `cost ${amount(pv)}`}</small>` : nothing}
      </button>`;
  };
  const action = (link) => html`
    <p class=${lit(link) ? "lit" : ""} title="${link.context}, then ${link.action}, leads to ${link.outcome}">
      <span>${link.action}${link.delay > 1 ? ` (in ${link.delay})` : ""}</span> <b>${chance(link.cm)}</b>
    </p>`;
  const arrow = (link, row) => {
    const from = (row + 0.5) / links.length;
    const to = (outcomes.indexOf(link.outcome) + 0.5) / outcomes.length;
    return svg`<path class=${lit(link) ? "lit" : ""} stroke-width=${0.5 + 4 * link.cm}
      d="M0 ${from}C.5 ${from} .5 ${to} 1 ${to}" />`;
  };
  return html`
    <figure class="signs">
      <figcaption>
        <h3>What leads to what</h3>
        <span class="hint">
          After a sign, each action leads to a sign with this chance.
          ${links.length < mostTried.length ? `The ${links.length} most tried of ${amount(mostTried.length)} are drawn.` : nothing}
        </span>
      </figcaption>
      <div class="scroller">
        <div class="flow">
          <div class="contexts">
            ${[...contexts].map(([sign, own]) => [box(sign, own.length, present.includes(sign)), own.map(action)])}
          </div>
          <div class="wires"><svg viewBox="0 0 1 1" preserveAspectRatio="none" aria-hidden="true">${links.map(arrow)}</svg></div>
          <div class="outcomes">${outcomes.map((sign) => box(sign, 1, false))}</div>
        </div>
      </div>
    </figure>`;
}
