// The address's fragment says which view is shown, so that Back works and a view can be shared.
// It names a robot by who it is, so a view never moves to another robot by itself.

import { chosen } from "../data/choices.js";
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
    if (robot) return fullView(session, robot);
    return plain(location.hash, () => absent(session, asked.get("robot")));
  }
  if (!session.robots.size) return plain(location.hash, () => waiting(session));
  if (present.length === 1 && !location.hash) return fullView(session, present[0]);
  if (present.length === 2 && !asked.has("classroom")) {
    return { hash: "#both", watched: present.map(({ id }) => id), view: () => stories(session) };
  }
  // A class stays a class when robots are removed, or other buttons would come under the pointer.
  const pinned = present.length > 2 ? "#classroom" : null;
  return { ...plain(asked.has("both") ? "#both" : "#classroom", () => classroom(session)), pinned };
}

function find(session, asked) {
  const name = asked.get("robot");
  const recorded = session.replay && session.present.find((run) => run.name === name);
  if (!asked.has("is")) return session.robots.get(name) ?? recorded;
  const isAsked = ({ key, earlier, boot }) =>
    key === asked.get("is") && (earlier ? boot : null) === asked.get("run");
  const found = [...session.robots.values()].filter(isAsked);
  return found.find(({ id }) => id === name) ?? found[0];
}

function fullView(session, { id, key, earlier, boot }) {
  const rival = chosen.compare !== id && session.robots.has(chosen.compare) ? [chosen.compare] : [];
  const view = () => robotView(session, id, session.watches.get(rival[0]));
  const who = new URLSearchParams(earlier ? { is: key, run: boot } : { is: key });
  const hash = robotHash(id);
  return { hash, pinned: `${hash}&${who}`, watched: [id, ...rival], robot: id, view };
}

/** Write down whom the view shows. */
export function pinRoute({ pinned }) {
  if (pinned && pinned !== location.hash) history.replaceState(null, "", pinned);
}
