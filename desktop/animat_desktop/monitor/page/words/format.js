// Numbers and times as people read them.

import { isNumber } from "../data/values.js";

export const NONE = "–";

const whole = new Intl.NumberFormat("en", { maximumFractionDigits: 0 });
const tenths = new Intl.NumberFormat("en", { maximumFractionDigits: 1 });
const compact = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 3 });
const digits = new Intl.NumberFormat("en", {
  maximumSignificantDigits: 6,
  maximumFractionDigits: 0,
  roundingPriority: "morePrecision",
});
const collator = new Intl.Collator("en", { numeric: true });
const conjunction = new Intl.ListFormat("en-GB");

/** A cost or a count: 8.2, 21, 1,305, 2.5M. */
export function amount(value) {
  if (!isNumber(value)) return NONE;
  const size = Math.abs(value);
  return (size < 100 ? tenths : size < 1e5 ? whole : compact).format(value);
}

/** The order of names in which r2 comes before r10. */
export const byName = collator.compare;
export const brief = (value) => compact.format(value);
export const chance = (value) => (isNumber(value) ? value.toFixed(2) : NONE);
export const percent = (value) => (isNumber(value) ? `${Math.round(value * 100)}%` : NONE);
export const capital = (text) => text.charAt(0).toUpperCase() + text.slice(1);
export const together = (names) => conjunction.format(names.map(String));
export const plural = (count, noun, s = "s") => `${amount(count)} ${noun}${count === 1 ? "" : s}`;
export const shortened = (name) => (name.length > 12 ? `${name.slice(0, 11)}…` : name);

/** A number of any size, such as a task's own: 0.00125, 12,463. */
export const figure = (value) => (isNumber(value) ? digits.format(value) : NONE);

/** Seconds as 4:05, or 1:04:05. */
export function clock(seconds) {
  if (!isNumber(seconds)) return NONE;
  const pad = (part) => String(Math.floor(part) % 60).padStart(2, "0");
  const minutes = Math.floor(seconds / 60);
  const lead = minutes < 60 ? minutes : `${Math.floor(minutes / 60)}:${pad(minutes)}`;
  return `${lead}:${pad(seconds)}`;
}
