/** Pins and their names. A name takes the nearest free spot, or waits until there is room. */

import { around, clamp, grown, holds, overlap, rect } from "web/boxes.js";
import { css, FONT, NIGHT, TEXT } from "web/dom.js";
import { SCALE_HEIGHT, write } from "web/lettering.js";
import { shapeOf } from "web/shapes.js";

/** @typedef {import("web/map.js").Frame} Frame */
/** @typedef {{pin: PinMark, at: Point, label: Box | null}} Placed Its pixels. */

export const PIN_REACH = 8;
const LINE = 15;
const PADDING = 7;
const GAP = 3;
const TIERS = [-1, -2, -3, -4, -5, -6, 1, 2, 3];
const TIER_HEIGHT = 20;
const FIRST_TIER = 14;
const LONGEST_LIFT = 60;
const PIXELS_PER_NAME = 12_000;
const MOST_NAMED = 40;
// Their names give way to those of the towns round them.
const LANDMARKS = ["spawn", "pylon", "dungeon"];
const LONGEST_NAME = 44;
const NAME_FONT = `12px ${FONT}`;
const LABEL_FONT = `600 12px ${FONT}`;

/** @param {Frame} frame @param {Box[]} obstacles @returns {Placed[]} */
export function drawPins(frame, obstacles) {
  const { pen, camera, scene } = frame;
  const inView = scene.pins
    .map((pin) => /** @type {Placed} */ ({ pin, at: camera.middleOf(pin), label: null }))
    .filter(({ at }) => holds([0, 0, camera.width, camera.height], at.x, at.y));
  const shown = inView.filter(({ pin }) => pin.kind !== "caption");
  const rank = (/** @type {Placed} */ { pin }) =>
    isChosen(frame, pin) ? 0 : pin.label || !LANDMARKS.includes(pin.kind) ? 1 : 2;
  shown.sort((a, b) => rank(a) - rank(b));

  const taken = [...obstacles, ...shown.map(({ at }) => around(at, PIN_REACH))];
  for (const { pin, at } of inView) {
    if (pin.kind !== "caption") continue;
    const font = `600 ${camera.width < 600 ? 10 : 13}px`;
    pen.font = `${font} ${FONT}`;
    const reach = pen.measureText(pin.name).width / 2;
    const x = clamp(at.x, reach + 4, camera.width - reach - 4);
    write(pen, pin.name, { x, y: at.y }, { font });
    taken.push([x - reach, at.y - 8, x + reach, at.y + 8]);
  }
  const named = shown.filter(({ pin }) => pin.name).slice(0, MOST_NAMED);
  let room = (camera.width * camera.height) / PIXELS_PER_NAME;
  for (const each of named) {
    if (room > 0) placeLabel(frame, each, named, taken);
    if (each.label) room--;
  }
  pen.fillStyle = "rgb(255 255 255 / 55%)";
  for (const { at, label } of named) {
    if (label) pen.fillRect(Math.round(at.x), at.y, 1, label[label[1] < at.y ? 3 : 1] - at.y);
  }
  drawShapes(pen, shown);
  for (const { pin, label } of named) if (label) drawLabel(pen, pin, label, isChosen(frame, pin));
  return shown;
}

/** @param {Frame} frame @param {PinMark} pin */
function isChosen({ chosen }, pin) {
  return !!chosen && String(chosen) === String(pin.box);
}

/** @param {PinMark} pin */
function nameOf({ name }) {
  return name.length > LONGEST_NAME ? `${name.slice(0, LONGEST_NAME - 1)}…` : name;
}

