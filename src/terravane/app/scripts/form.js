/** The form for a list of controls. */

import { FIELDS } from "app/fields.js";
import { button, make } from "web/dom.js";

export class Form {
  #more = make("details", "more", make("summary", "", "More options"));
  /** @type {HTMLElement | undefined} */
  #roll;
  #reset;
  #fields;
  #own;
  #shared;

  /**
   * @param {ControlData[]} controls
   * @param {{own: Values, shared: Values}} kept Where the values live, which outlasts the form.
   * @param {() => void} changed By the player.
   * @param {import("app/fields.js").Helpers} helpers Only a world's form needs them.
   */
  constructor(controls, { own, shared }, changed, helpers = /** @type {any} */ ({})) {
    this.#own = own;
    this.#shared = shared;
    this.#fields = controls.map((control) => {
      const set = (/** @type {unknown} */ value) => {
        this.set({ [control.name]: value });
        changed();
      };
      if (control.kind === "dice") this.#roll = button("action", "Roll again", () => set(null));
      return { control, ...FIELDS[control.kind](control, set, helpers) };
    });
    this.#reset = button("action", "Start over", () => {
      for (const name of Object.keys(own)) delete own[name];
      this.set({});
      changed();
    });
    const placed = (/** @type {boolean} */ isMore) =>
      this.#fields
        .filter(({ control }) => (control.place === "more") === isMore)
        .map(({ element }) => element);
    this.#more.append(make("div", "form", ...placed(true)));
    this.element = make(
      "div",
      "form",
      ...placed(false),
      make("div", "row again", this.#roll, this.#reset),
      placed(true).length > 0 && this.#more,
    );
    this.set({});
  }

  /** @returns {Values} */
  get values() {
    const entries = this.#fields.map(({ control }) => [control.name, this.#valueOf(control)]);
    return Object.fromEntries(entries.filter(([, value]) => value !== undefined));
  }

  /** Whether all that the task waits for has been given. */
  get isComplete() {
    return this.#fields.every(({ control }) => {
      const value = this.#valueOf(control);
      return !control.required || (control.kind === "choice" ? value !== undefined : !!value);
    });
  }

  /** @param {Values} values */
  set(values) {
    for (const { control, element, show } of this.#fields) {
      if (control.name in values) this.#home(control)[control.name] = values[control.name];
      const value = this.#valueOf(control);
      show(value);
      if (this.#roll && control.kind === "dice") this.#roll.hidden = (value ?? null) === null;
      element.hidden = control.place === "remedy" && value === undefined;
    }
    this.#reset.hidden = !this.#fields.some(
      ({ control: { name, kind, required } }) => !required && kind !== "dice" && !!this.#own[name],
    );
  }

  /** Leads the player to a field that only they can fill. @param {string} name */
  point(name) {
    const field = this.#fields.find(({ control }) => control.name === name);
    if (!field) return;
    this.#more.open ||= field.control.place === "more";
    field.element.scrollIntoView({ block: "nearest" });
    /** @type {HTMLElement | null} */ (
      field.element.querySelector("select, input, button")
    )?.focus();
    field.element.animate({ backgroundColor: ["#ffc43d55", "transparent"] }, 1500);
  }

  /** @param {ControlData} control */
  #home(control) {
    return control.shared ? this.#shared : this.#own;
  }

  /** Undefined if nothing was ever chosen, where null is the choice of nothing.
   * @param {ControlData} control */
  #valueOf(control) {
    const home = this.#home(control);
    return control.name in home ? home[control.name] : (control.default ?? undefined);
  }
}
