// What is shown before there is any robot, or in place of one that is not there.

import { html, nothing } from "../draw.js";
import { robotHash } from "./links.js";

export function absent({ monitor, present }, name) {
  if (!monitor) return nothing;
  const namesake = present.find(({ id }) => id === name);
  return html`
    <section class="waiting">
      <h2 class="title">${name} is not connected</h2>
      <p>It appears here as soon as it is heard from.</p>
      ${namesake ? html`<p><a href=${robotHash(name)}>Another robot called ${name}</a> is connected.</p>` : nothing}
    </section>`;
}

export function waiting({ monitor, replay }) {
  if (!monitor) return nothing;
  if (replay)
    return html`<section class="waiting"><h2 class="title">This recording holds no run.</h2></section>`;
  return html`
    <section class="waiting">
      <img src="/page/icon.svg" alt="">
      <h2 class="title">Waiting for a robot</h2>
      <p>It appears here as soon as its program starts.</p>
      <dl>
        <dt>With a brick</dt><dd><code>animat deploy --run</code></dd>
        <dt>Without one</dt><dd><code>animat demo</code></dd>
      </dl>
    </section>`;
}
