/** Starts the page. */

import { keepViewInAddress } from "report/address.js";
import { camera } from "report/camera.js";
import { enableControls, goTo } from "report/controls.js";
import { loadPlane, report } from "report/data.js";
import { one } from "report/dom.js";
import { listenForGestures } from "report/gestures.js";
import { showHolder } from "report/holder.js";
import { markBusy, show, watchMap } from "report/map.js";
import { holderAt, placeAt } from "report/markers.js";
import { showReadout } from "report/readout.js";
import { sceneFor } from "report/scene.js";
import { enableSearch } from "report/search.js";
import { onChange, state } from "report/state.js";
import { enableTimeline } from "report/timeline.js";

const surface = one("#surface", HTMLElement);
/** @type {import("report/scene.js").Scene | null} */
let scene = null;
/** @type {Point | null} */
let cursor = null;
let latest = 0;

/** @param {Point | null} pixel */
function point(pixel) {
  cursor = pixel;
  if (scene) showReadout(scene, pixel);
  surface.classList.toggle("over-something", !!pixel && !!(holderAt(pixel) ?? placeAt(pixel)));
}

/** @param {Point} pixel */
function tap(pixel) {
  const place = placeAt(pixel);
  const holder = camera.zoom > 1 || !place ? holderAt(pixel) : undefined;
  showHolder(holder);
  if (place && !holder) goTo(place);
  point(holder || place ? null : pixel);
}

onChange(async (changes) => {
  if ("underground" in changes || "aether" in changes) showHolder(undefined);
  const turn = ++latest;
  markBusy();
  const next = await sceneFor(state);
  if (turn !== latest) return;
  scene = next;
  show(scene);
  point(cursor);
  one("#waiting", HTMLElement).hidden = true;
});
camera.addEventListener("move", () => point(cursor));
addEventListener("keydown", ({ key }) => key === "Escape" && showHolder(undefined));

watchMap();
enableControls();
if (report.spread) enableTimeline(report.spread);
listenForGestures(surface, { point, tap });
keepViewInAddress();
if (report.hasTiles) enableSearch(await loadPlane("tiles"));
