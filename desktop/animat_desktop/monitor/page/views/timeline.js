// Moves the playhead: pause, scrub, step through decisions, zoom, and back to live.

import { html, nothing, redraw } from "../draw.js";
import { clock } from "../words/format.js";
import { iconButton } from "./icons.js";
import { menu } from "./orders.js";

const SPEEDS = [0.25, 0.5, 1, 2, 5, 10, 30, 100].map((speed) => [speed, `${speed}×`]);

/** `extras` go at the right-hand end. */
export function timeline(watch, extras = nothing) {
  const { playhead, history, replay } = watch;
  const { playing, live } = playhead;
  const { t } = watch.state;
  const length = history.to - history.from;
  const set = (changes) => {
    Object.assign(playhead, changes);
    redraw();
  };
  const scrub = ({ target }) => playhead.pauseAt(history.from + target.valueAsNumber * length);
  return html`
    <div class="timeline" role="group" aria-label="Time">
      ${iconButton("back", "The decision before", () => playhead.step(-1))}
      ${iconButton(playing ? "pause" : "play", playing ? "Pause the view" : "Play", () => playhead.toggle())}
      ${iconButton("on", "The next decision", () => playhead.step(1))}
      <span class="time"><b>${clock(t)}</b>${live ? nothing : ` of ${clock(history.to)}`}</span>
      <input type="range" min="0" max="1" step="0.001" aria-label="Moment shown" aria-valuetext=${clock(t)}
        .value=${length ? (playhead.t - history.from) / length : 1} @input=${scrub}>
      ${live ? nothing : menu("Playing speed", SPEEDS, playhead.speed, (speed) => set({ speed: Number(speed) }))}
      ${
        replay
          ? html`<button aria-pressed=${playhead.loop} @click=${() => set({ loop: !playhead.loop })}>Loop</button>`
          : html`<button class="live" aria-pressed=${live} @click=${() => playhead.goLive()}>${live ? "Live" : "Back to live"}</button>`
      }
      ${iconButton("closer", "Zoom in", () => playhead.zoomBy(0.5))}
      ${iconButton("further", "Zoom out", () => playhead.zoomBy(2))}
      ${iconButton("whole", "Show the whole run", () => playhead.showAll())}
      ${extras}
    </div>`;
}
