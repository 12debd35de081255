// Small line drawings, on a grid of 16.

import { html } from "../draw.js";

const PATHS = {
  play: "M5 3l8 5-8 5z",
  pause: "M5 3v10M11 3v10",
  stop: "M4 4h8v8H4z",
  back: "M4 3.5v9M12.5 3.5L6.5 8l6 4.5z",
  on: "M12 3.5v9M3.5 3.5L9.5 8l-6 4.5z",
  closer: "M7 2.5a4.5 4.5 0 100 9 4.5 4.5 0 000-9M10.5 10.5L14 14M5 7h4M7 5v4",
  further: "M7 2.5a4.5 4.5 0 100 9 4.5 4.5 0 000-9M10.5 10.5L14 14M5 7h4",
  whole: "M2 3v10M14 3v10M4.5 8h7M6.5 6l-2 2 2 2M9.5 6l2 2-2 2",
  picture: "M8 2.5v7.5M5 7.5l3 3 3-3M3 13.5h10",
  theme: "M8 2a6 6 0 100 12A6 6 0 008 2v12M8 5h5M8 8h6M8 11h5",
  help: "M5.5 5.8a2.5 2.5 0 114 2c-.9.6-1.5 1-1.5 2.2M8 13v.01",
  done: "M3 8.5l3.5 3.5L13 4.5",
  close: "M4 4l8 8M12 4l-8 8",
  warning: "M8 2l6.5 11.5h-13zM8 6.5v3M8 11.5v.01",
  waiting: "M8 2a6 6 0 100 12A6 6 0 008 2M8 5v3l2 1.5",
};

export const icon = (name) =>
  html`<svg class="icon icon-${name}" viewBox="0 0 16 16" aria-hidden="true"><path d=${PATHS[name]} /></svg>`;

export const iconButton = (name, label, onClick) =>
  html`<button class="quiet square" title=${label} aria-label=${label} @click=${onClick}>${icon(name)}</button>`;
