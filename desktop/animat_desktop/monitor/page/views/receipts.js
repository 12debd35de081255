// Each order with the robots' answers to it, and news of restarts.

import { EVERYONE } from "../data/receipts.js";
import { html, nothing, redraw } from "../draw.js";
import { plural, together } from "../words/format.js";
import { icon, iconButton } from "./icons.js";
import { robotHash } from "./links.js";

const ICONS = { sent: "waiting", done: "done" };
const dismissed = new Set();

export function receipts(session, route) {
  const orders = session.receipts.shown.map((receipt) =>
    slip(
      `receipt ${receipt.state}`,
      ICONS[receipt.state] ?? "warning",
      () => session.receipts.dismiss(receipt),
      [
        html`<b>${receipt.label}</b>`,
        answers(receipt, session.lost).map((line) => html`<p>${line}</p>`),
      ],
    ),
  );
  const news = restarts(session, route).filter(([key]) => !dismissed.has(key));
  const dismiss = (key) => () => redraw(dismissed.add(key));
  return [news.map(([key, text]) => slip("news", "warning", dismiss(key), text)), orders];
}

const slip = (kind, picture, dismiss, content) => html`
  <div class=${kind}>${icon(picture)}<div>${content}</div>${iconButton("close", "Dismiss", dismiss)}</div>`;

function answers({ rows, stop }, monitorLost) {
  const named = (state) => rows.filter((row) => row.state === state);
  const names = (some) => together(some.map(({ id }) => id));
  const [waiting, silent] = [named("sent"), named("silent")];
  const done = named("done").filter(({ error }) => !error);
  const remarks = [...named("done").filter(({ error }) => error), ...named("overruled")];
  const all = plural(rows.length, "robot");
  const share = done.length < rows.length ? `${done.length} of ${all}` : all;
  const lines = [
    !rows.length && "No robot is connected.",
    done.length && `Acknowledged by ${rows.length > 1 ? share : names(done)}.`,
    ...remarks.map(({ id, error }) => `${id}: ${error}`),
    waiting.length && `Waiting for ${waiting.length > 3 ? waiting.length : names(waiting)}…`,
    ...named("refused").map(({ id, error }) => `Not done by ${id}. ${error}`),
    silent.length && `No answer from ${names(silent)}.`,
    (silent.length || !rows.length) && monitorLost && "The page has no connection to the monitor.",
    silent.length && (stop ? "It is sent again until answered." : "It may have been done."),
    stop === EVERYONE && "Any other that is running will be stopped when it connects.",
  ];
  return lines.filter(Boolean);
}

/** Pairs of a key and a text: for the monitor, and for each robot on show that has an earlier run. */
function restarts(session, route) {
  const files = session.monitor?.recalled ?? [];
  const monitor = html`<b>The monitor was restarted.</b>
    ${files.length ? html`<p>What came before is in ${together(files)}.</p>` : nothing}`;
  const news = session.restarted ? [[session.monitor?.started, monitor]] : [];
  for (const robot of session.present.filter(({ id }) => route.watched.includes(id))) {
    const before = session.earlierRuns(robot).at(-1);
    if (!before) continue;
    const what = before.boot === robot.boot ? "was running before this monitor" : "has restarted";
    const text = html`<b>${robot.id} ${what}.</b>
      <p>What came before is in <a href=${robotHash(before.id)}>${before.id}</a>.</p>`;
    news.push([robot.boot, text]);
  }
  return news;
}
