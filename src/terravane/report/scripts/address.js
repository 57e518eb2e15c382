/** Keeps the view in the address, after the #, so that it can be reloaded and passed on. */

import { clamp } from "report/boxes.js";
import { camera } from "report/camera.js";
import { report } from "report/data.js";
import { all } from "report/dom.js";
import { initial, onChange, state, update } from "report/state.js";

// Browsers refuse to rewrite the address many times a second.
const DELAY_MS = 150;

export function keepViewInAddress() {
  let timer = 0;
  const writeSoon = () => {
    clearTimeout(timer);
    timer = setTimeout(write, DELAY_MS);
  };
  read();
  addEventListener("hashchange", read);
  camera.addEventListener("move", writeSoon);
  onChange(writeSoon);
}

/** @param {State} chosen */
function fieldsOf(chosen) {
  return {
    view: chosen.view,
    scenario: String(chosen.scenario),
    when: chosen.after ? "after" : "before",
    day: String(chosen.day),
    marks: [...chosen.marks].sort().join("."),
    underground: chosen.underground ? "shown" : "",
    aether: chosen.aether ? "shown" : "",
  };
}

function write() {
  const usual = new Map(Object.entries(fieldsOf(initial)));
  const changed = Object.entries(fieldsOf(state)).filter(([key, text]) => text !== usual.get(key));
  const { x, y, zoom } = camera;
  const pose = { x: x.toFixed(1), y: y.toFixed(1), zoom: zoom.toPrecision(3) };
  const fields = [...(camera.showsAll ? [] : Object.entries(pose)), ...changed];
  history.replaceState(null, "", `#${new URLSearchParams(fields)}`);
}

/** Anything that is missing or makes no sense falls back to how the page was written. */
function read() {
  const fields = new URLSearchParams(location.hash.slice(1));
  /** @param {string} key @param {number} usual */
  const number = (key, usual) => {
    const value = Number.parseFloat(fields.get(key) ?? "");
    return Number.isFinite(value) ? value : usual;
  };
  const offered = all('input[name="view"]', HTMLInputElement).map((input) => input.value);
  const view = offered.find((name) => name === fields.get("view")) ?? initial.view;
  const scenarios = report.forecast?.captions.length ?? 1;
  update({
    view: /** @type {View} */ (view),
    scenario: clamp(Math.round(number("scenario", 0)), 0, scenarios - 1),
    after: fields.get("when") !== "before",
    day: clamp(Math.round(number("day", initial.day)), 0, report.spread?.days ?? 0),
    marks: new Set(fields.get("marks")?.split(".") ?? initial.marks),
    underground: fields.get("underground") === "shown" && report.underground.included,
    aether: fields.get("aether") === "shown",
  });
  camera.jumpTo({
    x: number("x", report.width / 2),
    y: number("y", report.height / 2),
    zoom: number("zoom", 0),
  });
}
