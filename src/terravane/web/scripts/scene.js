/** A world, a layer and the player's choices, as what there is to draw. A scene never changes. */

import { Covers } from "web/covers.js";
import { Plane, Terrain } from "web/terrain.js";

const PLAIN_PIN = 0xf5f7fc;

export class ShownWorld {
  /** @param {Parcel<WorldData>} parcel */
  constructor({ data, buffers }) {
    this.data = data;
    /** @type {Box} */
    this.box = [0, 0, data.width, data.height];
    this.terrain = new Terrain(data.terrain.kinds, Plane.of(data.terrain.plane, buffers));
  }

  /** As the Compass and the Depth Meter read. @param {Point} tile */
  position({ x, y }) {
    return `${this.data.compass[x]}, ${this.data.depth[y]}`;
  }
}

export class ShownLayer {
  /** @type {Map<TerrainData | null, Terrain>} */
  #terrains = new Map();

  /** @param {ShownWorld} world @param {Parcel<LayerData> | null} parcel */
  constructor(world, parcel) {
    this.world = world;
    this.data = parcel?.data ?? { title: "", focus: null, edit: null, other: null, marks: [] };
    this.buffers = parcel?.buffers ?? [];
    this.days = this.data.marks.find((mark) => mark.type === "days");
  }

  /** An edit is laid over the world when it is first looked at. @param {TerrainData | null} edit */
  terrain(edit) {
    const terrain = this.#terrains.get(edit) ?? this.world.terrain.edited(edit, this.buffers);
    this.#terrains.set(edit, terrain);
    return terrain;
  }

  /** @param {PlaneData} plane */
  plane(plane) {
    return Plane.of(plane, this.buffers);
  }
}

export class Scene {
  /** @param {ShownLayer} layer @param {Choices} choices @param {Found | null} found */
  constructor(layer, choices, found) {
    const { edit, other, marks } = layer.data;
    this.world = layer.world;
    this.layer = layer;
    this.found = found;
    this.covers = new Covers(this.world.data, choices);
    this.day = Math.min(choices.day ?? Number.POSITIVE_INFINITY, layer.days?.last ?? 0);
    const turned = other && choices.side === other.side ? other : null;
    /** @type {Choices["side"]} */
    this.side = other && (turned?.side ?? (other.side === "before" ? "after" : "before"));
    // A search of tiles is of the world as it is.
    this.terrain = layer.terrain(found?.kinds ? null : turned ? turned.edit : edit);

    const known = marks.filter((mark) => this.#isKnown(mark));
    const plain = !choices.overlay || !!found?.kinds;
    // The marks tell of one side of a plan. On the other, only what is true of both remains.
    const kept = plain ? ["pin"] : turned && ["pin", "infection", "outline"];
    this.marks = kept ? known.filter((mark) => kept.includes(mark.type)) : known;
    this.muted = !!found?.kinds || this.marks.some((mark) => mark.type !== "pin");
    /** @type {PinMark[]} */
    this.pins = this.marks
      .filter((mark) => mark.type === "pin")
      .filter((pin) => !(kept && pin.kind === "caption"))
      .map((pin) =>
        turned || pin.day > this.day ? { ...pin, label: "", colour: PLAIN_PIN, legend: [] } : pin,
      );
    const entries = [...this.marks.filter((mark) => mark.type !== "pin"), ...this.pins].flatMap(
      (mark) => mark.legend,
    );
    this.legend = [...new Map(entries.map((entry) => [entry.text, entry])).values()];
  }

  /** Whether a mark shows at all. One that covers ground is then cut off at the covers.
   * @param {Mark} mark */
  #isKnown(mark) {
    const isSpot = mark.type === "pin" || mark.type === "ring";
    if (mark.spoils === "underground" && !isSpot) return true;
    return !this.covers.hiding(mark.spoils, isSpot ? mark : null);
  }
}
