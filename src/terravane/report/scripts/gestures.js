/** Steering the camera by mouse, touch and keyboard. */

import { camera } from "report/camera.js";

const TAP_SLOP = 6;
const KEY_STRIDE = 90;
const PIXELS_PER_WHEEL_LINE = 33;

/** @type {Record<string, () => void>} */
const KEYS = {
  ArrowLeft: () => camera.glideBy(-KEY_STRIDE, 0),
  ArrowRight: () => camera.glideBy(KEY_STRIDE, 0),
  ArrowUp: () => camera.glideBy(0, -KEY_STRIDE),
  ArrowDown: () => camera.glideBy(0, KEY_STRIDE),
  "+": () => camera.zoomBy(2),
  "=": () => camera.zoomBy(2),
  "-": () => camera.zoomBy(1 / 2),
  0: () => camera.showAll(),
};

/**
 * @param {HTMLElement} surface
 * @param {{point: (pixel: Point | null) => void, tap: (pixel: Point) => void}} on
 */
export function listenForGestures(surface, on) {
  /** @type {Map<number, Point>} */
  const pressed = new Map();
  let travelled = 0;

  /** @param {MouseEvent} event */
  const pixelOf = (event) => {
    const { left, top } = surface.getBoundingClientRect();
    return { x: event.clientX - left, y: event.clientY - top };
  };

  surface.addEventListener("pointerdown", (event) => {
    if (event.button !== 0) return;
    travelled = pressed.size ? Number.POSITIVE_INFINITY : 0;
    pressed.set(event.pointerId, pixelOf(event));
    // Captured by what it pressed, so that a label can be both clicked and dragged.
    if (event.target instanceof Element) event.target.setPointerCapture(event.pointerId);
  });
  surface.addEventListener("pointermove", (event) => {
    if (pressed.has(event.pointerId)) {
      const before = grip(pressed);
      const after = grip(pressed.set(event.pointerId, pixelOf(event)));
      const [dx, dy] = [after.x - before.x, after.y - before.y];
      travelled += Math.hypot(dx, dy);
      camera.drag(dx, dy, before.span ? after.span / before.span : 1, before);
    }
    on.point(event.pointerType === "touch" ? null : pixelOf(event));
  });
  for (const ending of /** @type {const} */ (["pointerup", "pointercancel"])) {
    addEventListener(ending, (event) => pressed.delete(event.pointerId));
  }
  surface.addEventListener("pointerleave", (event) => {
    if (event.pointerType !== "touch") on.point(null);
  });
  surface.addEventListener(
    "click",
    (event) => {
      // A click made with the keyboard has no detail, and ends no drag.
      if (event.detail && travelled > TAP_SLOP) event.stopPropagation();
      else if (event.target instanceof HTMLCanvasElement) on.tap(pixelOf(event));
    },
    { capture: true },
  );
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
  addEventListener("keydown", (event) => {
    const action = KEYS[event.key];
    if (!action || event.ctrlKey || event.metaKey || event.altKey || usesKey(event)) return;
    event.preventDefault();
    action();
    if (document.activeElement === surface) on.point({ x: camera.width / 2, y: camera.height / 2 });
  });
}

/** Whether the control that has the focus needs this key itself. @param {KeyboardEvent} event */
function usesKey({ target, key }) {
  if (target instanceof HTMLSelectElement) return true;
  if (!(target instanceof HTMLInputElement) || target.type === "checkbox") return false;
  return target.type === "search" || key.startsWith("Arrow");
}

/** The middle of one or two pointers, and how far apart they are.
 * @param {Map<number, Point>} pressed */
function grip(pressed) {
  const [a, b = a] = pressed.values();
  return { x: (a.x + b.x) / 2, y: (a.y + b.y) / 2, span: Math.hypot(a.x - b.x, a.y - b.y) };
}
