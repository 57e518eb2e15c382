/** A scene's tiles as square pictures at several scales, painted as they come into view. */

import { newPen } from "web/dom.js";
import { Painter, SIDE } from "web/paint.js";

/** @typedef {import("web/scene.js").Scene} Scene */
/** @typedef {{pen: CanvasRenderingContext2D, ground: Int32Array, step: number,
 *   painter: Painter | null}} Picture */

const COARSEST = 64;
const CLOSE_FROM_ZOOM = 2.5;
const KEPT_OUT_OF_VIEW = 48;

export class Raster {
  /** The least recently drawn first. @type {Map<string, Picture>} */
  #pictures = new Map();
  /** For afar, and for close by. @type {Painter[]} */
  #painters = [];

  /** @param {Scene | null} scene */
  show(scene) {
    const last = this.#painters[0]?.scene;
    this.#painters = scene ? [new Painter(scene, false)] : [];
    if (scene?.marks.some((mark) => mark.type === "chances")) {
      this.#painters.push(new Painter(scene, true));
    }
    if (!scene || last?.terrain !== scene.terrain || last.muted !== scene.muted) {
      this.#pictures.clear();
    } else if (String(last.covers.boxes) !== String(scene.covers.boxes)) {
      // An old picture must not stand in for a new one: it would show what is now covered.
      for (const picture of this.#pictures.values()) picture.painter = null;
    }
  }

  /**
   * Draws the part in view, and says whether all of it is up to date. Once past the deadline, it
   * makes do with older or coarser pictures.
   * @param {CanvasRenderingContext2D} pen In the screen's own pixels.
   * @param {import("web/camera.js").Camera} camera
   * @param {number} deadline
   */
  draw(pen, camera, deadline) {
    const painter = this.#painters.at(camera.zoom < CLOSE_FROM_ZOOM ? 0 : -1);
    if (!painter) return true;
    const scale = camera.zoom * devicePixelRatio;
    const step = Math.min(2 ** Math.max(Math.round(-Math.log2(scale)), 0), COARSEST);
    const span = SIDE * step;
    const [left, top, right, bottom] = camera.visible;
    let complete = true;
    let kept = KEPT_OUT_OF_VIEW;
    pen.imageSmoothingEnabled = scale < 2;
    for (let x = left - (left % span); x < right; x += span) {
      for (let y = top - (top % span); y < bottom; y += span) {
        const late = performance.now() > deadline;
        /** @type {Picture} */
        const source = (late && this.#standIn(x, y, step)) || this.#fresh(x, y, step, painter);
        kept++;
        complete &&= source.step === step && source.painter === painter;
        // Whole pixels, or hairlines would show between the pictures.
        const [x0, y0, x1, y1] = camera
          .toPixels([x, y, x + span, y + span])
          .map((pixel) => Math.round(pixel * devicePixelRatio));
        const [fromX, fromY] = [(x / source.step) % SIDE, (y / source.step) % SIDE];
        const side = span / source.step;
        pen.drawImage(source.pen.canvas, fromX, fromY, side, side, x0, y0, x1 - x0, y1 - y0);
      }
    }
    for (const key of [...this.#pictures.keys()].slice(0, -kept)) this.#pictures.delete(key);
    return complete;
  }

  /** @param {number} x @param {number} y @param {number} finest */
  #standIn(x, y, finest) {
    for (let step = finest; step <= COARSEST; step *= 2) {
      const picture = this.#pictures.get(keyOf(x, y, step));
      if (picture?.painter) return picture;
    }
    return null;
  }

  /** @param {number} left @param {number} top @param {number} step @param {Painter} painter */
  #fresh(left, top, step, painter) {
    const [key, patch] = [keyOf(left, top, step), { left, top, step }];
    const picture = this.#pictures.get(key) ?? {
      pen: newPen(SIDE, SIDE),
      ground: painter.ground(patch),
      step,
      painter: null,
    };
    if (picture.painter !== painter) {
      picture.pen.putImageData(painter.finished(picture.ground, patch), 0, 0);
      picture.painter = painter;
    }
    this.#pictures.delete(key);
    this.#pictures.set(key, picture);
    return picture;
  }
}

/** @param {number} x @param {number} y @param {number} step */
function keyOf(x, y, step) {
  return `${step} ${Math.floor(x / step / SIDE)} ${Math.floor(y / step / SIDE)}`;
}
