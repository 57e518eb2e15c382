/** Which part of the world is in view. Pixels are CSS pixels from the map's top left corner. */

import { clamp, grown } from "web/boxes.js";

const CLOSEST = 48;
const CLOSE_UP = 8;
const MARGIN = 0.02;
const FLIGHT_MS = 700;
const GLIDE_MS = 140;

export class Camera extends EventTarget {
  /** The world's size in tiles. */
  world = { width: 1, height: 1 };
  x = 0;
  y = 0;
  zoom = 0;
  width = 1;
  height = 1;
  /** Where it is heading, while it moves by itself. @type {Pose | null} */
  goal = null;
  #frame = 0;

  /** The zoom at which the whole world just fits. */
  get widest() {
    const fit = Math.min(this.width / this.world.width, this.height / this.world.height);
    return Math.min(fit * (1 - 2 * MARGIN), CLOSEST);
  }

  get showsAll() {
    return this.zoom <= this.widest * 1.001;
  }

  /** @returns {Pose} */
  get pose() {
    return { x: this.x, y: this.y, zoom: this.showsAll ? 0 : this.zoom };
  }

  /** @param {number} width @param {number} height */
  resize(width, height) {
    const { x, y, zoom } = this.pose;
    Object.assign(this, { width, height });
    this.#set({ x, y, zoom });
  }

  /** The pixel at a tile's top left corner. @param {number} x @param {number} y */
  toPixel(x, y) {
    return {
      x: (x - this.x) * this.zoom + this.width / 2,
      y: (y - this.y) * this.zoom + this.height / 2,
    };
  }

  /** The pixel at a tile's middle. @param {Point} tile */
  middleOf({ x, y }) {
    return this.toPixel(x + 0.5, y + 0.5);
  }

  /** @param {Box} box @returns {Box} */
  toPixels([left, top, right, bottom]) {
    const [from, to] = [this.toPixel(left, top), this.toPixel(right, bottom)];
    return [from.x, from.y, to.x, to.y];
  }

  /** @param {Point} pixel */
  toWorld({ x, y }) {
    return {
      x: (x - this.width / 2) / this.zoom + this.x,
      y: (y - this.height / 2) / this.zoom + this.y,
    };
  }

  /** @param {Point} pixel */
  tileAt(pixel) {
    const { x, y } = this.toWorld(pixel);
    return { x: Math.floor(x), y: Math.floor(y) };
  }

  /** The tiles in view. @returns {Box} */
  get visible() {
    const from = this.tileAt({ x: 0, y: 0 });
    const to = this.tileAt({ x: this.width, y: this.height });
    const { width, height } = this.world;
    return [
      Math.max(from.x, 0),
      Math.max(from.y, 0),
      Math.min(to.x + 1, width),
      Math.min(to.y + 1, height),
    ];
  }

  /** @param {Pose} pose */
  jumpTo(pose) {
    cancelAnimationFrame(this.#frame);
    this.goal = null;
    this.#set(pose);
  }

  /** Follows a hand: moves by some pixels, and zooms about one.
   * @param {number} dx @param {number} dy @param {number} factor @param {Point} pivot */
  drag(dx, dy, factor, pivot) {
    const { x, y, zoom } = this.#zoomed(this, factor, pivot);
    this.jumpTo({ x: x - dx / zoom, y: y - dy / zoom, zoom });
  }

  /** @param {number} dx @param {number} dy */
  glideBy(dx, dy) {
    const { x, y, zoom } = this.goal ?? this;
    this.#animate({ x: x + dx / zoom, y: y + dy / zoom, zoom }, GLIDE_MS);
  }

  /** @param {number} factor @param {Point} pivot */
  zoomBy(factor, pivot = { x: this.width / 2, y: this.height / 2 }) {
    this.#animate(this.#zoomed(this.goal ?? this, factor, pivot), GLIDE_MS);
  }

  /** @param {Box} box @param {number} margin Tiles to show round it. */
  flyTo(box, margin = 24) {
    const [left, top, right, bottom] = grown(box, margin);
    const zoom = Math.min(this.width / (right - left), this.height / (bottom - top), CLOSE_UP);
    this.#animate({ x: (left + right) / 2, y: (top + bottom) / 2, zoom }, FLIGHT_MS);
  }

  showAll() {
    this.#animate({ x: this.x, y: this.y, zoom: 0 }, FLIGHT_MS);
  }

  /** @param {Pose} from @param {number} factor @param {Point} pivot @returns {Pose} */
  #zoomed(from, factor, pivot) {
    const zoom = clamp(from.zoom * factor, this.widest, CLOSEST);
    const shift = 1 / from.zoom - 1 / zoom;
    return {
      x: from.x + (pivot.x - this.width / 2) * shift,
      y: from.y + (pivot.y - this.height / 2) * shift,
      zoom,
    };
  }

  /** @param {Pose} pose @param {number} duration */
  #animate(pose, duration) {
    const [from, to] = [this.#allowed(this), this.#allowed(pose)];
    const isThere = from.x === to.x && from.y === to.y && from.zoom === to.zoom;
    if (isThere || matchMedia("(prefers-reduced-motion: reduce)").matches) return this.jumpTo(pose);
    cancelAnimationFrame(this.#frame);
    // A long way is flown from higher up, so that the player keeps their bearings.
    const distance = Math.hypot(to.x - from.x, to.y - from.y) / this.width;
    const climb = Math.max(distance - 1 / Math.min(from.zoom, to.zoom), 0);
    const start = performance.now();
    const advance = () => {
      const time = Math.min((performance.now() - start) / duration, 1);
      const done = duration > GLIDE_MS ? time * time * (3 - 2 * time) : time * (2 - time);
      const between = (/** @type {number} */ a, /** @type {number} */ b) => a + (b - a) * done;
      const tilesPerPixel = between(1 / from.zoom, 1 / to.zoom) + 3 * climb * done * (1 - done);
      this.goal = time < 1 ? to : null;
      this.#set({ x: between(from.x, to.x), y: between(from.y, to.y), zoom: 1 / tilesPerPixel });
      if (this.goal) this.#frame = requestAnimationFrame(advance);
    };
    advance();
  }

  /** The nearest pose that keeps the world in view. @param {Pose} pose @returns {Pose} */
  #allowed(pose) {
    const zoom = clamp(pose.zoom, this.widest, CLOSEST);
    // Closer in, the world's edge may come as far as the middle, so any tile can be centred.
    const hold = (this.widest / zoom) ** 2 / 2;
    const within = (/** @type {number} */ at, /** @type {number} */ size) =>
      clamp(at, size * hold, size * (1 - hold));
    return { x: within(pose.x, this.world.width), y: within(pose.y, this.world.height), zoom };
  }

  /** @param {Pose} pose */
  #set(pose) {
    Object.assign(this, this.#allowed(pose));
    this.dispatchEvent(new Event("move"));
  }
}
