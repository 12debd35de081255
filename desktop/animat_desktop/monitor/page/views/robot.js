// One robot in full: its map and reasons, its plots, and the panels beside them.

import { choose, chosen, keep, kept } from "../data/choices.js";
import { list } from "../data/values.js";
import { html, nothing } from "../draw.js";
import { mapKey } from "../map/key.js";
import { map } from "../map/map.js";
import { toolBar, useTool } from "../map/tools.js";
import { healthStrip } from "../panels/health.js";
import { sidePanels } from "../panels/tabs.js";
import { whyPanel } from "../panels/why.js";
import { plotsFor } from "../plots/charts.js";
import { plot } from "../plots/plot.js";
import { clock, percent } from "../words/format.js";
import { TASKS } from "../words/terms.js";
import { csvAddress } from "./links.js";
import { notice } from "./notice.js";
import { menu, runButtons } from "./orders.js";
import { modeChip, staleness, trouble } from "./status.js";
import { timeline } from "./timeline.js";

export function robotView(session, id, rival) {
  const [robot, watch] = [session.robots.get(id), session.watches.get(id)];
  if (!watch.state) return nothing;
  const { telemetry, world } = watch.state;
  const task = telemetry?.task;
  const plots = plotsFor(watch.state);
  const shown = kept.plots[task] ?? plots.slice(0, 3).map((spec) => spec.id);
  return html`
    <div class="robot ${staleness(session, robot)}" data-robot=${id}>
      ${robotBar(session, robot, watch)}
      <div class="scene">
        <section class="card map-card" aria-label="Map">
          ${world?.caption ? html`<p class="caption">${world.caption}</p>` : nothing}
          ${map(watch, (cell) => useTool(session, watch, cell))} ${mapKey(watch.state)}
          ${whereabouts(telemetry)} ${toolBar(session, watch)}
        </section>
        ${whyPanel(watch)}
      </div>
      <section class="card plots" aria-label="Plots">
        ${plots.filter((spec) => shown.includes(spec.id)).map((spec) => plot(spec, watch, { rival }))}
      </section>
      ${sidePanels(session, robot, watch)}
      ${timeline(watch, [comparison(session, id), plotMenu(plots, shown, task), exportMenu(watch)])}
    </div>`;
}

function robotBar(session, robot, watch) {
  const { id } = robot;
  const { telemetry } = watch.state;
  const { playhead, latest, replay } = watch;
  const tasks = list(latest.status?.tasks).map((task) => [task, `${task}: ${TASKS.get(task)}`]);
  const begin = (name) => session.order(id, `Task ${name}`, { do: "task", name });
  return html`
    <header class="robot-bar">
      <h2 class="title">${id}</h2>
      ${modeChip(telemetry)} ${trouble(session, robot, telemetry)}
      ${playhead.live || replay ? nothing : html`<span class="chip past">Looking back at ${clock(playhead.t)}</span>`}
      ${notice(watch.state)} ${healthStrip(robot, telemetry)}
      ${
        session.control
          ? [menu("Task", tasks, latest.telemetry?.task, begin), runButtons(session, robot)]
          : html`<span class="hint">${TASKS.get(telemetry?.task)}</span>`
      }
    </header>`;
}

function whereabouts(telemetry) {
  if (telemetry?.task !== "forage") return nothing;
  const { place, sure, goal } = telemetry;
  return html`<p class="whereabouts">
    ${place ? html`In <b>${place}</b>, ${percent(sure)} sure.` : "Does not know its place."}
    ${goal ? html`Wants <b>${goal}</b>.` : "No goal."}
  </p>`;
}

function comparison(session, id) {
  const others = [...session.robots.keys()].filter((other) => other !== id);
  if (!others.length) return nothing;
  const choices = [
    ["", "No comparison"],
    ...others.map((other) => [other, `Compare with ${other}`]),
  ];
  const rival = others.includes(chosen.compare) ? chosen.compare : "";
  return menu("Second run on the plots", choices, rival, (compare) => choose({ compare }));
}

const dropUp = (id, label, content) => html`
  <button popovertarget=${id}>${label}</button>
  <div id=${id} class="drop-up" popover>${content}</div>`;

function plotMenu(plots, shown, task) {
  const toggle = (id) => {
    const ids = shown.includes(id) ? shown.filter((other) => other !== id) : [...shown, id];
    keep({ plots: { ...kept.plots, [task]: ids } });
  };
  const box = ({ id, title }) => html`
    <label><input type="checkbox" .checked=${shown.includes(id)} @change=${() => toggle(id)}>${title}</label>`;
  return dropUp("plot-menu", "Plots", plots.map(box));
}

function exportMenu({ id, playhead }) {
  const link = (rows) =>
    html`<a href=${csvAddress(id, rows, playhead.range)} download>CSV of ${rows}</a>`;
  const range = playhead.range.map(clock).join(" to ");
  const links = ["telemetry", "decisions", "trials"].map(link);
  return dropUp(
    "export-menu",
    "Export",
    html`<span class="hint">From ${range}, as plotted</span>${links}`,
  );
}