/** @param {Frame} frame @param {Placed} placed @param {Placed[]} all @param {Box[]} taken */
function placeLabel({ pen, camera }, placed, all, taken) {
  const { pin, at } = placed;
  pen.font = NAME_FONT;
  const nameWidth = pen.measureText(nameOf(pin)).width;
  pen.font = LABEL_FONT;
  const width = Math.ceil(Math.max(nameWidth, pen.measureText(pin.label).width)) + 2 * PADDING;
  const height = (pin.label ? 2 : 1) * LINE + PADDING;
  // Where the world's top edge is near, labels go above it and leave the map clear.
  const toTop = at.y - camera.toPixel(0, 0).y;
  const lift = toTop < LONGEST_LIFT && at.y - toTop > 3 * height ? toTop + 6 : 0;
  const crossesLine = (/** @type {Box} */ box) =>
    all.some((other) => other !== placed && box[0] < other.at.x && other.at.x < box[2]);
  for (const tier of TIERS) {
    const distance = Math.max(FIRST_TIER, tier < 0 ? lift : 0) + (Math.abs(tier) - 1) * TIER_HEIGHT;
    const top = Math.round(tier < 0 ? at.y - distance - height : at.y + distance);
    if (top < 0 || top + height > camera.height - SCALE_HEIGHT) continue;
    const free = [at.x - width / 2, at.x - 8, at.x - width + 8]
      .map((wanted) => Math.round(clamp(wanted, GAP, camera.width - width - GAP)))
      .map((left) => /** @type {Box} */ ([left, top, left + width, top + height]))
      .filter((box) => !taken.some((other) => overlap(grown(box, GAP - 1), other)));
    if (!free.length) continue;
    placed.label = free.find((box) => !crossesLine(box)) ?? free[0];
    taken.push(placed.label);
    return;
  }
}

/** @param {CanvasRenderingContext2D} pen @param {Placed[]} shown */
function drawShapes(pen, shown) {
  /** Pins of one kind that fall together are drawn once, with their number.
   * @type {(Placed & {count: number})[]} */
  const piles = [];
  const isBeside = (/** @type {Point} */ a, /** @type {Point} */ b) =>
    Math.abs(a.x - b.x) < PIN_REACH && Math.abs(a.y - b.y) < PIN_REACH;
  for (const each of shown) {
    const pile = piles.find(({ pin, at }) => pin.kind === each.pin.kind && isBeside(at, each.at));
    if (pile) pile.count++;
    else piles.push({ ...each, count: 1 });
  }
  const towns = piles.filter(({ pin }) => pin.kind === "town");
  pen.lineJoin = "round";
  pen.lineWidth = 3;
  pen.strokeStyle = NIGHT;
  for (const pile of [...piles.filter((each) => !towns.includes(each)).reverse(), ...towns]) {
    const { pin, at } = pile;
    // A town often has the spawn or a pylon in it. They step aside, so that all can be seen.
    const crowded = !towns.includes(pile) && towns.some((town) => isBeside(town.at, at));
    const aside = crowded ? (pin.kind === "spawn" ? -11 : 10) : 0;
    const shape = new Path2D(shapeOf(pin.kind));
    pen.save();
    pen.translate(at.x + aside, at.y);
    pen.fillStyle = css(pin.colour);
    pen.stroke(shape);
    pen.fill(shape);
    pen.restore();
  }
  for (const { pin, at, count } of piles) {
    if (count === 1 || pin.kind === "work") continue;
    write(pen, `×${count}`, { x: at.x + 8, y: at.y + 8 }, { align: "left", font: "600 11px" });
  }
}

/** @param {CanvasRenderingContext2D} pen @param {PinMark} pin @param {Box} box
 * @param {boolean} chosen */
function drawLabel(pen, pin, box, chosen) {
  const [left, top, width] = rect(box);
  pen.beginPath();
  pen.roundRect(...rect(grown(box, -0.5)), 6);
  pen.fillStyle = "rgb(15 19 31 / 92%)";
  pen.strokeStyle = chosen ? TEXT : pin.label ? css(pin.colour) : "#4a5573";
  pen.lineWidth = chosen ? 2 : 1;
  pen.fill();
  pen.stroke();
  pen.textAlign = "center";
  pen.textBaseline = "middle";
  pen.font = NAME_FONT;
  pen.fillStyle = TEXT;
  const y = top + (PADDING + LINE) / 2 + 0.5;
  pen.fillText(nameOf(pin), left + width / 2, y);
  pen.font = LABEL_FONT;
  // Lighter than on the map, where purple need not be read.
  pen.fillStyle = css(pin.colour + (((0xffffff - pin.colour) >> 2) & 0x3f3f3f));
  pen.fillText(pin.label, left + width / 2, y + LINE);
}
