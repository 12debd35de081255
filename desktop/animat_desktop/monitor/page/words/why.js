// A decision in one plain sentence, made from the controller's own record of it.

import { isNumber } from "../data/values.js";
import { amount, capital } from "./format.js";
import { direction } from "./terms.js";

const REASONS = new Map(
  Object.entries({
    route: ({ cost }) => `cheapest route, cost ${amount(cost)}`,
    untried: () => "it has never tried this move here",
    probe: () => "checking whether something has changed there",
    random: () => "a move picked at random",
  }),
);

/** The moves that were weighed, cheapest first, and last those with no known route. */
export function optionsOf(decision) {
  const rank = ({ cost }) => (isNumber(cost) ? cost : Number.MAX_VALUE);
  return Object.entries(decision.options ?? {})
    .map(([action, cost]) => ({ action, cost, taken: action === decision.action }))
    .sort((a, b) => rank(a) - rank(b));
}

export function why(decision) {
  if (decision.why) return String(decision.why);
  const { action, sign, expects, reason } = decision;
  const move = capital(direction(action)) + (expects && expects !== sign ? ` to ${expects}` : "");
  const cause = REASONS.get(reason)?.(decision) ?? reason;
  return `${move}: ${cause}. ${afterword(decision)}`.trim();
}

function afterword(decision) {
  const { period, goal, reason } = decision;
  if (period === "unvalenced") return `It is resting from ${goal}, which had grown too costly.`;
  if (reason !== "route")
    return goal && !isNumber(decision.cost) ? `No way to ${goal} is known.` : "";
  const rival = optionsOf(decision).find(({ taken, cost }) => !taken && isNumber(cost));
  if (!rival) return "It knows no other way.";
  return `Going ${direction(rival.action)} costs ${amount(rival.cost)}.`;
}
