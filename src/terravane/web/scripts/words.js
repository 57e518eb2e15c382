/** Numbers in words. */

/** @param {number} count */
export function grouped(count) {
  return count.toLocaleString("en-US");
}

/** @param {number} count @param {string} noun */
export function counted(count, noun) {
  return `${grouped(count)} ${noun}${count === 1 ? "" : "s"}`;
}
