// The papers' terms in plain words, and the keys.

import { html, nothing } from "../draw.js";

import { SHORTCUTS } from "./shortcuts.js";

const TERMS = [
  ["μ-hypothesis", "A guess that the robot keeps testing: this move, here, leads there."],
  ["Trust (Cm)", "How well a guess has held up, from 0 to 1."],
  [
    "Cost (Ce, Pv)",
    "What a move costs (Ce) rises as trust in it falls. Pv is the sum, to the goal.",
  ],
  ["Break point (VBP)", "Its patience. When the cost passes it, the robot takes a rest."],
  ["Resting (unvalenced)", "The goal is set aside for a while, and the robot explores."],
  ["Time", "Always the robot's own, in minutes and seconds. A simulation may run faster."],
  ["Ω", "A goal that costs more than this is given up. That is extinction."],
  ["P", "The chance that an outcome follows a cue: P(H1) × (1 − P(H2))."],
  ["P(H1), P(H2)", "The chance that the cue brings on the outcome, and that it holds it back."],
];

const PLOTS = [
  ["Click a plot", "Every panel goes to that moment"],
  ["Drag on a plot", "Zoom in; double-click to zoom out"],
];

const definitions = (entries) =>
  html`<dl>${entries.map(([term, meaning]) => html`<dt>${term}</dt><dd>${meaning}</dd>`)}</dl>`;

export const help = (session) => html`
  <aside id="help" popover aria-label="Help">
    <h2>Words</h2>
    ${definitions(TERMS)}
    <h2>Keys and pointer</h2>
    ${definitions([...SHORTCUTS.map(({ name, does }) => [html`<kbd>${name}</kbd>`, does]), ...PLOTS])}
    ${
      session.control
        ? html`<h2>For students</h2>
          <p>Open <a href="/?view" target="_blank">a view with no controls</a>. For other computers,
            <code>animat monitor --host 0.0.0.0</code> prints the address to give out.</p>`
        : nothing
    }
  </aside>`;
