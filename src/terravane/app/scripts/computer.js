/** The worlds on this computer and their backups, which only `terravane app` can see. */

import { choose, dialog, part } from "app/page.js";
import { failureAnswer } from "app/session.js";
import { button, make } from "web/dom.js";
import { Panel } from "web/panel.js";

export class Computer {
  #told = make("div", "told");
  /** @type {HTMLDialogElement | undefined} */
  #box;
  /** The restoring that was last tried, for a remedy to try again. @type {Asked | null} */
  #tried = null;
  #panel;
  #session;
  #open;

  /** @param {import("app/session.js").Session} session
   * @param {import("web/viewer.js").Viewer} viewer @param {(request: Asked) => void} open */
  constructor(session, viewer, open) {
    this.#session = session;
    this.#open = open;
    const onRemedy = (/** @type {RemedyData} */ { options }) =>
      this.#tried && this.#restore({ ...this.#tried, ...options });
    this.#panel = new Panel(this.#told, viewer, { onRemedy });
  }

  async listWorlds() {
    /** @type {EngineResult<{headline: string, worlds: ListedWorld[]}>} */
    const { reply } = await this.#session.ask({ do: "list_worlds" });
    const rows = reply.worlds.map((world) => this.#row(world));
    part("computer").hidden = false;
    part("worlds").replaceChildren(...(rows.length ? rows : [make("li", "quiet", reply.headline)]));
  }

  /** @param {string} path */
  async showBackups(path) {
    try {
      /** @type {EngineResult<BackupsReply>} */
      const { reply } = await this.#session.ask({ do: "list_backups", path }, "Reading backups");
      const { headline, sections, notices } = reply.answer;
      /** @type {[string, string, string][]} */
      const options = reply.backups.flatMap(({ file, readable }, number) => {
        const [when, ...more] = sections[0].rows[number].cells.map(({ text }) => text);
        return readable ? [[file, `Go back to ${when}`, more.join(" · ")]] : [];
      });
      const words = [headline, ...notices.map(({ text }) => text)].join(" ");
      const backup = await choose("Backups", words, options);
      const isSure =
        backup &&
        (await choose("Go back?", `${path} will be replaced by ${backup}.`, [
          [false, "No, leave it", "Nothing is changed."],
          [true, "Yes, go back", "The world as it is now becomes a backup too."],
        ]));
      if (isSure) await this.#restore({ do: "restore", path, backup });
    } catch (error) {
      this.#tell("Backups", failureAnswer(error));
    }
  }

  /** @param {ListedWorld} world */
  #row({ name, file, source, last_played, error, size, evil, hardmode }) {
    const facts = error ?? [size, evil, hardmode ? "Hardmode" : "before Hardmode"].join(" · ");
    const face = make(
      "span",
      "",
      make("strong", "", name),
      make("span", "quiet", `${facts} · ${source} · ${new Date(last_played).toLocaleDateString()}`),
    );
    const open = button("option", face, () => this.#open({ do: "open_path", path: file }));
    open.title = file;
    const backups = button("action", "Backups", () => this.showBackups(file), `Backups of ${name}`);
    return make("li", "", open, backups);
  }

  /** @param {Asked} request */
  async #restore(request) {
    this.#tried = request;
    try {
      /** @type {EngineResult<{answer: AnswerData}>} */
      const { reply } = await this.#session.ask(request, "Restoring");
      this.#tell("Restored", reply.answer);
      await this.listWorlds();
    } catch (error) {
      this.#tell("Not restored", failureAnswer(error));
    }
  }

  /** @param {string} title @param {AnswerData} answer */
  #tell(title, answer) {
    this.#box?.close();
    this.#panel.setAnswer(answer);
    this.#box = dialog(title, this.#told);
  }
}
