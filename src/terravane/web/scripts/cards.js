/** What a tile is, what a chest holds and what a sign says. */

import { clamp, holds } from "web/boxes.js";
import { button, keyed, make } from "web/dom.js";
import { chanceAt } from "web/terrain.js";
import { grouped } from "web/words.js";

/** @typedef {import("web/scene.js").Scene} Scene */

const OFFSET = 18;

/** Follows the mouse. */
export class Tooltip {
  element = Object.assign(make("div", "tooltip"), { hidden: true });

  /** @param {Scene | null} scene @param {import("web/camera.js").Camera} camera
   * @param {Point | null} pixel */
  show(scene, camera, pixel) {
    const { element } = this;
    const tile = pixel && camera.tileAt(pixel);
    element.hidden = !scene || !tile || !holds(scene.world.box, tile.x, tile.y);
    if (!scene || !pixel || !tile || element.hidden) return;
    element.replaceChildren(...aboutTile(scene, tile));
    /** @param {number} at @param {number} size @param {number} room */
    const beside = (at, size, room) =>
      clamp(at + OFFSET + size < room ? at + OFFSET : at - OFFSET - size, 0, room - size);
    const left = beside(pixel.x, element.offsetWidth, camera.width);
    const top = beside(pixel.y, element.offsetHeight, camera.height);
    element.style.translate = `${Math.round(left)}px ${Math.round(top)}px`;
  }
}

/** Stays with its tile or chest until it is closed, however the map moves. */
export class Card {
  #body = Object.assign(make("div", ""), { role: "status" });

  /** @param {() => void} close */
  constructor(close) {
    this.element = make(
      "section",
      "card floating",
      button("close", "×", close, "Close"),
      this.#body,
    );
    this.element.hidden = true;
  }

  /** @param {Scene | null} scene @param {Point | Holder | null} subject */
  show(scene, subject) {
    this.element.hidden = !scene || !subject;
    if (!scene || !subject) return this.#body.replaceChildren();
    const isHolder = "items" in subject;
    this.#body.replaceChildren(
      ...(isHolder ? aboutHolder(scene, subject) : aboutTile(scene, subject)),
    );
    const match = this.#body.querySelector(".match");
    this.element.scrollTop = match instanceof HTMLElement ? match.offsetTop - 60 : 0;
  }
}

/** @param {Scene} scene @param {Holder} holder */
function aboutHolder({ world, found }, holder) {
  const items = holder.items.map(([name, stack]) =>
    make(
      "li",
      name === found?.name ? "match" : "",
      make("bdi", "", name),
      stack > 1 && make("span", "quiet", `× ${grouped(stack)}`),
    ),
  );
  const note = holder.text === null && world.data.itemsNote;
  const words = holder.text || note || (!items.length && "Empty");
  return [
    make("strong", "", make("bdi", "", holder.name)),
    make("p", "quiet", world.position(holder)),
    make("ul", "", ...items),
    make("p", holder.text ? "words" : "quiet", words),
  ];
}

/** @param {Scene} scene @param {Point} tile */
function aboutTile(scene, tile) {
  const { world } = scene;
  return [
    make("strong", "", world.position(tile)),
    make("p", "quiet", `${world.data.layer[tile.y]} · tile ${tile.x}, ${tile.y}`),
    make("dl", "", ...contents(scene, tile), ...scene.marks.flatMap((m) => said(m, scene, tile))),
  ];
}

/** @param {string} term @param {string} value @param {number | null} colour */
function row(term, value, colour = null) {
  return [keyed(make("dt", colour === null ? "" : "keyed", term), colour), make("dd", "", value)];
}

/** @param {Scene} scene @param {Point} tile */
function contents({ world, covers, terrain }, { x, y }) {
  if (!world.data.hasTiles) return [];
  if (covers.over(x, y)) return row("Tile", world.data.spoilers ? "Covered" : "Left out");
  const { block, wall, liquid } = terrain.kinds;
  const kind = terrain.plane.at(x, y);
  return [
    ...row("Block", block[kind] || "None"),
    ...(wall[kind] ? row("Wall", wall[kind]) : []),
    ...(liquid[kind] ? row("Liquid", liquid[kind]) : []),
  ];
}

/** What a mark says of a tile. @param {Mark} mark @param {Scene} scene @param {Point} tile */
function said(mark, { covers, layer }, { x, y }) {
  if (covers.hiding(mark.spoils, { x, y })) return [];
  if (mark.type === "chances") {
    const chance = chanceAt(layer.plane(mark.plane), mark.step, x, y);
    return row(mark.name, mark.words[chance], mark.colour);
  }
  if (mark.type === "days") {
    const day = layer.plane(mark.plane).at(x, y);
    return day ? row("Reached", `on day ${grouped(day)}`) : [];
  }
  if (mark.type !== "shade" || !mark.legend.length || !holds(mark.box, x, y)) return [];
  const shaded = !mark.plane || layer.plane(mark.plane).at(x, y);
  return shaded ? row(mark.legend[0].text, "", mark.colour) : [];
}
