// The floor: a simulated maze as it really is, or as much as a real robot has found of its own.

import { list, objects } from "../data/values.js";
import { svg } from "../draw.js";
import { lettering } from "./lettering.js";
import { around, boundsOf, cellOf, isCell, ORIGIN, squares } from "./places.js";

/** {walls, floor, doors, marks, bounds}. `marks` are the start and the tags. */
export function groundOf({ world, mind }) {
  return list(world?.maze).length ? simulated(world, mind) : discovered(mind);
}

function simulated(world, mind) {
  const cells = world.maze.flatMap((line, row) =>
    [...String(line)].map((symbol, col) => ({ row, col, symbol })),
  );
  const tags = objects(world.tags)
    .filter(isCell)
    .map((tag) => tagMark(tag, mind?.tags?.[tag.id]?.role));
  const tagged = ({ row, col }) => tags.some((tag) => tag.row === row && tag.col === col);
  const starts = cells.filter(({ symbol }) => symbol === "S");
  return {
    walls: cells.filter(({ symbol }) => symbol === "#"),
    floor: cells.filter(({ symbol }) => symbol !== "#"),
    doors: cells
      .filter((cell) => !"#.SG".includes(cell.symbol) && !tagged(cell))
      .map((door) => ({ ...door, shut: list(world.shut).includes(door.symbol) })),
    marks: [...starts.map((start) => ({ ...start, kind: "start" })), ...tags],
    bounds: boundsOf([ORIGIN, ...cells]),
    enclosed: true,
  };
}

function discovered(mind) {
  const notes = Object.entries(mind?.notes ?? {});
  const seenAs = (what) =>
    notes.flatMap(([key, note]) => (key.startsWith("cell ") && note === what && cellOf(key)) || []);
  const visited = new Set(list(mind?.links).map(({ context }) => context));
  const floor = [...seenAs("free"), ...[...visited].flatMap((sign) => cellOf(sign) ?? [])];
  const walls = seenAs("wall");
  const marks = notes
    .filter(([key, note]) => key.startsWith("tag ") && isCell(note))
    .map(([, note]) => tagMark(note, note.role));
  const explored = floor.length ? floor : [ORIGIN];
  const bounds = boundsOf([...explored.flatMap((cell) => around(cell, 1)), ...walls]);
  return { walls, floor, doors: [], marks, bounds };
}

const tagMark = ({ row, col }, role) => ({ row, col, kind: role === "reward" ? "food" : "tag" });

/** What lies under everything else. */
export function floorLayer({ floor, walls, enclosed }, { top, left, bottom, right }) {
  const [x, y, width, height] = [left - 0.5, top - 0.5, right - left + 1, bottom - top + 1];
  return svg`
    <rect class=${enclosed ? "enclosure" : "unknown"}
      x=${x} y=${y} width=${width} height=${height} rx="0.06" />
    <path class="floor" d=${squares(floor)} />
    <path class="wall" d=${squares(walls)} />`;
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
      ${shut ? lettering("name", 0, 0, `${symbol} shut`) : lettering("name", -0.3, -0.28, symbol)}
    </g>`;
  return [
    doors.map((each) => at(each, door(each))),
    marks.map((mark) => at(mark, MARKS[mark.kind])),
  ];
}
