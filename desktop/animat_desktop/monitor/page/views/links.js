// Addresses within the dashboard.

export const robotHash = (id) => `#${new URLSearchParams({ robot: id })}`;

/** The table of a range of time, or with none of the whole run. */
export function csvAddress(robot, rows, range) {
  const part = range && { from: range[0], to: range[1] };
  const query = new URLSearchParams(location.search);
  for (const [name, value] of Object.entries({ robot, rows, ...part })) query.set(name, value);
  return `/export.csv?${query}`;
}

/** The address names the second run, so that a comparison outlasts a reload and can be shared. */
export function compareWith(id) {
  const asked = new URLSearchParams(location.hash.slice(1));
  if (id) asked.set("with", id);
  else asked.delete("with");
  location.assign(`#${asked}`);
}

/** What is typed at the end of the address, such as ?view, lands in its fragment. */
export function heedLateQuery() {
  const [hash, late] = location.hash.split("?");
  if (late === undefined) return;
  history.replaceState(null, "", `${location.search ? `${location.search}&` : "?"}${late}${hash}`);
  location.reload();
}
