// The settings and parameters that can be changed while the robot runs.

import { choose, chosen } from "../data/choices.js";
import { list } from "../data/values.js";
import { html, nothing } from "../draw.js";
import { menu } from "../views/orders.js";
import { PARAMETERS } from "../words/terms.js";

const YES_NO = [
  [true, "yes"],
  [false, "no"],
];
const LEARNERS = [
  ["expectancy", "Finding the way (expectancy)"],
  ["conditioning", "Learning from cues (conditioning)"],
];

export function settingsPanel({ session, watch }) {
  const { status } = watch.obeys ? watch.latest : watch.state;
  const values = status?.settings ?? {};
  const keeps = watch.obeys && !watch.latest.world?.maze; // Only a brick has a robot.ini.
  const keep = keeps && chosen.keep;
  const set = (name, value) => {
    const label = `Set ${name} to ${value}${keep ? ", and keep it" : ""}`;
    return session.order(watch.id, label, { do: "set", name, value, keep });
  };
  const group = (title, fields, open) => html`
    <details ?open=${open}>
      <summary>${title}</summary>
      <fieldset ?disabled=${!watch.obeys}>${fields.map((each) => field(each, set))}</fieldset>
    </details>`;
  const own = session.hello.settings
    .filter(({ name }) => list(status?.offers?.settings).includes(name))
    .map((setting) => ({ ...setting, label: setting.name, value: values[setting.name] }));
  return html`
    ${keeps ? keepBox() : nothing}
    ${group("This task", own, true)}
    ${LEARNERS.map(([learner, title]) => group(title, parametersOf(learner, values[learner]), false))}
    ${watch.obeys ? forgetButton(session, watch.id) : nothing}`;
}

/** The papers' own parameters first. */
function parametersOf(learner, values) {
  const explained = [...PARAMETERS.keys()].filter((label) => label in Object(values));
  return [...new Set([...explained, ...Object.keys(values ?? {}).sort()])].map((label) => ({
    name: `${learner}.${label}`,
    label,
    value: values[label],
    meaning: PARAMETERS.get(label),
  }));
}

function field({ name, label, value, meaning, allowed }, set) {
  const typed = ({ target }) => {
    // The robot reads the text as it reads robot.ini, and refuses what could mean two things.
    set(name, target.value.trim());
    target.value = value; // The field shows only what the robot has reported.
  };
  let control = html`<input aria-label=${label} .value=${String(value)} @change=${typed}>`;
  if (typeof value === "boolean") {
    control = menu(label, YES_NO, value, (choice) => set(name, choice === "true"));
  } else if (typeof value === "string" && allowed) {
    const choices = allowed.map((word) => [word, word]);
    control = menu(label, choices, value, (choice) => set(name, choice));
  }
  return html`<label class="setting"><span>${label}</span>${control}<small>${meaning}</small></label>`;
}

const keepBox = () => html`
  <label>
    <input type="checkbox" .checked=${chosen.keep} @change=${({ target }) => choose({ keep: target.checked })}>
    Keep my changes when the robot restarts
  </label>`;

function forgetButton(session, id) {
  const forget = ({ target }) => {
    target.closest("details").open = false;
    session.order(id, "Forget everything", { do: "forget" });
  };
  // No modal dialog asks for confirmation, as one would put Stop out of reach.
  return html`
    <details>
      <summary>Begin again</summary>
      <p class="hint">${id} loses all that it has learned. Its tags keep their names.</p>
      <button class="stop" @click=${forget}>Forget everything</button>
    </details>`;
}
