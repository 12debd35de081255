// What each plot shows. `chart` turns the data in view into lines, levels, bands and marks.

import { countUpTo } from "../data/history.js";
import { isNumber } from "../data/values.js";
import { amount, chance } from "../words/format.js";
import { beliefsOf, steps, stretches } from "./lines.js";

const DASHED = [7, 4];
const DOTTED = [2, 3];
const INKS = ["blue", "orange", "green", "purple", "teal", "pink"];
const EXPECTED_ABOVE = 0.5;
const OBSTACLE_CM = 20;

const BANDS = {
  "goal-directed": { name: "seeking", term: "goal-directed", ink: "band-seeking" },
  unvalenced: { name: "resting", term: "unvalenced", ink: "band-resting", hatched: true },
  exploring: { name: "exploring", ink: "band-exploring" },
};

function bandsOf(rows) {
  const found = stretches(rows, "period", Object.keys(BANDS));
  return found.map((stretch) => ({ ...stretch, ...BANDS[stretch.value] }));
}

// Witkowski, fig. 6.
const cost = {
  id: "cost",
  title: "How hard the goal seems",
  empty: "No goal with a known route yet.",
  log: true,
  format: amount,
  chart: ({ rows, omega }) => ({
    lines: [
      { name: "cost (Pv)", ink: "blue", main: true, ...steps(rows, "cost", 1) },
      { name: "break point (VBP)", ink: "orange", dash: DASHED, ...steps(rows, "vbp", 1) },
    ],
    levels: isNumber(omega) ? [{ y: omega, name: `gives up at Ω = ${amount(omega)}` }] : [],
    bands: bandsOf(rows),
  }),
};

// Salotti, fig. 2.
const cues = {
  id: "cues",
  title: "What each cue predicts",
  empty: "No cue has been shown yet.",
  range: [0, 1],
  format: chance,
  chart: ({ history, from, to }) => {
    const changed = (events) => events[countUpTo(events, to) - 1]?.t ?? -1;
    const pairs = beliefsOf(history);
    const newest = pairs.toSorted((a, b) => changed(b) - changed(a)).slice(0, INKS.length);
    const shown = pairs.filter((events) => newest.includes(events));
    const times = (kind) =>
      history.events.filter((e) => e.kind === kind && e.t >= from && e.t <= to).map(({ t }) => t);
    return {
      lines: shown.flatMap((events, i) => beliefLines(events, history.to, INKS[i], shown)),
      levels: [{ y: EXPECTED_ABOVE, name: "expects it above 0.5" }],
      marks: [
        { name: "cue", glyph: "▲", ink: "muted", times: times("cue") },
        { name: "outcome", glyph: "■", ink: "red", times: times("outcome") },
      ],
    };
  },
};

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
  chart: ({ rows, task }) => ({
    lines: [
      {
        name: "goals reached",
        ink: "green",
        main: true,
        off: task !== "forage",
        ...steps(rows, "reached"),
      },
      {
        name: "outcomes",
        ink: "red",
        dash: DOTTED,
        off: task === "forage",
        ...steps(rows, "rewards"),
      },
      {
        name: "decisions",
        ink: "purple",
        dash: DASHED,
        off: task === "forage",
        ...steps(rows, "moves"),
      },
    ],
    bands: bandsOf(rows),
  }),
};

const sonar = {
  id: "sonar",
  title: "Distance ahead (sonar, cm)",
  empty: "No echo yet.",
  format: amount,
  chart: ({ rows, task }) => ({
    lines: [{ name: "range", ink: "teal", main: true, thin: true, ...steps(rows, "range_cm") }],
    levels: task === "forage" ? [] : [{ y: OBSTACLE_CM, name: "an obstacle" }],
  }),
};

/** Every plot, in the order of what they tell of a robot in this state. */
export function plotsFor({ telemetry, mind }) {
  if (telemetry?.task !== "forage") return [cues, record, sonar, cost];
  return mind?.weights?.length ? [cost, record, cues, sonar] : [cost, record, sonar, cues];
}
