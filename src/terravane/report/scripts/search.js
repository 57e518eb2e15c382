/** The search box, its suggestions, and stepping through the hits. */

import { camera } from "report/camera.js";
import { make, one } from "report/dom.js";
import { suggest } from "report/finder.js";
import { showHolder } from "report/holder.js";
import { covers } from "report/spoilers.js";
import { onChange, state, update } from "report/state.js";
import { grouped, position } from "report/words.js";

/** @param {import("report/data.js").Plane} tiles */
export function enableSearch(tiles) {
  const input = one("#search", HTMLInputElement);
  const menu = one("#suggestions", HTMLElement);
  const stepper = one("#stepper", HTMLElement);
  /** @type {import("report/finder.js").Suggestion[]} */
  let offered = [];
  /** @type {import("report/finder.js").Suggestion | null} */
  let taken = null;
  let active = 0;

  /** @param {boolean} open */
  function setOpen(open) {
    menu.hidden = !open;
    input.ariaExpanded = String(open);
  }

  function offer() {
    offered = suggest(tiles, input.value);
    const options = offered.map(({ name, sort, count }, number) => {
      const about = make("span", "quiet", count ? `${sort} · ${count}` : sort);
      const option = make("li", "", make("bdi", "", name), about);
      option.addEventListener("click", () => take(number));
      return Object.assign(option, { id: `suggestion-${number}`, role: "option" });
    });
    const notes = [
      ...(offered.length ? [] : ["Nothing by that name."]),
      ...(covers().length ? ["What is covered is not searched."] : []),
    ];
    menu.replaceChildren(
      ...options,
      ...(notes.length ? [make("li", "note", notes.join(" "))] : []),
    );
    setOpen(input.value.trim() !== "");
    activate(0);
  }

  /** @param {number} number */
  function activate(number) {
    active = (number + offered.length) % Math.max(offered.length, 1);
    for (const [each, option] of [...menu.children].entries()) {
      option.ariaSelected = String(each === active && each < offered.length);
    }
    input.setAttribute("aria-activedescendant", offered.length ? `suggestion-${active}` : "");
  }

  /** @param {number} number */
  function take(number) {
    if (!offered[number]) return;
    taken = offered[number];
    input.value = taken.name;
    setOpen(false);
    visit(taken.find(), 0);
  }

  /** @param {Found} found @param {number} number */
  function visit(found, number) {
    const current = (number + found.hits.length) % found.hits.length;
    update({ found: { ...found, current } });
    camera.flyTo(found.hits[current].box);
    showHolder(found.hits[current].holder);
  }

  /** @param {number} stride */
  function step(stride) {
    if (state.found) visit(state.found, state.found.current + stride);
  }

  function clear() {
    input.value = "";
    setOpen(false);
    update({ found: null });
  }

  input.addEventListener("input", () => {
    if (state.found) update({ found: null });
    offer();
  });
  input.addEventListener("focus", () => state.found || offer());
  input.addEventListener("blur", () => setOpen(false));
  // Pressing a suggestion must not take the focus away before the click lands.
  menu.addEventListener("mousedown", (event) => event.preventDefault());
  input.addEventListener("keydown", (event) => {
    const stride = { ArrowDown: 1, ArrowUp: -1, Enter: event.shiftKey ? -1 : 1 }[event.key];
    if (!stride || event.isComposing) return;
    event.preventDefault();
    if (menu.hidden) step(stride);
    else if (event.key === "Enter") take(active);
    else activate(active + stride);
  });
  addEventListener("keydown", (event) => {
    if (event.key === "Escape") clear();
    if (event.key !== "/" || event.target === input) return;
    event.preventDefault();
    input.select();
  });
  one("#previous-hit", HTMLButtonElement).addEventListener("click", () => step(-1));
  one("#next-hit", HTMLButtonElement).addEventListener("click", () => step(1));
  one("#end-search", HTMLButtonElement).addEventListener("click", clear);

  onChange((changes) => {
    if (state.found && "view" in changes) return clear();
    if (state.found && ("underground" in changes || "aether" in changes)) {
      const same = suggest(tiles, input.value).find(
        ({ name, sort }) => name === taken?.name && sort === taken.sort,
      );
      return same ? update({ found: same.find() }) : clear();
    }
    stepper.hidden = !state.found;
    if (!state.found) return;
    const { hits, current } = state.found;
    one("#stepper strong", HTMLElement).textContent = `${current + 1} of ${grouped(hits.length)}`;
    const about = [position(hits[current]), hits[current].detail].filter(Boolean);
    one("#stepper .quiet", HTMLElement).textContent = about.join(" · ");
  });
}
