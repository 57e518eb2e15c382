/** One field for each kind of control. */

import { button, make } from "web/dom.js";

/**
 * @typedef {object} Helpers What a field may need of the open world.
 * @property {() => Promise<string[]>} areaNames
 * @property {() => Promise<string | null>} drawArea
 * @property {(area: string) => string} nameArea
 * @property {(columnOnly: boolean) => Promise<string | null>} tapSpot
 * @property {(files: File[]) => Promise<string | null>} addSave
 *
 * @typedef {{element: HTMLElement, show: (value: any) => void}} Field
 * @typedef {(control: ControlData, set: (value: unknown) => void, helpers: Helpers) => Field} Maker
 */

const MOST_BUTTONS = 4;

/** @type {Record<ControlData["kind"], Maker>} */
export const FIELDS = {
  choice: (control, set) => (control.choices.length > MOST_BUTTONS ? menu : buttons)(control, set),
  several: ({ label, choices }, set) => {
    /** @type {unknown[]} */
    let chosen = [];
    const all = choices.map(([value, name]) =>
      button("", name, () =>
        set(chosen.includes(value) ? chosen.filter((each) => each !== value) : [...chosen, value]),
      ),
    );
    const show = (/** @type {unknown} */ value) => {
      chosen = [value ?? []].flat();
      for (const [n, each] of all.entries())
        each.ariaPressed = String(chosen.includes(choices[n][0]));
    };
    return { element: labelled(label, make("div", "chips", ...all)), show };
  },
  switch: ({ label }, set) => {
    const element = button("switch", label, () => set(element.ariaChecked !== "true"));
    element.role = "switch";
    return { element, show: (on) => element.setAttribute("aria-checked", String(!!on)) };
  },
  number: (control, set) => typed(control, set, "number"),
  text: (control, set) => typed(control, set, "text"),
  spot: onTheMap,
  column: onTheMap,
  dice: (control, set) => typed(control, set, "number"),
  areas,
  world: anotherSave,
};

/** @param {string} label @param {...(Node | undefined)} parts */
function labelled(label, ...parts) {
  const element = make("div", "field", make("span", "name", label), make("div", "row", ...parts));
  return Object.assign(element, { role: "group", ariaLabel: label });
}

/** @param {ControlData} control @param {(value: unknown) => void} set @returns {Field} */
function buttons({ label, choices, required }, set) {
  const all = choices.map(([value, name]) => button("", name, () => set(value)));
  return {
    element: labelled(label, make("div", required ? "chips asked" : "segments", ...all)),
    show(value) {
      const chosen = required ? value : (value ?? null);
      for (const [n, each] of all.entries()) each.ariaPressed = String(choices[n][0] === chosen);
    },
  };
}

/** @param {ControlData} control @param {(value: unknown) => void} set @returns {Field} */
function menu({ label, choices }, set) {
  const values = choices.map(([value]) => value);
  const select = make("select", "", ...choices.map(([, name]) => new Option(name)));
  select.ariaLabel = label;
  select.addEventListener("change", () => set(values[select.selectedIndex]));
  return {
    element: labelled(label, select),
    show(value = null) {
      // A remedy can name what the menu does not.
      if (!values.includes(value)) select.add(new Option(String(values[values.push(value) - 1])));
      select.selectedIndex = values.indexOf(value);
    },
  };
}

/** @param {ControlData} control @param {(value: unknown) => void} set
 * @param {"text" | "number"} type @param {Node} [beside] @returns {Field} */
function typed({ label, hint }, set, type, beside) {
  const input = Object.assign(make("input", ""), { type, placeholder: hint, ariaLabel: label });
  input.addEventListener("change", () => {
    const text = input.value.trim();
    set(text && type === "number" ? Number(text) : text || null);
  });
  let shown = "";
  return {
    element: labelled(label, input, beside),
    show(value) {
      // What the player is still typing stays, unless the value itself has changed.
      if (String(value ?? "") !== shown) input.value = shown = String(value ?? "");
    },
  };
}

/** @type {Maker} */
function onTheMap(control, set, { tapSpot }) {
  const tap = button("action", "Pick", async () => {
    const spot = await tapSpot(control.kind === "column");
    if (spot) set(spot);
  });
  const clear = button("action", "×", () => set(null), "Clear");
  const { element, show } = typed(control, set, "text", make("span", "row", clear, tap));
  return {
    element,
    show(value) {
      clear.hidden = (value ?? null) === null;
      show(value);
    },
  };
}

/** @type {Maker} */
function areas({ label, hint }, set, { areaNames, drawArea, nameArea }) {
  /** @type {string[]} */
  let chosen = [];
  const add = (/** @type {string | null} */ area) => area && set([...new Set([...chosen, area])]);
  const list = make("div", "chosen");
  const select = make("select", "", new Option("", ""));
  select.ariaLabel = `${label}: add a place`;
  select.addEventListener("change", () => {
    add(select.value);
    select.value = "";
  });
  areaNames().then((names) =>
    select.append(...names.map((name) => new Option(nameArea(name), name))),
  );
  const element = labelled(
    label,
    select,
    button("action", "Draw", async () => add(await drawArea())),
  );
  element.firstElementChild?.after(list);
  return {
    element,
    show(value) {
      chosen = [value ?? []].flat();
      const tags = chosen.map((area) => {
        const remove = () => {
          set(chosen.filter((other) => other !== area));
          select.focus();
        };
        return button("tag", nameArea(area), remove, `Remove ${nameArea(area)}`);
      });
      list.replaceChildren(...tags);
      list.hidden = !tags.length;
      select.options[0].text = (!tags.length && hint) || "Add a place…";
    },
  };
}

/** @type {Maker} */
function anotherSave({ label, hint }, set, { addSave }) {
  const input = Object.assign(make("input", ""), { type: "file", multiple: true, hidden: true });
  input.addEventListener("change", async () => {
    const name = input.files?.length && (await addSave([...input.files]));
    input.value = "";
    if (name) set(name);
  });
  const name = make("span", "quiet");
  const clear = button("action", "×", () => set(null), "Clear");
  const pick = button("action", "Choose a file…", () => input.click());
  return {
    element: labelled(label, pick, name, clear, input),
    show(value) {
      name.textContent = value?.split(/[\\/]/).at(-1) ?? hint;
      clear.hidden = !value;
    },
  };
}
