/** Knobs that the player drags along a row of the map, each within its range. */

import { around, clamp } from "web/boxes.js";
import { keyed, make } from "web/dom.js";

/** @typedef {{handle: Handle, track: HTMLElement, knob: HTMLElement}} Shown */

const SHIFT_KEY_TILES = 20;
const RADIUS = 16;

export class Handles {
  element = make("div", "handles");
  /** @type {Map<string, Shown>} */
  #shown = new Map();
  /** @type {Shown | null} */
  #held = null;
  /** @type {string[]} */
  #compass = [];
  #camera;
  #moved;

  /** @param {import("web/camera.js").Camera} camera
   * @param {(move: {id: string, x: number, done: boolean}) => void} moved */
  constructor(camera, moved) {
    this.#camera = camera;
    this.#moved = moved;
    camera.addEventListener("move", () => this.#place());
  }

  /** A handle whose id stays keeps the focus, and one that is held stays under the hand.
   * @param {Handle[]} handles @param {string[]} compass */
  show(handles, compass) {
    this.#compass = compass;
    for (const [id, { track, knob }] of this.#shown) {
      if (handles.some((handle) => handle.id === id)) continue;
      this.#shown.delete(id);
      track.remove();
      knob.remove();
    }
    for (const handle of handles) {
      const shown = this.#shown.get(handle.id) ?? this.#add(handle);
      const x = shown === this.#held ? shown.handle.x : handle.x;
      shown.handle = { ...handle, x: clamp(x, handle.least, handle.most) };
      shown.knob.title = handle.name;
      for (const part of [shown.track, shown.knob]) keyed(part, handle.colour);
    }
    this.#place();
  }

  /** What the knobs cover, in pixels. */
  get boxes() {
    return [...this.#shown.values()].map(({ handle }) => around(this.#pixelOf(handle), RADIUS));
  }

  /** @param {Handle} handle */
  #pixelOf({ x, y, shift = 0 }) {
    return this.#camera.middleOf({ x: x + shift, y });
  }

  /** @param {Handle} handle */
  #add(handle) {
    const knob = Object.assign(make("div", "knob"), { role: "slider", tabIndex: 0 });
    const shown = { handle, track: make("div", "track"), knob };
    let grabbedAt = 0;
    const columnUnder = (/** @type {PointerEvent} */ { clientX }) =>
      this.#camera.toWorld({ x: clientX - this.element.getBoundingClientRect().left, y: 0 }).x;
    knob.addEventListener("pointerdown", (event) => {
      knob.setPointerCapture(event.pointerId);
      grabbedAt = columnUnder(event) - shown.handle.x;
      this.#held = shown;
    });
    knob.addEventListener("pointermove", (event) => {
      if (this.#held === shown)
        this.#move(shown, Math.round(columnUnder(event) - grabbedAt), false);
    });
    knob.addEventListener("lostpointercapture", () => {
      this.#held = null;
      this.#move(shown, shown.handle.x, true);
    });
    knob.addEventListener("keydown", (event) => {
      const { x, least, most } = shown.handle;
      const stride = event.shiftKey ? SHIFT_KEY_TILES : 1;
      const to = { ArrowLeft: x - stride, ArrowRight: x + stride, Home: least, End: most }[
        event.key
      ];
      if (to === undefined) return;
      event.preventDefault();
      this.#move(shown, to, true);
    });
    this.element.append(shown.track, knob);
    this.#shown.set(handle.id, shown);
    return shown;
  }

  /** @param {Shown} shown @param {number} to @param {boolean} done */
  #move({ handle }, to, done) {
    const x = clamp(to, handle.least, handle.most);
    if (x === handle.x && !done) return;
    handle.x = x;
    this.#place();
    this.#moved({ id: handle.id, x, done });
  }

  #place() {
    for (const { handle, track, knob } of this.#shown.values()) {
      const { shift = 0 } = handle;
      const { x, y } = this.#pixelOf(handle);
      const [from, to] = [handle.least, handle.most].map((end) =>
        clamp(this.#camera.middleOf({ x: end + shift, y: 0 }).x, 0, this.#camera.width),
      );
      knob.style.translate = `${x}px ${y}px`;
      Object.assign(track.style, { translate: `${from}px ${y}px`, width: `${to - from}px` });
      Object.assign(knob, {
        ariaLabel: handle.name,
        ariaValueMin: handle.least,
        ariaValueMax: handle.most,
        ariaValueNow: handle.x,
        ariaValueText: this.#compass[handle.x],
      });
    }
  }
}
