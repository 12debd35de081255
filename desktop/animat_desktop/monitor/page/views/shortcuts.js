// Keys that work anywhere on the page, except while typing.

export const SHORTCUTS = [
  { keys: ["S"], name: "Shift S", does: "Stop every robot" },
  { keys: ["k", " "], name: "K or Space", does: "Pause or play the view", act: (p) => p.toggle() },
  { keys: ["j"], name: "J", does: "The decision before", act: (p) => p.step(-1) },
  { keys: ["l"], name: "L", does: "The next decision", act: (p) => p.step(1) },
  { keys: ["+", "="], name: "+", does: "Zoom in", act: (p) => p.zoomBy(0.5) },
  { keys: ["-"], name: "−", does: "Zoom out", act: (p) => p.zoomBy(2) },
  { keys: ["0"], name: "0", does: "Show the whole run", act: (p) => p.showAll() },
];

export function onShortcut(event, session, route) {
  const { target, shiftKey, ctrlKey, metaKey, altKey } = event;
  const key = shiftKey ? event.key?.toUpperCase() : event.key?.toLowerCase(); // Despite Caps Lock.
  const typing = target.matches("input:not([type=range], [type=checkbox]), textarea");
  const pressing = key === " " && target.matches("button, summary, input, select");
  const shortcut = SHORTCUTS.find(({ keys }) => keys.includes(key));
  if (!shortcut || typing || pressing || ctrlKey || metaKey || altKey) return;
  event.preventDefault();
  if (!shortcut.act) {
    if (session.control) session.stopAll();
    return;
  }
  for (const id of route.robot ? [route.robot] : route.watched) {
    const watch = session.watches.get(id);
    if (watch?.latest) shortcut.act(watch.playhead);
  }
}
