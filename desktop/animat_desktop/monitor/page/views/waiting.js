// What is shown before there is any robot.

import { html, nothing } from "../draw.js";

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
