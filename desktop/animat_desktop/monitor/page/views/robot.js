// One robot in full: its map and reasons, its plots, and the panels beside them.

import { keep, kept } from "../data/choices.js";
import { takes } from "../data/moment.js";
import { list } from "../data/values.js";
import { html, nothing } from "../draw.js";
import { mapKey } from "../map/key.js";
import { map } from "../map/map.js";
import { hasSignGraph, signGraph } from "../map/signs.js";
import { toolBar, useTool } from "../map/tools.js";
import { healthStrip } from "../panels/health.js";
import { sidePanels } from "../panels/tabs.js";
import { whyPanel } from "../panels/why.js";
import { plotsFor } from "../plots/charts.js";
import { plot } from "../plots/plot.js";
import { clock, percent } from "../words/format.js";
import { taskTitle } from "../words/terms.js";
import { downloadFrom } from "./download.js";
import { compareWith, csvAddress } from "./links.js";
import { notice } from "./notice.js";
import { menu, runButtons } from "./orders.js";
import { doing, staleness, trouble } from "./status.js";
import { timeline } from "./timeline.js";

const USUAL_PLOTS = 3;

export function robotView(session, id, rival) {
  const [robot, watch] = [session.robots.get(id), session.watches.get(id)];
  if (!watch.state) return nothing;
  watch.obeys = session.control && !robot.ended;
  watch.prepare(rival?.latest ? rival : null);
  const { state } = watch;
  const graphed = hasSignGraph(state);
  const plots = plotsFor(watch).map((spec, i) => {
    const key = `${state.telemetry?.task} ${spec.id}`;
    return { spec, key, shown: kept.shown[key] ?? (spec.fitted || i < USUAL_PLOTS - graphed) };
  });
  return html`
    <div class="robot ${staleness(session, robot, watch)}" data-robot=${id}
      data-t=${state.t} ?data-past=${state !== watch.latest}>
      ${robotBar(session, robot, watch)}
      <div class="scene">
        <section class="card map-card" aria-label="Map">
          ${state.world?.caption ? html`<p class="caption">${state.world.caption}</p>` : nothing}
          ${mistake(state)} ${map(watch, (cell) => useTool(session, watch, cell))} ${mapKey(watch)} ${screen(state)}
          ${whereabouts(watch, watch.gap || (!robot.ended && staleness(session, robot, watch)))} ${toolBar(watch)}
        </section>
        ${whyPanel(watch)}
      </div>
      <section class="card plots" aria-label="Plots">
        ${graphed ? signGraph(watch) : nothing}
        ${plots.filter(({ shown }) => shown).map(({ spec }) => plot(spec, watch))}
      </section>
      ${sidePanels(session, robot, watch)}
      ${timeline(watch, [comparison(session, watch), plotMenu(plots), exportMenu(watch)])}
    </div>`;
}

function robotBar(session, robot, watch) {
  const { id } = robot;
  const { state, playhead, latest, replay } = watch;
  const { telemetry } = state;
  const tasks = list(latest.status?.tasks).map((task) => {
    const title = taskTitle(latest.status, task);
    return [task, title === task ? task : `${task}: ${title}`];
  });
  const begin = (name) => session.order(id, `Task ${name}`, { do: "task", name });
  return html`
    <header class="robot-bar">
      <h2 class="title">${watch.id}</h2>
      <div class="robot-state">
        ${doing(watch)} ${trouble(session, robot, telemetry)}
        ${playhead.live || replay ? nothing : html`<span class="chip past">Looking back at ${clock(state.t)}</span>`}
        ${notice(watch)} ${healthStrip(state)}
      </div>
      ${
        watch.obeys
          ? menu("Task", tasks, latest.telemetry?.task, begin)
          : html`<span class="hint">${taskTitle(state.status, telemetry?.task)}</span>`
      }
      ${session.control ? runButtons(session, robot) : nothing}
    </header>`;
}

/** An error in a student's own task, for as long as it halts the robot. */
function mistake({ telemetry, last }) {
  const { text, line, source } = last?.fault ?? {};
  if (!line || telemetry?.fault !== text) return nothing;
  return html`<div class="mistake" role="alert">
    <p>${text}</p>
    ${source ? html`<pre><span>${line}</span>${source}</pre>` : nothing}
  </div>`;
}

/** The task's line on the brick's screen. */
function screen({ telemetry }) {
  const text = telemetry?.naming ? `Show the tag for ${telemetry.naming}` : telemetry?.screen;
  return text
    ? html`<p class="screen"><span class="hint">On its screen</span> ${text}</p>`
    : nothing;
}

function whereabouts({ state, obeys }, stale) {
  const { telemetry, world } = state;
  if (telemetry?.place === undefined) return nothing;
  const { place, sure, goal, mode } = telemetry;
  if (stale) return html`<p class="whereabouts">Its place is not known, as nothing was heard.</p>`;
  if (world?.untold) {
    return html`<p class="whereabouts ink-orange">
      It was carried to <b>${world.untold}</b> and not told.
      ${place ? html`It believes that it is in <b>${place}</b>.` : nothing}
    </p>`;
  }
  const idle = !goal && mode === "waiting" && telemetry.state === "running";
  return html`<p class="whereabouts">
    ${place ? html`In <b>${place}</b>, ${percent(sure)} sure.` : "Does not know its place."}
    ${mode === "going home" ? "Going home." : goal ? html`Wants <b>${goal}</b>.` : "No goal."}
    ${idle && obeys && takes(state, "goal") ? "It waits until you give it one." : nothing}
  </p>`;
}

function comparison(session, { id, rival }) {
  const others = [...session.robots.values()].filter((other) => other.id !== id);
  if (!others.length) return nothing;
  const choices = others.map((other) => [other.id, `Compare with ${other.id}`]);
  const all = [["", "No comparison"], ...choices];
  return menu("Second run on the plots", all, rival?.id ?? "", compareWith);
}

const dropUp = (id, label, content) => html`
  <button popovertarget=${id}>${label}</button>
  <div id=${id} class="drop-up" popover>${content}</div>`;

function plotMenu(plots) {
  const box = ({ spec, key, shown }) => html`
    <label>
      <input type="checkbox" .checked=${shown}
        @change=${() => keep({ shown: { ...kept.shown, [key]: !shown } })}>${spec.title}
    </label>`;
  return dropUp("plot-menu", "Plots", plots.map(box));
}

function exportMenu(watch) {
  const { range } = watch.playhead;
  const save = async (rows) => {
    const part = document.getElementById("export-part").checked ? range : null;
    const problem = await downloadFrom(csvAddress(watch.id, rows, part), `${watch.id}-${rows}.csv`);
    watch.tell(problem && `The table was not saved. ${problem}`);
  };
  const button = (rows) => html`<button @click=${() => save(rows)}>CSV of ${rows}</button>`;
  return dropUp(
    "export-menu",
    "Export",
    html`<label><input type="checkbox" id="export-part">Only ${range.map(clock).join(" to ")}, as plotted</label>
      ${["telemetry", "decisions", "trials", "plots"].map(button)}`,
  );
}
