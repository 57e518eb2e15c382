/** Pins, rings and outlines on the map. */

import { around, grown, holds, overlap, rect } from "report/boxes.js";
import { camera } from "report/camera.js";
import { report } from "report/data.js";
import { css, theme } from "report/dom.js";
import { write } from "report/lettering.js";
import { isCovered } from "report/spoilers.js";
import { state } from "report/state.js";

export const PIN_REACH = 8;
const HOLDERS_FROM_ZOOM = 1.5;
const MOST_RINGS = 1500;
const TOUCH_REACH = 10;

/** The shapes are in the page, where the lists and the legend use them too. */
const SHAPES = new Map(
  [...document.querySelectorAll("#shapes path")].map((path) => [
    path.id.replace("shape-", ""),
    new Path2D(path.getAttribute("d") ?? ""),
  ]),
);

/** @param {Place} place */
function isShown({ kind, x, y }) {
  if (kind === "pocket") return state.view === "infection" && !isCovered(x, y);
  if (kind === "aether") return state.aether;
  if (kind === "work") return false; // Its ring shows it.
  return kind === "leak" ? state.view === "quarantine" : state.marks.has(kind);
}

/** The places in view with their pixels, the most important first. One hides any under it. */
export function pins() {
  const shown = report.places.filter(isShown);
  /** @type {{place: Place, at: Point}[]} */
  const placed = [];
  for (const place of [...shown.filter((each) => each === state.selected), ...shown]) {
    const at = camera.middleOf(place);
    const hidden = placed.some((pin) => holds(around(pin.at, 1.5 * PIN_REACH), at.x, at.y));
    if (!hidden && holds([0, 0, camera.width, camera.height], at.x, at.y))
      placed.push({ place, at });
  }
  return placed;
}

/** @param {Point} pixel */
export function placeAt({ x, y }) {
  return pins().find(({ at }) => holds(around(at, PIN_REACH), x, y))?.place;
}

function holdersInView() {
  if (!state.marks.has("chest") || camera.zoom < HOLDERS_FROM_ZOOM) return [];
  const { visible } = camera;
  return report.holders.filter(({ x, y, box }) => overlap(box, visible) && !isCovered(x, y));
}

/** The chest or sign under a pixel, or else one that a finger just missed. @param {Point} pixel */
export function holderAt({ x, y }) {
  const near = (/** @type {Holder[]} */ holders, /** @type {number} */ reach) =>
    holders.find((each) => holds(grown(camera.toPixels(each.box), reach), x, y));
  const uncovered = report.holders.filter((each) => !isCovered(each.x, each.y));
  return near(uncovered, 0) ?? near(holdersInView(), TOUCH_REACH);
}

/** @param {CanvasRenderingContext2D} pen */
export function drawOutlines(pen) {
  pen.lineWidth = 1.5;
  pen.strokeStyle = theme("amber");
  for (const { box } of holdersInView()) pen.strokeRect(...rect(grown(camera.toPixels(box), 1.5)));

  for (const shape of report.outlines) if (shape.view === state.view) drawShape(pen, shape);
  if (state.marks.has("zones")) {
    for (const [number, { name, box }] of report.zones.entries()) {
      const pixels = camera.toPixels(box);
      outline(pen, pixels, "pink", [5, 4]);
      const corner = { x: pixels[0] + 4, y: pixels[3] - 9 - 13 * (number % 3) };
      write(pen, name, corner, { align: "left", colour: "pink", font: "600 11px" });
    }
  }
  if (report.aether && state.aether)
    outline(pen, camera.toPixels(report.aether.protected), "pink", []);
}

/** @param {CanvasRenderingContext2D} pen @param {ReportData["outlines"][number]} shape */
function drawShape(pen, { corners, biome }) {
  const pixels = corners.map(([x, y]) => camera.middleOf({ x, y }));
  const colour = biome ? css(report.biomes[biome].colour) : theme("text");
  pen.beginPath();
  for (const { x, y } of pixels) pen.lineTo(x, y);
  pen.closePath();
  pen.setLineDash([4, 3]);
  pen.lineWidth = 1;
  pen.strokeStyle = colour;
  pen.stroke();
  pen.setLineDash([]);
  if (!biome) return;
  pen.fillStyle = `${colour}1f`;
  pen.fill();
  const middle = { x: (pixels[0].x + pixels[2].x) / 2, y: (pixels[0].y + pixels[2].y) / 2 };
  write(pen, report.biomes[biome].name, middle, { font: "600 12px" });
}

/** @param {CanvasRenderingContext2D} pen
 * @param {Box} pixels @param {string} colour @param {number[]} dashes */
function outline(pen, pixels, colour, dashes) {
  pen.setLineDash(dashes);
  pen.lineWidth = 1.5;
  pen.strokeStyle = theme(colour);
  pen.strokeRect(...rect(pixels));
  pen.setLineDash([]);
}

/** @param {CanvasRenderingContext2D} pen */
export function drawPins(pen) {
  pen.lineJoin = "round";
  pen.lineWidth = 3;
  pen.strokeStyle = theme("night");
  for (const { place, at } of pins().reverse()) {
    const shape = SHAPES.get(place.kind);
    if (!shape) continue;
    const own = theme(`pin-${place.kind}`) || theme("text");
    pen.save();
    pen.translate(at.x, at.y);
    pen.fillStyle = place.kind === "pocket" ? css(report.biomes[place.threat].colour) : own;
    pen.stroke(shape);
    pen.fill(shape);
    pen.restore();
  }
}

/** @param {CanvasRenderingContext2D} pen */
export function drawHits(pen) {
  if (!state.found) return;
  const { hits, current } = state.found;
  const { visible } = camera;
  const inView = hits.filter((hit) => overlap(hit.box, visible));
  pen.strokeStyle = theme("amber");
  pen.lineWidth = 1.5;
  pen.beginPath();
  for (const hit of inView.length > MOST_RINGS ? [] : inView) {
    const [x, y, width, height] = rect(camera.toPixels(hit.box));
    if (state.found.kinds && Math.max(width, height) > 10) continue; // It shows by its colour.
    pen.roundRect(x - 3, y - 3, width + 6, height + 6, 6);
  }
  pen.stroke();
  if (!hits[current]) return;
  pen.strokeStyle = theme("text");
  pen.lineWidth = 2.5;
  pen.beginPath();
  pen.roundRect(...rect(grown(camera.toPixels(hits[current].box), 8)), 10);
  pen.stroke();
}
