/** The shape of each kind of pin, on the map and in lists alike. */

const DOT = "M-4.5 0A4.5 4.5 0 1 1 4.5 0 4.5 4.5 0 1 1-4.5 0Z";
const SHAPES = new Map([
  ["town", "M0-7 7 0H5V6H-5V0H-7Z"],
  ["pylon", "M0-7 4.5 0 0 7-4.5 0Z"],
  ["spawn", "M-4-7H6L3.5-3.5 6 0H-2V7H-4Z"],
  ["dungeon", "M-6-6H-3V-3H-1.5V-6H1.5V-3H3V-6H6V6H-6Z"],
  ["aether", "M0-8 2.2-2.2 8 0 2.2 2.2 0 8-2.2 2.2-8 0-2.2-2.2Z"],
  ["leak", "M0-6 6 5H-6Z"],
  ["work", "M-3-3H3V3H-3Z"],
  ["chest", "M-6-4H6V5H-6Z"],
]);
const SVG = "http://www.w3.org/2000/svg";

/** A path about the origin, 16 pixels across at most. @param {string} kind */
export function shapeOf(kind) {
  return SHAPES.get(kind) ?? DOT;
}

/** @param {string} kind */
export function icon(kind) {
  const picture = document.createElementNS(SVG, "svg");
  picture.setAttribute("viewBox", "-8 -8 16 16");
  picture.classList.add("icon");
  picture.ariaHidden = "true";
  picture.appendChild(document.createElementNS(SVG, "path")).setAttribute("d", shapeOf(kind));
  return picture;
}
