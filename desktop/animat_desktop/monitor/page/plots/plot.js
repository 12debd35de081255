// A plot with its title, and a key that reads out each line at the pointer or the playhead.

import { keep, kept } from "../data/choices.js";
import { list } from "../data/values.js";
import { cache, html, nothing, svg } from "../draw.js";
import { iconButton } from "../views/icons.js";
import "./canvas.js";
import { seeksGoals } from "./charts.js";
import { valueAt, withGaps } from "./lines.js";
import { savePicture } from "./picture.js";

const RIVAL_INKS = ["text", "olive", "muted"]; // No plot has the first run in these.
const RIVAL_DASH = [10, 3, 2, 3];
const LAST_WORD_S = 1; // Of two runs, the shorter one's lines end this long after it does.
const charts = new Map(); // A cache for each kind of plot.

const isShown = (line) => kept.lines[line.name] ?? !line.off;

export function plot(spec, watch, range = watch.playhead.range) {
  const { playhead } = watch;
  const chart = chartOf(spec, watch, range);
  const t = playhead.hover ?? watch.state.t;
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
          ${chart.note ? html`<li>${chart.note}</li>` : nothing}
        </ul>
        ${iconButton("picture", `Save as an image: ${spec.title}`, save)}
      </figcaption>
      <div class="plot-area">
        <plot-canvas role="img" aria-label=${spec.title} .shown=${{ spec, chart, playhead }}></plot-canvas>
        ${blank ? html`<p class="plot-empty">${spec.empty}</p>` : nothing}
      </div>
    </figure>`;
}

function chartOf(spec, watch, [from, to]) {
  const { state, rival, runs } = watch;
  const view = {
    from,
    to,
    seeks: seeksGoals(state),
    startles: list(state.status?.offers?.outcomes).includes("obstacle"),
    omega: state.status?.settings?.expectancy?.cancellation_level,
  };
  const histories = [watch.detailed, rival?.detailed];
  const inputs = [...Object.values(view), ...histories, ...histories.map((it) => it?.revision)];
  if (!charts.has(spec.id)) charts.set(spec.id, cache());
  return charts.get(spec.id)(watch, [...inputs, kept.lines], () => {
    const [chart, other] = runs.map(({ detailed: history }) => {
      const chart = spec.chart({ ...view, history, rows: history.momentsAround(from, to) });
      const gaps = history.gaps.filter((gap) => gap.to > from && gap.from < to);
      const over = {
        from: history.to + LAST_WORD_S,
        to: Math.max(to, history.to) + 2 * LAST_WORD_S,
      };
      const cut = (line) => withGaps(line, rival ? [...gaps, over] : gaps);
      return { ...chart, gaps, lines: chart.lines.map(cut) };
    });
    const lines = [...chart.lines, ...(other ? rivalLines(other, rival.id) : [])];
    return { ...chart, from, to, lines, drawn: lines.filter(isShown), key: keyOf(lines) };
  });
}

/** A second run's main lines: dash-dotted, named after it, and in inks of its own. */
function rivalLines({ lines }, label) {
  return lines
    .filter(({ main }) => main)
    .map(({ name, tip, xs, ys }, i) => ({
      name: `${label}: ${name}`,
      tip: tip && `${label}: ${tip}`,
      ink: RIVAL_INKS[i % RIVAL_INKS.length],
      dash: RIVAL_DASH,
      xs,
      ys,
    }));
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
        ${line.bare ? nothing : line.name}
        ${shown ? html`<b class="value ${line.cue ? "probability" : ""}">${value}</b>` : "(hidden)"}
      </button>
    </li>`;
}
