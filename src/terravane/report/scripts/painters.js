/** The colour that each layer gives a tile. */

import { report } from "report/data.js";
import { biomeOf, chanceAt, dayOf, EVIL_BYTE, HALLOW_BYTE } from "report/scene.js";
import { isCovered } from "report/spoilers.js";

/** @typedef {import("report/data.js").Plane} Plane */
/** @typedef {import("report/scene.js").Scene} Scene */

const OPAQUE = 255 << 24;
const WHITE = 0xffffff;
const BAND = Math.max(report.width / 90, 2);
const COLOURS = Int32Array.from(report.kinds.colour);
const BACKGROUNDS = Int32Array.from(report.backgrounds);

/** @param {number} colour @param {number} opacity */
function faded(colour, opacity) {
  return opacity ? ((255 * opacity) << 24) | colour : 0;
}

/** @param {number} from @param {number} to @param {number} share */
function mixed(from, to, share) {
  let colour = 0;
  for (let shift = 0; shift < 24; shift += 8) {
    colour |= (((from >> shift) & 255) * (1 - share) + ((to >> shift) & 255) * share) << shift;
  }
  return colour;
}

/** @param {Plane} tiles @returns {Painter} */
export function terrain(tiles) {
  return (x, y) => {
    const colour = COLOURS[tiles.at(x, y)];
    return OPAQUE | (colour < 0 ? BACKGROUNDS[y] : colour);
  };
}

/** @param {Scene} scene @returns {Overlay | null} */
export function overlay({ tiles, converted, chances, arrivals, works, chosen }) {
  const { view, found } = chosen;
  if (found?.kinds) {
    const colours = Int32Array.from(found.kinds, (matches) => (matches ? OPAQUE | 0xffe680 : 0));
    return {
      painter: byValue(tiles, colours),
      look: `found ${found.kinds.indexOf(1)} ${found.name}`,
    };
  }
  if (view === "forecast" && chances) {
    return {
      painter: forecast(chances, !chosen.scenario && !!report.forecast?.tossUp),
      look: `forecast ${chosen.scenario}`,
      onTop: true,
      fades: true,
    };
  }
  if (arrivals) return { painter: spread(tiles, arrivals, chosen.day), look: `day ${chosen.day}` };
  if (works) {
    const look = `plan ${chosen.underground} ${chosen.aether}`;
    return { painter: plan(tiles, works), look, onTop: true };
  }
  if (view === "terrain") return null;
  return { painter: infection(tiles, 1), look: `infection ${converted}`, fades: view === "sample" };
}

/** @param {Plane} plane @param {Int32Array} colours @returns {Painter} */
function byValue(plane, colours) {
  return (x, y) => colours[plane.at(x, y)];
}

/** @param {Plane} tiles @param {number} opacity */
function infection(tiles, opacity) {
  const colours = Int32Array.from(report.kinds.biome, (biome) =>
    biome ? faded(report.biomes[biome].colour, opacity) : 0,
  );
  return byValue(tiles, colours);
}

/** Where a stripe may be either biome, both colours show in bands: a blend would be a third one.
 * @param {Plane} chances @param {boolean} banded @returns {Painter} */
function forecast(chances, banded) {
  const [hallowColour, evilColour] = [report.hallow, report.evil].map(
    (biome) => report.biomes[biome].colour,
  );
  return (x, y) => {
    const hallow = chanceAt(chances, HALLOW_BYTE, x, y);
    const evil = chanceAt(chances, EVIL_BYTE, x, y);
    const either = Math.min(hallow + evil, 1);
    if (!either) return 0;
    const evilShare = evil / (hallow + evil);
    const shown = banded ? Number((y / BAND) % 1 < evilShare) : evilShare;
    return faded(mixed(hallowColour, evilColour, shown), either ** 0.75);
  };
}

/** The longer ago a tile was taken, the deeper its colour.
 * @param {Plane} tiles @param {Plane} arrivals @param {number} today @returns {Painter} */
function spread(tiles, arrivals, today) {
  const atFirst = infection(tiles, 0.55);
  const colours = Int32Array.from({ length: 4 * (today + 1) }, (_, arrival) => {
    const recency = dayOf(arrival) / Math.max(today, 1);
    const colour = mixed(report.biomes[biomeOf(arrival)].colour, WHITE, 0.3 * recency ** 6);
    return biomeOf(arrival) ? faded(colour, 0.8 + 0.2 * recency) : 0;
  });
  return (x, y) => {
    const arrival = arrivals.at(x, y);
    return (arrival < colours.length && colours[arrival]) || atFirst(x, y);
  };
}

/** @param {Plane} tiles @param {Plane} works @returns {Painter} */
function plan(tiles, works) {
  const colours = Int32Array.from(report.quarantine?.works ?? [], ({ colour, opacity }) =>
    faded(colour, opacity),
  );
  const infected = infection(tiles, 0.8);
  return (x, y) => colours[works.at(x, y)] || (isCovered(x, y) ? 0 : infected(x, y));
}
