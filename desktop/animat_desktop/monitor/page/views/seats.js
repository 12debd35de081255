// A list whose items stay where they are for as long as the pointer or the focus is among them.

/**
 * Gives a function from a Map of the items, in their proper order, to their seats.
 * While `selector` is in use, one that has gone leaves its seat empty, and a new one goes last.
 */
export function seating(selector) {
  let seats = new Map();
  return (items) => {
    const inUse = document.querySelector(`${selector}:is(:hover, :focus-within)`);
    const before = inUse ? [...seats].map(([key, { item }]) => [key, { item, gone: true }]) : [];
    seats = new Map([...before, ...[...items].map(([key, item]) => [key, { item, gone: false }])]);
    return [...seats.values()];
  };
}
