// What a teacher does by hand: cues, rewards, goals and the names of tags.

import { takes } from "../data/moment.js";
import { list, objects } from "../data/values.js";
import { html, nothing } from "../draw.js";
import { placeName } from "../map/places.js";
import { choiceField, textField } from "../views/drafts.js";
import { orderButton, submitting } from "../views/orders.js";
import { capital } from "../words/format.js";
import { promptSection, protocolSection } from "./protocol.js";
import { simulatorSection } from "./simulator.js";

const MOST_CUES = 12;
const ROLES = ["cue", "reward", "place"].map((role) => [role, role]);

export function teachPanel({ session, watch }) {
  const { latest } = watch;
  const section = (wanted, make) => (wanted ? make(session, watch) : nothing);
  // What grows comes last, so that no button is pushed away while trials are given.
  return html`
    ${section(latest.telemetry?.trials > 0, promptSection)}
    ${section(takes(latest, "goal"), goalSection)}
    ${section(latest.world, simulatorSection)}
    ${section(takes(latest, "cue") || takes(latest, "outcome"), cueSection)}
    ${section(readsTags(latest), tagSection)}
    ${section(takes(latest, "protocol"), protocolSection)}`;
}

/** A reader may be plugged into a real robot at any time. A simulated kit is what it is. */
const readsTags = ({ world, mind }) =>
  !world ||
  list(world.can_show).length > 0 ||
  list(world.can_lay).includes("tag") ||
  Object.keys(mind?.tags ?? {}).length > 0;

function goalSection(session, { id, latest }) {
  const putBack = latest.world
    ? ["Carry it to the start", { do: "sim.carry" }]
    : ["It is back on the start", { do: "carried" }];
  // Food with no tag or card on it cannot be sensed, so its cell stands for it.
  const bare = objects(latest.world?.tags).find(({ role, id }) => role === "reward" && !id);
  return html`
    <h3>Goals</h3>
    <div class="row">
      ${orderButton(session, id, "Find food", { do: "goal", place: bare ? placeName(bare) : "food" })}
      ${takes(latest, "home") ? orderButton(session, id, "Go home", { do: "home" }) : nothing}
      ${takes(latest, "carried") ? orderButton(session, id, ...putBack) : nothing}
    </div>`;
}

function cueSection(session, { id, latest }) {
  const tags = Object.values(latest.mind?.tags ?? {}).filter((tag) => tag?.role === "cue");
  const learned = list(latest.mind?.cues).map((cue) => cue.split(": ")[0]); // "sit: spin" is a trick.
  const cues = [...new Set([...tags.map(({ name }) => name), ...learned])];
  const cue = (name) => [`Cue ${name}`, { do: "cue", name }];
  const outcome = (name) => [
    name === "food" ? "Reward" : capital(String(name)),
    { do: "outcome", name },
  ];
  // Outcomes come first, so that a new cue's button does not take Reward's place under the pointer.
  const orders = [
    ...list(latest.status.offers.outcomes).map(outcome),
    ...cues.slice(0, MOST_CUES).map(cue),
  ];
  return html`
    <h3>Give a cue or an outcome</h3>
    <form class="row" @submit=${submitting(({ name }) => session.order(id, ...cue(name)))}>
      ${textField("name", "Cue", "bell, or A+B")}
      <button>Give cue</button>
    </form>
    <div class="row">${orders.map((order) => orderButton(session, id, ...order))}</div>`;
}

function tagSection(session, { id, latest }) {
  const named = Object.entries(latest.mind?.tags ?? {});
  const tags = named.map(([tag, known]) => [tag, `${known?.name} (${known?.role}, ${tag})`]);
  const name = ({ name, role, tag }) => {
    const label = `Name ${tag || "the next tag shown"} ${name}`;
    session.order(id, label, { do: "name_tag", name, role, tag: tag || null });
  };
  return html`
    <h3>Name a tag</h3>
    <form class="row naming" @submit=${submitting(name)}>
      ${choiceField("tag", "Tag to name", [["", "The next tag shown"], ...tags])}
      ${textField("name", "Name of the tag", "its name")} ${choiceField("role", "Role", ROLES)}
      <button>Name</button>
    </form>`;
}
