/** Asking the player for a point or an area of the map. */

import { spanning } from "web/boxes.js";
import { button, make } from "web/dom.js";

export class Picker {
  #words = Object.assign(make("p", ""), { role: "status" });
  /** @type {{area: boolean, settle: (picked: Box | null) => void} | null} */
  #asked = null;
  /** The first corner, if it was tapped. @type {Point | null} */
  #corner = null;
  #preview;

  /** @param {(box: Box | null) => void} preview */
  constructor(preview) {
    this.#preview = preview;
    const cancel = button("cancel", "Cancel", () => this.finish(null));
    this.element = make("div", "prompt floating", this.#words, cancel);
    this.element.hidden = true;
  }

  get active() {
    return !!this.#asked;
  }

  /** A point comes as a box of one tile.
   * @param {boolean} area @param {string} words @returns {Promise<Box | null>} */
  ask(area, words) {
    this.finish(null);
    this.#words.textContent = words;
    this.element.hidden = false;
    return new Promise((settle) => {
      this.#asked = { area, settle };
    });
  }

  /** An area can be given as two taps, which is also how the keyboard gives it.
   * @param {Point} tile */
  tap(tile) {
    if (this.#corner || !this.#asked?.area)
      return this.finish(spanning(this.#corner ?? tile, tile));
    this.#corner = tile;
    this.moveTo(tile);
  }

  /** @param {Point} tile */
  moveTo(tile) {
    if (this.#corner) this.#preview(spanning(this.#corner, tile));
  }

  /** Says whether it takes the drag. @param {Point} from @param {Point} to @param {boolean} done */
  drag(from, to, done) {
    // Between two taps, a drag moves the map: an area can be larger than the view.
    if (!this.#asked?.area || this.#corner) return false;
    if (done) this.finish(spanning(from, to));
    else this.#preview(spanning(from, to));
    return true;
  }

  /** @param {Box | null} picked */
  finish(picked) {
    this.#asked?.settle(picked);
    this.#asked = null;
    this.#corner = null;
    this.element.hidden = true;
    this.#preview(null);
  }
}
