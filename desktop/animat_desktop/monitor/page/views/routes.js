// The address's fragment says which view is shown, so that Back works and a view can be shared.

import { chosen } from "../data/choices.js";
import { classroom } from "./classroom.js";
import { robotHash } from "./links.js";
import { robotView } from "./robot.js";
import { stories } from "./stories.js";
import { waiting } from "./waiting.js";

/** {hash, watched: the robots to follow closely, robot: the one in full view, view}. */
export function currentRoute(session) {
  const ids = [...session.robots.keys()];
  const asked = new URLSearchParams(location.hash.slice(1));
  if (!ids.length) return { hash: location.hash, watched: [], view: () => waiting(session) };
  if (ids.includes(asked.get("robot"))) return fullView(session, asked.get("robot"));
  if (ids.length === 1) return fullView(session, ids[0]);
  if (ids.length === 2 && !asked.has("classroom")) {
    return { hash: "#both", watched: ids, view: () => stories(session) };
  }
  return { hash: "#classroom", watched: [], view: () => classroom(session) };
}

function fullView(session, id) {
  const rival = chosen.compare !== id && session.robots.has(chosen.compare) ? [chosen.compare] : [];
  const view = () => robotView(session, id, session.watches.get(rival[0]));
  return { hash: robotHash(id), watched: [id, ...rival], robot: id, view };
}

/** Once someone is at work in a view, another robot's joining does not replace it. */
export function pinRoute({ hash }) {
  if (!location.hash && hash) history.replaceState(null, "", hash);
}
