/** The search box, its suggestions, and stepping through the hits. */

import { holds } from "web/boxes.js";
import { button, make } from "web/dom.js";
import { grouped } from "web/words.js";

/** @typedef {import("web/finder.js").Finder} Finder */
/** @typedef {import("web/finder.js").Suggestion} Suggestion */

export class Search {
  input = Object.assign(make("input", ""), {
    type: "search",
    role: "combobox",
    ariaLabel: "Search",
    ariaExpanded: "false",
    placeholder: "Find a block, NPC or item",
    autocomplete: "off",
    spellcheck: false,
  });
  /** @type {Found | null} */
  found = null;
  #menu = Object.assign(make("ul", "suggestions"), { role: "listbox", hidden: true });
  #status = Object.assign(make("p", ""), { role: "status" });
  #stepper = make(
    "div",
    "stepper",
    button("", "‹", () => this.#step(-1), "Previous hit"),
    this.#status,
    button("", "›", () => this.#step(1), "Next hit"),
    button("", "×", () => this.clear(), "End the search"),
  );
  /** @type {Finder | null} */
  #finder = null;
  /** @type {Suggestion[]} */
  #offered = [];
  /** @type {Suggestion | null} */
  #taken = null;
  #active = 0;
  #visit;

  /** @param {(found: Found | null) => void} visit Shows the current hit. */
  constructor(visit) {
    const { input } = this;
    this.#visit = visit;
    this.element = make("div", "search floating", input, this.#menu, this.#stepper);
    this.element.hidden = true;
    this.#stepper.hidden = true;
    // Ids are the page's, and it may hold several of these.
    this.#menu.id = `suggestions-${crypto.getRandomValues(new Uint32Array(1))}`;
    input.setAttribute("aria-controls", this.#menu.id);
    input.addEventListener("input", () => {
      if (this.found) this.#show(null);
      this.#offer();
    });
    input.addEventListener("focus", () => this.found || this.#offer());
    input.addEventListener("blur", () => this.#setOpen(false));
    // Pressing a suggestion must not take the focus away before the click lands.
    this.#menu.addEventListener("mousedown", (event) => event.preventDefault());
    input.addEventListener("keydown", (event) => {
      const stride = { ArrowDown: 1, ArrowUp: -1, Enter: event.shiftKey ? -1 : 1 }[event.key];
      if (!stride || event.isComposing) return;
      event.preventDefault();
      if (this.#menu.hidden) this.#step(stride);
      else if (event.key === "Enter") this.#take(this.#active);
      else this.#activate(this.#active + stride);
    });
  }

  /** A search goes on under other covers, and stays on its hit if that is still to be seen.
   * @param {Finder | null} finder */
  lookWith(finder) {
    const sameWorld = finder?.world === this.#finder?.world;
    this.#finder = finder;
    this.element.hidden = !finder?.world.data.hasTiles;
    if (!finder || !sameWorld) return this.clear();
    if (!this.found) return;
    const { x, y } = this.found.hits[this.found.current];
    const again = finder
      .suggest(this.input.value)
      .find(({ name, sort }) => name === this.#taken?.name && sort === this.#taken.sort)
      ?.find();
    if (!again) return this.clear();
    const same = again.hits.findIndex((hit) => hit.x === x && hit.y === y);
    const grown = again.hits.findIndex((hit) => holds(hit.box, x, y));
    this.#show({ ...again, current: same < 0 ? Math.max(grown, 0) : same });
  }

  clear() {
    this.input.value = "";
    this.#offered = [];
    this.#taken = null;
    this.#setOpen(false);
    if (this.found) this.#show(null);
  }

  /** @param {boolean} open */
  #setOpen(open) {
    this.#menu.hidden = !open;
    this.input.ariaExpanded = String(open);
  }

  #offer() {
    if (!this.#finder) return;
    const { covers, world } = this.#finder;
    this.#offered = this.#finder.suggest(this.input.value);
    const options = this.#offered.map(({ name, sort, count }, number) => {
      const about = make("span", "quiet", count ? `${sort} · ${count}` : sort);
      const option = make("li", "", make("bdi", "", name), about);
      option.addEventListener("click", () => this.#take(number));
      return Object.assign(option, { id: `${this.#menu.id}-${number}`, role: "option" });
    });
    const notes = [
      !options.length && "Nothing by that name.",
      covers.boxes.length && "What is covered is not searched.",
      !options.length && world.data.itemsNote,
    ].filter(Boolean);
    this.#menu.replaceChildren(...options);
    if (notes.length) this.#menu.append(make("li", "quiet", notes.join(" ")));
    this.#setOpen(this.input.value.trim() !== "");
    this.#activate(0);
  }

  /** @param {number} number */
  #activate(number) {
    const count = this.#offered.length;
    this.#active = (number + count) % Math.max(count, 1);
    const options = [...this.#menu.children].slice(0, count);
    for (const [each, option] of options.entries()) {
      option.ariaSelected = String(each === this.#active);
    }
    options[this.#active]?.scrollIntoView({ block: "nearest" });
    this.input.setAttribute("aria-activedescendant", options[this.#active]?.id ?? "");
  }

  /** @param {number} number */
  #take(number) {
    if (!this.#offered[number]) return;
    this.#taken = this.#offered[number];
    this.input.value = this.#taken.name;
    this.#setOpen(false);
    this.#show(this.#taken.find());
  }

  /** @param {number} stride */
  #step(stride) {
    if (!this.found) return;
    const { current, hits } = this.found;
    this.#show({ ...this.found, current: (current + stride + hits.length) % hits.length });
  }

  /** @param {Found | null} found */
  #show(found) {
    this.found = found;
    this.#stepper.hidden = !found;
    if (found) {
      const hit = found.hits[found.current];
      const about = [this.#finder?.world.position(hit), hit.detail].filter(Boolean);
      this.#status.replaceChildren(
        make("strong", "", `${found.current + 1} of ${grouped(found.hits.length)}`),
        make("span", "quiet", about.join(" · ")),
      );
    }
    this.#visit(found);
  }
}
