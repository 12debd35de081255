// Salotti's network (fig. 1) with its live weights: cues, two noisy-or nodes, and the outcome.

import { choose, chosen } from "../data/choices.js";
import { list } from "../data/values.js";
import { html, nothing, svg } from "../draw.js";
import { menu } from "../views/orders.js";
import { chance, shortened } from "../words/format.js";

const MOST_DRAWN = 6;
const ROW = 50;
const [CUE_X, HIDDEN_X, OUTCOME_X] = [88, 205, 300];

export function networkPanel({ watch }) {
  const { mind, last } = watch.state;
  const weights = list(mind?.weights);
  if (!weights.length)
    return html`<p class="empty">No cue has been learned about yet. Show the robot a tag.</p>`;
  const outcomes = [...new Set(weights.map(({ outcome }) => outcome))];
  const outcome =
    [chosen.outcome, last?.prediction?.outcome].find((each) => outcomes.includes(each)) ??
    outcomes[0];
  const cues = weights.filter((weight) => weight.outcome === outcome);
  const named = (name) => cues.find(({ cue }) => cue === name);
  const shown = named(chosen.cue) ?? named(last?.prediction?.cue) ?? cues[0];
  const drawn = cues.slice(0, MOST_DRAWN);
  if (!drawn.includes(shown)) drawn[MOST_DRAWN - 1] = shown;
  const choices = outcomes.map((each) => [each, `What predicts ${each}`]);
  return html`
    <p class="hint">The noisy-or network. A cue can bring on the outcome (H1) or hold it back (H2).</p>
    ${outcomes.length > 1 ? menu("Outcome", choices, outcome, (each) => choose({ outcome: each })) : nothing}
    ${diagram(drawn, shown)}
    <p>After <b>${shown.cue}</b> alone, <b>${outcome}</b> has chance <b>${chance(shown.p)}</b>.</p>
    <table class="weights">
      <thead><tr><th>Cue</th><th>P(H1)</th><th>P(H2)</th><th>P</th></tr></thead>
      <tbody>${cues.map((weight) => row(weight, weight === shown))}</tbody>
    </table>`;
}

const row = ({ cue, h1, h2, p }, shown) => html`
  <tr data-cue=${cue}>
    <td><button aria-pressed=${shown} @click=${() => choose({ cue })}>${cue}</button></td>
    <td>${chance(h1)}</td><td>${chance(h2)}</td><td class="probability">${chance(p)}</td>
  </tr>`;

function diagram(cues, shown) {
  const height = Math.max(190, cues.length * ROW);
  const middle = height / 2;
  const hidden = { h1: middle - 48, h2: middle + 48 };
  const cueY = (index) => middle + (index - (cues.length - 1) / 2) * ROW;
  const edges = cues.map((weight, index) =>
    ["h1", "h2"].map((node) =>
      edge(
        node,
        [CUE_X, cueY(index)],
        [HIDDEN_X - 22, hidden[node]],
        weight[node],
        weight === shown,
      ),
    ),
  );
  return html`
    <svg class="network" viewBox="0 0 340 ${height}" role="img" aria-label="The network, as in the table below">
      ${edges}
      ${["h1", "h2"].map((node) => edge(node, [HIDDEN_X + 22, hidden[node]], [OUTCOME_X - 26, middle], shown[node], true))}
      ${cues.map((weight, index) => cueNode(weight, cueY(index), weight === shown))}
      ${node("h1", HIDDEN_X, hidden.h1, shown.h1, "cause H1", -32)}
      ${node("h2", HIDDEN_X, hidden.h2, shown.h2, "inhibition H2", 34)}
      ${node("p", OUTCOME_X, middle, shown.p, shortened(shown.outcome), 38)}
    </svg>`;
}

function edge(kind, [x1, y1], [x2, y2], weight, lit) {
  const bend = (x1 + x2) / 2;
  return svg`<path class="edge ${kind} ${lit ? "lit" : ""}" stroke-width=${0.75 + 7 * weight}
    d="M${x1} ${y1}C${bend} ${y1} ${bend} ${y2} ${x2} ${y2}" />`;
}

const cueNode = ({ cue }, y, lit) => svg`
  <g class="cue ${lit ? "lit" : ""}" @click=${() => choose({ cue })}>
    <title>${cue}</title>
    <rect x="1" y=${y - 15} width=${CUE_X - 1} height="30" rx="8" />
    <text x=${CUE_X / 2} y=${y}>${shortened(cue)}</text>
  </g>`;

const node = (kind, x, y, value, name, offset) => svg`
  <g class="node ${kind}">
    <circle cx=${x} cy=${y} r=${kind === "p" ? 26 : 22} />
    <text class="value" x=${x} y=${y}>${chance(value)}</text>
    <text x=${x} y=${y + offset}>${name}</text>
  </g>`;
