// What the map's marks mean.

import { html, svg } from "../draw.js";
import { STAR } from "./ground.js";

const entry = (name, mark) =>
  html`<li><svg viewBox="-.5 -.35 1 .7" aria-hidden="true">${mark}</svg>${name}</li>`;

const SHADE = svg`<path class="shade" fill-opacity=".5" d="M-.4-.35h.8v.7h-.8z" />
  <path class="arrows" d="M-.2 0h.4m-.14-.14L.2 0L.06.14" />`;
const TRAIL = entry("trail", svg`<path class="trail" d="M-.4 0h.8" />`);

const FORAGING = [
  entry("best move, cost (Pv)", SHADE),
  entry("plan", svg`<path class="route" d="M-.3 0h.6" />`),
  TRAIL,
  entry("food", svg`<path class="food" d=${STAR} />`),
  entry(
    "failing",
    svg`<g class="weak" transform="scale(1.6)"><circle r=".17" /><path d="M-.07-.07l.14.14m0-.14l-.14.14" /></g>`,
  ),
];

const ROAMING = [
  TRAIL,
  entry("sonar", svg`<path class="beam" d="M-.45 0L.45-.3v.6z" />`),
  entry(
    "red light",
    svg`<g transform="scale(2.6)"><circle class="lamp red" r=".105" /><path class="alarm" d="M0-.06v.07m0 .05v.005" /></g>`,
  ),
];

export const mapKey = (task) =>
  html`<ul class="map-key">${task === "forage" ? FORAGING : ROAMING}</ul>`;
