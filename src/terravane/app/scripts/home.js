/** The first screen: a file, a seed or the demo. */

import { Form } from "app/form.js";
import { copyable, dialog, part, setup, visitorsSystem } from "app/page.js";
import { button, make } from "web/dom.js";

export class Home {
  #seed = /** @type {HTMLInputElement} */ (part("seed"));
  #seedForm;
  #open;

  /** @param {(request: Asked, files?: File[]) => void} open */
  constructor(open) {
    this.#open = open;
    const changed = () => this.#seed.value && this.#openSeed();
    this.#seedForm = new Form(setup.seedControls, { own: {}, shared: {} }, changed);
    part("seed-options").append(this.#seedForm.element);
    part("seed-form").addEventListener("submit", (event) => {
      event.preventDefault();
      this.#openSeed();
    });
    // What was said of one seed must not be taken for the next.
    this.#seed.addEventListener("input", () =>
      this.#seedForm.set({ literal: undefined, size: null, made_in: null }),
    );
    part("demo").addEventListener("click", () => open({ do: "open_demo" }));
    part("show-licences").addEventListener("click", () => {
      dialog("Licences", make("pre", "", part("licences")?.textContent ?? ""));
    });
    part("show-licences").hidden = setup.host !== "file";
    this.#listenForFiles();
    showSystem(visitorsSystem());
    document.body.classList.toggle("seed-first", !visitorsSystem().folders.length);
  }

  /** Says whether a remedy is about the seed. @param {RemedyData} remedy @param {() => void} show */
  takesRemedy({ task, options, ask }, show) {
    const names = [...Object.keys(options), ...ask];
    const isOurs = (/** @type {string} */ name) => setup.seedControls.some((c) => c.name === name);
    if (task || !names.length || !names.every(isOurs)) return false;
    this.#seedForm.set(options);
    if (!ask.length) this.#openSeed();
    else {
      show();
      this.#seedForm.point(ask[0]);
    }
    return true;
  }

  /** As if it had been typed. @param {string} seed @param {string} game */
  openFound(seed, game) {
    this.#seed.value = seed;
    this.#seedForm.set({ made_in: game, size: null, literal: undefined });
    this.#openSeed();
  }

  #openSeed() {
    this.#open({ do: "open_seed", seed: this.#seed.value, options: this.#seedForm.values });
  }

  #listenForFiles() {
    const input = /** @type {HTMLInputElement} */ (part("files"));
    const take = (/** @type {FileList | null | undefined} */ list) => {
      const files = [...(list ?? [])];
      input.value = "";
      if (files.length)
        this.#open({ do: "open_files", names: files.map(({ name }) => name) }, files);
    };
    input.addEventListener("change", () => take(input.files));
    part("pick").addEventListener("click", () => input.click());
    const hover = (/** @type {boolean} */ on) => document.body.classList.toggle("dropping", on);
    addEventListener("dragover", (event) => {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      hover(true);
    });
    addEventListener("dragleave", (event) => event.relatedTarget || hover(false));
    addEventListener("drop", (event) => {
      hover(false);
      if (!event.dataTransfer?.files.length) return;
      event.preventDefault();
      take(event.dataTransfer.files);
    });
    take(input.files);
  }
}

/** @param {SystemData} system */
function showSystem(system) {
  const hadFocus = part("systems").contains(document.activeElement);
  const chips = setup.systems.map((each) => {
    const chip = button("", each.name, () => showSystem(each));
    return Object.assign(chip, { ariaPressed: String(each === system) });
  });
  part("systems").replaceChildren(...chips);
  if (hadFocus) chips[setup.systems.indexOf(system)].focus();
  const paths = system.folders.map(({ name, path }) => copyable(path, name));
  part("folders").replaceChildren(...paths, make("p", "quiet", system.advice));
}
