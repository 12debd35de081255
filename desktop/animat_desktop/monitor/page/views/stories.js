// Two robots at once, each with its caption, its map and the plot that tells its story.

import { hasPlaces } from "../data/moment.js";
import { isNumber } from "../data/values.js";
import { html, nothing } from "../draw.js";
import { mapKey } from "../map/key.js";
import { map } from "../map/map.js";
import { hasSignGraph, signGraph } from "../map/signs.js";
import { plotsFor } from "../plots/charts.js";
import { plot } from "../plots/plot.js";
import { taskTitle } from "../words/terms.js";
import { reasonNow } from "../words/why.js";
import { robotHash } from "./links.js";
import { doing, staleness, trouble } from "./status.js";
import { timeline } from "./timeline.js";

const LEAD_IN_S = 30;

export function stories(session) {
  const watches = [...session.watches.values()].filter((watch) => watch.state);
  watches.sort((a, b) => hasPlaces(b.latest.telemetry) - hasPlaces(a.latest.telemetry));
  return html`<div class="stories">${watches.map((watch) => story(session, watch))}</div>`;
}

/** Live, the wait for a first cost is cut short, so that the plot's room goes to the story. */
function storyRange({ playhead, history }) {
  const [from, to] = playhead.range;
  const first = playhead.live && history.rows.find((row) => row.t >= from && isNumber(row.cost));
  return first ? [Math.max(from, first.t - LEAD_IN_S), to] : [from, to];
}

function story(session, watch) {
  const robot = session.robots.get(watch.id);
  const { telemetry, world, status } = watch.state;
  const reason = reasonNow(watch.state)?.sentence;
  watch.prepare();
  return html`
    <article class="story card ${staleness(session, robot, watch)}" data-robot=${watch.id}>
      <div class="story-map">${hasSignGraph(watch.state) ? signGraph(watch) : [map(watch), mapKey(watch)]}</div>
      <div class="story-text">
        <header>
          <h2>${world?.title || taskTitle(status, telemetry?.task)}</h2>
          ${doing(watch)} ${trouble(session, robot, telemetry)}
          <a class="open" href=${robotHash(watch.id)}>Open ${watch.id} →</a>
        </header>
        <p class="caption">${world?.caption || reason}</p>
        ${plot(plotsFor(watch)[0], watch, storyRange(watch))}
        ${
          watch.playhead.live
            ? html`<p class="story-why">${world?.caption && reason ? html`<b>Why</b> ${reason}` : nothing}</p>`
            : timeline(watch)
        }
      </div>
    </article>`;
}
