// A plot as a PNG, with its title and key.

import { download } from "../views/download.js";
import { ink, type } from "./ink.js";

const nextFrame = () => new Promise(requestAnimationFrame);

/** The plot is drawn again off the screen, so that the picture's size is not the panel's. */
export async function savePicture(title, shown) {
  const plot = Object.assign(document.createElement("plot-canvas"), { className: "for-picture" });
  plot.shown = shown;
  document.body.append(plot);
  await nextFrame();
  await nextFrame();
  const picture = framed(plot.querySelector("canvas"), title, shown.chart);
  plot.remove();
  picture.toBlob((blob) => download(blob, `${title}.png`));
}

function framed(canvas, title, { key, marks = [] }) {
  const { em: cssEm, family } = type();
  const em = cssEm * devicePixelRatio;
  const picture = document.createElement("canvas");
  const ctx = picture.getContext("2d");
  const font = `${0.9 * em}px ${family}`;

  ctx.font = font;
  let [x, y] = [em, 3 * em];
  const entries = [...key.filter(({ shown }) => shown), ...marks].map((entry) => {
    const width = 3.2 * em + ctx.measureText(entry.name).width;
    if (x + width > canvas.width) [x, y] = [em, y + 1.4 * em];
    x += width;
    return { ...entry, x: x - width, y };
  });

  picture.width = canvas.width + em;
  picture.height = canvas.height + y + 2.8 * em;
  ctx.fillStyle = ink("surface");
  ctx.fillRect(0, 0, picture.width, picture.height);
  ctx.drawImage(canvas, em / 2, y + em);
  ctx.textBaseline = "middle";
  ctx.fillStyle = ink("text");
  ctx.font = `600 ${1.1 * em}px ${family}`;
  ctx.fillText(title, em, 1.3 * em, picture.width - 2 * em);
  ctx.font = font;
  for (const entry of entries) paintKey(ctx, entry, em);
  ctx.textAlign = "center";
  ctx.fillStyle = ink("muted");
  ctx.fillText("robot time (minutes:seconds)", picture.width / 2, picture.height - em);
  return picture;
}

function paintKey(ctx, { x, y, name, glyph, dash = [], ink: colour }, em) {
  ctx.strokeStyle = ctx.fillStyle = ink(colour);
  ctx.lineWidth = 0.16 * em;
  ctx.setLineDash(dash.map((length) => length * devicePixelRatio));
  if (glyph) ctx.fillText(glyph, x + em, y);
  else ctx.stroke(new Path2D(`M${x} ${y}h${1.8 * em}`));
  ctx.fillStyle = ink("text");
  ctx.fillText(name, x + 2.2 * em, y);
}
