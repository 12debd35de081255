// A plot with its title, and a key that reads out each line at the pointer or the playhead.

import { keep, kept } from "../data/choices.js";
import { cache, html, nothing, svg } from "../draw.js";
import { iconButton } from "../views/icons.js";
import "./canvas.js";
import { valueAt } from "./lines.js";
import { savePicture } from "./picture.js";

const RIVAL_DASH = [10, 3, 2, 3];
const RIVAL_ENDS_S = 1; // After its last word.
const charts = new Map(); // A cache for each kind of plot.

const isShown = (line) => kept.lines[line.name] ?? !line.off;

/** `rival` is a second run, drawn on the same axes. */
export function plot(spec, watch, { rival, range = watch.playhead.range }) {
  const { playhead } = watch;
  const chart = chartOf(spec, watch, rival, range);
  const t = playhead.hover ?? playhead.t;
  const blank = chart.lines.every(({ ys }) => ys.every((y) => y === null));
  const save = () => savePicture(`${watch.id} - ${spec.title}`, { spec, chart, playhead });
  return html`
    <figure class="plot" data-plot=${spec.id}>
      <figcaption>
        <h3>${spec.title}</h3>
        <ul class="plot-key">
          ${chart.key.map((line) => keyEntry(line, line.xs && spec.format(valueAt(line, t))))}
          ${chart.marks?.map(
            ({ glyph, name, ink }) =>
              html`<li class="mark"><b class="ink-${ink}">${glyph}</b> ${name}</li>`,
          )}
        </ul>
        ${iconButton("picture", `Save as an image: ${spec.title}`, save)}
      </figcaption>
      <div class="plot-area">
        <plot-canvas role="img" aria-label=${spec.title} .shown=${{ spec, chart, playhead }}></plot-canvas>
        ${blank ? html`<p class="plot-empty">${spec.empty}</p>` : nothing}
      </div>
    </figure>`;
}

function chartOf(spec, watch, rival, [from, to]) {
  const { plotted, state } = watch;
  const task = state.telemetry?.task;
  const omega = state.status?.settings?.expectancy?.cancellation_level;
  const other = rival?.history;
  const inputs = [
    plotted,
    plotted.revision,
    from,
    to,
    task,
    omega,
    other,
    other?.revision,
    kept.lines,
  ];
  if (!charts.has(spec)) charts.set(spec, cache());
  return charts.get(spec)(watch, inputs, () => {
    const of = (history) =>
      spec.chart({ history, rows: history.rowsAround(from, to), from, to, task, omega });
    const chart = of(plotted);
    const rivals = other ? of(other).lines.filter((line) => line.main) : [];
    const lines = [...chart.lines, ...rivals.map((line) => rivalLine(line, rival))];
    return { ...chart, from, to, lines, drawn: lines.filter(isShown), key: keyOf(lines) };
  });
}

function rivalLine({ name, xs, ys, off, tip }, { id, history }) {
  return {
    name: `${id}: ${name}`,
    tip: tip && `${id}: ${tip}`,
    ink: "text",
    dash: RIVAL_DASH,
    thin: true,
    off,
    xs: [...xs, history.to + RIVAL_ENDS_S],
    ys: [...ys, null],
  };
}

/** Lines of one name, such as every cue's P(H1), share an entry, which then has no value. */
function keyOf(lines) {
  const groups = [...Map.groupBy(lines, ({ name }) => name).values()];
  const entries = groups.map(([line, ...others]) =>
    others.length ? { ...line, ink: "muted", xs: null } : line,
  );
  return entries
    .map((entry) => ({ ...entry, shown: isShown(entry) }))
    .sort((a, b) => Boolean(b.main) - Boolean(a.main));
}

function keyEntry(line, value) {
  const { shown } = line;
  const toggle = () => keep({ lines: { ...kept.lines, [line.name]: !shown } });
  const stroke = svg`<path d="M0 3h18" stroke-width=${line.thin ? 1.6 : 3} stroke-dasharray=${line.dash?.join(" ") ?? nothing} />`;
  return html`
    <li data-cue=${line.cue ?? nothing}>
      <button aria-pressed=${shown} title="Show or hide ${line.name}" @click=${toggle}>
        <svg class="ink-${line.ink}" viewBox="0 0 18 6" aria-hidden="true">${stroke}</svg>
        ${line.name}
        ${shown ? html`<b class="value ${line.cue ? "probability" : ""}">${value}</b>` : "(hidden)"}
      </button>
    </li>`;
}
