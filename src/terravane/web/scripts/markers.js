/** The lines on the map: outlines, rings, chests, hits, and what the player has chosen. */

import { around, grown, holds, overlap, rect } from "web/boxes.js";
import { AMBER, css, NIGHT, TEXT } from "web/dom.js";

/** @typedef {import("web/map.js").Frame} Frame */

const HOLDERS_FROM_ZOOM = 1.5;
const GRID_FROM_ZOOM = 14;
const MOST_HITS_RINGED = 1500;
const TOUCH_REACH = 10;

/** @param {Pick<Frame, "camera" | "scene">} frame */
function holdersInView({ camera, scene }) {
  if (camera.zoom < HOLDERS_FROM_ZOOM) return [];
  const { visible } = camera;
  const { holders } = scene.world.data;
  return holders.filter(({ x, y, box }) => overlap(box, visible) && !scene.covers.over(x, y));
}

/** The chest or sign under a pixel, or else one that a finger just missed.
 * @param {Pick<Frame, "camera" | "scene">} frame @param {Point} pixel */
export function holderAt(frame, { x, y }) {
  const holders = holdersInView(frame);
  const within = (/** @type {number} */ reach) =>
    holders.find(({ box }) => holds(grown(frame.camera.toPixels(box), reach), x, y));
  return within(0) ?? (frame.camera.zoom < TOUCH_REACH ? within(TOUCH_REACH) : undefined);
}

/** @param {Frame} frame */
export function drawMarkers(frame) {
  const { pen, camera, scene } = frame;
  drawGrid(frame);
  pen.lineWidth = 1.5;
  pen.lineJoin = "round";
  pen.strokeStyle = AMBER;
  for (const { box } of holdersInView(frame)) {
    pen.strokeRect(...rect(grown(camera.toPixels(box), 1.5)));
  }
  for (const mark of scene.marks) {
    if (mark.type === "outline") drawOutline(frame, mark);
    if (mark.type === "ring") drawRing(frame, mark);
  }
  drawHits(frame);
  if (frame.chosen) drawBracket(pen, grown(camera.toPixels(frame.chosen), 6));
  if (frame.cursor) {
    drawBracket(pen, around(camera.middleOf(frame.cursor), Math.max(camera.zoom / 2 + 1, 5)));
  }
  if (frame.dragged) {
    const pixels = camera.toPixels(frame.dragged);
    pen.fillStyle = `${AMBER}33`;
    pen.fillRect(...rect(pixels));
    drawBracket(pen, pixels, AMBER);
  }
}

/** @param {Frame} frame */
function drawGrid({ pen, camera }) {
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

/** @param {Frame} frame @param {OutlineMark} outline */
function drawOutline({ pen, camera, scene }, { corners, colour, spoils }) {
  pen.save();
  for (const cover of spoils === "underground" ? scene.covers.boxes : []) {
    pen.beginPath();
    pen.rect(0, 0, camera.width, camera.height);
    pen.rect(...rect(grown(camera.toPixels(cover), 1)));
    pen.clip("evenodd");
  }
  pen.beginPath();
  for (const corner of corners) {
    const { x, y } = camera.toPixel(...corner);
    pen.lineTo(x, y);
  }
  pen.closePath();
  pen.strokeStyle = css(colour);
  pen.stroke();
  pen.restore();
}

/** @param {Frame} frame @param {RingMark} ring */
function drawRing({ pen, camera }, { box, colour }) {
  const [left, top, width, height] = rect(camera.toPixels(box));
  const [x, y] = [left + width / 2, top + height / 2];
  const radius = 0.75 * Math.max(width, height) + 9;
  if (!overlap(around({ x, y }, radius), [0, 0, camera.width, camera.height])) return;
  pen.beginPath();
  pen.arc(x, y, radius, 0, 2 * Math.PI);
  pen.strokeStyle = css(colour);
  pen.stroke();
}

/** @param {Frame} frame */
function drawHits({ pen, camera, scene: { found } }) {
  if (!found) return;
  const { visible } = camera;
  const inView = found.hits.filter((hit) => overlap(hit.box, visible));
  pen.strokeStyle = AMBER;
  pen.beginPath();
  for (const hit of inView.length > MOST_HITS_RINGED ? [] : inView) {
    const [x, y, width, height] = rect(camera.toPixels(hit.box));
    if (found.kinds && Math.max(width, height) > 10) continue; // It shows by its colour.
    pen.roundRect(x - 3, y - 3, width + 6, height + 6, 6);
  }
  pen.stroke();
}

/** A light line on a dark one, which shows on any ground.
 * @param {CanvasRenderingContext2D} pen @param {Box} pixels */
function drawBracket(pen, pixels, colour = TEXT) {
  pen.beginPath();
  pen.roundRect(...rect(pixels), 3);
  for (const [style, width] of /** @type {const} */ ([
    [NIGHT, 4],
    [colour, 2],
  ])) {
    pen.strokeStyle = style;
    pen.lineWidth = width;
    pen.stroke();
  }
}
