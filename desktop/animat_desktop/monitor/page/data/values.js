// Any field of a robot's message may be missing, or of another type than it should be.

export const isNumber = Number.isFinite;
export const list = (value) => (Array.isArray(value) ? value : []);
export const clamp = (value, low, high) => Math.min(high, Math.max(low, value));
