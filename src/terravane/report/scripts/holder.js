/** The card that shows what a chest holds, or what a sign says. */

import { make, one } from "report/dom.js";
import { state } from "report/state.js";
import { grouped, position } from "report/words.js";

const card = one("#holder", HTMLElement);
one("#holder button", HTMLButtonElement).addEventListener("click", () => showHolder(undefined));

/** @param {Holder | undefined} holder */
export function showHolder(holder) {
  card.hidden = !holder;
  if (!holder) return;
  one("#holder h2", HTMLElement).textContent = holder.name;
  one("#holder .quiet", HTMLElement).textContent = position(holder);
  const rows = holder.items.map(([name, stack]) =>
    make(
      "li",
      name === state.found?.name ? "match" : "",
      make("span", "", name),
      make("span", "quiet", stack > 1 ? `× ${grouped(stack)}` : ""),
    ),
  );
  const words = make("li", "words", holder.text || "Empty");
  one("#holder ul", HTMLElement).replaceChildren(...(rows.length ? rows : [words]));
  card.querySelector(".match")?.scrollIntoView({ block: "nearest" });
}
