// What can be done only to a simulated robot. Walls, tags and carrying are the map's tools.

import { html, nothing } from "../draw.js";
import { groundOf } from "../map/ground.js";
import { download } from "../views/download.js";
import { menu, orderButton } from "../views/orders.js";

const SPEEDS = [1, 2, 5, 10, 20, 50];
const SPARE_TAGS = [
  ["A", "A"],
  ["B", "B"],
]; // The simulator makes a tag for a new name.

export function simulatorSection(session, { id, latest }) {
  const { world, mind } = latest;
  const button = (label, order) => orderButton(session, id, label, order);
  const speeds = [...new Set([...SPEEDS, world.speed])].sort((a, b) => a - b);
  const setSpeed = (speed) =>
    session.order(id, `Speed ${speed}×`, { do: "sim.speed", speed: Number(speed) });
  const doors = new Map(groundOf(latest).doors.map(({ symbol, shut }) => [symbol, shut]));
  const named = Object.entries(mind?.tags ?? {}).filter(([, { role }]) => role === "cue");
  const held = named.length ? named.map(([tag, { name }]) => [tag, name]) : SPARE_TAGS;
  const tags = latest.telemetry?.task === "forage" ? [] : held; // A forager's reader faces the floor.
  const save = () => download(new Blob([world.maze_text], { type: "text/plain" }), "maze.txt");
  return html`
    <h3>Simulator</h3>
    <div class="row">
      ${menu(
        "Simulation speed",
        speeds.map((speed) => [speed, `Speed ${speed}×`]),
        world.speed,
        setSpeed,
      )}
      ${[...doors].map(([door, shut]) => button(`${shut ? "Open" : "Shut"} door ${door}`, { do: "sim.door", door, shut: !shut }))}
      ${tags.map(([tag, name]) => button(`Show tag ${name}`, { do: "sim.show", tag }))}
      ${button("Hold up an obstacle", { do: "sim.obstacle" })}
      ${world.maze_text ? html`<button @click=${save}>Save the maze</button>` : nothing}
    </div>`;
}
