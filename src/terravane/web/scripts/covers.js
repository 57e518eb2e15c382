/** What stays covered until the player asks. */

import { holds } from "web/boxes.js";

export class Covers {
  /** @param {WorldData} world @param {Choices} choices */
  constructor(world, choices) {
    const { width, height, aether, spoilers } = world;
    this.world = world;
    this.aetherShown = spoilers && choices.aether;
    /** @type {Box | null} */
    this.underground =
      (spoilers && choices.underground) || world.underground >= height
        ? null
        : [0, world.underground, width, height];
    this.veil = (!this.aetherShown && aether?.veil) || null;
    /** The Aether shows through the cover of the underground. */
    this.window = (this.aetherShown && aether?.box) || null;
    this.boxes = [this.underground, this.veil].filter((box) => box !== null);
  }

  /** The switch that would uncover a tile, or null if it is not covered.
   * @param {number} x @param {number} y @returns {"underground" | "aether" | null} */
  over(x, y) {
    if (this.window && holds(this.window, x, y)) return null;
    if (this.underground && y >= this.underground[1]) return "underground";
    return this.veil && holds(this.veil, x, y) ? "aether" : null;
  }

  /** The same for a mark or a row. One with no place is taken to tell of all the underground.
   * @param {Spoils} spoils @param {Point | null} at */
  hiding(spoils, at) {
    if (spoils === "aether") return this.aetherShown ? null : "aether";
    if (spoils === "nothing") return null;
    return at ? this.over(at.x, at.y) : this.underground && "underground";
  }

  /** Calls `visit` for each stretch of each column that is not covered.
   * @param {(x: number, top: number, bottom: number) => void} visit */
  forEachOpenStretch(visit) {
    const rows = [...this.boxes, this.window].flatMap((box) => (box ? [box[1], box[3]] : []));
    const edges = [...new Set([0, this.world.height, ...rows])].sort((a, b) => a - b);
    for (let x = 0; x < this.world.width; x++) {
      for (let next = 1; next < edges.length; next++) {
        if (!this.over(x, edges[next - 1])) visit(x, edges[next - 1], edges[next]);
      }
    }
  }
}
