/** Looks for blocks, walls, liquids, NPCs, items and signs. It never looks under a cover. */

import { middle } from "web/boxes.js";
import { counted, grouped } from "web/words.js";

/** @typedef {{name: string, sort: string, count: string, find: () => Found}} Suggestion */
/** @typedef {(name: string) => boolean} Matcher */

const MOST_SUGGESTIONS = 9;

/** Without case, accents, spaces and punctuation. @param {string} text */
function squash(text) {
  return text
    .normalize("NFKD")
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]/gu, "");
}

/** What a singular and its plural both begin with: "ruby" and "rubies" give "rub".
 * @param {string} word */
function stem(word) {
  return word.length > 3 ? word.replace(/(ies|(?<=[sxh])es|(?<!s)s)$/, "") : word;
}

/** For one world under one set of covers. */
export class Finder {
  /** How many uncovered tiles there are of each kind. @type {Uint32Array | null} */
  #census = null;

  /** @param {import("web/scene.js").ShownWorld} world
   * @param {import("web/covers.js").Covers} covers */
  constructor(world, covers) {
    this.world = world;
    this.covers = covers;
  }

  /** The best matches first. @param {string} typed */
  suggest(typed) {
    const words = typed.split(/\s+/).map(squash).filter(Boolean);
    if (!words.length) return [];
    const stems = words.map(stem);
    /** @param {string} name */
    const rank = (name) => {
      const plain = squash(name);
      const start = plain === words.join("") ? 0 : plain.startsWith(stems.join("")) ? 1 : 2;
      return 1000 * start + name.length;
    };
    /** @type {Matcher} */
    const matches = (name) => {
      const plain = squash(name);
      return stems.every((word) => plain.includes(word));
    };
    return [...this.#npcs(matches), ...this.#tiles(matches), ...this.#belongings(matches)]
      .sort((a, b) => rank(a.name) - rank(b.name))
      .slice(0, MOST_SUGGESTIONS);
  }

  /** @param {string} name @param {Hit[]} hits @param {Uint8Array | null} kinds @returns {Found} */
  #nearestFirst(name, hits, kinds = null) {
    const { spawn } = this.world.data;
    const distance = (/** @type {Hit} */ hit) => (hit.x - spawn.x) ** 2 + (hit.y - spawn.y) ** 2;
    hits.sort((a, b) => distance(a) - distance(b));
    return { name, hits, current: 0, kinds };
  }

  /** @param {Matcher} matches @returns {Suggestion[]} */
  #npcs(matches) {
    return this.world.data.npcs
      .filter(({ name }) => matches(name))
      .map(({ name, x, y }) => ({
        name,
        sort: "NPC",
        count: "",
        find: () => this.#nearestFirst(name, [{ x, y, box: [x - 1, y - 3, x + 1, y], detail: "" }]),
      }));
  }

  /** @param {Matcher} matches @returns {Suggestion[]} */
  #belongings(matches) {
    /** @type {Map<string, Map<Holder, number>>} */
    const items = new Map();
    /** @type {typeof items} */
    const titles = new Map();
    /** @param {typeof items} index @param {string} name @param {Holder} holder @param {number} n */
    const add = (index, name, holder, n) => {
      if (!index.has(name) && !matches(name)) return;
      const holders = index.get(name) ?? new Map();
      index.set(name, holders.set(holder, (holders.get(holder) ?? 0) + n));
    };
    for (const holder of this.world.data.holders.filter(({ x, y }) => !this.covers.over(x, y))) {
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
        const find = () => this.#nearestFirst(name, hits);
        return { name, sort, count: counted(hits.length, "place"), find };
      }),
    );
  }

  /** @param {Matcher} matches @returns {Suggestion[]} */
  #tiles(matches) {
    const { biomes, hasTiles } = this.world.data;
    if (!hasTiles) return [];
    const { block, wall, liquid, biome } = this.world.terrain.kinds;
    const counts = this.#counts();
    /** Each a name for every kind of tile. @type {[sort: string, names: string[]][]} */
    const namings = [
      ["Block", block],
      ["Wall", wall],
      ["Liquid", liquid],
      ["Infection", biome.map((number) => (number ? "Infected blocks" : ""))],
      ["Infection", biome.map((number) => biomes[number - 1]?.name ?? "")],
    ];
    return namings.flatMap(([sort, names]) => {
      /** @type {Map<string, number>} */
      const totals = new Map();
      for (const [kind, name] of names.entries()) {
        if (name && counts[kind]) totals.set(name, (totals.get(name) ?? 0) + counts[kind]);
      }
      return [...totals]
        .filter(([name]) => matches(name) || (sort === "Infection" && matches(sort)))
        .map(([name, total]) => {
          const find = () => {
            const kinds = Uint8Array.from(names, (each) => Number(each === name));
            return this.#nearestFirst(name, this.#patchesOf(kinds), kinds);
          };
          return { name, sort, count: counted(total, "tile"), find };
        });
    });
  }

  #counts() {
    if (this.#census) return this.#census;
    const { kinds, plane } = this.world.terrain;
    const { values, rows } = plane;
    const counts = new Uint32Array(kinds.block.length);
    this.covers.forEachOpenStretch((x, top, bottom) => {
      for (let at = x * rows + top; at < x * rows + bottom; at++) counts[values[at]]++;
    });
    this.#census = counts;
    return counts;
  }

  /** One hit for each group of matching tiles that touch. @param {Uint8Array} matching */
  #patchesOf(matching) {
    const { values, rows } = this.world.terrain.plane;
    // A rim of zeros spares the flood its tests for the world's edge.
    const stride = rows + 2;
    const waiting = new Uint8Array((this.world.data.width + 2) * stride);
    this.covers.forEachOpenStretch((x, top, bottom) => {
      for (let y = top; y < bottom; y++) {
        waiting[(x + 1) * stride + y + 1] = matching[values[x * rows + y]];
      }
    });
    const hits = [];
    for (let at = waiting.indexOf(1); at >= 0; at = waiting.indexOf(1, at)) {
      hits.push(flood(waiting, stride, at));
    }
    return hits;
  }
}

/** @param {Uint8Array} waiting @param {number} stride @param {number} start @returns {Hit} */
function flood(waiting, stride, start) {
  let [left, top, right, bottom, size] = [waiting.length, stride, 0, 0, 0];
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
  /** @type {Box} */
  const box = [left, top, right, bottom];
  return { ...middle(box), box, detail: counted(size, "tile") };
}
