// The floor: a simulated maze as it really is, or as much as a real robot has found of its own.

import { list, objects } from "../data/values.js";
import { nothing, svg } from "../draw.js";
import { lettering } from "./lettering.js";
import { around, boundsOf, cellOf, isCell, ORIGIN, placeName, squares } from "./places.js";

/** {walls, floor, doors, marks, bounds, tape}. `marks` are the start and the tags. */
export function groundOf({ world, mind, status }) {
  const ground = list(world?.maze).length ? simulated(world, mind) : discovered(mind);
  return { ...ground, tape: status?.settings?.floor === "tape" };
}

function simulated(world, mind) {
  const cells = world.maze.flatMap((line, row) =>
    [...String(line)].map((symbol, col) => ({ row, col, symbol })),
  );
  const tags = objects(world.tags)
    .filter(isCell)
    .map((tag) => ({ role: mind?.tags?.[tag.id]?.role, ...tag }));
  // A recording from 0.2.0 does not list the doors: there they are the letters with no tag.
  const isDoor = ({ row, col, symbol }) =>
    world.doors
      ? list(world.doors).includes(symbol)
      : !"#.SG".includes(symbol) && !tags.some((tag) => tag.row === row && tag.col === col);
  const starts = cells.filter(({ symbol }) => symbol === "S");
  return {
    walls: cells.filter(({ symbol }) => symbol === "#"),
    floor: cells.filter(({ symbol }) => symbol !== "#"),
    doors: cells
      .filter(isDoor)
      .map((door) => ({ ...door, shut: list(world.shut).includes(door.symbol) })),
    marks: [...starts.map((start) => ({ ...start, kind: "start" })), ...tags.map(tagMark)],
    bounds: boundsOf([ORIGIN, ...cells]),
    enclosed: true,
    curves: list(world.curves).map(list),
  };
}

function discovered(mind) {
  const notes = Object.entries(mind?.notes ?? {});
  const seenAs = (what) =>
    notes.flatMap(([key, note]) => (key.startsWith("cell ") && note === what && cellOf(key)) || []);
  const visited = new Set(list(mind?.links).map(({ context }) => context));
  const floor = [...seenAs("free"), ...[...visited].flatMap((sign) => cellOf(sign) ?? [])];
  const isDoor = (cell) => visited.has(placeName(cell));
  const walls = seenAs("wall").filter((cell) => !isDoor(cell));
  const doors = seenAs("wall")
    .filter(isDoor)
    .map((cell) => ({ ...cell, symbol: "", shut: true }));
  const marks = notes
    .filter(([key, note]) => key.startsWith("tag ") && isCell(note))
    .map(([, note]) => tagMark(note));
  const explored = floor.length ? floor : [ORIGIN];
  const bounds = boundsOf([...explored.flatMap((cell) => around(cell, 1)), ...walls]);
  return { walls, floor, doors, marks, bounds };
}

function tagMark({ row, col, role, id, name }) {
  const [source, colour] = String(id).split(":");
  const kind = role === "reward" ? "food" : source === "colour" ? "card" : "tag";
  return { row, col, kind, colour, name: kind === "card" ? colour : name };
}

/** What lies under everything else. */
export function floorLayer({ floor, walls, enclosed, tape }, { top, left, bottom, right }) {
  const [x, y, width, height] = [left - 0.5, top - 0.5, right - left + 1, bottom - top + 1];
  return svg`
    <rect class=${!enclosed ? "unknown" : tape ? "floor" : "enclosure"}
      x=${x} y=${y} width=${width} height=${height} rx="0.06" />
    <path class="floor" d=${squares(floor)} />
    <path class=${tape ? "floor" : "wall"} d=${squares(walls)} />`;
}

/** Tape joins each two cells that are side by side, and cuts across a corner that is round. */
export function tapeLayer({ floor, curves = [] }) {
  const open = new Set(floor.map(placeName));
  const round = new Set(curves.map(([row, col]) => placeName({ row, col })));
  const line = ({ row, col }, down) => {
    const ends = [placeName({ row, col }), placeName({ row: row + down, col: col + 1 - down })];
    const [first, last] = ends.map((end) => round.has(end) / 2);
    return open.has(ends[1])
      ? `M${col + first * (1 - down)} ${row + first * down}${down ? "v" : "h"}${1 - first - last}`
      : "";
  };
  const arc = ([row, col, down, right]) =>
    `M${col} ${row + down / 2}A.5 .5 0 0 ${Number(down === right)} ${col + right / 2} ${row}`;
  const pieces = [...floor.map((cell) => line(cell, 0) + line(cell, 1)), ...curves.map(arc)];
  return svg`<path class="tape" d=${pieces.join("")} />`;
}

/** Lines a cell apart, for an open floor. */
export function gridLayer({ top, left, bottom, right }) {
  const count = (from, to) => Array.from({ length: to - from }, (_, i) => from + i);
  const across = count(top, bottom).map((row) => `M${left - 0.5} ${row + 0.5}H${right + 0.5}`);
  const down = count(left, right).map((col) => `M${col + 0.5} ${top - 0.5}V${bottom + 0.5}`);
  return svg`<path class="grid" d=${[...across, ...down].join("")} />`;
}

export const STAR =
  "M0-.3l.088.179.197.028-.142.139.033.197L0 .15l-.176.093.033-.197-.142-.139.197-.028z";

const MARKS = {
  start: svg`<title>The start</title>
    <circle class="start" cx="-.29" cy="-.29" r=".17" />${lettering("letter", -0.29, -0.29, "S")}`,
  food: svg`<title>A reward tag</title><path class="food" d=${STAR} transform="scale(1.25)" />`,
  tag: svg`<title>A place tag</title><path class="tag" d="M.3-.44l.14.14-.14.14-.14-.14z" />`,
};

export function markLayer({ doors, marks }) {
  const at = ({ row, col }, content) => svg`<g transform="translate(${col} ${row})">${content}</g>`;
  const door = ({ symbol, shut }) => svg`
    <g class="door ${shut ? "shut" : "open"}">
      <title>Door ${symbol}: ${shut ? "shut" : "open"}</title>
      <rect x="-.46" y="-.46" width=".92" height=".92" rx=".06" />
      ${lettering("name", -0.3, -0.28, symbol)} ${shut ? lettering("name", 0, 0, "shut") : nothing}
    </g>`;
  const card = ({ colour }) =>
    svg`<rect fill=${colour} x="-.14" y="-.14" width=".28" height=".28" />`;
  const thing = (mark) => [
    MARKS[mark.kind] ?? card(mark),
    mark.name ? lettering("thing", 0, 0.36, mark.name) : nothing,
  ];
  return [doors.map((each) => at(each, door(each))), marks.map((mark) => at(mark, thing(mark)))];
}
