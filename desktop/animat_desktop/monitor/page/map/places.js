// Places on the grid. The map's unit is one cell, and a cell's centre is at (col, row).

import { isNumber } from "../data/values.js";

const FARTHEST = 1e4;

export const ORIGIN = { row: 0, col: 0 };
export const STEPS = new Map([
  ["N", { row: -1, col: 0 }],
  ["E", { row: 0, col: 1 }],
  ["S", { row: 1, col: 0 }],
  ["W", { row: 0, col: -1 }],
]);

const isCoordinate = (value) => isNumber(value) && Math.abs(value) < FARTHEST;

export const isCell = (point) => isCoordinate(point?.row) && isCoordinate(point.col);
export const placeName = ({ row, col }) => `r${row}c${col}`;

/** The cell that a sign names, also as part of a compound ("r3c8 & lamp"); else null. */
export function cellOf(sign) {
  const match = /(?:^| )r(-?\d{1,3})c(-?\d{1,3})(?: |$)/.exec(sign);
  return match && { row: Number(match[1]), col: Number(match[2]) };
}

/** The rows and columns that hold all these cells. */
export function boundsOf(cells) {
  const span = (axis) => {
    const values = cells.map((cell) => cell[axis]);
    return [values.reduce((a, b) => Math.min(a, b)), values.reduce((a, b) => Math.max(a, b))];
  };
  const [[top, bottom], [left, right]] = [span("row"), span("col")];
  return { top, left, bottom, right };
}

/** Opposite corners of the square that reaches so many cells from this one. */
export const around = ({ row, col }, reach) =>
  [-reach, reach].map((offset) => ({ row: row + offset, col: col + offset }));

/** One SVG path of squares, one on each cell. */
export function squares(cells, side = 1) {
  const square = ({ row, col }) => `M${col - side / 2} ${row - side / 2}h${side}v${side}h${-side}z`;
  return cells.map(square).join("");
}

export const polyline = (points) => points.map(({ row, col }) => `${col},${row}`).join(" ");
