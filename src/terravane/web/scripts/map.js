/** Keeps a canvas showing a scene, as a camera sees it. */

import { around, holds } from "web/boxes.js";
import { NIGHT, newPen } from "web/dom.js";
import { drawPins, PIN_REACH } from "web/labels.js";
import { drawCoverName, drawScales } from "web/lettering.js";
import { drawMarkers } from "web/markers.js";
import { Raster } from "web/raster.js";

/**
 * @typedef {object} Frame
 * @property {CanvasRenderingContext2D} pen In CSS pixels.
 * @property {import("web/camera.js").Camera} camera
 * @property {import("web/scene.js").Scene} scene
 * @property {Box | null} chosen The place that was last flown to.
 * @property {Point | null} cursor The tile that was tapped, or that the keyboard is on.
 * @property {Box | null} dragged The area that is being picked.
 */

const PAINTING_MS = 8;

/** It sends "drawn" whenever the finished picture is on screen, and is marked busy until then. */
export class MapCanvas extends EventTarget {
  /** The pins in view. @type {import("web/labels.js").Placed[]} */
  placed = [];
  /** @type {Pick<Frame, "chosen" | "cursor" | "dragged">} */
  pointed = { chosen: null, cursor: null, dragged: null };
  /** @type {import("web/scene.js").Scene | null} */
  #scene = null;
  #pen = newPen(1, 1, { alpha: false });
  #raster = new Raster();
  #request = 0;
  #camera;
  #obstacles;
  #observer;

  /** @param {import("web/camera.js").Camera} camera
   * @param {() => Box[]} obstacles What floats over the map, which labels keep clear of. */
  constructor(camera, obstacles) {
    super();
    this.canvas = this.#pen.canvas;
    this.#camera = camera;
    this.#obstacles = obstacles;
    this.#observer = new ResizeObserver(() => this.measure());
    this.#observer.observe(this.canvas);
    camera.addEventListener("move", () => this.redraw());
  }

  measure() {
    const { clientWidth, clientHeight } = this.canvas;
    if (clientWidth && clientHeight) this.#camera.resize(clientWidth, clientHeight);
  }

  /** @param {import("web/scene.js").Scene | null} scene */
  show(scene) {
    this.#scene = scene;
    this.placed = [];
    this.#raster.show(scene);
    this.redraw();
  }

  /** @param {Partial<MapCanvas["pointed"]>} changes */
  point(changes) {
    Object.assign(this.pointed, changes);
    this.redraw();
  }

  /** @param {Point} pixel */
  pinAt({ x, y }) {
    const named = this.placed.find(({ label }) => label && holds(label, x, y));
    // From close by, a press on a pin is meant for the tile under it.
    const reach = this.#camera.zoom < PIN_REACH / 2 ? PIN_REACH : 0;
    return (named ?? this.placed.find(({ at }) => holds(around(at, reach), x, y)))?.pin;
  }

  redraw() {
    this.canvas.ariaBusy = "true";
    this.#request ||= requestAnimationFrame(() => {
      this.#request = 0;
      const complete = this.draw(performance.now() + PAINTING_MS);
      if (!complete || this.#camera.goal) return this.redraw();
      this.canvas.ariaBusy = "false";
      this.dispatchEvent(new Event("drawn"));
    });
  }

  /** Says whether the picture is complete. @param {number} deadline */
  draw(deadline) {
    const [pen, camera, scene] = [this.#pen, this.#camera, this.#scene];
    const width = Math.round(camera.width * devicePixelRatio);
    const height = Math.round(camera.height * devicePixelRatio);
    if (this.canvas.width !== width || this.canvas.height !== height) {
      Object.assign(this.canvas, { width, height });
    }
    pen.resetTransform();
    pen.fillStyle = NIGHT;
    pen.fillRect(0, 0, width, height);
    if (!scene) return true;
    const complete = this.#raster.draw(pen, camera, deadline);
    pen.scale(devicePixelRatio, devicePixelRatio);
    const frame = { pen, camera, scene, ...this.pointed };
    const controls = this.#obstacles();
    drawMarkers(frame);
    drawScales(frame);
    this.placed = drawPins(frame, [...controls, ...drawCoverName(frame, controls)]);
    return complete;
  }

  dispose() {
    this.#observer.disconnect();
    this.show(null);
  }
}
