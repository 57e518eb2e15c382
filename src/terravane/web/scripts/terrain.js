/** Planes of numbers, and a world's tiles as one of them. */

import { holds } from "web/boxes.js";

const ARRAYS = { 1: Uint8Array, 2: Uint16Array, 4: Uint32Array };

/** @typedef {Uint8Array | Uint16Array | Uint32Array} Values */

/** A number for each tile of a box, column by column. */
export class Plane {
  /** @param {Box} box @param {Values} values */
  constructor(box, values) {
    this.box = box;
    this.values = values;
    this.rows = box[3] - box[1];
  }

  /** Over the parcel's own bytes, with no copy. @param {PlaneData} plane
   * @param {Parcel<unknown>["buffers"]} buffers */
  static of({ box, buffer, bytes }, buffers) {
    const given = buffers[buffer];
    const [whole, start] = ArrayBuffer.isView(given)
      ? [given.buffer, given.byteOffset]
      : [given, 0];
    const length = given.byteLength / bytes;
    return new Plane(box, new ARRAYS[bytes](/** @type {ArrayBuffer} */ (whole), start, length));
  }

  /** Add a row to this for that tile's place in `values`. @param {number} x */
  column(x) {
    return (x - this.box[0]) * this.rows - this.box[1];
  }

  /** 0 outside the box. @param {number} x @param {number} y */
  at(x, y) {
    return holds(this.box, x, y) ? this.values[this.column(x) + y] : 0;
  }
}

export class Terrain {
  /** @param {Kinds} kinds @param {Plane} plane It covers the whole world. */
  constructor(kinds, plane) {
    this.kinds = kinds;
    this.plane = plane;
  }

  /** @param {TerrainData | null} edit @param {Parcel<unknown>["buffers"]} buffers */
  edited(edit, buffers) {
    if (!edit) return this;
    const known = this.kinds.block.length;
    const total = known + edit.kinds.block.length;
    const values = new (total > 0x10000 ? Uint32Array : Uint16Array)(this.plane.values);
    const patch = Plane.of(edit.plane, buffers);
    const [left, top, right, bottom] = patch.box;
    const changes = patch.values;
    for (let x = left, from = 0; x < right; x++) {
      const column = this.plane.column(x);
      for (let y = top; y < bottom; y++, from++) {
        if (changes[from]) values[column + y] = known + changes[from];
      }
    }
    const joined = Object.entries(this.kinds).map(([trait, list]) => [
      trait,
      list.concat(edit.kinds[/** @type {keyof Kinds} */ (trait)]),
    ]);
    return new Terrain(Object.fromEntries(joined), new Plane(this.plane.box, values));
  }
}

/** A chance from 0 to 255, read between the four nearest samples.
 * @param {Plane} samples @param {number} step @param {number} x @param {number} y */
export function chanceAt({ values, rows }, step, x, y) {
  const column = (x / step) | 0;
  const row = (y / step) | 0;
  const at = column * rows + row;
  const across = x - column * step;
  const down = y - row * step;
  const upper = values[at] * (step - across) + values[at + rows] * across;
  const lower = values[at + 1] * (step - across) + values[at + rows + 1] * across;
  const chance = (upper * (step - down) + lower * down) / (step * step);
  // Rounded, but never to a certainty that it is not.
  return chance < 128 ? Math.ceil(chance) : Math.floor(chance);
}
