// Fields whose text outlasts a change of panel or of view.

import { html } from "../draw.js";

const drafts = new Map();

/** What was last typed or chosen in the field with this label. */
const draft = (label) => drafts.get(label) ?? "";

/** An input listener that keeps a field's value under its label. */
const keepDraft = ({ target }) => drafts.set(target.ariaLabel, target.value);

export const textField = (name, label, example) => html`
  <input name=${name} required aria-label=${label} placeholder=${example}
    .value=${draft(label)} @input=${keepDraft}>`;

/** `options` are pairs of a value and its text. */
export const choiceField = (name, label, options) => html`
  <select name=${name} aria-label=${label} @input=${keepDraft}>
    ${options.map(([value, text]) => html`<option value=${value} .selected=${value === draft(label)}>${text}</option>`)}
  </select>`;
