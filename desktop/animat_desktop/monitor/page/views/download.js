// Hands the viewer a file. The browser makes its name safe for the file system.

export function download(blob, name) {
  const href = URL.createObjectURL(blob);
  Object.assign(document.createElement("a"), { href, download: name }).click();
  URL.revokeObjectURL(href);
}

/** Saves what the monitor has at this address. Resolves to why it could not, or to null. */
export async function downloadFrom(address, name) {
  try {
    const response = await fetch(address);
    if (!response.ok) return await response.text();
    download(await response.blob(), name);
    return null;
  } catch {
    return "The monitor does not answer.";
  }
}
