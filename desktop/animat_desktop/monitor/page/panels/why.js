// The decision at the playhead: one sentence, and the numbers behind it.

import { isNumber } from "../data/values.js";
import { html, nothing } from "../draw.js";
import { amount, capital, chance, clock, NONE } from "../words/format.js";
import { direction } from "../words/terms.js";
import { optionsOf, standingDecision, why } from "../words/why.js";

export function whyPanel({ state }) {
  const decision = standingDecision(state.last);
  return html`
    <section class="card why" aria-label="Why">
      <h2>Why ${decision ? html`<span class="hint">decided at ${clock(decision.t)}</span>` : nothing}</h2>
      <p class="sentence">${decision ? why(decision, state.mind) : "It has made no decision yet."}</p>
      <ul class="options">${decision ? options(decision, state.mind).map(option) : nothing}</ul>
    </section>`;
}

/** What was weighed: [{name, text, share of the bar, taken}]. */
function options(decision, mind) {
  if (decision.options) return moves(decision, mind);
  const chances =
    decision.tricks ?? (isNumber(decision.p) ? { "chance of an obstacle": decision.p } : {});
  return Object.entries(chances).map(([name, p]) => ({
    name,
    text: chance(p),
    share: p,
    taken: name === decision.action,
  }));
}

function moves(decision, mind) {
  const weighed = optionsOf(decision, mind);
  const dearest = Math.max(...weighed.map(({ cost }) => cost).filter(isNumber));
  const compass = Object.keys(decision.options);
  weighed.sort((a, b) => compass.indexOf(a.action) - compass.indexOf(b.action));
  const unknown = decision.goal ? "no route" : NONE;
  return weighed.map(({ action, blocked, cost, taken }) => ({
    name: direction(action),
    text: isNumber(cost) ? `cost ${amount(cost)}` : blocked ? "blocked" : unknown,
    share: cost / dearest,
    taken,
  }));
}

const option = ({ name, text, share, taken }) => html`
  <li class=${taken ? "taken" : ""}>
    <span>${capital(name)}${taken ? " ✓" : ""}</span>
    <b>${text}</b>
    <span class="bar" .style=${`width: ${100 * (share || 0)}%`}></span>
  </li>`;
