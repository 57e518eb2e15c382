/** Puts the layers together on the canvas. */

import { clamp, rect } from "report/boxes.js";
import { camera } from "report/camera.js";
import { worldBox } from "report/data.js";
import { all, one, theme } from "report/dom.js";
import { drawLabels } from "report/labels.js";
import { drawCaptions, drawCoverNames, drawScales } from "report/lettering.js";
import { drawHits, drawOutlines, drawPins } from "report/markers.js";
import { overlay, terrain } from "report/painters.js";
import { Raster } from "report/raster.js";
import { drawCovers } from "report/spoilers.js";

const PAINTING_MS = 10;
const GRID_FROM_ZOOM = 14;

const canvas = one("#canvas", HTMLCanvasElement);
const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d", { alpha: false }));
const [present, converted, overlaid] = [new Raster(4), new Raster(4), new Raster(2)];
let overlaidLayer = "";

/** @type {{scene: import("report/scene.js").Scene, over: Overlay | null} | null} */
let shown = null;
let requested = false;

/** @param {import("report/scene.js").Scene} scene */
export function show(scene) {
  shown = { scene, over: overlay(scene) };
  // Another layer's pictures must not stand in for this one's: they could show through a cover.
  const layer = scene.chosen.found?.kinds ? "found" : scene.chosen.view;
  if (layer !== overlaidLayer) overlaid.clear();
  overlaidLayer = layer;
  redraw();
}

export function watchMap() {
  const fit = () => camera.resize(canvas.clientWidth, canvas.clientHeight);
  fit();
  new ResizeObserver(fit).observe(canvas);
  camera.addEventListener("move", redraw);
}

/** The canvas is marked busy until it shows the finished picture. */
export function markBusy() {
  canvas.ariaBusy = "true";
  shown = null;
}

function redraw() {
  canvas.ariaBusy = "true";
  if (requested) return;
  requested = true;
  requestAnimationFrame(() => {
    requested = false;
    if (!shown) return;
    if (draw(shown.scene, shown.over) && !camera.goal) canvas.ariaBusy = "false";
    else redraw();
  });
}

/** @param {import("report/scene.js").Scene} scene @param {Overlay | null} over */
function draw(scene, over) {
  const [width, height] = [camera.width, camera.height].map((size) =>
    Math.round(size * devicePixelRatio),
  );
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  pen.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
  pen.fillStyle = theme("night");
  pen.fillRect(0, 0, camera.width, camera.height);

  const ground = scene.converted ? converted : present;
  let complete = drawRaster(ground, terrain(scene.tiles), "terrain", 1);
  if (over) {
    const faded = over.fades ? clamp(Math.log2(camera.zoom) / 3, 0, 1) : 0;
    pen.fillStyle = `rgb(17 20 30 / ${over.fades ? 0.4 - 0.3 * faded : 0.52})`;
    pen.fillRect(...rect(camera.toPixels(worldBox)));
    if (over.onTop) drawCovers(pen);
    const opacity = over.fades ? 0.8 - 0.52 * faded : 0.92;
    complete = drawRaster(overlaid, over.painter, over.look, opacity) && complete;
  }
  if (!over?.onTop) drawCovers(pen);

  drawGrid();
  drawOutlines(pen);
  drawHits(pen);
  const controls = obstacles();
  drawLabels(pen, [...drawCoverNames(pen, controls), ...drawCaptions(pen), ...controls]);
  drawPins(pen);
  drawScales(pen);
  return complete;
}

/** @param {Raster} raster @param {Painter} painter @param {string} look @param {number} opacity */
function drawRaster(raster, painter, look, opacity) {
  pen.save();
  pen.resetTransform();
  pen.globalAlpha = opacity;
  const complete = raster.draw(pen, painter, look, performance.now() + PAINTING_MS);
  pen.restore();
  return complete;
}

function drawGrid() {
  if (camera.zoom < GRID_FROM_ZOOM) return;
  const [left, top, right, bottom] = camera.visible;
  pen.fillStyle = "rgb(0 0 0 / 14%)";
  for (let x = left; x <= right; x++) {
    pen.fillRect(Math.round(camera.toPixel(x, 0).x), 0, 1, camera.height);
  }
  for (let y = top; y <= bottom; y++) {
    pen.fillRect(0, Math.round(camera.toPixel(0, y).y), camera.width, 1);
  }
}

/** The controls that float over the map, which labels keep clear of. @returns {Box[]} */
function obstacles() {
  return all(".map > .floating:not([hidden])", HTMLElement).map((control) => {
    const { offsetLeft: left, offsetTop: top } = control;
    return [left, top, left + control.offsetWidth, top + control.offsetHeight];
  });
}
