// Joins the session to the views.

import { choose } from "./data/choices.js";
import { Session } from "./data/session.js";
import { drawWith, render } from "./draw.js";
import { heedLateQuery } from "./views/links.js";
import { receipts } from "./views/receipts.js";
import { currentRoute, pinRoute } from "./views/routes.js";
import { onShortcut } from "./views/shortcuts.js";
import { applyTheme } from "./views/theme.js";
import { topBar } from "./views/top-bar.js";

const session = new Session();
const [top, view, answers] = ["top", "view", "receipts"].map((id) => document.getElementById(id));

drawWith(() => {
  heedLateQuery(); // Before the route is pinned, which rewrites the fragment.
  const route = currentRoute(session);
  pinRoute(route);
  session.watch(route.watched);
  applyTheme();
  // These come first, so that Stop works whatever a robot's data does to the view.
  render(topBar(session, route), top);
  render(receipts(session, route), answers);
  render(route.view(), view);
});

addEventListener("hashchange", () => choose({ cell: null, link: null }));
addEventListener("keydown", (event) => onShortcut(event, session, currentRoute(session)));
