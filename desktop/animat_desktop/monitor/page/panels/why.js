// The decision at the playhead: one sentence, and the numbers behind it.

import { isNumber } from "../data/values.js";
import { html, nothing } from "../draw.js";
import { amount, capital, chance, clock, NONE } from "../words/format.js";
import { optionsOf, reasonNow } from "../words/why.js";

export function whyPanel({ state }) {
  const { t, sentence, decision } = reasonNow(state) ?? {};
  const when = `${decision ? "decided at" : "since"} ${clock(t)}`;
  return html`
    <section class="card why" aria-label="Why">
      <h2>Why ${sentence ? html`<span class="hint">${when}</span>` : nothing}</h2>
      <p class="sentence">${sentence ?? "It has made no decision yet."}</p>
      <ul class="options">${decision ? options(decision, state.mind).map(option) : nothing}</ul>
    </section>`;
}

/** What was weighed: [{name, text, share of the bar, taken}]. */
function options(decision, mind) {
  if (decision.options) return costs(decision, mind);
  const { chances, tricks, p, action } = decision;
  return Object.entries(chances ?? tricks ?? (isNumber(p) ? { chance: p } : {})).map(
    ([name, share]) => ({ name, text: chance(share), share, taken: name === action }),
  );
}

function costs(decision, mind) {
  const weighed = optionsOf(decision, mind);
  const dearest = Math.max(...weighed.map(({ cost }) => cost).filter(isNumber));
  const unknown = decision.goal ? "no route" : NONE;
  return weighed.map(({ name, blocked, cost, taken }) => ({
    name,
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
