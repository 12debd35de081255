// A conditioning protocol, trial by trial: what to do now, and what really happened.

import { html, nothing } from "../draw.js";
import { orderButton, submitting } from "../views/orders.js";
import { trialSummary } from "../words/events.js";
import { chance } from "../words/format.js";

const MOST_TRIALS = 8;

export function protocolSection(session, watch) {
  const { id, latest } = watch;
  const running = latest.telemetry?.task === "protocol";
  const load = ({ text }) => session.sendProtocol(id, text);
  return html`
    <h3>Step through a protocol</h3>
    ${running && latest.telemetry.trials ? progress(session, watch) : nothing}
    <form class="row" @submit=${submitting(load)}>
      <input name="text" required placeholder="3A+/3B-" aria-label="Protocol">
      <button>Load</button>
    </form>
    <p class="hint"><code>3A+/3B-</code> mixes three trials of A, then the obstacle, with three of B alone. <code>|</code> starts a new phase, and <code>3(red)+</code> names a card.</p>`;
}

function progress(session, { id, latest, history }) {
  const { trial, trials } = latest.telemetry;
  const row = (each) =>
    html`<tr><td>${each.number}. ${trialSummary(each)}</td><td>${chance(each.p)}</td></tr>`;
  const done = trialsDone(history).slice(-MOST_TRIALS).reverse();
  return html`
    <div class="prompt" role="status">
      <span class="hint">${trial ? `Trial ${trial} of ${trials}` : nothing}</span>
      <p>${latest.last?.prompt?.text}</p>
      <progress max=${trials} value=${trial ? trial - 1 : trials}></progress>
    </div>
    <div class="row">
      ${orderButton(session, id, "Next trial", { do: "next" })}
      ${orderButton(session, id, "Take back a trial", { do: "undo" })}
    </div>
    <table class="trials" ?hidden=${!done.length}>
      <thead><tr><th>What happened</th><th>P</th></tr></thead>
      <tbody>${done.map(row)}</tbody>
    </table>`;
}

/** A trial that is taken back, or asked for again, voids itself and all after it. */
function trialsDone(history) {
  let done = [];
  for (const event of history.eventsOf("trial", "undone", "prompt")) {
    if (event.number) done = done.filter(({ number }) => number < event.number);
    if (event.kind === "trial") done.push(event);
  }
  return done;
}
