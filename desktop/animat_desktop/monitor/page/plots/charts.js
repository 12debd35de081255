// What each plot shows. `chart` turns the data in view into lines, levels, bands and marks.

import { countUpTo } from "../data/history.js";
import { hasPlaces, isGivingUp } from "../data/moment.js";
import { isNumber, list } from "../data/values.js";
import { hasSignGraph } from "../map/signs.js";
import { amount, chance, figure, plural } from "../words/format.js";
import { beliefsOf, steps, stretches } from "./lines.js";

const INKS = ["blue", "orange", "green", "purple", "teal", "pink"];
const DASHED = [7, 4];
const DOTTED = [2, 3];
const SENSED = { ink: "teal", main: true, thin: true };
const EXPECTED_ABOVE = 0.5;
const OBSTACLE_CM = 20;
const OWN = "plot."; // A telemetry field that a task gave to robot.plot().
const MOMENT_S = 0.05; // Less than a tick.

const BANDS = new Map(
  Object.entries({
    "goal-directed": { name: "seeking", term: "goal-directed", ink: "band-seeking" },
    unvalenced: { name: "resting", term: "unvalenced", ink: "band-resting", hatched: true },
    exploring: { name: "exploring", ink: "band-exploring" },
    "going home": { name: "going home", ink: "band-home" },
    "no goal": { name: "no goal", ink: "surface" },
    lost: { name: "place unknown", ink: "surface" },
    paused: { name: "paused", ink: "surface" },
  }),
);

function bandOf(row) {
  if (row.state === "paused") return "paused";
  if (row.place === null) return "lost";
  if (row.mode === "going home") return row.mode;
  return row.period ?? (row.goal === null ? "no goal" : null);
}

const bandsOf = (rows) =>
  stretches(rows, bandOf)
    .filter(({ value }) => BANDS.has(value))
    .map((stretch) => ({ ...stretch, ...BANDS.get(stretch.value) }));

const marksOf = (events, { from, to }) =>
  events.map(({ t }) => t).filter((t) => t >= from && t <= to);

// Witkowski, fig. 6.
const cost = {
  id: "cost",
  title: "How hard the goal seems",
  empty: "No goal with a known route yet.",
  log: true,
  format: amount,
  chart: ({ rows, history, omega }) => {
    // The cost that passes Ω ends the goal at once, so no telemetry ever holds it.
    const endings = history.eventsOf("goal", "home").filter(isGivingUp);
    const peaks = endings.map(({ t, cost }) => ({ t: t - MOMENT_S, cost }));
    const costs = [...rows, ...peaks].sort((a, b) => a.t - b.t);
    return {
      lines: [
        { name: "cost (Pv)", ink: "blue", main: true, ...steps(costs, "cost", 1) },
        { name: "break point (VBP)", ink: "orange", dash: DASHED, ...steps(rows, "vbp", 1) },
      ],
      levels: isNumber(omega) ? [{ y: omega, name: `gives up above Ω = ${amount(omega)}` }] : [],
      bands: bandsOf(rows),
      flags: peaks.map(({ t, cost }) => ({ t, y: cost, name: "gave up" })),
    };
  },
};

// Salotti, fig. 2.
const cues = {
  id: "cues",
  title: "What each cue predicts",
  empty: "No cue has been shown yet.",
  range: [0, 1],
  format: chance,
  chart: (view) => {
    const { history } = view;
    const pairs = beliefsOf(history);
    const shown = mostTelling(pairs, view);
    const mark = (name, glyph, ink) => ({
      name,
      glyph,
      ink,
      times: marksOf(history.eventsOf(name), view),
    });
    const more = pairs.length - shown.length;
    return {
      lines: shown.flatMap((events, i) => beliefLines(events, history.to, INKS[i], shown)),
      levels: [{ y: EXPECTED_ABOVE, name: "expects it above 0.5" }],
      marks: [mark("cue", "▲", "muted"), mark("outcome", "■", "red")],
      note: more ? `${plural(more, "more cue")} not drawn` : "",
    };
  },
};

