/** Words on the map: the Compass and depth scales, and the names of the covers. */

import { overlap } from "web/boxes.js";
import { FONT, NIGHT, QUIET, TEXT } from "web/dom.js";

/** @typedef {import("web/map.js").Frame} Frame */

const INTERVALS = [10, 20, 50, 100, 200, 500, 1000, 2000, 5000, 10000];
const LEAST_APART = { x: 84, y: 40 };
export const SCALE_HEIGHT = 22;

/**
 * Text with a dark rim, so that it can be read on any ground.
 * @param {CanvasRenderingContext2D} pen @param {string} text @param {Point} at
 * @param {{align?: CanvasTextAlign, colour?: string, font?: string}} style
 */
export function write(pen, text, { x, y }, { align = "center", colour = TEXT, font = "11px" }) {
  pen.font = `${font} ${FONT}`;
  pen.textAlign = align;
  pen.textBaseline = "middle";
  pen.lineJoin = "round";
  pen.lineWidth = 3;
  pen.strokeStyle = "rgb(8 10 18 / 70%)";
  pen.fillStyle = colour;
  pen.strokeText(text, x, y);
  pen.fillText(text, x, y);
}

/** @param {Frame} frame */
export function drawScales({ pen, camera, scene }) {
  const { ticks, feetPerTile } = scene.world.data;
  const along = (/** @type {"x" | "y"} */ axis) => {
    const least = (LEAST_APART[axis] / camera.zoom) * feetPerTile;
    const interval = INTERVALS.find((feet) => feet >= least) ?? Number.POSITIVE_INFINITY;
    return ticks[axis].filter(([, feet]) => feet % interval === 0);
  };
  const [left, , , bottom] = camera.toPixels(scene.world.box);
  const baseline = Math.round(Math.min(bottom, camera.height - SCALE_HEIGHT));
  const margin = Math.max(left, 0);
  for (const [at, , text] of along("y")) {
    const { y } = camera.toPixel(0, at);
    if (y < 8 || y > baseline - 8) continue;
    write(pen, text, { x: margin + 9, y }, { align: "left" });
    pen.fillRect(margin, Math.round(y), 5, 1);
  }
  pen.fillStyle = NIGHT;
  pen.fillRect(0, baseline, camera.width, SCALE_HEIGHT + 1);
  pen.font = `11px ${FONT}`;
  pen.textAlign = "center";
  pen.fillStyle = QUIET;
  for (const [at, , text] of along("x")) {
    const { x } = camera.toPixel(at, 0);
    if (x < 34 || x > camera.width - 34) continue;
    pen.fillText(text, x, baseline + 13);
    pen.fillRect(Math.round(x), baseline, 1, 5);
  }
}

/** Says what the cover is, clear of the controls.
 * @param {Frame} frame @param {Box[]} controls @returns {Box[]} The pixels that this takes. */
export function drawCoverName({ pen, camera, scene }, controls) {
  const { underground, veil, world } = scene.covers;
  const cover = underground ?? veil;
  if (!cover) return [];
  const usual = world.spoilers ? "Covered: no spoilers" : "Left out: no spoilers";
  const text = underground ? usual : "Aether?";
  pen.font = `11px ${FONT}`;
  const reach = pen.measureText(text).width / 2;
  const [left, top, right, bottom] = camera.toPixels(cover);
  const [from, to] = [Math.max(left, 0), Math.min(right, camera.width)];
  const [above, below] = [Math.max(top, 0), Math.min(bottom, camera.height - SCALE_HEIGHT)];
  if (to - from < 2 * reach || below - above < 24) return [];
  const y = underground ? below - 12 : (above + below) / 2;
  const boxAt = (/** @type {number} */ x) =>
    /** @type {Box} */ ([x - reach, y - 8, x + reach, y + 8]);
  const x = [...(underground ? [to - 10 - reach] : []), (from + to) / 2].find(
    (at) => !controls.some((control) => overlap(boxAt(at), control)),
  );
  if (x === undefined) return [];
  write(pen, text, { x, y }, { colour: QUIET });
  return [boxAt(x)];
}
