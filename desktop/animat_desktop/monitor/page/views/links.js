// Addresses within the dashboard.

export const robotHash = (id) => `#${new URLSearchParams({ robot: id })}`;

export function csvAddress(robot, rows, [from, to]) {
  const query = new URLSearchParams(location.search);
  for (const [name, value] of Object.entries({ robot, rows, from, to })) query.set(name, value);
  return `/export.csv?${query}`;
}
