// The panels beside the plots, one at a time.

import { choose, chosen } from "../data/choices.js";
import { html } from "../draw.js";
import { healthPanel } from "./health.js";
import { linksPanel } from "./links.js";
import { logPanel } from "./log.js";
import { networkPanel } from "./network.js";
import { settingsPanel } from "./settings.js";
import { teachPanel } from "./teach.js";

const TABS = [
  { id: "teach", name: "Teach", panel: teachPanel, control: true },
  { id: "links", name: "Links", panel: linksPanel },
  { id: "network", name: "Cues", panel: networkPanel },
  { id: "log", name: "Log", panel: logPanel },
  { id: "settings", name: "Settings", panel: settingsPanel },
  { id: "health", name: "Health", panel: healthPanel },
];
const MOVES = { ArrowLeft: -1, ArrowRight: 1 };

export function sidePanels(session, robot, watch) {
  const tabs = TABS.filter((tab) => watch.obeys || !tab.control);
  const usual = watch.state.mind?.links?.length ? "links" : "network";
  const named = (id) => tabs.find((tab) => tab.id === id);
  const open = named(chosen.tab) ?? named(usual);
  const move = ({ key, currentTarget }) => {
    if (!MOVES[key]) return;
    const index = (tabs.indexOf(open) + MOVES[key] + tabs.length) % tabs.length;
    choose({ tab: tabs[index].id });
    currentTarget.children[index].focus();
  };
  const button = (tab) => html`
    <button role="tab" aria-selected=${tab === open} tabindex=${tab === open ? 0 : -1}
      @click=${() => choose({ tab: tab.id })}>${tab.name}</button>`;
  return html`
    <section class="card side">
      <div role="tablist" aria-label="Panels" @keydown=${move}>${tabs.map(button)}</div>
      <div role="tabpanel" aria-label=${open.name}>${open.panel({ session, robot, watch })}</div>
    </section>`;
}
