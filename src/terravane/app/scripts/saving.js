/** What leaves the app: the edited world, a picture, a report, a printed page. */

import { choose, copyable, dialog, download, part, visitorsSystem } from "app/page.js";
import { failureAnswer, plainAnswer } from "app/session.js";
import { make } from "web/dom.js";
import { Panel } from "web/panel.js";

export class Saving {
  #told = make("div", "told");
  #panel;
  #session;
  #desk;

  /** @param {import("app/session.js").Session} session @param {import("app/desk.js").Desk} desk */
  constructor(session, desk) {
    this.#session = session;
    this.#desk = desk;
    this.#panel = new Panel(this.#told, desk.viewer);
    for (const id of ["save", "save-now"]) part(id).addEventListener("click", () => this.save());
    part("share").addEventListener("click", () => this.#share());
  }

  /** Says whether the world was saved. */
  async save() {
    const { state } = this.#desk;
    if (!state?.isFile) return false;
    if (!state.edits.length && !state.isUnsaved) {
      this.#tell("Save", plainAnswer("There is nothing to save yet: you have applied no edit."));
      return false;
    }
    const how = state.isOnDisk ? await this.#askHow(state) : "download";
    if (!how) return false;
    try {
      const request = how === "download" ? { do: how } : { do: "save", in_place: how === "own" };
      /** @type {EngineResult<SavedReply>} */
      const { reply, buffers } = await this.#session.ask(request, "Checking and saving");
      if (how === "download") download(reply.name, buffers[0]);
      this.#desk.setState(reply.state);
      const { folders } = visitorsSystem();
      const fitting = folders.filter(
        ({ modded }) => how === "download" && modded === state.isModded,
      );
      this.#tell("Saved", reply.answer, ...fitting.map(({ path }) => copyable(path)));
      return true;
    } catch (error) {
      this.#tell("Not saved", failureAnswer(error));
      return false;
    }
  }

  /** Says whether the open world may be left. */
  async mayLeave() {
    const { state } = this.#desk;
    if (!state?.isUnsaved) return true;
    const answer = await choose("Your edits are not saved", editsOf(state), [
      ["save", "Save them first", "You can open the other world afterwards."],
      ["leave", "Throw them away", "The world's own file stays as it is."],
    ]);
    if (answer === "save") await this.save();
    return answer === "leave";
  }

  /** @param {State} state */
  #askHow(state) {
    return choose("Save", editsOf(state), [
      ["copy", "As a copy", "The game lists it as another world. Yours stays as it is."],
      ["own", "Into the world itself", "Leave that world in the game first. A backup is kept."],
    ]);
  }

  async #share() {
    const { state, viewer, answer, task, shared } = this.#desk;
    const how = await choose("Share", "", [
      ["picture", "A picture", "The map as you see it now, as a PNG."],
      ["report", "A report", "The whole world on one page, which opens in any browser."],
      ["print", "Print", "This answer, with its map and its steps."],
    ]);
    if (!state) return;
    const stop = new AbortController();
    try {
      if (how === "print") setTimeout(print);
      if (how === "picture") {
        const words = answer && !viewer.hiding(answer.spoils, null) ? answer.headline : "";
        download(`${state.stem}_${task?.id.replace(" ", "_")}.png`, await viewer.exportPng(words));
      }
      if (how === "report") {
        const request = { do: "report", options: shared };
        const { buffers } = await this.#session.ask(request, "Making the report", stop);
        download(`${state.stem}.html`, buffers[0]);
      }
    } catch (error) {
      if (!stop.signal.aborted) this.#tell("Not made", failureAnswer(error));
    }
  }

  /** @param {string} title @param {AnswerData} answer @param {...Node} more */
  #tell(title, answer, ...more) {
    this.#panel.setAnswer(answer);
    this.#panel.lead.append(...more);
    dialog(title, this.#told);
  }
}

/** @param {State} state */
function editsOf({ edits }) {
  return edits.length ? `Edits: ${edits.join(", ")}.` : "";
}
