// A decision in one plain sentence, made from the controller's own record of it.

import { isNumber, list } from "../data/values.js";
import { cache } from "../draw.js";
import { cellOf } from "../map/places.js";
import { amount, capital } from "./format.js";
import { direction } from "./terms.js";

const seeking = ({ period }) => period === "goal-directed";

/** The latest decision, unless the task has begun afresh since. */
export function standingDecision(last) {
  return last?.task?.t > last?.decision?.t ? undefined : last?.decision;
}

/** What a move is for, which may lie some way off. */
function errand({ toward, expects }, purpose) {
  return toward && toward !== expects ? `heading for ${toward}, to ${purpose}` : `to ${purpose}`;
}

const REASONS = new Map(
  Object.entries({
    route: ({ action, cost, options }) => {
      const own = options?.[action] ?? cost;
      return `${own > cost + 0.05 ? "safest" : "cheapest"} route, cost ${amount(own)}`;
    },
    untried: (it) =>
      errand(it, seeking(it) ? "try what may be a shorter way" : "try something new"),
    probe: (it) =>
      errand(it, seeking(it) ? "see if a short cut has opened" : "see if anything has changed"),
    detour: (it) => errand(it, "look for another way to the goal"),
    random: () => "a move picked at random",
  }),
);

const blockedIn = cache();

/** The moves that have only ever left the robot where it was, each as "r3c8 N". They are no routes. */
function blockedMoves(mind) {
  const find = () => {
    const [stay, leave] = [new Set(), new Set()];
    for (const { context, action, outcome } of list(mind.links)) {
      if (outcome === context) stay.add(`${context} ${action}`);
      else if (cellOf(outcome)) leave.add(`${context} ${action}`);
    }
    return stay.difference(leave);
  };
  return mind ? blockedIn(mind, [], find) : new Set();
}

/** The moves that were weighed, cheapest first, and last those with no known route. */
export function optionsOf(decision, mind) {
  const rank = ({ cost }) => (isNumber(cost) ? cost : Number.MAX_VALUE);
  return Object.entries(decision.options ?? {})
    .map(([action, cost]) => {
      const blocked = blockedMoves(mind).has(`${decision.sign} ${action}`);
      return { action, blocked, cost: blocked ? null : cost, taken: action === decision.action };
    })
    .sort((a, b) => rank(a) - rank(b));
}

export function why(decision, mind) {
  if (decision.why) return String(decision.why);
  const { action, sign, expects, reason } = decision;
  const move = capital(direction(action)) + (expects && expects !== sign ? ` to ${expects}` : "");
  const cause = REASONS.get(reason)?.(decision) ?? reason;
  return `${move}: ${cause}. ${afterword(decision, mind)}`.trim();
}

function afterword(decision, mind) {
  const { period, goal, reason } = decision;
  if (period === "unvalenced") return `The known way to ${goal} has grown too costly.`;
  if (reason !== "route")
    return goal && !isNumber(decision.cost) ? `No way to ${goal} is known.` : "";
  const rival = optionsOf(decision, mind).find(({ taken, cost }) => !taken && isNumber(cost));
  if (!rival) return "It knows no other way.";
  const [other, own] = [amount(rival.cost), amount(decision.options[decision.action])];
  return `Going ${direction(rival.action)} costs ${other === own ? "the same" : other}.`;
}
