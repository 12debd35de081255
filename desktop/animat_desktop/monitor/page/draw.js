// The page is a function of its data, drawn again on the frame after anything changes.
// Templates put values in as text, never as markup, so a name cannot become code.

export { html, nothing, render, svg } from "./vendor/lit-html/lit-html.js";

let draw;
let due = false;

export function drawWith(drawPage) {
  draw = drawPage;
  redraw();
}

export function redraw() {
  if (due) return;
  due = true;
  requestAnimationFrame(() => {
    due = false;
    draw();
  });
}

/** A cache for what is costly to draw: one value for each owner, kept while its inputs last. */
export function cache() {
  const entries = new WeakMap();
  return (owner, inputs, make) => {
    let entry = entries.get(owner);
    if (!entry || inputs.some((input, index) => input !== entry.inputs[index])) {
      entry = { inputs, value: make() };
      entries.set(owner, entry);
    }
    return entry.value;
  };
}
