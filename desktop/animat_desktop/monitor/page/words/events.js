// Each kind of event as a line of the log.

import { list } from "../data/values.js";
import { chance, together } from "./format.js";
import { goalNews, why } from "./why.js";

export const SENTENCES = new Map(
  Object.entries({
    decision: why,
    goal: goalNews,
    home: goalNews,
    cue: ({ cue }) => `Saw the cue ${cue}.`,
    outcome: ({ outcome, cause }) => `Outcome: ${outcome}${cause ? ` (${cause})` : ""}.`,
    prediction: ({ cue, outcome, p }) => `After ${cue}, ${outcome} has chance ${chance(p)}.`,
    state: ({ state }) => `Now ${state}.`,
    task: ({ task }) => `Began the task ${task}.`,
    fault: ({ text }) => `Fault: ${text}`,
    notice: ({ text }) => `${text}`,
    print: ({ text }) => `Printed: ${text}`,
    prompt: ({ text }) => `${text}`,
    trial: (trial) => `Trial ${trial.number}: ${trialSummary(trial)}`,
    undone: ({ number }) => `Took back trial ${number}.`,
    setting: ({ name, value, keep }) => `Set ${name} to ${value}${keep ? ", to keep" : ""}.`,
    forgot: () => "Forgot all that it had learned.",
  }),
);

export function trialSummary({ planned, cues, outcome_at, missed, accidental }) {
  const names = (shown) => together(list(shown).map((cue) => list(cue)[0]));
  if (planned?.probe) return `probe of ${names(planned.cues)}.`;
  if (planned?.rest) return `rest of ${planned.rest} s.`;
  return [
    `${names(cues) || "no cue"}, ${outcome_at === null ? "no obstacle" : "then the obstacle"}.`,
    list(missed).length ? `Missed ${together(missed)}.` : "",
    list(accidental).length ? "An obstacle came by accident." : "",
  ]
    .join(" ")
    .trim();
}
