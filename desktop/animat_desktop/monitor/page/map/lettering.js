// Text on the map. It is set large and scaled down, as browsers round or enlarge tiny type.

import { svg } from "../draw.js";

export const lettering = (kind, x, y, text) =>
  svg`<text class=${kind} transform="translate(${x} ${y}) scale(.01)">${text}</text>`;
