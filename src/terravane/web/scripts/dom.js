/** Making elements. Text only ever enters the page as text nodes. */

/** The colours and the type of what is drawn on a canvas. `base.css` has the same. */
export const NIGHT = "#0b0e17";
export const TEXT = "#f1f4fb";
export const QUIET = "#9ea8c0";
export const AMBER = "#ffc43d";
export const FONT = 'system-ui, -apple-system, "Segoe UI", Roboto, "Liberation Sans", sans-serif';

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string} className
 * @param {...(string | Node | false | null | undefined)} children Those that are falsy are skipped.
 */
export function make(tag, className, ...children) {
  const element = document.createElement(tag);
  if (className) element.className = className;
  for (const child of children) if (child) element.append(child);
  return element;
}

/** @param {string} className @param {string | Node} content @param {() => void} action
 * @param {string} [name] For a button whose content is only a sign. */
export function button(className, content, action, name) {
  const element = Object.assign(make("button", className, content), { type: "button" });
  if (name) Object.assign(element, { ariaLabel: name, title: name });
  element.addEventListener("click", action);
  return element;
}

/** @param {number} colour 0xRRGGBB */
export function css(colour) {
  return `#${colour.toString(16).padStart(6, "0")}`;
}

/** Gives an element a colour, which the styles know as `--key`.
 * @template {HTMLElement} T @param {T} element @param {number | null} colour */
export function keyed(element, colour) {
  if (colour !== null) element.style.setProperty("--key", css(colour));
  return element;
}

/** @param {number} width @param {number} height @param {CanvasRenderingContext2DSettings} [how] */
export function newPen(width, height, how) {
  const canvas = Object.assign(make("canvas", ""), { width, height });
  return /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d", how));
}
