// The address's fragment says which view is shown, so that Back works and a view can be shared.
// It names a robot by who it is, so a view never moves from one real robot to another by itself.

import { classroom } from "./classroom.js";
import { robotHash } from "./links.js";
import { robotView } from "./robot.js";
import { stories } from "./stories.js";
import { absent, waiting } from "./waiting.js";

/** {hash, watched: the robots to follow closely, robot: the one in full view, view}. */
export function currentRoute(session) {
  const { present } = session;
  const asked = new URLSearchParams(location.hash.slice(1));
  const plain = (hash, view) => ({ hash, watched: [], view });
  if (asked.has("robot")) {
    const robot = find(session, asked);
    if (robot) return fullView(session, robot, asked.get("with"));
    if (!isStaged(session)) return plain(location.hash, () => absent(session, asked.get("robot")));
  }
  if (!session.robots.size) return plain(location.hash, () => waiting(session));
  if (present.length === 1 && !asked.has("classroom") && !asked.has("both")) {
    return fullView(session, present[0]);
  }
  if (present.length === 2 && !asked.has("classroom")) {
    return { hash: "#both", watched: present.map(({ id }) => id), view: () => stories(session) };
  }
  // A class stays a class when robots are removed, or other buttons would come under the pointer.
  const pinned = present.length > 2 ? "#classroom" : null;
  return { ...plain(asked.has("both") ? "#both" : "#classroom", () => classroom(session)), pinned };
}

/** Simulations and recordings are new each time, and an order to the wrong one does no harm. */
const isStaged = ({ replay, present }) =>
  replay || (present.length > 0 && present.every(({ simulated }) => simulated));

function find(session, asked) {
  const name = asked.get("robot");
  if (!asked.has("is") || isStaged(session)) {
    const recorded = session.replay ? session.present : [];
    return session.robots.get(name) ?? recorded.find((run) => run.name === name);
  }
  const isAsked = ({ key, earlier, boot }) =>
    key === asked.get("is") && (earlier ? boot : null) === asked.get("run");
  const found = [...session.robots.values()].filter(isAsked);
  return found.find(({ id }) => id === name) ?? found[0];
}

function fullView(session, { id, key, earlier, boot }, other) {
  const rival = other !== id && session.robots.has(other) ? [other] : [];
  const view = () => robotView(session, id, session.watches.get(rival[0]));
  const who = !isStaged(session) && { is: key, ...(earlier && { run: boot }) };
  const pinned = `#${new URLSearchParams({ robot: id, ...who, ...(other && { with: other }) })}`;
  return { hash: robotHash(id), pinned, watched: [id, ...rival], robot: id, view };
}

/** Write down whom the view shows. */
export function pinRoute({ pinned }) {
  if (pinned && pinned !== location.hash) history.replaceState(null, "", pinned);
}
