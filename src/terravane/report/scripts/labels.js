/** The names of places. Each takes the nearest free spot, or goes unnamed until there is room. */

import { around, clamp, grown, overlap } from "report/boxes.js";
import { camera } from "report/camera.js";
import { report } from "report/data.js";
import { css, make, one } from "report/dom.js";
import { PIN_REACH, pins } from "report/markers.js";
import { state } from "report/state.js";

const TIERS = [-1, -2, -3, -4, 1, 2];
const GAP = 3;
const FIRST_TIER = 14;
const LONGEST_LIFT = 130;
const MOST_LABELS = 40;

const layer = one("#labels", HTMLElement);
/** @type {Map<Place, {button: HTMLElement, width: number, height: number}>} */
const labels = new Map();

/** @param {Place} place */
function labelOf(place) {
  const known = labels.get(place);
  if (known) return known;
  const button = layer.appendChild(
    make("button", "label", place.name, make("b", "", place.chance)),
  );
  button.dataset.place = String(report.places.indexOf(place));
  button.tabIndex = -1; // The lists offer the same places to the keyboard.
  if (place.threat) button.style.setProperty("--key", css(report.biomes[place.threat].colour));
  const label = { button, width: button.offsetWidth, height: button.offsetHeight };
  labels.set(place, label);
  return label;
}

/** @param {CanvasRenderingContext2D} pen @param {Box[]} obstacles */
export function drawLabels(pen, obstacles) {
  const shown = pins();
  const taken = [...obstacles, ...shown.map(({ at }) => around(at, PIN_REACH))];
  const hit = state.found?.hits[state.found.current];
  if (hit && !state.found?.kinds) taken.push(grown(camera.toPixels(hit.box), PIN_REACH));
  const named = new Set();
  pen.beginPath();
  for (const { place, at } of shown) {
    if (named.size >= MOST_LABELS) break;
    const { button, width, height } = labelOf(place);
    const free = spotsFor(at, width, height).filter(
      (box) => !taken.some((other) => overlap(grown(box, GAP - 1), other)),
    );
    // Best is a spot that stands in the way of no other pin's line.
    const blocks = (/** @type {Box} */ box) =>
      shown.some(
        (pin) =>
          pin.place !== place &&
          box[0] < pin.at.x &&
          pin.at.x < box[2] &&
          Math.abs(pin.at.y - at.y) < LONGEST_LIFT,
      );
    const spot = free.find((box) => box[1] === free[0][1] && !blocks(box)) ?? free[0];
    if (!spot) continue;
    const end = spot[1] < at.y ? spot[3] : spot[1];
    // The line to a label is taken too, so that no later label lies across it.
    taken.push(spot, [at.x, Math.min(at.y, end), at.x + 1, Math.max(at.y, end)]);
    named.add(place);
    button.style.translate = `${Math.round(spot[0])}px ${Math.round(spot[1])}px`;
    pen.moveTo(at.x, at.y);
    pen.lineTo(at.x, end);
  }
  pen.lineWidth = 1;
  pen.strokeStyle = "rgb(255 255 255 / 60%)";
  pen.stroke();
  for (const [place, { button }] of labels) {
    button.hidden = !named.has(place);
    button.classList.toggle("selected", place === state.selected);
  }
}

/** @param {Point} at @param {number} width @param {number} height @returns {Box[]} */
function spotsFor({ x, y }, width, height) {
  // Where the world's top edge is near, labels go above it and leave the map clear.
  const toTop = y - camera.toPixel(0, 0).y;
  const lift = toTop < LONGEST_LIFT && y - toTop > 3 * height ? toTop + 6 : 0;
  return TIERS.flatMap((tier) => {
    const distance =
      Math.max(FIRST_TIER, tier < 0 ? lift : 0) + (Math.abs(tier) - 1) * (height + GAP);
    const top = tier < 0 ? y - distance - height : y + distance;
    if (top < 0 || top + height > camera.height) return [];
    return [x - width / 2, x - 8, x - width + 8].map((wanted) => {
      const left = clamp(wanted, GAP, camera.width - width - GAP);
      return /** @type {Box} */ ([left, top, left + width, top + height]);
    });
  });
}
