/** The map of a world, with its controls. It can be given another world or layer at any time. */

import { Bar } from "web/bar.js";
import { clamp, holds } from "web/boxes.js";
import { Camera } from "web/camera.js";
import { Card, Tooltip } from "web/cards.js";
import { Covers } from "web/covers.js";
import { button, make } from "web/dom.js";
import { Finder } from "web/finder.js";
import { listenToKeys, listenToPointers } from "web/gestures.js";
import { Handles } from "web/handles.js";
import { MapCanvas } from "web/map.js";
import { holderAt } from "web/markers.js";
import { Picker } from "web/picking.js";
import { pictureOf } from "web/picture.js";
import { Scene, ShownLayer, ShownWorld } from "web/scene.js";
import { Search } from "web/search.js";

/** @type {Readonly<Choices>} */
export const AT_FIRST = { underground: false, aether: false, overlay: true, side: null, day: null };
const HOW_TO_STEER =
  "Map. Arrow keys move from tile to tile, faster with Shift. Enter opens a tile. " +
  "Plus and minus zoom, and 0 shows the whole world.";

/**
 * Events: "change" (its world, layer or choices), "move" (its pose), "drawn" (the finished picture
 * is on screen), and "handle", whose `detail` is `{id, x, done}`.
 */
export class Viewer extends EventTarget {
  /** @type {Readonly<Choices>} */
  choices = AT_FIRST;
  /** @type {ShownLayer | null} */
  #layer = null;
  /** @type {Scene | null} */
  #scene = null;
  /** What the card is about. @type {Point | Holder | null} */
  #opened = null;
  /** @type {Point | null} */
  #mouse = null;
  #camera = new Camera();
  #map = new MapCanvas(this.#camera, () => [...this.#obstacles(), ...this.#handles.boxes]);
  #bar = new Bar((changes) => this.choose(changes));
  #tooltip = new Tooltip();
  #card = new Card(() => this.#close());
  #search = new Search((found) => this.#visit(found));
  #picker = new Picker((dragged) => this.#map.point({ dragged }));
  #handles = new Handles(this.#camera, (detail) =>
    this.dispatchEvent(new CustomEvent("handle", { detail })),
  );
  #surface = make("div", "surface", this.#map.canvas);
  #floating;

  /** @param {HTMLElement} element It is filled, and must be given a height. */
  constructor(element) {
    super();
    const camera = this.#camera;
    const zoom = make(
      "div",
      "zoom floating",
      button("", "−", () => camera.zoomBy(1 / 2), "Zoom out"),
      button("", "+", () => camera.zoomBy(2), "Zoom in"),
      button("all", "All", () => camera.showAll(), "Show the whole world"),
    );
    this.#floating = [this.#search.element, zoom, this.#picker.element, this.#card.element];
    const parts = [this.#surface, this.#handles.element, ...this.#floating, this.#tooltip.element];
    this.element = make("div", "viewer", make("div", "map", ...parts), this.#bar.element);
    element.replaceChildren(this.element);
    Object.assign(this.#surface, { tabIndex: 0, role: "application", ariaLabel: HOW_TO_STEER });
    this.#listen();
  }

  /**
   * Drops the layer, the handles, the search and all that was kept of the last world.
   * @param {Parcel<WorldData> | null} parcel
   * @param {{keepView?: boolean}} how For an edit of the last: the pose and the reveals stay.
   */
  setWorld(parcel, { keepView = false } = {}) {
    const { pose } = this;
    this.#layer = parcel && new ShownLayer(new ShownWorld(parcel), null);
    if (!keepView) this.choices = AT_FIRST;
    this.#opened = null;
    this.#map.point({ chosen: null, cursor: null });
    this.#picker.finish(null);
    this.setHandles([]);
    this.#camera.world = { width: parcel?.data.width ?? 1, height: parcel?.data.height ?? 1 };
    this.#lookAfresh();
    this.#map.measure();
    this.pose = keepView ? pose : { x: 0, y: 0, zoom: 0 };
  }

  /** @param {Parcel<LayerData> | null} parcel Packed for the world that is shown. */
  setLayer(parcel) {
    if (!this.#layer) throw new Error("A layer needs a world.");
    this.#layer = new ShownLayer(this.#layer.world, parcel);
    this.choices = { ...this.choices, overlay: true, side: null, day: null };
    this.#search.clear();
    this.#map.point({ chosen: null });
    this.#refresh();
  }

  /** @param {Partial<Choices>} changes */
  choose(changes) {
    const before = this.choices;
    this.choices = { ...before, ...changes };
    const { underground, aether } = this.choices;
    if (underground === before.underground && aether === before.aether) this.#refresh();
    else this.#lookAfresh();
  }

  /** The switch that hides something, or null if none does.
   * @param {Spoils} spoils @param {Point | null} at */
  hiding(spoils, at) {
    return this.#scene?.covers.hiding(spoils, at) ?? null;
  }

  get pose() {
    return this.#camera.pose;
  }

  set pose(pose) {
    this.#camera.jumpTo(pose);
  }

  /** The names that the map shows, each with its box in pixels. */
  get labels() {
    return this.#map.placed.flatMap(({ pin: { name, label }, label: box }) =>
      box ? [{ name, label, box }] : [],
    );
  }

  /** Goes to a place, and marks it. @param {Box} box */
  flyTo(box) {
    this.#map.point({ chosen: box });
    this.#camera.flyTo(box);
    this.element.scrollIntoView({ block: "nearest" });
  }

  /** Goes to what the layer is about, unless that would point at a covered Aether. */
  flyToFocus() {
    const { focus, marks } = this.#layer?.data ?? {};
    const secret = !this.choices.aether && marks?.some((mark) => mark.spoils === "aether");
    if (focus && !secret) this.#camera.flyTo(focus, 0);
    else this.#camera.showAll();
  }

  /** Null if the player cancels, or something else is asked for first. */
  pickArea(words = "Drag a box on the map, or tap two corners.") {
    return this.#pick(true, words);
  }

  /** @returns {Promise<Point | null>} */
  async pickPoint(words = "Tap a spot on the map.") {
    const box = await this.#pick(false, words);
    return box && { x: box[0], y: box[1] };
  }

  cancelPick() {
    this.#picker.finish(null);
  }

  /** @param {Handle[]} handles */
  setHandles(handles) {
    this.#handles.show(handles, this.#layer?.world.data.compass ?? []);
    this.#map.redraw();
  }

  focusSearch() {
    this.#search.input.focus();
    this.#search.input.select();
  }

  /** Settles when the finished picture is on screen. @returns {Promise<unknown>} */
  drawn() {
    this.#map.redraw();
    return new Promise((resolve) => this.addEventListener("drawn", resolve, { once: true }));
  }

  /** The view as it is, covers and all. @param {string} subtitle */
  exportPng(subtitle = "") {
    if (!this.#scene) throw new Error("A picture needs a world.");
    this.#map.draw(Number.POSITIVE_INFINITY);
    return pictureOf(this.#map.canvas, this.#scene, subtitle);
  }

  dispose() {
    this.setWorld(null);
    this.#map.dispose();
    this.element.remove();
  }

  #listen() {
    const camera = this.#camera;
    /** @type {import("web/gestures.js").Listener} */
    const listener = {
      hover: (pixel) => this.#hover(pixel),
      tap: (pixel) => this.#tap(pixel),
      drag: (from, to, done) => this.#picker.drag(this.#tileAt(from), this.#tileAt(to), done),
      cursor: () => this.#map.pointed.cursor,
      moveCursor: (tile) => {
        this.#picker.moveTo(tile);
        this.#open(tile);
      },
    };
    listenToPointers(this.#surface, camera, listener);
    listenToKeys(this.#surface, camera, listener);
    this.element.addEventListener("keydown", ({ key }) => {
      if (key !== "Escape") return;
      this.cancelPick();
      this.#search.clear();
      this.#close();
    });
    camera.addEventListener("move", () => {
      if (this.#mouse) this.#hover(this.#mouse);
      this.dispatchEvent(new Event("move"));
    });
    this.#map.addEventListener("drawn", () => this.dispatchEvent(new Event("drawn")));
  }

  /** After the world or its covers have changed. */
  #lookAfresh() {
    const world = this.#layer?.world;
    this.#search.lookWith(world ? new Finder(world, new Covers(world.data, this.choices)) : null);
    this.#refresh();
  }

  #refresh() {
    const scene = this.#layer && new Scene(this.#layer, this.choices, this.#search.found);
    this.#scene = scene;
    const opened = this.#opened;
    if (opened && "items" in opened && scene?.covers.over(opened.x, opened.y)) this.#opened = null;
    this.#map.show(scene);
    this.#bar.show(scene, this.choices);
    this.#card.show(scene, this.#opened);
    this.#hover(this.#mouse);
    this.dispatchEvent(new Event("change"));
  }

  /** @param {Found | null} found */
  #visit(found) {
    const hit = found?.hits[found.current];
    this.#opened = hit?.holder ?? null;
    this.#card.element.classList.add("right"); // Clear of the search.
    this.#map.point({ chosen: hit?.box ?? null, cursor: null });
    this.#refresh();
    if (hit) this.#camera.flyTo(hit.box);
  }

  /** @param {boolean} area @param {string} words */
  #pick(area, words) {
    this.#open(null);
    this.#surface.focus();
    return this.#picker.ask(area, words);
  }

  /** @param {Point | null} pixel */
  #hover(pixel) {
    this.#mouse = pixel;
    this.#tooltip.show(this.#scene, this.#camera, pixel);
    if (pixel) this.#picker.moveTo(this.#tileAt(pixel));
    this.#surface.classList.toggle("over-something", !!pixel && !!this.#thingAt(pixel));
  }

  /** @param {Point} pixel */
  #thingAt(pixel) {
    const scene = this.#scene;
    return scene && (this.#map.pinAt(pixel) ?? holderAt({ camera: this.#camera, scene }, pixel));
  }

  /** @param {Point} pixel */
  #tap(pixel) {
    if (!this.#scene) return;
    if (this.#picker.active) return this.#picker.tap(this.#tileAt(pixel));
    const [thing, tile] = [this.#thingAt(pixel), this.#camera.tileAt(pixel)];
    if (thing && "kind" in thing) this.flyTo(thing.box);
    else this.#open(thing ?? (holds(this.#scene.world.box, tile.x, tile.y) ? tile : null));
  }

  /** @param {Point | Holder | null} subject */
  #open(subject) {
    this.#opened = this.#picker.active ? null : subject;
    this.#map.point({ cursor: subject && { x: subject.x, y: subject.y } });
    this.#card.show(this.#scene, this.#opened);
    // The card keeps to the side that its tile is not on.
    const onLeft = !!subject && this.#camera.middleOf(subject).x < this.#camera.width / 2;
    this.#card.element.classList.toggle("right", onLeft);
    this.#hover(null);
  }

  #close() {
    if (this.#card.element.contains(document.activeElement)) this.#surface.focus();
    this.#open(null);
  }

  /** The nearest tile of the world. @param {Point} pixel */
  #tileAt(pixel) {
    const { x, y } = this.#camera.tileAt(pixel);
    const { width, height } = this.#camera.world;
    return { x: clamp(x, 0, width - 1), y: clamp(y, 0, height - 1) };
  }

  /** @returns {Box[]} */
  #obstacles() {
    return this.#floating
      .filter((control) => control.offsetParent)
      .map(({ offsetLeft: left, offsetTop: top, offsetWidth, offsetHeight }) => [
        left,
        top,
        left + offsetWidth,
        top + offsetHeight,
      ]);
  }
}
