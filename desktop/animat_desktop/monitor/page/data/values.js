// Any field of a robot's message may be missing, or of another type than it should be.

export const isNumber = Number.isFinite;
export const list = (value) => (Array.isArray(value) ? value : []);
export const clamp = (value, low, high) => Math.min(high, Math.max(low, value));

// An object with one of these keys would pass for more than data, and could not be shown as text.
const RESERVED = /toString|nodeType|_\$lit/;
const unreserved = (key, value) => (RESERVED.test(key) ? undefined : value);

export const parse = (text) => JSON.parse(text, RESERVED.test(text) ? unreserved : undefined);

/** The objects in what should be a list of them. */
export const objects = (value) => list(value).filter((item) => item instanceof Object);
