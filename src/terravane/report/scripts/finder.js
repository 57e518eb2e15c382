/** Looks for blocks, walls, liquids, NPCs, items and signs. It never looks under a cover. */

import { report } from "report/data.js";
import { forEachOpenStretch, isCovered } from "report/spoilers.js";
import { state } from "report/state.js";
import { counted, grouped } from "report/words.js";

/** @typedef {import("report/data.js").Plane} Plane */
/** @typedef {{name: string, sort: string, count: string, find: () => Found}} Suggestion */

const MOST_SUGGESTIONS = 9;
const { width, height, kinds } = report;

/** Without case, accents, spaces and punctuation. @param {string} text */
function squash(text) {
  return text
    .normalize("NFKD")
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]/gu, "");
}

/** The best matches first. @param {Plane} tiles @param {string} typed */
export function suggest(tiles, typed) {
  const words = typed.split(/\s+/).map(squash).filter(Boolean);
  if (!words.length) return [];
  /** @param {string} name */
  const rank = (name) => {
    const [plain, wanted] = [squash(name), words.join("")];
    return 1000 * (plain === wanted ? 0 : plain.startsWith(wanted) ? 1 : 2) + name.length;
  };
  const matches = (/** @type {string} */ name) =>
    words.every((word) => squash(name).includes(word));
  return [...npcs(matches), ...tileKinds(tiles, matches), ...belongings(matches)]
    .sort((a, b) => rank(a.name) - rank(b.name))
    .slice(0, MOST_SUGGESTIONS);
}

/** @param {string} name @param {Hit[]} hits @param {Uint8Array | null} matching @returns {Found} */
function nearestFirst(name, hits, matching = null) {
  const home = report.places.find((place) => place.kind === "spawn") ?? { x: width / 2, y: 0 };
  const distance = (/** @type {Hit} */ hit) => (hit.x - home.x) ** 2 + (hit.y - home.y) ** 2;
  hits.sort((a, b) => distance(a) - distance(b));
  return { name, hits, current: 0, kinds: matching };
}

/** @param {(name: string) => boolean} matches @returns {Suggestion[]} */
function npcs(matches) {
  return report.npcs
    .filter(({ name }) => matches(name))
    .map(({ name, x, y }) => ({
      name,
      sort: "NPC",
      count: "",
      find: () => nearestFirst(name, [{ x, y, box: [x - 1, y - 3, x + 1, y], detail: "" }]),
    }));
}

/** @param {(name: string) => boolean} matches @returns {Suggestion[]} */
function belongings(matches) {
  /** @type {Map<string, Map<Holder, number>>} */
  const items = new Map();
  /** @type {Map<string, Map<Holder, number>>} */
  const titles = new Map();
  /** @param {typeof items} index @param {string} name @param {Holder} holder @param {number} n */
  const add = (index, name, holder, n) => {
    if (!index.has(name) && !matches(name)) return;
    const holders = index.get(name) ?? new Map();
    index.set(name, holders.set(holder, (holders.get(holder) ?? 0) + n));
  };
  for (const holder of report.holders.filter(({ x, y }) => !isCovered(x, y))) {
    for (const [name, stack] of holder.items) add(items, name, holder, stack);
    add(titles, holder.text || holder.name, holder, 0);
  }
  return [items, titles].flatMap((index) =>
    [...index].map(([name, holders]) => {
      const hits = [...holders].map(([holder, stack]) => {
        const { x, y, box } = holder;
        return { x, y, box, holder, detail: stack ? `${grouped(stack)} here` : "" };
      });
      const sort = index === items ? "Item" : hits[0].holder.text === null ? "Container" : "Sign";
      return {
        name,
        sort,
        count: counted(hits.length, "place"),
        find: () => nearestFirst(name, hits),
      };
    }),
  );
}

/** @param {Plane} tiles @param {(name: string) => boolean} matches @returns {Suggestion[]} */
function tileKinds(tiles, matches) {
  const counts = census(tiles);
  const wanted = kinds.names.map((name, number) => number > 0 && matches(name));
  const fields = { Block: kinds.block, Wall: kinds.wall, Liquid: kinds.liquid };
  return Object.entries(fields).flatMap(([sort, field]) => {
    /** @type {Map<number, number>} */
    const totals = new Map();
    for (const [kind, number] of field.entries()) {
      if (wanted[number] && counts[kind])
        totals.set(number, (totals.get(number) ?? 0) + counts[kind]);
    }
    return [...totals].map(([number, total]) => {
      const name = kinds.names[number];
      const find = () => {
        const matching = Uint8Array.from(field, (each) => Number(each === number));
        return nearestFirst(name, patchesOf(tiles, matching), matching);
      };
      return { name, sort, count: counted(total, "tile"), find };
    });
  });
}

/** @type {Map<string, Uint32Array>} */
const censuses = new Map();

/** How many uncovered tiles there are of each kind. @param {Plane} tiles */
function census(tiles) {
  const key = `${state.underground} ${state.aether}`;
  const counts = censuses.get(key) ?? new Uint32Array(kinds.block.length);
  if (censuses.has(key)) return counts;
  forEachOpenStretch((x, top, bottom) => {
    for (let y = top; y < bottom; y++) counts[tiles.at(x, y)]++;
  });
  censuses.set(key, counts);
  return counts;
}

/** One hit for each group of matching tiles that touch.
 * @param {Plane} tiles @param {Uint8Array} matching @returns {Hit[]} */
function patchesOf(tiles, matching) {
  // A rim of zeros spares the flood its tests for the world's edge.
  const stride = height + 2;
  const waiting = new Uint8Array((width + 2) * stride);
  forEachOpenStretch((x, top, bottom) => {
    for (let y = top; y < bottom; y++) waiting[(x + 1) * stride + y + 1] = matching[tiles.at(x, y)];
  });
  const hits = [];
  for (let at = waiting.indexOf(1); at >= 0; at = waiting.indexOf(1, at)) {
    hits.push(flood(waiting, stride, at));
  }
  return hits;
}

/** @param {Uint8Array} waiting @param {number} stride @param {number} start @returns {Hit} */
function flood(waiting, stride, start) {
  let [left, top, right, bottom, size] = [width, height, 0, 0, 0];
  const stack = [start];
  waiting[start] = 0;
  for (let at = stack.pop(); at !== undefined; at = stack.pop()) {
    const x = Math.floor(at / stride);
    const y = at - x * stride;
    left = Math.min(left, x - 1);
    top = Math.min(top, y - 1);
    right = Math.max(right, x);
    bottom = Math.max(bottom, y);
    size++;
    for (let column = at - stride; column <= at + stride; column += stride) {
      for (let next = column - 1; next <= column + 1; next++) {
        if (!waiting[next]) continue;
        waiting[next] = 0;
        stack.push(next);
      }
    }
  }
  const [x, y] = [(left + right - 1) >> 1, (top + bottom - 1) >> 1];
  return { x, y, box: [left, top, right, bottom], detail: counted(size, "tile") };
}
