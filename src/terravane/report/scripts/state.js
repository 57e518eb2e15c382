/** What the player has chosen to see. */

import { all } from "report/dom.js";

/** @param {string} name */
function checked(name) {
  const inputs = all(`input[name="${name}"]`, HTMLInputElement);
  return inputs.filter((input) => input.defaultChecked).map((input) => input.value);
}

/** As the page was written. @type {Readonly<State>} */
export const initial = {
  view: /** @type {View} */ (checked("view")[0]),
  scenario: 0,
  after: true,
  day: Number(all("#day", HTMLInputElement)[0]?.defaultValue ?? 0),
  marks: new Set(checked("mark")),
  underground: false,
  aether: false,
  selected: null,
  found: null,
};

/** @type {Readonly<State>} */
export const state = { ...initial };

/** @type {((changes: Partial<State>) => void)[]} */
const listeners = [];

/** @param {(changes: Partial<State>) => void} listener */
export function onChange(listener) {
  listeners.push(listener);
}

/** @param {Partial<State>} changes */
export function update(changes) {
  Object.assign(state, changes);
  for (const listener of listeners) listener(changes);
}
