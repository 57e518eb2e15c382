/** Ties the page's switches and lists to the state, both ways. */

import { camera } from "report/camera.js";
import { report } from "report/data.js";
import { all, one } from "report/dom.js";
import { initial, onChange, state, update } from "report/state.js";

/** For each name of input: whether one is on, and what changing it does.
 * @type {Record<string, [(value: string) => boolean, (input: HTMLInputElement) => void]>} */
const INPUTS = {
  view: [(value) => value === state.view, ({ value }) => showView(/** @type {View} */ (value))],
  scenario: [
    (value) => Number(value) === state.scenario,
    ({ value }) => update({ scenario: Number(value) }),
  ],
  when: [
    (value) => (value === "after") === state.after,
    ({ value }) => update({ after: value === "after" }),
  ],
  mark: [(value) => state.marks.has(value), ({ value, checked }) => setMark(value, checked)],
  underground: [() => state.underground, ({ checked }) => update({ underground: checked })],
  aether: [() => state.aether, ({ checked }) => update({ aether: checked })],
};

/** @param {View} view */
function showView(view) {
  update({ view });
  // A barrier is small beside the whole world.
  if (view === "quarantine" && report.quarantine && camera.showsAll)
    camera.flyTo(report.quarantine.box);
}

/** @param {string} kind @param {boolean} on */
function setMark(kind, on) {
  const marks = new Set(state.marks);
  if (on) marks.add(kind);
  else marks.delete(kind);
  update({ marks });
}

/** @param {Place} place */
export function goTo(place) {
  if (initial.marks.has(place.kind)) setMark(place.kind, true);
  update({ selected: place });
  camera.flyTo(place.box);
  one(".map", HTMLElement).scrollIntoView({ block: "nearest" });
}

export function enableControls() {
  addEventListener("change", ({ target }) => {
    if (target instanceof HTMLInputElement) INPUTS[target.name]?.[1](target);
  });
  addEventListener("click", ({ target }) => {
    const link = target instanceof Element && target.closest("[data-place]");
    if (link instanceof HTMLElement) goTo(report.places[Number(link.dataset.place)]);
  });
  one("#zoom-in", HTMLButtonElement).addEventListener("click", () => camera.zoomBy(2));
  one("#zoom-out", HTMLButtonElement).addEventListener("click", () => camera.zoomBy(1 / 2));
  one("#zoom-all", HTMLButtonElement).addEventListener("click", () => camera.showAll());
  onChange(reflect);
}

function reflect() {
  for (const input of all("input", HTMLInputElement)) {
    if (input.name in INPUTS) input.checked = INPUTS[input.name][0](input.value);
  }
  const showing = new Set([state.view, state.aether && "aether", state.after ? "after" : "before"]);
  for (const part of all("[data-with]", HTMLElement))
    part.hidden = !showing.has(part.dataset.with ?? "");
  for (const row of all(".places [data-place]", HTMLElement)) {
    row.ariaCurrent = String(report.places[Number(row.dataset.place)] === state.selected);
  }
}
