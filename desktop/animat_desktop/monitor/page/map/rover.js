// The robot on the map: where it is, where it has been, and what it has in front of it.

import { hasPlaces } from "../data/moment.js";
import { clamp, isNumber } from "../data/values.js";
import { cache, nothing, svg } from "../draw.js";
import { lettering } from "./lettering.js";
import { isCell, placeName } from "./places.js";

const TRAIL_S = { grid: 45, open: 15 }; // Odometry alone soon drifts.
const TOP_SPEED = 0.7; // Cells a second. Anything faster was a carry.
const TRUTH_LAG_S = 0.3; // Of wall time, between a simulator's message and its robot's.
const SONAR_AHEAD = 0.25;
const DEFAULT_CELL_MM = 300;
const LIGHTS = ["green", "amber", "red"];

const turned = cache();

/** On a grid it is drawn where it believes it is. Elsewhere it has only odometry, which drifts. */
export function poseOf({ telemetry, world }) {
  const poses = hasPlaces(telemetry) ? [telemetry, world?.pose] : [world?.pose, telemetry];
  return poses.find(isCell) ?? null;
}

/** The recent path, turned and moved so that it ends at the robot as it is drawn. */
export function trailOf(history, state, { enclosed, floor }) {
  const [pose, now] = [poseOf(state), state.telemetry];
  if (!isCell(now)) return [];
  const angle = ((pose.heading - now.heading) * Math.PI) / 180 || 0;
  const [sin, cos] = [Math.sin(angle), Math.cos(angle)];
  const lately = now.t - (hasPlaces(now) ? TRAIL_S.grid : TRAIL_S.open);
  const heard = history.gaps.findLast(({ to }) => to <= now.t)?.to ?? lately;
  const rows = history.rowsAround(Math.max(lately, heard), now.t);
  const recent = rows.filter((row) => row.t < now.t && row.task === now.task && isCell(row));
  const trail = [...recent, now].map(({ t, row, col }) => ({
    t,
    row: pose.row + (col - now.col) * sin + (row - now.row) * cos,
    col: pose.col + (col - now.col) * cos - (row - now.row) * sin,
  }));
  const carried = (point, i) => i > 0 && tooFar(trail[i - 1], point, point.t - trail[i - 1].t);
  // Wheels that slip against a wall count a path that would have begun beyond the room.
  const open = new Set(floor.map(placeName));
  const beyond = ({ row, col }) =>
    enclosed && !open.has(placeName({ row: Math.round(row), col: Math.round(col) }));
  return trail.slice(Math.max(trail.findLastIndex(carried), trail.findLastIndex(beyond) + 1));
}

const tooFar = (a, b, seconds) =>
  Math.hypot(a.row - b.row, a.col - b.col) > 0.6 + TOP_SPEED * seconds;

export function roverLayer(watch) {
  const { state } = watch;
  const pose = poseOf(state);
  if (!pose) return nothing;
  const { light, sure } = state.telemetry ?? {};
  // The angle is kept unwrapped, so that the drawing turns the short way round.
  const drawn = turned(watch, [], () => ({ heading: 0 }));
  const turn = (pose.heading - drawn.heading) / 360 || 0;
  drawn.heading += 360 * (turn - Math.round(turn));
  const transform = `translate(${pose.col}px, ${pose.row}px) rotate(${drawn.heading}deg)`;
  return svg`
    ${truthLayer(state, pose)}
    <g class="rover" .style=${`transform: ${transform}`}>
      ${isNumber(sure) ? svg`<circle class="doubt" r=${0.42 + 1.2 * clamp(1 - sure, 0, 1)} />` : nothing}
      ${aheadLayer(state)}
      <path class="wheels" d="M-.31-.08h.1v.32h-.1zM.21-.08h.1v.32h-.1z" />
      <path class="body" d="M0-.34L.21-.12V.2Q.21.28.13.28H-.13Q-.21.28-.21.2V-.12z" />
      <circle class="lamp ${LIGHTS.includes(light) ? light : "off"}" cy=".04" r=".105" />
      ${light === "red" ? svg`<path class="alarm" d="M0-.025v.07m0 .055v.005" />` : nothing}
    </g>`;
}

/** A simulated robot's true place, where it is not the one that it believes in. */
function truthLayer({ world }, pose) {
  const truth = world?.pose;
  if (!isCell(truth) || !(world.untold || tooFar(truth, pose, TRUTH_LAG_S * world.speed)))
    return nothing;
  return svg`
    <circle class="truth" cx=${truth.col} cy=${truth.row} r=".32" />
    ${lettering("truth-name", truth.col, truth.row, "really")}`;
}

function aheadLayer({ telemetry, world, status }) {
  if (hasPlaces(telemetry)) return nothing;
  const cells = (mm) => mm / (Number(status?.settings?.cell_mm) || DEFAULT_CELL_MM);
  const range = isNumber(telemetry?.range_cm) ? Math.min(1.2, cells(telemetry.range_cm * 10)) : 0;
  const half = range * Math.tan(Math.PI / 12);
  const beam = svg`<path class="beam" d="M0 ${-SONAR_AHEAD}l${-half} ${-range}h${2 * half}z" />`;
  if (!isNumber(world?.obstacle)) return beam;
  const y = -SONAR_AHEAD - cells(world.obstacle) - 0.14;
  return svg`${beam}<rect class="obstacle" x="-.4" y=${y} width=".8" height=".14" rx=".03" />`;
}
