/** The strip under the map: days, before and after, the legend, and the switches. */

import { button, css, make } from "web/dom.js";
import { grouped } from "web/words.js";

/** @typedef {import("web/scene.js").Scene} Scene */
/** @typedef {(changes: Partial<Choices>) => void} Choose */

const PLAYING_MS = 7000;

export class Bar {
  #legend = Object.assign(make("ul", "legend"), { ariaLabel: "Legend" });
  #sideNote = make("span", "quiet");
  #timeline;
  #sides;
  #sideRow;
  #switches;
  #reveal;

  /** @param {Choose} choose */
  constructor(choose) {
    this.#timeline = new Timeline(choose);
    this.#sides = {
      before: button("", "Before", () => choose({ side: "before" })),
      after: button("", "After", () => choose({ side: "after" })),
    };
    const sides = make("div", "segments", ...Object.values(this.#sides));
    this.#sideRow = make("div", "sides", sides, this.#sideNote);
    this.#switches = {
      overlay: toggle("Colours", (overlay) => choose({ overlay })),
      underground: toggle("Underground", (underground) => choose({ underground })),
      aether: toggle("Aether", (aether) => choose({ aether })),
    };
    const { overlay, underground, aether } = this.#switches;
    this.#reveal = make("span", "quiet", "Show");
    const switches = make("div", "switches", this.#reveal, overlay, underground, aether);
    this.element = make(
      "div",
      "bar",
      this.#timeline.element,
      this.#sideRow,
      this.#legend,
      switches,
    );
    this.element.hidden = true;
  }

  /** @param {Scene | null} scene @param {Choices} choices */
  show(scene, choices) {
    this.element.hidden = !scene;
    this.#timeline.show(scene);
    if (!scene) return;
    this.#sideRow.hidden = !scene.side;
    for (const [side, each] of Object.entries(this.#sides)) {
      each.ariaPressed = String(side === scene.side);
    }
    const isReal = scene.side === "before" && scene.terrain === scene.world.terrain;
    this.#sideNote.textContent = isReal ? "Your world as it is now" : "";
    this.#legend.replaceChildren(...scene.legend.map(legendItem));

    const { spoilers, hasTiles } = scene.world.data;
    const offered = {
      overlay: scene.layer.data.marks.some((mark) => mark.type !== "pin"),
      underground: spoilers && hasTiles,
      aether: spoilers,
    };
    for (const name of /** @type {const} */ (["overlay", "underground", "aether"])) {
      const ariaChecked = String(choices[name]);
      Object.assign(this.#switches[name], { hidden: !offered[name], ariaChecked });
    }
    this.#reveal.hidden = !offered.overlay && !spoilers;
  }
}

/** @param {string} name @param {(on: boolean) => void} set */
function toggle(name, set) {
  const element = button("switch", name, () => set(element.ariaChecked !== "true"));
  element.role = "switch";
  return element;
}

/** @param {LegendEntry} entry */
function legendItem({ text, colours }) {
  const swatch = make("i", colours.length > 1 ? "ramp" : "");
  swatch.style.background = `linear-gradient(90deg, ${[colours[0], ...colours].map(css)})`;
  return make("li", "", swatch, text);
}

class Timeline {
  #slider = Object.assign(make("input", ""), { type: "range", min: "0", ariaLabel: "Day" });
  #today = make("strong", "");
  #caption = make("span", "");
  #play = button("play", "", () => (this.#frame ? this.#pause() : this.#resume()), "Play");
  #frame = 0;
  /** @type {DaysMark | undefined} */
  #days;
  #choose;

  /** @param {Choose} choose */
  constructor(choose) {
    this.#choose = choose;
    const figures = make("p", "", this.#today, this.#caption);
    this.element = make("div", "timeline", this.#play, this.#slider, figures);
    this.#slider.addEventListener("input", () => {
      this.#pause();
      choose({ day: this.#slider.valueAsNumber });
    });
  }

  /** @param {Scene | null} scene */
  show(scene) {
    if (scene?.layer.days !== this.#days) this.#pause();
    this.#days = scene?.layer.days;
    this.element.hidden = !this.#days;
    if (!scene || !this.#days) return;
    Object.assign(this.#slider, { max: String(this.#days.last), value: String(scene.day) });
    this.#today.textContent = `Day ${grouped(scene.day)}`;
    this.#caption.textContent = this.#days.captions[scene.day] ?? "";
  }

  #pause() {
    cancelAnimationFrame(this.#frame);
    this.#frame = 0;
    this.#play.ariaPressed = "false";
  }

  #resume() {
    const last = this.#days?.last ?? 1;
    const start = performance.now() - (PLAYING_MS * (this.#slider.valueAsNumber % last)) / last;
    const advance = () => {
      const day = Math.min(Math.floor((last * (performance.now() - start)) / PLAYING_MS), last);
      this.#frame = requestAnimationFrame(advance);
      if (day !== this.#slider.valueAsNumber) this.#choose({ day });
      if (day === last) this.#pause();
    };
    this.#play.ariaPressed = "true";
    advance();
  }
}
