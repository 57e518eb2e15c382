/** The screen that searches for seeds, and shows a small map of each. */

import { Form } from "app/form.js";
import { copyable, part, setup } from "app/page.js";
import { failureAnswer, plainAnswer } from "app/session.js";
import { button, make, newPen } from "web/dom.js";
import { Panel } from "web/panel.js";
import { Viewer } from "web/viewer.js";

export class SeedSearch {
  /** Out of sight. It draws each small map in turn. */
  #viewer = new Viewer(part("easel"));
  /** @type {AbortController | undefined} */
  #search;
  #isSearching = false;
  #drawing = Promise.resolve();
  #form = new Form(setup.searchControls, { own: {}, shared: {} }, () => {});
  #panel;
  #session;
  #open;

  /** @param {import("app/session.js").Session} session
   * @param {(seed: string, game: string) => void} open */
  constructor(session, open) {
    this.#session = session;
    this.#open = open;
    const onRemedy = (/** @type {RemedyData} */ { options, ask }) => {
      this.#form.set(options);
      if (ask.length) this.#form.point(ask[0]);
      else this.#run();
    };
    this.#panel = new Panel(part("search-answer"), this.#viewer, { onRemedy });
    this.#panel.setAnswer(plainAnswer("Say what you wish for, and press Search."));
    part("wishes").append(this.#form.element);
    part("search").addEventListener("click", () => {
      if (this.#isSearching) this.#isSearching = false;
      else this.#run();
    });
  }

  /** The engine is wanted for something else. */
  stop() {
    this.#isSearching = false;
  }

  async #run() {
    this.#search?.abort();
    this.#search = new AbortController();
    const { signal } = this.#search;
    /** @type {HTMLElement[]} */
    const frames = [];
    part("found").replaceChildren();
    part("search").textContent = "Stop";
    part("search-answer").scrollIntoView({ block: "start" });
    this.#isSearching = true;
    try {
      await this.#session.ask({ do: "search_seeds", options: this.#form.values }, "Searching");
      while (this.#isSearching) {
        /** @type {EngineResult<SearchStep>} */
        const { reply } = await this.#session.ask({ do: "more_seeds" });
        if (signal.aborted) return;
        for (const [seed, why] of reply.found) frames.push(this.#addCard(seed, why, reply.game));
        this.#panel.setAnswer(plainAnswer(reply.words));
        if (reply.hasEnded) break;
      }
      /** @type {EngineResult<{answer: AnswerData}>} */
      const { reply } = await this.#session.ask({ do: "seeds_found" });
      this.#panel.setAnswer(reply.answer);
    } catch (error) {
      this.#panel.setAnswer(failureAnswer(error));
    }
    this.#isSearching = false;
    part("search").textContent = "Search";
    this.#drawWhenSeen(frames, signal);
  }

  /** Gives the frame for its map. @param {string} seed @param {string} why @param {string} game */
  #addCard(seed, why, game) {
    const frame = button("frame", "", () => this.#open(seed, game), `Open ${seed}`);
    part("found").append(make("li", "", frame, copyable(seed), make("p", "quiet", why)));
    return frame;
  }

  /** @param {Element[]} frames @param {AbortSignal} signal */
  #drawWhenSeen(frames, signal) {
    const observer = new IntersectionObserver((entries) => {
      for (const { target } of entries.filter((entry) => entry.isIntersecting)) {
        observer.unobserve(target);
        const number = frames.indexOf(target);
        const draw = () => (signal.aborted ? undefined : this.#draw(number, target));
        // A seed is of use without its map.
        this.#drawing = this.#drawing.then(draw).catch(() => {});
      }
    });
    for (const frame of frames) observer.observe(frame);
    signal.addEventListener("abort", () => observer.disconnect());
  }

  /** @param {number} number @param {Element} frame */
  async #draw(number, frame) {
    /** @type {EngineResult<{world: WorldData, layer: LayerData, worldBuffers: number}>} */
    const { reply, buffers } = await this.#session.ask({ do: "seed_map", number });
    this.#viewer.setWorld({ data: reply.world, buffers });
    this.#viewer.setLayer({ data: reply.layer, buffers: buffers.slice(reply.worldBuffers) });
    await this.#viewer.drawn();
    const map = /** @type {HTMLCanvasElement} */ (part("easel").querySelector("canvas"));
    const pen = newPen(map.width, map.height);
    pen.drawImage(map, 0, 0);
    frame.append(pen.canvas);
    this.#viewer.setWorld(null);
  }
}
