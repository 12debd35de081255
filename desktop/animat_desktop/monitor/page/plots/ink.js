// The theme's colours and type, for a canvas, which cannot read CSS variables.

import { isDark } from "../views/theme.js";

const known = new Map();

export function ink(name) {
  const key = `${isDark()} ${name}`;
  if (!known.has(key)) {
    const probe = document.body.appendChild(document.createElement("i"));
    probe.style.color = `var(--${name})`;
    known.set(key, getComputedStyle(probe).color);
    probe.remove();
  }
  return known.get(key);
}

/** The size of the page's type and its family. The size grows with the screen. */
export function type() {
  const { fontSize, fontFamily } = getComputedStyle(document.documentElement);
  return { em: Number.parseFloat(fontSize), family: fontFamily };
}