/** As many as there are inks: real curves first, then wiped ones, then flat ones; newest first. */
function mostTelling(pairs, { from, to }) {
  const ranked = pairs.map((events) => {
    const inView = events.slice(Math.max(0, countUpTo(events, from) - 1), countUpTo(events, to));
    const curve = inView.some(({ h1, h2 }) => h1 > 0 || h2 > 0);
    const known = isNumber(inView.at(-1)?.p);
    return { events, rank: 2 * curve + known, t: inView.at(-1)?.t ?? -1 };
  });
  const best = ranked.toSorted((a, b) => b.rank - a.rank || b.t - a.t).slice(0, INKS.length);
  return ranked.filter((pair) => best.includes(pair)).map(({ events }) => events);
}

function beliefLines(events, end, ink, all) {
  const { cue, outcome } = events[0];
  const rows = [...events, { ...events.at(-1), t: end }];
  const name = `${cue} → ${outcome}`;
  const ambiguous = all.some(([other]) => other.outcome !== outcome);
  const tip = all.length > 1 && (ambiguous ? name : cue);
  const part = { ink, thin: true, off: all.length > 2 };
  return [
    { name, cue, ink, tip, main: true, ...steps(rows, "p") },
    { ...part, name: "cause P(H1)", dash: DASHED, ...steps(rows, "h1") },
    { ...part, name: "inhibition P(H2)", dash: DOTTED, ...steps(rows, "h2") },
  ];
}

// Witkowski, fig. 1: the steeper, the faster it acts or succeeds.
const record = {
  id: "record",
  title: "Running total (cumulative record)",
  empty: "Nothing has happened yet.",
  format: amount,
  whole: true,
  chart: ({ rows, seeks }) => {
    const line = (name, field, ink, off, dash) => ({
      name,
      ink,
      off,
      dash,
      main: !off,
      ...steps(rows, field),
    });
    return {
      lines: [
        line("goals reached", "reached", "green", !seeks),
        line("outcomes", "rewards", "red", seeks, DOTTED),
        line("decisions", "moves", "purple", seeks, DASHED),
      ],
      bands: seeks ? bandsOf(rows) : [],
    };
  },
};

const sonar = {
  id: "sonar",
  title: "Distance ahead (sonar, cm)",
  empty: "No echo in this time.",
  format: amount,
  chart: ({ rows, startles }) => ({
    lines: [{ ...SENSED, name: "range", ...steps(rows, "range_cm") }],
    levels: startles ? [{ y: OBSTACLE_CM, name: "an obstacle" }] : [],
  }),
};

const infrared = {
  id: "infrared",
  title: "Ahead (infrared: 0 is near, 100 is far)",
  empty: "No reading in this time.",
  format: amount,
  chart: ({ rows }) => ({ lines: [{ ...SENSED, name: "proximity", ...steps(rows, "proximity") }] }),
};

const ownPlot = (field, name) => ({
  id: field,
  title: name,
  empty: "No value yet.",
  format: figure,
  fitted: true,
  chart: ({ rows }) => ({
    lines: [{ name, bare: true, ink: "blue", main: true, ...steps(rows, field) }],
  }),
});

/** Whether the robot goes for goals, now or in this run's past. */
export const seeksGoals = ({ telemetry, last }) =>
  hasPlaces(telemetry) || Boolean(telemetry?.goal) || last?.goal?.t >= (last?.task?.t ?? 0);

/** The plots of what the runs have reported, in the order of what they tell of the robot. */
export function plotsFor({ state, runs, playhead }) {
  const { telemetry, mind } = state;
  const reported = runs.flatMap(({ history }) => [...history.reported]);
  const [from] = playhead.range;
  const inView = reported.filter(([, row]) => row.task === telemetry?.task && row.t >= from);
  const fields = new Set([...inView.map(([field]) => field), ...Object.keys(telemetry ?? {})]);
  const own = [...fields].filter((field) => field.startsWith(OWN));
  const of = (field, spec) => (reported.some(([each]) => each === field) ? [spec] : []);
  const eyes = [...of("range_cm", sonar), ...of("proximity", infrared)];
  const heeds = list(mind?.weights).length > 0;
  let ours = [cues, record, ...eyes, ...of("goal", cost)];
  if (seeksGoals(state)) ours = [cost, record, ...(heeds ? [cues, ...eyes] : [...eyes, cues])];
  else if (hasSignGraph(state) && !heeds) ours = [record, ...eyes, ...of("goal", cost), cues];
  return [...own.sort().map((field) => ownPlot(field, field.slice(OWN.length))), ...ours];
}
