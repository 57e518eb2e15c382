/** Tiles to pixels. A pixel is 0xAABBGGRR, as an image holds it, and stands for a square cell. */

import { chanceAt } from "web/terrain.js";

/** @typedef {import("web/scene.js").Scene} Scene */
/** @typedef {import("web/terrain.js").Plane} Plane */
/** @typedef {{left: number, top: number, step: number}} Patch SIDE x SIDE cells of `step` tiles. */
/** @typedef {(pixels: Int32Array, patch: Patch, covered: Uint8Array | null) => void} Tinter */

export const SIDE = 256;
const OPAQUE = 255 << 24;
const RED_AND_BLUE = 0xff00ff;
const GREEN = 0xff00;
const MOST_AVERAGED = 4;
const CHANCES_FROM_CLOSE = 0.4;
const COVER = tint(0x0b0e17, 0.5);
const FOUND = tint(0xffe680, 1);

/** Works out one scene's pixels. */
export class Painter {
  /** @param {Scene} scene @param {boolean} close Chances are then fainter, to show the tiles. */
  constructor(scene, close) {
    const shade = scene.muted ? "muted" : "colour";
    this.scene = scene;
    this.colours = Int32Array.from(scene.terrain.kinds[shade], (each) =>
      each < 0 ? -1 : swapped(each),
    );
    this.backgrounds = Int32Array.from(scene.world.data.backgrounds[shade], swapped);
    this.tinters = scene.marks.flatMap((mark) => {
      const tinter = tinterOf(mark, scene, close);
      return tinter ? [{ tinter, underCovers: mark.spoils === "underground" }] : [];
    });
    if (scene.found?.kinds) {
      const tints = Int32Array.from(scene.found.kinds, (matches) => (matches ? FOUND : 0));
      this.tinters.push({ tinter: anyTile(scene.terrain.plane, tints), underCovers: true });
    }
  }

  /** The terrain alone, each cell the mean of some of its tiles. @param {Patch} patch */
  ground(patch) {
    const { left, top, step } = patch;
    const { colours, backgrounds } = this;
    const { values, rows: height, box } = this.scene.terrain.plane;
    const [, , columns, rows] = cellsOf(box, patch);
    const pixels = new Int32Array(SIDE * SIDE);
    const samples = Math.min(step, MOST_AVERAGED);
    const stride = step / samples;
    const shift = 2 * Math.log2(samples);
    const lastColumn = box[2] - 1;
    for (let column = 0; column < columns; column++) {
      for (let row = 0; row < rows; row++) {
        let redAndBlue = 0;
        let green = 0;
        for (let across = 0; across < step; across += stride) {
          const start = Math.min(left + column * step + across, lastColumn) * height;
          for (let down = 0; down < step; down += stride) {
            const y = Math.min(top + row * step + down, height - 1);
            const own = colours[values[start + y]];
            const colour = own < 0 ? backgrounds[y] : own;
            redAndBlue += colour & RED_AND_BLUE;
            green += colour & GREEN;
          }
        }
        pixels[row * SIDE + column] =
          OPAQUE | ((redAndBlue >> shift) & RED_AND_BLUE) | ((green >> shift) & GREEN);
      }
    }
    return pixels;
  }

  /** The ground under its covers and its marks. @param {Int32Array} ground @param {Patch} patch */
  finished(ground, patch) {
    const pixels = ground.slice();
    const covered = this.#cover(pixels, patch);
    for (const { tinter, underCovers } of this.tinters) {
      tinter(pixels, patch, underCovers ? covered : null);
    }
    return new ImageData(new Uint8ClampedArray(pixels.buffer), SIDE, SIDE);
  }

  /** Covers every cell that a cover touches, and says which those are.
   * @param {Int32Array} pixels @param {Patch} patch */
  #cover(pixels, patch) {
    const { boxes, window } = this.scene.covers;
    if (!boxes.length) return null;
    const covered = new Uint8Array(SIDE * SIDE);
    for (const box of [...boxes, ...(window ? [window] : [])]) {
      const [left, top, right, bottom] = cellsOf(box, patch);
      for (let row = top; row < bottom && left < right; row++) {
        covered.fill(Number(box !== window), row * SIDE + left, row * SIDE + right);
      }
    }
    const { colour: backgrounds } = this.scene.world.data.backgrounds;
    for (let row = 0, y = patch.top; row < SIDE && y < backgrounds.length; row++, y += patch.step) {
      const colour = blend(swapped(backgrounds[y]), COVER);
      for (let at = row * SIDE; at < (row + 1) * SIDE; at++) if (covered[at]) pixels[at] = colour;
    }
    return covered;
  }
}

