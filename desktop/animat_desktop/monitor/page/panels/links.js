// The μ-hypothesis table: every link that the robot has learned.

import { choose, chosen } from "../data/choices.js";
import { list } from "../data/values.js";
import { cache, html, nothing } from "../draw.js";
import { cellOf, placeName } from "../map/places.js";
import { icon } from "../views/icons.js";
import { amount, byName, chance } from "../words/format.js";

const MOST_ROWS = 60;
const COLUMNS = [
  { by: "context", name: "From", term: "move → to" },
  { by: "cm", name: "Trust", term: "Cm" },
  { by: "ce", name: "Cost", term: "Ce" },
  { by: "fatigue", name: "Fatigue", term: "1: none" },
  { by: "trials", name: "Tries", term: "trials" },
];

const tables = cache();

export function linksPanel({ watch }) {
  const { mind } = watch.state;
  const { search, cell, sort } = chosen;
  return html`
    <p class="hint">Its μ-hypotheses: this action, after this sign, leads to that one.</p>
    <div class="row">
      <input type="search" placeholder="Search, such as r3c8 N" aria-label="Search the μ-hypotheses"
        .value=${search} @input=${({ target }) => choose({ search: target.value })}>
      ${cell ? html`<button title="Show every place" @click=${() => choose({ cell: null })}>${cell}${icon("close")}</button>` : nothing}
    </div>
    ${tables(watch, [mind, search, cell, sort], () => table(list(mind?.links)))}`;
}

function table(links) {
  if (!links.length) return html`<p class="empty">None yet.</p>`;
  const { by, descending } = chosen.sort;

  const found = links.filter(matches).sort((a, b) => {
    const order = by === "context" ? byName(a.context, b.context) : a[by] - b[by];
    return descending ? -order : order;
  });
  return html`
    <table class="links" @pointerleave=${() => choose({ link: null })}>
      <thead><tr>${COLUMNS.map(heading)}</tr></thead>
      <tbody>${found.slice(0, MOST_ROWS).map(row)}</tbody>
    </table>
    <p class="hint">${amount(Math.min(found.length, MOST_ROWS))} of ${amount(links.length)} shown.</p>`;
}

function matches({ context, action, outcome }) {
  const parts = [context, action, outcome].map((part) => String(part).toLowerCase());
  const words = chosen.search.toLowerCase().split(/\s+/).filter(Boolean);
  const here = !chosen.cell || context.split(" & ").includes(chosen.cell);
  const found = (word) =>
    /^[nesw]$/.test(word) ? parts[1] === word : parts.some((part) => part.includes(word));
  return here && words.every(found);
}

function heading({ by, name, term }) {
  const { sort } = chosen;
  const order = sort.descending ? "descending" : "ascending";
  const flip = () => choose({ sort: { by, descending: sort.by === by && !sort.descending } });
  return html`
    <th aria-sort=${sort.by === by ? order : nothing}>
      <button @click=${flip}>${name}<span class="hint">${term}</span></button>
    </th>`;
}

function row(link) {
  const { context, action, outcome, delay, reward, cm, ce, fatigue, trials, presumed } = link;
  const cell = cellOf(context);
  const point = () => choose({ link });
  return html`
    <tr @pointerenter=${point}>
      <td>
        <button title="Show on the map" @focus=${point} @blur=${() => choose({ link: null })}
          @click=${() => choose({ cell: cell && placeName(cell) })}>
          ${context} <b>${action}</b> → ${outcome === context ? "stays" : outcome}
          ${delay > 1 ? `in ${delay}` : nothing} ${reward ? `and earns ${amount(reward)}` : nothing}
        </button>
      </td>
      <td>${presumed ? "guess" : chance(cm)}</td><td>${amount(ce)}</td><td>${amount(fatigue)}</td><td>${amount(trials)}</td>
    </tr>`;
}
