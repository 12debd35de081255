// The bar that is always there: where to go, the monitor's own state, and Stop all.

import { html, nothing } from "../draw.js";
import { help } from "./help.js";
import { icon, iconButton } from "./icons.js";
import { robotHash } from "./links.js";
import { menu } from "./orders.js";
import { seating } from "./seats.js";
import { switchTheme } from "./theme.js";

const MOST_LINKED = 4; // More robots than this are chosen from a menu.
const seat = seating("#top nav");

export function topBar(session, route) {
  return html`
    <h1 class="brand"><img src="/page/icon.svg" alt="">animat</h1>
    <nav aria-label="Views">${navigation(session, route)}</nav>
    <span class="monitor-state" role="status">${monitorState(session)}</span>
    <button class="quiet square" popovertarget="help" title="Help" aria-label="Help">${icon("help")}</button>
    ${iconButton("theme", "Switch between light and dark", switchTheme)}
    ${
      session.control
        ? html`<button class="stop-all" title="Shift S" @click=${() => session.stopAll()}>${icon("stop")}Stop all</button>`
        : nothing
    }
    ${help(session)}`;
}

function navigation(session, route) {
  const ids = session.present.map(({ id }) => id);
  if (session.robots.size < 2 && (route.robot || !ids.length)) return nothing;
  const link = (hash, text) =>
    html`<a href=${hash} aria-current=${hash === route.hash ? "page" : nothing}>${text}</a>`;
  const open = (id) => location.assign(robotHash(id));
  const choices = [["", "One robot…"], ...ids.map((id) => [id, id])];
  const links = [
    ...(ids.length === 2 ? [["#both", "Both"]] : []),
    ["#classroom", session.replay ? "All runs" : "Classroom"],
    ...(ids.length <= MOST_LINKED ? ids.map((id) => [robotHash(id), id]) : []),
  ];
  const items = new Map(links.map(([hash, text]) => [hash, link(hash, text)]));
  if (ids.length > MOST_LINKED) {
    items.set("menu", menu("Robot", choices, route.robot ?? "", open));
  }
  return seat(items).map(({ item }) => item);
}

function monitorState({ hello, monitor, lost, replay, control }) {
  const alarm = (text) => html`<span class="chip bad">${icon("warning")}${text}</span>`;
  if (lost) return alarm("The monitor does not answer. Trying again…");
  if (!monitor) return nothing;
  if (monitor.problem) return alarm(monitor.problem);
  if (replay) return html`<span class="chip">Replay</span>`;
  if (!monitor.broker) return alarm("The monitor has lost its broker.");
  const query = new URLSearchParams(location.search);
  if (monitor.warning) return alarm(monitor.warning);
  if (!control && query.has("token") && !query.has("view")) {
    return alarm("Read-only: this address is out of date. Open the one that animat printed last.");
  }
  return html`
    ${hello.recording ? html`<span class="recording" title=${hello.recording}>Recording</span>` : nothing}
    ${control ? nothing : html`<span class="chip">Read-only view</span>`}`;
}
