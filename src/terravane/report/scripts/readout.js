/** What is under the cursor. */

import { clamp, holds } from "report/boxes.js";
import { camera } from "report/camera.js";
import { report, worldBox } from "report/data.js";
import { css, make, one } from "report/dom.js";
import { biomeOf, chanceAt, dayOf, EVIL_BYTE, HALLOW_BYTE } from "report/scene.js";
import { isCovered } from "report/spoilers.js";
import { percent, position } from "report/words.js";

const OFFSET = 18;
const card = one("#readout", HTMLElement);

/** @param {import("report/scene.js").Scene} scene @param {Point | null} pixel */
export function showReadout(scene, pixel) {
  const tile = pixel && camera.tileAt(pixel);
  card.hidden = !tile || !holds(worldBox, tile.x, tile.y);
  if (!pixel || !tile || card.hidden) return;
  card.replaceChildren(
    make("strong", "", position(tile)),
    make("p", "quiet", `${report.layer[tile.y]} · tile ${tile.x}, ${tile.y}`),
    make("dl", "", ...contents(scene, tile), ...outlook(scene, tile)),
  );
  const beside = (
    /** @type {number} */ at,
    /** @type {number} */ size,
    /** @type {number} */ room,
  ) => clamp(at + OFFSET + size < room ? at + OFFSET : at - OFFSET - size, 0, room - size);
  const left = beside(pixel.x, card.offsetWidth, camera.width);
  const top = beside(pixel.y, card.offsetHeight, camera.height);
  card.style.translate = `${Math.round(left)}px ${Math.round(top)}px`;
}

/** @param {string} term @param {string} value @param {number} biome */
function row(term, value, biome = 0) {
  const name = make("dt", biome ? "keyed" : "", term);
  if (biome) name.style.setProperty("--key", css(report.biomes[biome].colour));
  return [name, make("dd", "", value)];
}

/** @param {import("report/scene.js").Scene} scene @param {Point} tile */
function contents({ tiles, arrivals, works }, { x, y }) {
  if (!report.hasTiles) return [];
  if (isCovered(x, y)) return row("Tile", report.underground.included ? "Covered" : "Left out");
  const { block, wall, liquid, names } = report.kinds;
  const kind = tiles.at(x, y);
  const arrival = arrivals?.at(x, y) ?? 0;
  const work = works?.at(x, y) ?? 0;
  const biome = biomeOf(arrival);
  return [
    ...row("Block", names[block[kind]]),
    ...row("Wall", names[wall[kind]]),
    ...row("Liquid", names[liquid[kind]]),
    ...(biome ? row("Infected", `on day ${dayOf(arrival)}`, biome) : []),
    ...(work ? row("Plan", report.quarantine?.works[work].name ?? "") : []),
  ];
}

/** @param {import("report/scene.js").Scene} scene @param {Point} tile */
function outlook({ chances }, { x, y }) {
  if (!chances) return [];
  return [
    ...row("Hallow", `${percent(chanceAt(chances, HALLOW_BYTE, x, y))} chance`, report.hallow),
    ...row(report.evilName, `${percent(chanceAt(chances, EVIL_BYTE, x, y))} chance`, report.evil),
  ];
}
