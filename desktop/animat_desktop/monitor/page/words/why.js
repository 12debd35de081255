// A decision in one plain sentence, made from the controller's own record of it.

import { isGivingUp, standing } from "../data/moment.js";
import { isNumber, list, objects } from "../data/values.js";
import { cache } from "../draw.js";
import { cellOf } from "../map/places.js";
import { amount, byName, capital, plural, together } from "./format.js";
import { direction } from "./terms.js";

const seeking = ({ period }) => period === "goal-directed";

/** What a move is for, which may lie some way off. */
function errand({ toward, expects }, purpose) {
  return toward && toward !== expects ? `heading for ${toward}, to ${purpose}` : `to ${purpose}`;
}

const REASONS = new Map(
  Object.entries({
    route: ({ action, cost, options }) => {
      const own = options?.[action] ?? cost;
      if (Object.values(options ?? {}).some((other) => isNumber(other) && other < own - 0.05)) {
        return `it may turn out better than it has so far, cost ${amount(own)}`;
      }
      return `${own > cost + 0.05 ? "safest" : "cheapest"} route, cost ${amount(own)}`;
    },
    untried: (it) =>
      errand(it, seeking(it) ? "try what may be a shorter way" : "try something new"),
    probe: (it) =>
      errand(it, seeking(it) ? "see if a short cut has opened" : "see if anything has changed"),
    detour: (it) => errand(it, "look for another way to the goal"),
    reward: () => "it should earn the most",
    random: () => "picked at random",
  }),
);

const blockedIn = cache();

/** The moves that have only ever left the robot in its cell, each as "r3c8 N". They are no routes. */
function blockedMoves(mind) {
  const find = () => {
    const [stay, leave] = [new Set(), new Set()];
    for (const { context, action, outcome } of list(mind.links)) {
      if (cellOf(outcome)) (outcome === context ? stay : leave).add(`${context} ${action}`);
    }
    return stay.difference(leave);
  };
  return mind ? blockedIn(mind, [], find) : new Set();
}

/** The actions that were weighed, by the compass or by name: {name, cost, blocked, taken}. */
export function optionsOf(decision, mind) {
  const order = ([a], [b]) => "NESW".indexOf(a) - "NESW".indexOf(b) || byName(a, b);
  return Object.entries(decision.options ?? {})
    .sort(order)
    .map(([action, cost]) => {
      const taken = action === decision.action;
      const blocked = !taken && blockedMoves(mind).has(`${decision.sign} ${action}`);
      return { name: nameOf(action, decision), blocked, cost: blocked ? null : cost, taken };
    });
}

const nameOf = (action, { sign }) => (cellOf(sign) ? direction(action) : String(action));

export function why(decision, mind) {
  if (decision.why) return String(decision.why);
  const cause = REASONS.get(decision.reason)?.(decision) ?? decision.reason;
  return `${choice(decision)}: ${cause}. ${remembered(decision)}${afterword(decision, mind)}`.trim();
}

/** What it has in mind from earlier, where that is part of its situation. */
function remembered({ remembers }) {
  return list(remembers).length ? `It remembers that this is ${together(remembers)}. ` : "";
}

function choice({ action, sign, signs, expects }) {
  if (cellOf(sign)) {
    return capital(direction(action)) + (expects && expects !== sign ? ` to ${expects}` : "");
  }
  const sensed = together(list(signs).length ? signs : [sign ?? "nothing"]);
  return `Sensing ${sensed}, it chose ${action}${expects ? ` and expects ${expects}` : ""}`;
}

function afterword(decision, mind) {
  const { period, goal, reason, cost, searches_left } = decision;
  const lost = objects(decision.gave_up).map((each) => each.goal);
  if (lost.length) return `It has just given up on ${together(lost)}.`;
  if (isNumber(searches_left)) {
    const more = searches_left ? `after ${plural(searches_left, "more search", "es")}` : "next";
    return `The cost is past Ω. Unless it finds a way round, it gives up ${more}.`;
  }
  if (period === "unvalenced") return `It rests: the known way to ${goal} has grown too costly.`;
  if (reason !== "route") return goal && !isNumber(cost) ? `No way to ${goal} is known.` : "";
  const [rival] = optionsOf(decision, mind)
    .filter(({ taken, cost }) => !taken && isNumber(cost))
    .sort((a, b) => a.cost - b.cost);
  if (!rival) return "It knows no other way.";
  const [other, own] = [amount(rival.cost), amount(decision.options[decision.action])];
  const doing = cellOf(decision.sign) ? "Going" : "Choosing";
  return `${doing} ${rival.name} costs ${other === own ? "the same" : other}.`;
}

/** What became of a goal, or of a trip home. */
export function goalNews(event) {
  const { kind, goal, what, cost, limit } = event;
  const home = kind === "home";
  if (what === "set") return home ? "Set off for home." : `Wants ${goal}.`;
  if (what === "reached") return home ? "Came home." : `Reached ${goal}.`;
  const name = home ? "going home" : goal;
  if (isGivingUp(event)) {
    return `Gave up on ${name}: the cost reached ${amount(cost)}, past Ω = ${amount(limit)}.`;
  }
  return event.why ? `Changed its goal from ${name}.` : `No longer wants ${name}.`;
}

/** Why the robot does what it does now: {t, sentence, decision}, or null before any decision. */
export function reasonNow(state) {
  const decision = standing(state, "decision");
  const [end] = [standing(state, "goal"), standing(state, "home")]
    .filter((event) => event && event.what !== "set" && !(event.t <= decision?.t))
    .sort((a, b) => b.t - a.t);
  if (end && state.telemetry?.goal) return { t: end.t, sentence: goalNews(end) };
  if (end) {
    const goal = standing(state, "goal");
    const news = isGivingUp(goal) ? goal : end; // That says more than its coming home.
    return { t: news.t, sentence: `${goalNews(news)} It has no goal now.` };
  }
  return decision && { t: decision.t, sentence: why(decision, state.mind), decision };
}
