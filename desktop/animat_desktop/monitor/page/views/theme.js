// Light or dark: as the system has it, until the viewer chooses.

import { keep, kept } from "../data/choices.js";
import { redraw } from "../draw.js";

const system = matchMedia("(prefers-color-scheme: dark)");
system.addEventListener("change", redraw);

export const isDark = () => (kept.theme ? kept.theme === "dark" : system.matches);
export const switchTheme = () => keep({ theme: isDark() ? "light" : "dark" });

export function applyTheme() {
  document.documentElement.style.colorScheme = isDark() ? "dark" : "light";
}
