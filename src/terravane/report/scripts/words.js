/** Numbers and positions in words. */

import { report } from "report/data.js";

/** Rounded, but never to a certainty that it is not. @param {number} chance */
export function percent(chance) {
  if (chance > 0 && chance < 0.005) return "<1%";
  return chance >= 0.995 && chance < 1 ? ">99%" : `${Math.round(100 * chance)}%`;
}

/** @param {number} count */
export function grouped(count) {
  return count.toLocaleString("en-US");
}

/** @param {number} count @param {string} noun */
export function counted(count, noun) {
  return `${grouped(count)} ${noun}${count === 1 ? "" : "s"}`;
}

/** @param {Point} tile */
export function position({ x, y }) {
  return `${report.compass[x]}, ${report.depth[y]}`;
}
