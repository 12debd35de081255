// The names of the rows and columns, by which to find a place such as r3c8.

import { svg } from "../draw.js";
import { lettering } from "./lettering.js";

const MOST_NAMED = 12; // On a side. A larger map names every second or third, in larger type.
const ROOM = 0.5;

const strideOf = ({ top, left, bottom, right }) =>
  Math.ceil((Math.max(bottom - top, right - left) + 1) / MOST_NAMED);

/** How many cells' width the rulers need, above the map and to its left. */
export const rulerRoom = (bounds) => ROOM * strideOf(bounds);

export function rulerLayer(bounds) {
  const { top, left, bottom, right } = bounds;
  const stride = strideOf(bounds);
  const named = (from, to) => {
    const first = stride * Math.ceil(from / stride);
    return Array.from({ length: (to - first) / stride + 1 }, (_, i) => first + stride * i);
  };
  const name = (x, y, text) => lettering("ruler", x / stride, y / stride, text);
  const out = 0.6 + rulerRoom(bounds) / 2;
  return svg`
    <g transform="scale(${stride})">
      ${named(top, bottom).map((row) => name(left - out, row, `r${row}`))}
      ${named(left, right).map((col) => name(col, top - out, `c${col}`))}
    </g>`;
}
