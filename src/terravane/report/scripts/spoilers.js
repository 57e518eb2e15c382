/** What stays covered until the player asks. */

import { holds, rect } from "report/boxes.js";
import { camera } from "report/camera.js";
import { report, worldBox } from "report/data.js";
import { css, theme } from "report/dom.js";
import { state } from "report/state.js";

const { width, height, aether } = report;
/** @type {Box} */
const UNDERGROUND = [0, Math.min(report.underground.top, height), width, height];
const HATCH = 9;

/** @param {number} x @param {number} y */
export function isCovered(x, y) {
  if (aether && state.aether && holds(aether.box, x, y)) return false;
  if (y >= report.underground.top && !state.underground) return true;
  return !state.aether && !!aether?.veil && holds(aether.veil, x, y);
}

/** Calls `visit` for each stretch of each column that is not covered.
 * @param {(x: number, top: number, bottom: number) => void} visit */
export function forEachOpenStretch(visit) {
  const boxes = [worldBox, UNDERGROUND, aether?.box ?? worldBox, aether?.veil ?? worldBox];
  const edges = [...new Set(boxes.flatMap(([, top, , bottom]) => [top, bottom]))].sort(
    (a, b) => a - b,
  );
  for (let x = 0; x < width; x++) {
    for (let next = 1; next < edges.length; next++) {
      if (!isCovered(x, edges[next - 1])) visit(x, edges[next - 1], edges[next]);
    }
  }
}

/** The boxes that are drawn over. @returns {Box[]} */
export function covers() {
  const veil = !state.aether && state.underground && aether?.veil;
  return veil ? [veil] : state.underground ? [] : [UNDERGROUND];
}

/** The layers of the underground, each as a band of its background's colour. */
const strata = report.layer.flatMap((name, top) => {
  if (top < UNDERGROUND[1] || (top > UNDERGROUND[1] && name === report.layer[top - 1])) return [];
  const bottom = report.layer.lastIndexOf(name) + 1;
  const colour = css(report.backgrounds[(top + bottom) >> 1]);
  return [{ name, colour, box: /** @type {Box} */ ([0, top, width, bottom]) }];
});

/** @param {CanvasRenderingContext2D} pen */
export function drawCovers(pen) {
  for (const cover of covers()) {
    const [left, top, right, bottom] = camera.toPixels(cover).map(Math.round);
    const shape = new Path2D();
    shape.rect(left - 1, top, right - left + 2, bottom - top + 1);
    if (aether && state.aether) shape.rect(...rect(camera.toPixels(aether.box)));
    pen.save();
    pen.beginPath();
    pen.rect(left - 1, top, right - left + 2, bottom - top + 1);
    pen.clip();
    pen.clip(shape, "evenodd");
    pen.fillStyle = theme("night");
    pen.fill(shape, "evenodd");
    pen.globalAlpha = 0.5;
    for (const { colour, box } of strata) {
      pen.fillStyle = colour;
      pen.fillRect(...rect(camera.toPixels(box)));
    }
    pen.globalAlpha = 1;
    pen.fillStyle = pen.createPattern(hatching, "repeat") ?? "";
    pen.fillRect(0, 0, camera.width, camera.height);
    pen.restore();
  }
}

const hatching = Object.assign(document.createElement("canvas"), { width: HATCH, height: HATCH });
const hatchPen = /** @type {CanvasRenderingContext2D} */ (hatching.getContext("2d"));
hatchPen.fillStyle = "rgb(255 255 255 / 6%)";
for (let along = 0; along < HATCH; along++) hatchPen.fillRect(along, HATCH - 1 - along, 1, 1);
