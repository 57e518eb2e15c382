/** The groups of tasks, and the tasks of the open group. */

import { part, symbol } from "app/page.js";
import { button, make } from "web/dom.js";

export class Navigation {
  /** The task last opened in each group. @type {Map<string, string>} */
  #last = new Map();
  #open;

  /** @param {(task: string) => void} open */
  constructor(open) {
    this.#open = open;
  }

  /** @param {TaskData[]} tasks @param {TaskData} current */
  show(tasks, current) {
    this.#last.set(current.group, current.id);
    const groups = [...new Set(tasks.map(({ group }) => group))];
    const within = (/** @type {string} */ name) => tasks.filter(({ group }) => group === name);
    const tabs = groups.map((group) => {
      const { id } =
        within(group).find(({ id }) => id === this.#last.get(group)) ?? within(group)[0];
      const face = make("span", "", symbol(group.toLowerCase()), group);
      const tab = button("", face, () => this.#open(id));
      return Object.assign(tab, { ariaPressed: String(group === current.group) });
    });
    const chips = within(current.group).map(({ id, title }) => {
      const chip = button("", title, () => this.#open(id));
      return Object.assign(chip, { ariaPressed: String(id === current.id) });
    });
    refill(part("groups"), tabs);
    refill(part("tasks"), chips);
    part("task-about").textContent = current.about;
  }
}

/** The keyboard keeps its place. @param {HTMLElement} list @param {HTMLElement[]} buttons */
function refill(list, buttons) {
  const hadFocus = list.contains(document.activeElement);
  list.replaceChildren(...buttons);
  const current = buttons.find((each) => each.ariaPressed === "true");
  current?.scrollIntoView({ block: "nearest", inline: "nearest" });
  if (hadFocus) current?.focus();
}
