/** Steering a camera by mouse, touch and keyboard. */

import { clamp, grown, holds } from "web/boxes.js";

/** @typedef {import("web/camera.js").Camera} Camera */

/**
 * @typedef {object} Listener
 * @property {(pixel: Point | null) => void} hover
 * @property {(pixel: Point) => void} tap
 * @property {(from: Point, to: Point, done: boolean) => boolean} drag True if it takes the drag,
 *   which then does not move the map.
 * @property {() => Point | null} cursor The tile that the keyboard is on.
 * @property {(tile: Point) => void} moveCursor
 */

const TAP_SLOP = 6;
const PIXELS_PER_WHEEL_LINE = 33;
const TILE_BY_TILE_FROM_ZOOM = 3;
const KEY_PIXELS = 16;
const SHIFT_KEY_PIXELS = 120;
const EDGE_PIXELS = 48;
/** @type {Record<string, [number, number]>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/** @param {HTMLElement} surface @param {Camera} camera @param {Listener} on */
export function listenToPointers(surface, camera, on) {
  /** @type {Map<number, Point>} */
  const pressed = new Map();
  /** Where a lone pointer went down. @type {Point | null} */
  let start = null;
  let dragging = false;

  /** @param {MouseEvent} event */
  const pixelOf = (event) => {
    const { left, top } = surface.getBoundingClientRect();
    return { x: event.clientX - left, y: event.clientY - top };
  };

  surface.addEventListener("pointerdown", (event) => {
    if (event.button !== 0) return;
    dragging = pressed.size > 0;
    start = dragging ? null : pixelOf(event);
    pressed.set(event.pointerId, pixelOf(event));
    surface.setPointerCapture(event.pointerId);
  });
  surface.addEventListener("pointermove", (event) => {
    const pixel = pixelOf(event);
    if (!pressed.has(event.pointerId)) return on.hover(pixel);
    dragging ||= !!start && Math.hypot(pixel.x - start.x, pixel.y - start.y) > TAP_SLOP;
    if (!dragging) return;
    on.hover(null);
    const before = grip(pressed);
    const after = grip(pressed.set(event.pointerId, pixel));
    if (start && on.drag(start, pixel, false)) return;
    const factor = before.span ? after.span / before.span : 1;
    camera.drag(after.x - before.x, after.y - before.y, factor, before);
  });
  surface.addEventListener("pointerup", (event) => {
    if (!pressed.delete(event.pointerId) || !start) return;
    if (dragging) on.drag(start, pixelOf(event), true);
  });
  // Not on pointerup: a card that opened under the finger would get the click that follows.
  surface.addEventListener("click", () => start && !dragging && on.tap(start));
  surface.addEventListener("pointercancel", (event) => pressed.delete(event.pointerId));
  surface.addEventListener("pointerleave", () => on.hover(null));
  surface.addEventListener("dblclick", (event) => camera.zoomBy(2.5, pixelOf(event)));
  surface.addEventListener(
    "wheel",
    (event) => {
      event.preventDefault();
      const pixels = event.deltaY * (event.deltaMode ? PIXELS_PER_WHEEL_LINE : 1);
      // A touchpad's pinch arrives as small turns of the wheel with Ctrl held.
      const pinching = event.ctrlKey && Math.abs(pixels) < 50;
      camera.zoomBy(2 ** (-pixels / (pinching ? 60 : 220)), pixelOf(event));
    },
    { passive: false },
  );
}

/** The arrows move a cursor from tile to tile, and the map follows it.
 * @param {HTMLElement} surface @param {Camera} camera @param {Listener} on */
export function listenToKeys(surface, camera, on) {
  const cursor = () => {
    const tile = on.cursor();
    if (tile && (camera.goal || holds(camera.visible, tile.x, tile.y))) return tile;
    return { x: Math.floor(camera.x), y: Math.floor(camera.y) };
  };

  /** @param {[number, number]} way @param {boolean} far */
  function walk([dx, dy], far) {
    const { zoom, x: middleX, y: middleY } = camera.goal ?? camera;
    const near = zoom >= TILE_BY_TILE_FROM_ZOOM ? 1 : KEY_PIXELS / zoom;
    const stride = Math.round(far ? SHIFT_KEY_PIXELS / zoom : near);
    const from = cursor();
    const x = clamp(from.x + dx * stride, 0, camera.world.width - 1);
    const y = clamp(from.y + dy * stride, 0, camera.world.height - 1);
    const [left, top, right, bottom] = grown([0, 0, camera.width, camera.height], -EDGE_PIXELS);
    const across = (x - middleX) * zoom + camera.width / 2;
    const down = (y - middleY) * zoom + camera.height / 2;
    camera.glideBy(across - clamp(across, left, right), down - clamp(down, top, bottom));
    on.moveCursor({ x, y });
  }

  surface.addEventListener("keydown", (event) => {
    const { key } = event;
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (Object.hasOwn(ARROWS, key)) walk(ARROWS[key], event.shiftKey);
    else if (key === "+" || key === "=") camera.zoomBy(2, camera.middleOf(cursor()));
    else if (key === "-") camera.zoomBy(1 / 2, camera.middleOf(cursor()));
    else if (key === "0") camera.showAll();
    else if (key === "Enter" || key === " ") on.tap(camera.middleOf(cursor()));
    else return;
    event.preventDefault();
  });
}

/** The middle of one or two pointers, and how far apart they are.
 * @param {Map<number, Point>} pressed */
function grip(pressed) {
  const [a, b = a] = pressed.values();
  return { x: (a.x + b.x) / 2, y: (a.y + b.y) / 2, span: Math.hypot(a.x - b.x, a.y - b.y) };
}
