// What can be done only to a simulated robot. Walls, tags and carrying are the map's tools.

import { list } from "../data/values.js";
import { html, nothing } from "../draw.js";
import { download } from "../views/download.js";
import { menu, orderButton } from "../views/orders.js";

const SPEEDS = [1, 2, 5, 10, 20, 50];
const LARGEST_MAZE_BYTES = 170_000; // As base64, it must fit one order.

export function simulatorSection(session, watch) {
  const { id, latest } = watch;
  const { world } = latest;
  const button = (label, order) => orderButton(session, id, label, order);
  const speeds = [...new Set([...SPEEDS, world.speed])].sort((a, b) => a - b);
  const speedMenu = menu(
    "Simulation speed",
    speeds.map((speed) => [speed, `Speed ${speed}×`]),
    world.speed,
    (speed) => session.order(id, `Speed ${speed}×`, { do: "sim.speed", speed: Number(speed) }),
  );
  const door = (door) => {
    const shut = list(world.shut).includes(door);
    return button(`${shut ? "Open" : "Shut"} door ${door}`, { do: "sim.door", door, shut: !shut });
  };
  const show = (thing) => button(`Show ${thing?.label}`, { do: "sim.show", tag: thing?.tag });
  const press = (key) =>
    button(`Press ${key === "enter" ? "centre" : key}`, { do: "sim.press", button: key });
  return html`
    <h3>Simulator</h3>
    <div class="row">
      ${button("Hold up an obstacle", { do: "sim.obstacle" })} ${list(world.can_show).map(show)}
    </div>
    <div class="row">${list(world.can_press).map(press)}</div>
    ${teacherMenu(session, watch)}
    <div class="row">
      ${speedMenu} ${list(world.doors).map(door)} ${world.maze ? mazeButtons(session, watch) : nothing}
      ${world.can_restart ? button("Restart its program", { do: "sim.restart" }) : nothing}
    </div>`;
}

/** Who gives the trials, in a task that is taught. */
function teacherMenu(session, { id, latest }) {
  const { teacher, experimenter } = latest.world;
  if (!teacher) return nothing;
  const choices = [
    ["you", "You give the trials"],
    ["person", `${experimenter ?? "A simulated person"} gives the trials`],
  ];
  const change = (who) => session.order(id, new Map(choices).get(who), { do: "sim.teacher", who });
  return menu("Who gives the trials", choices, teacher, change);
}

function mazeButtons(session, watch) {
  const save = () =>
    download(new Blob([watch.latest.world?.maze_text], { type: "text/plain" }), "maze.txt");
  const load = async ({ target }) => {
    const [file] = target.files;
    if (!file) return;
    if (file.size > LARGEST_MAZE_BYTES) watch.tell(`${file.name} is too large to be a maze.`);
    else {
      // The bytes go as they are, since the simulator knows how spreadsheets save text.
      const bytes = new Uint8Array(await file.arrayBuffer());
      const data = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
      session.order(watch.id, `Load ${file.name}`, { do: "sim.maze", data });
    }
    target.value = "";
  };
  return html`
    <button title="The robot forgets what it has learned"
      @click=${({ target }) => target.nextElementSibling.click()}>Load a maze</button>
    <input type="file" hidden aria-label="Maze file" @change=${load}>
    <button @click=${save}>Save the maze</button>`;
}
