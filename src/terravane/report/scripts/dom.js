/** Finding and making elements. Text only ever enters the page as text nodes. */

/**
 * @template {Element} T
 * @param {string} selector
 * @param {new () => T} type
 * @returns {T}
 */
export function one(selector, type) {
  const [found] = all(selector, type);
  if (!found) throw new Error(`The page has no ${selector}.`);
  return found;
}

/**
 * @template {Element} T
 * @param {string} selector
 * @param {new () => T} type
 * @returns {T[]}
 */
export function all(selector, type) {
  return [...document.querySelectorAll(selector)].flatMap((found) =>
    found instanceof type ? [found] : [],
  );
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string} className
 * @param {...(string | Node)} children
 */
export function make(tag, className, ...children) {
  const element = document.createElement(tag);
  element.className = className;
  element.append(...children);
  return element;
}

/** @param {number} colour 0xRRGGBB */
export function css(colour) {
  return `#${colour.toString(16).padStart(6, "0")}`;
}

/** @param {string} name A custom property of the style sheet, without its dashes. */
export function theme(name) {
  return getComputedStyle(document.documentElement).getPropertyValue(`--${name}`);
}
