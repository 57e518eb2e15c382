/** The steps that the player has ticked off. The browser keeps them, if it is allowed to. */

/** @param {number} world Its id. @returns {import("web/panel.js").Ticks} */
export function ticksOf(world) {
  const key = `terravane ticks ${world}`;
  /** @type {Set<string>} */
  const done = new Set(attempt(() => JSON.parse(localStorage[key])));
  // A step is known by its words, so that it stays ticked when the plan round it changes.
  const words = (/** @type {RowData} */ row) => row.cells.map((cell) => cell.text).join(" ");
  return {
    has: (row) => done.has(words(row)),
    set(row, isDone) {
      if (isDone) done.add(words(row));
      else done.delete(words(row));
      attempt(() => localStorage.setItem(key, JSON.stringify([...done])));
    },
  };
}

/** @template T @param {() => T} action */
function attempt(action) {
  try {
    return action();
  } catch {
    return undefined;
  }
}
