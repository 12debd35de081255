// What is painted on a plot besides its lines. Sizes are in the canvas's own pixels.

import { ink } from "./ink.js";
import { valueAt } from "./lines.js";

const labelled = new WeakMap(); // For each plot, the boxes of its labels.

export function paintUnderLines(plot, type, { bands = [], gaps }) {
  labelled.set(plot, []);
  const pen = takePen(plot, type);
  for (const band of bands) paintBand(pen, band);
  for (const gap of gaps) paintGap(pen, gap);
  pen.ctx.restore();
}

export function paintOverLines(plot, type, { marks = [], drawn, flags = [], levels = [] }) {
  const pen = takePen(plot, type);
  paintMarks(pen, marks);
  paintTips(pen, drawn);
  paintFlags(pen, flags);
  for (const level of levels) paintLevel(pen, level);
  pen.ctx.restore();
}

/** Restore the canvas afterwards, for uPlot. */
function takePen(plot, { em, family }) {
  const { ctx, bbox, scales } = plot;
  const size = 0.82 * em * devicePixelRatio;
  ctx.save();
  ctx.font = `${size}px ${family}`;
  ctx.textBaseline = "middle";
  ctx.lineWidth = devicePixelRatio;
  const x = (t) => plot.valToPos(t, "x", true);
  const y = (value) => plot.valToPos(value, "y", true);
  const [right, written] = [bbox.left + bbox.width, labelled.get(plot)];
  return { ctx, ...bbox, right, scales, size, x, y, written };
}

/** A period, named above the plot if there is room. */
function paintBand({ ctx, left, right, top, height, size, x }, band) {
  const from = Math.max(left, x(band.from));
  const width = Math.min(right, x(band.to)) - from;
  if (!(width > 0)) return;
  ctx.fillStyle = band.hatched ? hatching(ctx, ink(band.ink)) : ink(band.ink);
  ctx.fillRect(from, top, width, height);
  const names = [`${band.name} (${band.term})`, band.name].slice(band.term ? 0 : 1);
  const name = names.find((text) => ctx.measureText(text).width + size / 2 < width);
  ctx.fillStyle = ink("muted");
  ctx.textAlign = "left";
  if (name) ctx.fillText(name, from + size / 5, top - 0.65 * size);
}

/** Where nothing was heard, the bands are rubbed out. */
function paintGap(pen, gap) {
  const { ctx, left, right, top, height, size, x } = pen;
  const from = Math.max(left, x(gap.from));
  const width = Math.min(right, x(gap.to)) - from;
  ctx.clearRect(from, top, width, height);
  ctx.fillStyle = hatching(ctx, ink("line"));
  ctx.fillRect(from, top, width, height);
  ctx.textAlign = "center";
  if (width > 5 * size) label(pen, "not heard", "muted", [from + width / 2, top + height / 2]);
}

function hatching(ctx, colour) {
  const side = Math.round(8 * devicePixelRatio);
  const tile = new OffscreenCanvas(side, side).getContext("2d");
  tile.strokeStyle = colour;
  tile.lineWidth = side / 4;
  tile.stroke(new Path2D(`M0 ${side}L${side} 0M-2 2L2 -2M${side - 2} ${side + 2}l4 -4`));
  return ctx.createPattern(tile.canvas, "repeat");
}

/** Events, in a row for each kind above the plot. */
function paintMarks({ ctx, top, size, x }, marks) {
  const r = 0.27 * size;
  marks.forEach(({ glyph, ink: colour, times }, row) => {
    const y = top - size * (0.65 + 0.75 * (marks.length - 1 - row));
    const shape =
      glyph === "▲" ? `l${r} ${-2 * r}l${r} ${2 * r}z` : `v${-2 * r}h${2 * r}v${2 * r}z`;
    ctx.fillStyle = ink(colour);
    ctx.fill(new Path2D(times.map((t) => `M${x(t) - r} ${y + r}${shape}`).join("")));
  });
}

/** Names at the ends of lines that only their colour would tell apart. */
function paintTips(pen, lines) {
  const { ctx, right, top, height, scales, size, x, y } = pen;
  ctx.textAlign = "right";
  const tips = lines
    .filter((line) => line.tip)
    .map((line) => ({ ...line, value: valueAt(line, scales.x.max) }))
    .filter(({ value }) => value !== null)
    .sort((a, b) => b.value - a.value)
    .slice(0, height / (1.15 * size));
  let free = top + size / 2;
  tips.forEach(({ tip, xs, value, ink: colour }, i) => {
    const lowest = top + height - 1.15 * size * (tips.length - i - 0.4);
    const level = Math.min(lowest, Math.max(free, y(value) - 0.7 * size));
    free = level + 1.15 * size;
    label(pen, tip, colour, [Math.min(right, x(xs.at(-1))) - size / 3, level]);
  });
}

/** A cross on a line, with its name, where something ended it. */
function paintFlags(pen, flags) {
  const { ctx, left, right, size, x, y } = pen;
  ctx.save();
  ctx.font = `600 ${ctx.font}`;
  ctx.textAlign = "center";
  const shown = flags.filter(({ t }) => x(t) >= left && x(t) <= right);
  for (const flag of shown) label(pen, "✕", "red", [x(flag.t), y(flag.y)]);
  for (const { name, t, y: value } of shown) {
    const half = ctx.measureText(name).width / 2;
    const spots = [1, -1].map((side) => [x(t) + side * (half + 0.7 * size), y(value)]);
    label(pen, name, "red", ...spots.filter(([at]) => at - half > left && at + half < right));
  }
  ctx.restore();
}

/** A threshold. One that is above the plot is named at its top. */
function paintLevel(pen, level) {
  const { ctx, left, right, top, scales, size, y } = pen;
  const above = level.y > scales.y.max;
  const at = above ? top : y(level.y);
  ctx.strokeStyle = ink("muted");
  ctx.setLineDash([size / 6, size / 3]);
  if (!above) ctx.stroke(new Path2D(`M${left} ${at}H${right}`));
  const offset = at - top < 1.4 * size ? 0.8 * size : -0.7 * size;
  const text = `${above ? "↑ " : ""}${level.name}`;
  const room = right - left - ctx.measureText(text).width - size;
  const spots = (y) => [0, 0.5, 1].map((share) => [left + size / 2 + share * room, y]);
  ctx.textAlign = "left";
  label(pen, text, "muted", ...spots(at + offset), ...spots(at + 1.5 * size));
}

/** Text on the first of these spots that is clear of other labels, with a halo against lines. */
function label({ ctx, written }, text, colour, ...spots) {
  const size = ctx.measureText(text);
  const boxAt = ([x, y]) => ({
    left: x - size.actualBoundingBoxLeft,
    right: x + size.actualBoundingBoxRight,
    top: y - size.actualBoundingBoxAscent,
    bottom: y + size.actualBoundingBoxDescent,
  });
  const apart = (a, b) =>
    a.right < b.left || b.right < a.left || a.bottom < b.top || b.bottom < a.top;
  const at = spots.find((spot) => written.every((box) => apart(box, boxAt(spot))));
  if (!at) return;
  written.push(boxAt(at));
  ctx.save();
  ctx.setLineDash([]);
  ctx.lineJoin = "round";
  ctx.lineWidth *= 4;
  ctx.strokeStyle = ink("surface");
  ctx.strokeText(text, ...at);
  ctx.fillStyle = ink(colour);
  ctx.fillText(text, ...at);
  ctx.restore();
}
