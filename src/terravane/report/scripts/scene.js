/** The planes that the chosen view needs, and what they say about a tile. */

import { loadPlane, report } from "report/data.js";

/** @typedef {import("report/data.js").Plane} Plane */

/**
 * @typedef {object} Scene
 * @property {Plane} tiles The world as this view shows it.
 * @property {boolean} converted Whether that is after the sample conversion.
 * @property {Plane | null} chances
 * @property {Plane | null} arrivals
 * @property {Plane | null} works
 * @property {State} chosen
 */

/** @param {State} state @returns {Promise<Scene>} */
export async function sceneFor(state) {
  const chosen = { ...state };
  const { view, after, scenario } = chosen;
  const future = view === "spread" || (view === "sample" && after);
  // A search of tiles is of the world as it is.
  const converted = report.hasSample && future && !chosen.found?.kinds;
  const [tiles, chances, arrivals, works] = await Promise.all([
    loadPlane(converted ? "sample" : "tiles"),
    report.forecast && loadPlane(`chances-${view === "forecast" ? scenario : 0}`),
    view === "spread" ? loadPlane("arrivals") : null,
    view === "quarantine" ? loadPlane("works") : null,
  ]);
  return { tiles, converted, chances, arrivals, works, chosen };
}

/** Where each biome's chance lies in a value of the plane of chances. */
export const HALLOW_BYTE = 0;
export const EVIL_BYTE = 8;

const STEP = report.forecast?.step ?? 1;

/** A chance, read between the four nearest samples.
 * @param {Plane} chances @param {number} byte @param {number} x @param {number} y */
export function chanceAt(chances, byte, x, y) {
  const column = (x / STEP) | 0;
  const row = (y / STEP) | 0;
  const across = x - column * STEP;
  const down = y - row * STEP;
  const upper =
    ((chances.at(column, row) >> byte) & 255) * (STEP - across) +
    ((chances.at(column + 1, row) >> byte) & 255) * across;
  const lower =
    ((chances.at(column, row + 1) >> byte) & 255) * (STEP - across) +
    ((chances.at(column + 1, row + 1) >> byte) & 255) * across;
  return (upper * (STEP - down) + lower * down) / (255 * STEP * STEP);
}

/** The biome in a value of the plane of arrivals, or 0. @param {number} arrival */
export function biomeOf(arrival) {
  return arrival & 3;
}

/** @param {number} arrival */
export function dayOf(arrival) {
  return arrival >> 2;
}
