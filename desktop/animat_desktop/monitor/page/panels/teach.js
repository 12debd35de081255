// What a teacher does by hand: cues, rewards, goals and the names of tags.

import { list } from "../data/values.js";
import { html, nothing } from "../draw.js";
import { orderButton, submitting } from "../views/orders.js";
import { protocolSection } from "./protocol.js";
import { simulatorSection } from "./simulator.js";

const MOST_CUES = 12;
const ROLES = ["cue", "reward", "place"];

export function teachPanel({ session, watch }) {
  const task = watch.latest.telemetry?.task;
  return html`
    ${task === "protocol" ? protocolSection(session, watch) : nothing}
    ${task === "forage" ? forageSection(session, watch) : nothing}
    ${cueSection(session, watch)}
    ${watch.latest.world ? simulatorSection(session, watch) : nothing}
    ${tagSection(session, watch)}
    ${task === "condition" ? protocolSection(session, watch) : nothing}`;
}

function forageSection(session, { id, latest }) {
  const putBack = latest.world
    ? ["Carry it to the start", { do: "sim.carry" }]
    : ["It is back on the start", { do: "carried" }];
  return html`
    <h3>Goals</h3>
    <div class="row">
      ${orderButton(session, id, "Find food", { do: "goal", place: "food" })}
      ${orderButton(session, id, "Go home", { do: "home" })}
      ${orderButton(session, id, ...putBack)}
    </div>`;
}

function cueSection(session, { id, latest }) {
  const tags = Object.values(latest.mind?.tags ?? {}).filter((tag) => tag.role === "cue");
  const learned = list(latest.mind?.cues).map((cue) => cue.split(": ")[0]); // "sit: spin" is a trick.
  const cues = [...new Set([...tags.map(({ name }) => name), ...learned])].slice(0, MOST_CUES);
  const give = ({ name }) => session.order(id, `Cue ${name}`, { do: "cue", name });
  return html`
    <h3>Give a cue or an outcome</h3>
    <form class="row" @submit=${submitting(give)}>
      <input name="name" required maxlength="40" placeholder="bell, or A+B" aria-label="Cue">
      <button>Give cue</button>
    </form>
    <div class="row">
      ${cues.map((name) => orderButton(session, id, `Cue ${name}`, { do: "cue", name }))}
      ${orderButton(session, id, "Reward", { do: "outcome", name: "food" })}
      ${orderButton(session, id, "Obstacle", { do: "outcome", name: "obstacle" })}
    </div>`;
}

function tagSection(session, { id, latest }) {
  const tags = Object.entries(latest.mind?.tags ?? {});
  const name = ({ name, role, tag }) => {
    const label = `Name ${tag || "the next tag shown"} ${name}`;
    session.order(id, label, { do: "name_tag", name, role, tag: tag || null });
  };
  return html`
    <h3>Name a tag</h3>
    <form class="row" @submit=${submitting(name)}>
      <select name="tag" aria-label="Tag to name" class="wide">
        <option value="">The next tag shown</option>
        ${tags.map(([tag, named]) => html`<option value=${tag}>${named.name} (${named.role}, ${tag})</option>`)}
      </select>
      <input name="name" required maxlength="40" placeholder="its name" aria-label="Name of the tag">
      <select name="role" aria-label="Role">${ROLES.map((role) => html`<option>${role}</option>`)}</select>
      <button>Name</button>
    </form>`;
}
