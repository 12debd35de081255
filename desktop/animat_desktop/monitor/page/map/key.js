// What the map's marks mean.

import { hasPlaces } from "../data/moment.js";
import { html, nothing, svg } from "../draw.js";
import { STAR } from "./ground.js";
import { CROSS, hasPolicy, WARNING } from "./policy.js";

const entry = (name, mark) =>
  html`<li><svg viewBox="-.5 -.35 1 .7" aria-hidden="true">${mark}</svg>${name}</li>`;

const SHADE = svg`<path class="shade" fill-opacity=".5" d="M-.4-.35h.8v.7h-.8z" />
  <path class="arrows" d="M-.2 0h.4m-.14-.14L.2 0L.06.14" />`;
const TRAIL = entry("trail", svg`<path class="trail" d="M-.4 0h.8" />`);

const FOOD = entry("food", svg`<path class="food" d=${STAR} />`);

const EXPLORING = [
  entry("visited", svg`<path class="visited" d="M-.4-.35h.8v.7h-.8z" />`),
  TRAIL,
  FOOD,
  entry("where it may be", svg`<circle class="doubt" r=".3" />`),
];

const PLANNING = [
  entry("move, cost (Pv)", SHADE),
  entry("plan", svg`<path class="route" d="M-.3 0h.6" />`),
  TRAIL,
  entry("goal", svg`<circle class="goal" r=".27" />`),
  FOOD,
  entry("failing", svg`<g transform="scale(1.6)">${CROSS}</g>`),
];

const WARNED = entry("warned of", svg`<g transform="scale(1.6)">${WARNING}</g>`);

const SONAR = entry("sonar", svg`<path class="beam" d="M-.45 0L.45-.3v.6z" />`);

const RED_LIGHT = entry(
  "red light",
  svg`<g transform="scale(2.6)"><circle class="lamp red" r=".105" /><path class="alarm" d="M0-.06v.07m0 .05v.005" /></g>`,
);

const TAPE = entry("tape", svg`<path class="tape" d="M-.3 0h.6" />`);

export function mapKey({ state, history }) {
  const { telemetry, mind, status } = state;
  const onGrid = [hasPolicy(state) ? PLANNING : EXPLORING, mind?.warned?.length ? WARNED : nothing];
  const roaming = [TRAIL, history.reported.has("range_cm") ? SONAR : nothing, RED_LIGHT];
  return html`<ul class="map-key">
    ${status?.settings?.floor === "tape" ? TAPE : nothing}${hasPlaces(telemetry) ? onGrid : roaming}
  </ul>`;
}
