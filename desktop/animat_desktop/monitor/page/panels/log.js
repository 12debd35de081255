// What has happened, up to the playhead, newest first. A line takes every panel to its moment.

import { choose, chosen } from "../data/choices.js";
import { countUpTo } from "../data/history.js";
import { html, nothing } from "../draw.js";
import { SENTENCES } from "../words/events.js";
import { clock } from "../words/format.js";

const MOST_LINES = 50;

export function logPanel({ watch }) {
  const { playhead } = watch;
  const { events } = watch.detailed;
  const wanted = ({ kind }) => SENTENCES.has(kind) && (chosen.decisions || kind !== "decision");
  const lines = events.slice(0, countUpTo(events, watch.state.t)).filter(wanted);
  const line = (event) => html`
    <li>
      <button data-kind=${event.kind} @click=${() => playhead.pauseAt(event.t)}>
        <time>${clock(event.t)}</time><span>${SENTENCES.get(event.kind)(event, watch.state.mind)}</span>
      </button>
    </li>`;
  return html`
    <label>
      <input type="checkbox" .checked=${chosen.decisions}
        @change=${({ target }) => choose({ decisions: target.checked })}>Every decision too
    </label>
    <ol class="log">${lines.slice(-MOST_LINES).reverse().map(line)}</ol>
    ${lines.length > MOST_LINES ? html`<p class="hint">These are the latest ${MOST_LINES} lines. Click the last to read on from there.</p>` : nothing}`;
}
