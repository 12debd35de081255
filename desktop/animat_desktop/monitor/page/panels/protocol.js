// A conditioning protocol, trial by trial: what to do now, and what really happened.

import { html, nothing } from "../draw.js";
import { textField } from "../views/drafts.js";
import { orderButton, submitting } from "../views/orders.js";
import { trialSummary } from "../words/events.js";
import { chance } from "../words/format.js";

const MOST_TRIALS = 100;

export function protocolSection(session, watch) {
  const { id } = watch;
  const load = ({ text }) => session.sendProtocol(id, text);
  return html`
    <h3>Step through a protocol</h3>
    <form class="row" @submit=${submitting(load)}>
      ${textField("text", "Protocol", "3A+/3B-")}
      <button>Load</button>
    </form>
    <p class="hint"><code>3A+/3B-</code> mixes three trials of A, then the obstacle, with three of B alone. <code>|</code> starts a new phase, and <code>3(red)+</code> names a card.</p>
    ${trialTable(watch)}`;
}

export function promptSection(session, { id, state }) {
  const { trial, trials } = state.telemetry;
  return html`
    <div class="prompt" role="status">
      <span class="hint">${trial ? `Trial ${trial} of ${trials}` : "No trial is due"}</span>
      <p>${state.last?.prompt?.text}</p>
      <progress max=${trials} value=${trial ? trial - 1 : trials}></progress>
    </div>
    <div class="row">
      ${orderButton(session, id, "Next trial", { do: "next" })}
      ${orderButton(session, id, "Take back a trial", { do: "undo" })}
    </div>`;
}

function trialTable({ state, detailed }) {
  const row = (each) =>
    html`<tr><td>${each.number}. ${trialSummary(each)}</td><td>${chance(each.p)}</td><td>${chance(each.p_after)}</td></tr>`;
  const done = state.telemetry?.trials ? trialsDone(detailed, state.t).reverse() : [];
  return html`
    <table class="trials" ?hidden=${!done.length}>
      <thead><tr><th>What happened</th><th>P before</th><th>after</th></tr></thead>
      <tbody>${done.slice(0, MOST_TRIALS).map(row)}</tbody>
    </table>
    ${done.length > MOST_TRIALS ? html`<p class="hint">These are the last ${MOST_TRIALS} of ${done.length}. Export has them all.</p>` : nothing}`;
}

/** A trial that is taken back, or asked for again, voids itself and all after it. */
function trialsDone(history, t) {
  let done = [];
  for (const event of history.eventsOf("trial", "undone", "prompt")) {
    if (event.t > t) break;
    if (event.number) done = done.filter(({ number }) => number < event.number);
    if (event.kind === "trial") done.push(event);
  }
  return done;
}
