// What a robot is doing, and whether to believe it.

import { isGivingUp, standing } from "../data/moment.js";
import { html, nothing } from "../draw.js";
import { clock } from "../words/format.js";
import { MODES, PERIODS } from "../words/terms.js";
import { goalNews } from "../words/why.js";
import { icon } from "./icons.js";

const TONES = new Map([
  ["goal-directed", "blue"],
  ["unvalenced", "orange"],
  ["conditioning", "blue"],
  ["reactive", "orange"],
  ["lost", "bad"],
  ["wants carrying", "bad"],
]);

/** The mode in the papers' word, with plain ones beside it. */
export function modeChip(telemetry) {
  const { mode, state } = telemetry ?? {};
  if (state === "paused")
    return html`<span class="chip">${icon("pause")}<b class="mode">paused</b></span>`;
  if (state === "halted")
    return html`<span class="chip bad">${icon("warning")}<b class="mode">halted</b></span>`;
  if (!mode) return nothing;
  const plain = PERIODS.get(mode) ?? MODES.get(mode);
  return html`
    <span class="chip ${TONES.get(mode)}">
      <b class="mode">${mode}</b>${plain && plain !== mode ? html`<span>${plain}</span>` : nothing}
    </span>`;
}

/** What a watched robot is doing at the moment shown. Giving up stands until the next goal. */
export function doing({ state, gap }) {
  if (gap) {
    const span = `${clock(gap.from)} to ${clock(gap.to)}`;
    return html`<span class="chip bad trouble">${icon("warning")}Nothing was heard from ${span}.</span>`;
  }
  const [goal, home] = [standing(state, "goal"), standing(state, "home")];
  const news = isGivingUp(home) && !(goal?.t > home.t) ? home : goal;
  if (!isGivingUp(news)) return modeChip(state.telemetry);
  return html`${modeChip(state.telemetry)}
    <span class="chip bad gave-up" title=${goalNews(news)}>
      <b>gave up</b><span>on ${news === home ? "going home" : news.goal} at ${clock(news.t)}: the cost passed Ω</span>
    </span>`;
}

/** What is wrong, if anything: silence first, as it makes the rest old news. */
export function trouble(session, robot, telemetry) {
  const silence = session.silence(robot);
  if (silence === "robot" && robot.ended) {
    const goesOn = session.present.some((run) => run !== robot && run.boot === robot.boot);
    const text = goesOn ? "Heard before the monitor restarted." : "Its program has ended.";
    return html`<span class="chip trouble">${text}</span>`;
  }
  const since = robot.age_s > 0 ? ` for ${clock(robot.age_s)}` : "";
  const text =
    {
      monitor: "Not live: no connection to the monitor.",
      robot: `${robot.stop === "waiting" ? "Stop waits" : "Not live"}: nothing heard${since}.`,
    }[silence] ?? telemetry?.fault;
  if (!text) return nothing;
  return html`<span class="chip bad trouble" title=${text}>${icon("warning")}${text}</span>`;
}

/** "stale" if what is shown was not heard. A silent robot's past was, but for its gaps. */
export function staleness(session, robot, watch) {
  const past = watch && !watch.playhead.live;
  return (past ? watch.gap : session.silence(robot)) ? "stale" : "";
}