/** @param {Mark} mark @param {Scene} scene @param {boolean} close @returns {Tinter | null} */
function tinterOf(mark, { layer, terrain, world, day }, close) {
  if (mark.type === "shade") {
    const colour = tint(mark.colour, mark.strength);
    if (!mark.plane) return eachCell(mark.box, () => colour);
    return anyTile(layer.plane(mark.plane), Int32Array.of(0, colour));
  }
  if (mark.type === "infection") {
    const tints = [0, ...world.data.biomes.map(({ colour }) => tint(colour, mark.strength))];
    return someTiles(
      terrain.plane,
      Int32Array.from(terrain.kinds.biome, (biome) => tints[biome]),
    );
  }
  if (mark.type === "days") {
    const tints = new Int32Array(mark.last + 1);
    for (const [first, last, colour] of mark.bands) {
      tints.fill(tint(colour, mark.strength), first, Math.min(last, day) + 1);
    }
    return someTiles(layer.plane(mark.plane), tints);
  }
  if (mark.type !== "chances") return null;
  const [samples, ground] = [layer.plane(mark.plane), layer.plane(mark.ground).values];
  const most = close ? CHANCES_FROM_CLOSE : 1;
  const [below, above] = [most, most * mark.inTheSky].map((share) =>
    Int32Array.from(mark.strengths, (strength) => tint(mark.colour, strength * share)),
  );
  return eachCell(
    world.box,
    (x, y) => (y < ground[x] ? above : below)[chanceAt(samples, mark.step, x, y)],
  );
}

/** Tints each cell as its first tile. @param {Box} box
 * @param {(x: number, y: number) => number} tintAt @returns {Tinter} */
function eachCell(box, tintAt) {
  return (pixels, patch, covered) => {
    const { left, top, step } = patch;
    const [first, upper, end, lower] = cellsOf(box, patch);
    for (let column = first; column < end; column++) {
      for (let row = upper; row < lower; row++) {
        const at = row * SIDE + column;
        const colour = tintAt(left + column * step, top + row * step);
        if (colour >>> 24 && !covered?.[at]) pixels[at] = blend(pixels[at], colour);
      }
    }
  };
}

/** Tints a cell if any of its tiles is tinted, so that a single one shows from afar.
 * @param {Plane} plane @param {Int32Array} tints By the plane's value. @returns {Tinter} */
function anyTile(plane, tints) {
  const { box, values } = plane;
  return (pixels, patch, covered) => {
    const { left, top, step } = patch;
    const [first, upper, end, lower] = cellsOf(box, patch);
    for (let column = first; column < end; column++) {
      const west = Math.max(left + column * step, box[0]);
      const east = Math.min(left + (column + 1) * step, box[2]);
      for (let row = upper; row < lower; row++) {
        const at = row * SIDE + column;
        if (covered?.[at]) continue;
        const north = Math.max(top + row * step, box[1]);
        const south = Math.min(top + (row + 1) * step, box[3]);
        let colour = 0;
        for (let x = west; x < east && !colour; x++) {
          const start = plane.column(x);
          for (let y = north; y < south && !colour; y++) colour = tints[values[start + y]];
        }
        if (colour) pixels[at] = blend(pixels[at], colour);
      }
    }
  };
}

/** Tints a cell as the mean of two of its tiles.
 * @param {Plane} plane @param {Int32Array} tints By the plane's value. @returns {Tinter} */
function someTiles(plane, tints) {
  const { box, values } = plane;
  return (pixels, patch, covered) => {
    const { left, top, step } = patch;
    const [first, upper, end, lower] = cellsOf(box, patch);
    for (let column = first; column < end; column++) {
      const x = left + column * step;
      const near = plane.column(Math.max(x, box[0]));
      const far = plane.column(Math.min(x + (step >> 1), box[2] - 1));
      for (let row = upper; row < lower; row++) {
        const y = top + row * step;
        const one = tints[values[near + Math.max(y, box[1])]];
        const other = tints[values[far + Math.min(y + (step >> 1), box[3] - 1)]];
        const at = row * SIDE + column;
        if (!(one | other) || covered?.[at]) continue;
        pixels[at] = blend(
          blend(pixels[at], one),
          (blend(pixels[at], other) & ~OPAQUE) | (128 << 24),
        );
      }
    }
  };
}

/** The cells of a patch that a box of tiles touches. @param {Box} box @param {Patch} patch */
function cellsOf([west, north, east, south], { left, top, step }) {
  return [
    Math.max(Math.floor((west - left) / step), 0),
    Math.max(Math.floor((north - top) / step), 0),
    Math.min(Math.ceil((east - left) / step), SIDE),
    Math.min(Math.ceil((south - top) / step), SIDE),
  ];
}

/** @param {number} colour 0xRRGGBB */
function swapped(colour) {
  return ((colour & 255) << 16) | (colour & GREEN) | (colour >> 16);
}

/** A pixel whose alpha is its strength. @param {number} colour @param {number} strength */
function tint(colour, strength) {
  return (Math.round(255 * strength) << 24) | swapped(colour);
}

/** @param {number} under @param {number} over A tint. */
function blend(under, over) {
  const share = (over >>> 24) + (over >>> 31);
  const rest = 256 - share;
  const redAndBlue = Math.imul(under & RED_AND_BLUE, rest) + Math.imul(over & RED_AND_BLUE, share);
  const green = (under & GREEN) * rest + (over & GREEN) * share;
  return OPAQUE | ((redAndBlue >>> 8) & RED_AND_BLUE) | ((green >> 8) & GREEN);
}
