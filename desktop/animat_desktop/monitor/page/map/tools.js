// What a click on a cell does.

import { choose, chosen } from "../data/choices.js";
import { takes } from "../data/moment.js";
import { list } from "../data/values.js";
import { html, nothing } from "../draw.js";
import { groundOf } from "./ground.js";
import { placeName } from "./places.js";

const isAt = (cell) => (other) => other.row === cell.row && other.col === cell.col;

const marker = (kind, name, thing) => ({
  id: kind,
  name,
  hint: `Pick a cell to drop ${thing} on it, or to lift what is there.`,
  offered: ({ world }) => list(world?.can_lay).includes(kind),
  order: (cell, { marks }) => {
    const lying = marks.find((mark) => mark.kind !== "start" && isAt(cell)(mark));
    const tag = kind === "food" ? kind : `tag:${placeName(cell)}`;
    const label = lying ? `Lift the ${lying.kind} from` : `Drop ${thing} on`;
    return [`${label} ${placeName(cell)}`, { do: "sim.tag", ...cell, tag: lying ? null : tag }];
  },
});

// Each tool's `order` gives the receipt's label and the order for a cell.
const TOOLS = [
  { id: "look", name: "Inspect", hint: "Pick a cell to list its μ-hypotheses." },
  {
    id: "goal",
    name: "Goal",
    hint: "Pick a cell to send the robot there.",
    offered: (state) => takes(state, "goal"),
    order: (cell) => [`Go to ${placeName(cell)}`, { do: "goal", place: placeName(cell) }],
  },
  {
    id: "wall",
    name: "Wall or door",
    hint: "Pick a cell to build or remove a wall, or to shut or open a door.",
    offered: ({ world }) => world?.maze,
    order: (cell, { doors, walls }) => {
      const door = doors.find(isAt(cell));
      if (door) {
        const order = { do: "sim.door", door: door.symbol, shut: !door.shut };
        return [`${door.shut ? "Open" : "Shut"} door ${door.symbol}`, order];
      }
      const wall = !walls.some(isAt(cell));
      const label = `${wall ? "Build a" : "Remove the"} wall on ${placeName(cell)}`;
      return [label, { do: "sim.wall", ...cell, wall }];
    },
  },
  marker("food", "Food", "food"),
  marker("tag", "Tag", "a place tag"),
  {
    id: "carry",
    name: "Carry",
    hint: "Pick a cell to put the robot down on it. It is told only of the start.",
    offered: ({ world }) => world?.maze,
    order: (cell) => [`Carry to ${placeName(cell)}`, { do: "sim.carry", ...cell }],
  },
];

function toolsFor({ latest, obeys }) {
  return TOOLS.filter(({ offered }) => !offered || (obeys && offered(latest)));
}

function toolInHand(watch) {
  return toolsFor(watch).find(({ id }) => id === chosen.tool) ?? TOOLS[0];
}

export function useTool(session, watch, cell) {
  const { order } = toolInHand(watch);
  if (order) session.order(watch.id, ...order(cell, groundOf(watch.latest)));
  else choose({ cell: placeName(cell), tab: "links" });
}

export function toolBar(watch) {
  const tools = toolsFor(watch);
  const inHand = toolInHand(watch);
  if (tools.length < 2) return nothing;
  const button = (tool) => html`
    <button aria-pressed=${tool === inHand} title=${tool.hint}
      @click=${() => choose({ tool: tool.id })}>${tool.name}</button>`;
  return html`
    <div class="tools">
      <div class="segmented" role="group" aria-label="What a click on the map does">
        ${tools.map(button)}
      </div>
      <span class="hint">${inHand.hint}</span>
    </div>`;
}
