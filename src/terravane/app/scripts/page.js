/** The parts of `page.html`, and what the browser does for it. */

import { button, make } from "web/dom.js";

const COPIED_MS = 1500;
const DOWNLOAD_KEPT_MS = 60_000;

/** @param {string} id */
export function part(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/** @type {Setup} */
export const setup = JSON.parse(part("setup").textContent ?? "");

/** One of the drawings at the top of the page. @param {string} name */
export function symbol(name) {
  const svg = "http://www.w3.org/2000/svg";
  const picture = document.createElementNS(svg, "svg");
  picture.classList.add("symbol");
  picture.ariaHidden = "true";
  picture.appendChild(document.createElementNS(svg, "use")).setAttribute("href", `#i-${name}`);
  return picture;
}

/** Shows a box until it is closed. @param {string} title @param {...(Node | false)} contents */
export function dialog(title, ...contents) {
  const close = button("close", "×", () => box.close(), "Close");
  const box = make("dialog", "", make("h2", "", title), ...contents, close);
  box.ariaLabel = title;
  box.addEventListener("close", () => box.remove());
  document.body.append(box);
  box.showModal();
  return box;
}

/** Resolves to the value of the option that is chosen, or to null.
 * @template T @param {string} title @param {string} words
 * @param {[value: T, name: string, about: string][]} options @returns {Promise<T | null>} */
export function choose(title, words, options) {
  return new Promise((resolve) => {
    const buttons = options.map(([value, name, about]) => {
      const face = make("span", "", make("strong", "", name), make("span", "quiet", about));
      return button("option", face, () => {
        resolve(value);
        box.close();
      });
    });
    const box = dialog(title, !!words && make("p", "", words), ...buttons);
    box.addEventListener("close", () => resolve(null));
  });
}

/** @param {string} name @param {BlobPart} contents */
export function download(name, contents) {
  // With any other type, a browser may add an ending of its own to the name.
  const href = URL.createObjectURL(new Blob([contents], { type: "application/octet-stream" }));
  Object.assign(make("a", ""), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), DOWNLOAD_KEPT_MS);
}

/** Text with a button that copies it. @param {string} text @param {string} name */
export function copyable(text, name = "") {
  const shown = make("code", "", text);
  const copy = button("action", "Copy", async () => {
    getSelection()?.selectAllChildren(shown);
    await navigator.clipboard.writeText(text);
    copy.textContent = "Copied";
    setTimeout(() => copy.replaceChildren("Copy"), COPIED_MS);
  });
  return make("div", "copyable", name && make("span", "quiet", name), shown, copy);
}

export function visitorsSystem() {
  const agent = navigator.userAgent;
  // An iPad says that it is a Mac.
  const isHandheld =
    /Android|iPhone|iPad|Xbox|PlayStation/.test(agent) ||
    (agent.includes("Mac") && navigator.maxTouchPoints > 1);
  const named = setup.systems.find(({ name }) => agent.includes(name));
  return (!isHandheld && named) || setup.systems[setup.systems.length - 1];
}
