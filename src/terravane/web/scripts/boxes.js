/** Rectangles, of tiles or of pixels. The right and bottom edges are outside. */

/** @param {Box} box @param {number} x @param {number} y */
export function holds([left, top, right, bottom], x, y) {
  return left <= x && x < right && top <= y && y < bottom;
}

/** @param {Box} a @param {Box} b */
export function overlap(a, b) {
  return a[0] < b[2] && b[0] < a[2] && a[1] < b[3] && b[1] < a[3];
}

/** @param {Box} box @param {number} margin @returns {Box} */
export function grown([left, top, right, bottom], margin) {
  return [left - margin, top - margin, right + margin, bottom + margin];
}

/** @param {Point} point @param {number} reach @returns {Box} */
export function around({ x, y }, reach) {
  return grown([x, y, x, y], reach);
}

/** As the canvas takes it. @param {Box} box @returns {[number, number, number, number]} */
export function rect([left, top, right, bottom]) {
  return [left, top, right - left, bottom - top];
}

/** @param {number} value @param {number} least @param {number} most */
export function clamp(value, least, most) {
  return Math.min(Math.max(value, least), most);
}

/** The tiles between two corners, both included. @param {Point} a @param {Point} b @returns {Box} */
export function spanning(a, b) {
  return [Math.min(a.x, b.x), Math.min(a.y, b.y), Math.max(a.x, b.x) + 1, Math.max(a.y, b.y) + 1];
}

/** @param {Box} box @returns {Point} */
export function middle([left, top, right, bottom]) {
  return { x: (left + right - 1) >> 1, y: (top + bottom - 1) >> 1 };
}
