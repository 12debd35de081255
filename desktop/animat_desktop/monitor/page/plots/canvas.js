// <plot-canvas>: one uPlot, drawn from a chart and steered by a playhead.

import { redraw } from "../draw.js";
import { brief, clock } from "../words/format.js";
import { ink, type } from "./ink.js";
import { paintOverLines, paintUnderLines } from "./overlays.js";

const TIME_TICKS = [1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200, 21_600, 86_400];
const WHOLE_TICKS = [1, 10, 100, 1e3, 1e4, 1e5, 1e6].flatMap((n) => [n, 2 * n, 5 * n]);
const LEAST_DRAG_PX = 6;

class PlotCanvas extends HTMLElement {
  #shown;
  #plot = null;
  #made = ""; // What the uPlot was made for. Other lines, colours or type need a new one.
  #drawn = null;
  #size = null;
  #needle = Object.assign(document.createElement("div"), { className: "needle" });
  #resizes = new ResizeObserver(([{ contentRect }]) => {
    this.#size = { width: Math.floor(contentRect.width), height: Math.floor(contentRect.height) };
    this.#type = type();
    this.#plot?.setSize(this.#size);
    this.#draw();
  });
  #type;

  /** {spec, chart, playhead}. The chart is drawn again only if it is a new one. */
  set shown(shown) {
    this.#shown = shown;
    this.#draw();
  }

  get chart() {
    return this.#shown.chart;
  }

  connectedCallback() {
    this.#resizes.observe(this);
  }

  disconnectedCallback() {
    this.#resizes.disconnect();
    this.#plot?.destroy();
    this.#plot = this.#size = null;
    this.#made = "";
  }

  #draw() {
    if (!this.#size?.height) return;
    const { spec, chart, playhead } = this.#shown;
    const looks = chart.drawn.map((line) => [ink(line.ink), line.dash, line.thin]);
    const made = JSON.stringify([spec.id, playhead.watch.id, looks, ink("muted"), this.#type]);
    if (made !== this.#made) {
      this.#plot?.destroy();
      this.#plot = new uPlot(this.#options(), [[], ...looks.map(() => [])], this);
      this.#plot.over.append(this.#needle);
      this.#listen(this.#plot.over);
      [this.#made, this.#drawn] = [made, null];
    }
    if (chart !== this.#drawn) {
      const ends = [[chart.from, chart.to]];
      this.#plot.setData(uPlot.join([ends, ...chart.drawn.map(({ xs, ys }) => [xs, ys])]));
      this.#drawn = chart;
    }
    const share = (playhead.t - chart.from) / (chart.to - chart.from);
    this.#needle.hidden = playhead.live || share < 0 || share > 1;
    this.#needle.style.left = `${100 * share}%`;
  }

  #options() {
    const { spec, chart, playhead } = this.#shown;
    const { em, family } = this.#type;
    const now = () => this.chart;
    const axis = {
      font: `${Math.round(0.82 * em)}px ${family}`,
      stroke: ink("muted"),
      grid: { stroke: ink("grid"), width: 1 },
      ticks: { show: false },
      gap: 0.3 * em,
    };
    const line = ({ ink: colour, dash, thin }) => ({
      stroke: ink(colour),
      width: (thin ? 0.1 : 0.18) * em,
      dash: dash?.map((length) => length * devicePixelRatio),
      paths: steppedPath,
      points: { show: false },
    });
    const labels = (format) => (_, ticks) =>
      ticks.map((tick) => (tick === null ? "" : format(tick)));
    return {
      ...this.#size,
      padding: [(chart.marks ? 1.6 : 1.15) * em, 1.1 * em, 0, 0],
      legend: { show: false },
      series: [{}, ...chart.drawn.map(line)],
      scales: {
        x: { time: false, range: () => [now().from, now().to] },
        y: { distr: spec.log ? 3 : 1, range: (_, low, high) => heightRange(spec, low, high) },
      },
      axes: [
        { ...axis, size: 1.5 * em, space: 4.5 * em, incrs: TIME_TICKS, values: labels(clock) },
        {
          ...axis,
          size: (spec.fitted ? 3.4 : 2.8) * em,
          space: 1.7 * em,
          values: labels(spec.fitted ? spec.format : brief),
          ...heightTicks(spec),
        },
      ],
      cursor: {
        y: false,
        points: { show: false },
        drag: { setScale: false, dist: LEAST_DRAG_PX },
        bind: { dblclick: () => null },
        sync: {
          key: `robot ${playhead.watch.id}`,
          filters: { pub: (kind) => kind === "mousemove" },
        },
      },
      hooks: {
        drawClear: [(plot) => paintUnderLines(plot, this.#type, now())],
        draw: [(plot) => paintOverLines(plot, this.#type, now())],
        setSelect: [(plot) => this.#zoom(plot)],
      },
    };
  }

  #zoom(plot) {
    const { left, width } = plot.select;
    if (!width) return;
    this.#shown.playhead.zoomTo(plot.posToVal(left, "x"), plot.posToVal(left + width, "x"));
    plot.setSelect({ width: 0, height: 0 }, false);
  }

  #listen(area) {
    const playhead = () => this.#shown.playhead;
    const timeAt = ({ clientX }) =>
      this.#plot.posToVal(clientX - area.getBoundingClientRect().left, "x");
    const hover = (t) => {
      playhead().hover = t;
      redraw();
    };
    area.onpointermove = (event) => hover(timeAt(event));
    area.onpointerleave = () => hover(null);
    area.onclick = (event) => playhead().pauseAt(timeAt(event));
    area.ondblclick = () => playhead().showAll();
  }
}

/** uPlot's own steps hide a gap by clipping, which leaves a hairline across a short one. */
function steppedPath(plot, series) {
  const stroke = new Path2D();
  let level = null;
  plot.data[series].forEach((value, i) => {
    if (value === undefined) return;
    const x = Math.round(plot.valToPos(plot.data[0][i], "x", true));
    const y = value === null ? null : Math.round(plot.valToPos(value, "y", true));
    if (level !== null) stroke.lineTo(x, level);
    if (y !== null) stroke[level === null ? "moveTo" : "lineTo"](x, y);
    level = y;
  });
  return { stroke };
}

function heightRange({ range, log, fitted }, lowest, highest) {
  if (range) return range;
  if (fitted) {
    const margin = 0.1 * (highest - lowest) || 1;
    return [lowest - margin, highest + margin];
  }
  if (log) return [1, 10 ** Math.max(2, Math.ceil(Math.log10(1.5 * (highest ?? 1))))];
  return [0, Math.max(4, 1.1 * (highest ?? 0))];
}

function heightTicks({ log, whole, range }) {
  if (whole) return { incrs: WHOLE_TICKS };
  if (range) return { incrs: [0.25, 0.5, 1] };
  if (!log) return {};
  const decades = ({ scales, bbox }) => {
    const count = Math.round(Math.log10(scales.y.max));
    const every = Math.ceil((count * 18 * devicePixelRatio) / bbox.height);
    return Array.from({ length: Math.floor(count / every) + 1 }, (_, i) => 10 ** (i * every));
  };
  return { splits: decades, filter: (_, ticks) => ticks };
}

customElements.define("plot-canvas", PlotCanvas);
