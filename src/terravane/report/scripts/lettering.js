/** Words on the map: the Compass and depth scales, and captions. */

import { overlap } from "report/boxes.js";
import { camera } from "report/camera.js";
import { report, worldBox } from "report/data.js";
import { theme } from "report/dom.js";
import { covers } from "report/spoilers.js";
import { state } from "report/state.js";

const INTERVALS = [10, 20, 50, 100, 200, 500, 1000, 2000, 5000, 10000];
const LEAST_APART = { x: 84, y: 40 };
const SCALE_HEIGHT = 24;

/**
 * Text with a dark rim, so that it can be read on any ground.
 * @param {CanvasRenderingContext2D} pen @param {string} text @param {Point} at
 * @param {{align?: CanvasTextAlign, colour?: string, font?: string}} style
 */
export function write(pen, text, { x, y }, { align = "center", colour = "text", font = "11px" }) {
  pen.font = `${font} ${theme("font")}`;
  pen.textAlign = align;
  pen.textBaseline = "middle";
  pen.lineJoin = "round";
  pen.lineWidth = 3;
  pen.strokeStyle = "rgb(8 10 18 / 70%)";
  pen.fillStyle = theme(colour);
  pen.strokeText(text, x, y);
  pen.fillText(text, x, y);
}

/** @param {"x" | "y"} axis */
function ticksAlong(axis) {
  const least = (LEAST_APART[axis] / camera.zoom) * report.feetPerTile;
  const interval = INTERVALS.find((feet) => feet >= least) ?? Number.POSITIVE_INFINITY;
  return report.ticks.filter((tick) => tick.axis === axis && tick.feet % interval === 0);
}

/** @param {CanvasRenderingContext2D} pen */
export function drawScales(pen) {
  const [left, , , bottom] = camera.toPixels(worldBox);
  const baseline = Math.min(bottom, camera.height - SCALE_HEIGHT);
  const margin = Math.max(left, 0);
  for (const { at, text } of ticksAlong("y")) {
    const { y } = camera.toPixel(0, at);
    if (y < 8 || y > baseline - 8) continue;
    write(pen, text, { x: margin + 9, y }, { align: "left" });
    pen.fillRect(margin, Math.round(y), 5, 1);
  }
  pen.fillStyle = theme("night");
  pen.fillRect(0, baseline, camera.width, SCALE_HEIGHT);
  for (const { at, text } of ticksAlong("x")) {
    const { x } = camera.toPixel(at, 0);
    if (x < 34 || x > camera.width - 34) continue;
    write(pen, text, { x, y: baseline + 14 }, { colour: "quiet" });
    pen.fillRect(Math.round(x), baseline, 1, 5);
  }
}

/** Says what each cover is, clear of the controls.
 * @param {CanvasRenderingContext2D} pen @param {Box[]} controls
 * @returns {Box[]} The pixels that this takes. */
export function drawCoverNames(pen, controls) {
  const usual = report.underground.included ? "Covered: no spoilers" : "Left out: no spoilers";
  const text = state.underground ? "Aether?" : usual;
  pen.font = `11px ${theme("font")}`;
  const reach = pen.measureText(text).width / 2;
  return covers().flatMap((cover) => {
    const [left, top, right, bottom] = camera.toPixels(cover);
    const [from, to] = [Math.max(left, 0), Math.min(right, camera.width)];
    const [above, below] = [Math.max(top, 0), Math.min(bottom, camera.height - SCALE_HEIGHT)];
    if (to - from < 70 || below - above < 30) return [];
    const middle = (from + to) / 2;
    const y = state.underground ? (above + below) / 2 : below - 13;
    const boxAt = (/** @type {number} */ x) =>
      /** @type {Box} */ ([x - reach, y - 8, x + reach, y + 8]);
    const choices = state.underground ? [middle] : [to - 10 - reach, middle];
    const x = choices.find((at) => !controls.some((control) => overlap(boxAt(at), control)));
    if (x === undefined) return [];
    write(pen, text, { x, y }, { colour: "quiet" });
    return [boxAt(x)];
  });
}

/** Names the stripes, so that colour is not all that tells them apart.
 * @param {CanvasRenderingContext2D} pen @returns {Box[]} The pixels that this takes. */
export function drawCaptions(pen) {
  const font = `600 ${camera.width < 600 ? 10 : 13}px`;
  if (state.view !== "forecast" || state.found?.kinds) return [];
  return (report.forecast?.captions[state.scenario] ?? []).map((caption) => {
    const { x, y } = camera.middleOf(caption);
    write(pen, caption.text, { x, y }, { font });
    const reach = pen.measureText(caption.text).width / 2;
    return [x - reach, y - 8, x + reach, y + 8];
  });
}
