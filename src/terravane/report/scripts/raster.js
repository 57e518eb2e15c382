/** Draws a colour per tile at any zoom, from square pictures that are painted when first seen. */

import { camera } from "report/camera.js";
import { report } from "report/data.js";

const SIDE = 256;
const KEPT_OUT_OF_VIEW = 120;
const COARSEST = 64;

export class Raster {
  /** In order of use. @type {Map<string, {canvas: HTMLCanvasElement, look: string}>} */
  #pictures = new Map();

  /** @param {number} samples How many tiles each way are averaged into a pixel, at most. */
  constructor(samples) {
    this.samples = samples;
  }

  /**
   * Draws what is in view, and says whether all of it is up to date. Once past the deadline, it
   * makes do with older or coarser pictures.
   * @param {CanvasRenderingContext2D} pen In the screen's own pixels.
   * @param {Painter} painter
   * @param {string} look Differs whenever the painter's colours do.
   * @param {number} deadline
   */
  draw(pen, painter, look, deadline) {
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
        const source =
          (late && this.#standIn(x, y, step)) || this.#fresh(x, y, step, painter, look);
        kept++;
        complete &&= source.step === step && source.look === look;
        // Whole pixels, or hairlines would show between the pictures.
        const [x0, y0, x1, y1] = camera
          .toPixels([x, y, x + span, y + span])
          .map((pixel) => Math.round(pixel * devicePixelRatio));
        const [fromX, fromY] = [(x / source.step) % SIDE, (y / source.step) % SIDE];
        const side = span / source.step;
        pen.drawImage(source.canvas, fromX, fromY, side, side, x0, y0, x1 - x0, y1 - y0);
      }
    }
    for (const key of [...this.#pictures.keys()].slice(0, -kept)) this.#pictures.delete(key);
    return complete;
  }

  clear() {
    this.#pictures.clear();
  }

  /** @param {number} x @param {number} y @param {number} finest */
  #standIn(x, y, finest) {
    for (let step = finest; step <= COARSEST; step *= 2) {
      const picture = this.#pictures.get(keyOf(x, y, step));
      if (picture) return { ...picture, step };
    }
    return null;
  }

  /** @param {number} x @param {number} y @param {number} step
   * @param {Painter} painter @param {string} look */
  #fresh(x, y, step, painter, look) {
    const key = keyOf(x, y, step);
    const picture = this.#pictures.get(key) ?? { canvas: blankCanvas(), look: "" };
    if (picture.look !== look) {
      const image = paint(painter, x, y, step, Math.min(step, this.samples));
      picture.canvas.getContext("2d")?.putImageData(image, 0, 0);
      picture.look = look;
    }
    this.#pictures.delete(key);
    this.#pictures.set(key, picture);
    return { ...picture, step };
  }
}

/** @param {number} x @param {number} y @param {number} step */
function keyOf(x, y, step) {
  return `${step} ${Math.floor(x / step / SIDE)} ${Math.floor(y / step / SIDE)}`;
}

function blankCanvas() {
  return Object.assign(document.createElement("canvas"), { width: SIDE, height: SIDE });
}

/** @param {Painter} painter @param {number} left @param {number} top
 * @param {number} step @param {number} samples */
function paint(painter, left, top, step, samples) {
  const image = new ImageData(SIDE, SIDE);
  const { data } = image;
  const { width, height } = report;
  const stride = step / samples;
  for (let column = 0, x0 = left; column < SIDE && x0 < width; column++, x0 += step) {
    for (let row = 0, y0 = top; row < SIDE && y0 < height; row++, y0 += step) {
      let red = 0;
      let green = 0;
      let blue = 0;
      let opacity = 0;
      for (let x = x0; x < x0 + step && x < width; x += stride) {
        for (let y = y0; y < y0 + step && y < height; y += stride) {
          const colour = painter(x, y);
          const alpha = colour >>> 24;
          red += alpha * ((colour >> 16) & 255);
          green += alpha * ((colour >> 8) & 255);
          blue += alpha * (colour & 255);
          opacity += alpha;
        }
      }
      if (!opacity) continue;
      const at = 4 * (row * SIDE + column);
      data[at] = red / opacity;
      data[at + 1] = green / opacity;
      data[at + 2] = blue / opacity;
      data[at + 3] = opacity / (samples * samples);
    }
  }
  return image;
}
