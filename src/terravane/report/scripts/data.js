/** The results that the library put in the page. */

import { one } from "report/dom.js";

const CHUNK = 256;

/** @param {string} id */
function embedded(id) {
  return JSON.parse(one(`#${id}`, HTMLScriptElement).text);
}

/** @type {ReportData} */
export const report = embedded("report");

/** @type {Box} */
export const worldBox = [0, 0, report.width, report.height];

/** A number for each tile, in square chunks. */
export class Plane {
  /** @param {(Uint16Array | Uint32Array)[]} chunks @param {number} chunksDown */
  constructor(chunks, chunksDown) {
    this.chunks = chunks;
    this.chunksDown = chunksDown;
  }

  /** @param {number} x @param {number} y */
  at(x, y) {
    return this.chunks[(x >> 8) * this.chunksDown + (y >> 8)][((x & 255) << 8) | (y & 255)];
  }
}

/** @type {Map<string, Promise<Plane>>} */
const unpacked = new Map();

/** A plane by name. It is unpacked when first asked for. @param {string} name */
export function loadPlane(name) {
  const plane = unpacked.get(name) ?? unpack(name);
  unpacked.set(name, plane);
  return plane;
}

/** The reverse of `planes.py`. @param {string} name @returns {Promise<Plane>} */
async function unpack(name) {
  /** @type {{base: string | null, bytes: number, down: number, kept: boolean[], data: string}} */
  const packed = embedded(`plane-${name}`);
  const [bytes, base] = await Promise.all([
    inflate(packed.data),
    packed.base ? loadPlane(packed.base) : null,
  ]);
  const zeros = new (packed.bytes > 2 ? Uint32Array : Uint16Array)(CHUNK * CHUNK);
  let read = 0;
  const chunks = packed.kept.map((kept, number) => {
    const unchanged = base?.chunks[number] ?? zeros;
    if (!kept) return unchanged;
    const chunk = unchanged.slice();
    for (let shift = 0; shift < 8 * packed.bytes; shift += 8) {
      flipBits(chunk, bytes.subarray(read, read + chunk.length), shift);
      read += chunk.length;
    }
    return chunk;
  });
  return new Plane(chunks, packed.down);
}

/** @param {Uint16Array | Uint32Array} chunk @param {Uint8Array} bytes @param {number} shift */
function flipBits(chunk, bytes, shift) {
  for (let i = 0; i < chunk.length; i++) chunk[i] ^= bytes[i] << shift;
}

/** @param {string} base64 */
async function inflate(base64) {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
  const { readable, writable } = new DecompressionStream("deflate");
  const writer = writable.getWriter();
  const [inflated] = await Promise.all([
    new Response(readable).arrayBuffer(),
    writer.write(bytes),
    writer.close(),
  ]);
  return new Uint8Array(inflated);
}
