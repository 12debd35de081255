// Addresses within the dashboard.

export const robotHash = (id) => `#${new URLSearchParams({ robot: id })}`;

/** The table of a range of time, or with none of the whole run. */
export function csvAddress(robot, rows, range) {
  const part = range && { from: range[0], to: range[1] };
  const query = new URLSearchParams(location.search);
  for (const [name, value] of Object.entries({ robot, rows, ...part })) query.set(name, value);
  return `/export.csv?${query}`;
}
