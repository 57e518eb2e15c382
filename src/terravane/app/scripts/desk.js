/** The screen for an open world: a task's form, its answer, its preview, and the history. */

import { Form } from "app/form.js";
import { helpersFor } from "app/helpers.js";
import { Navigation } from "app/navigation.js";
import { part } from "app/page.js";
import { failureAnswer, Problem, plainAnswer } from "app/session.js";
import { ticksOf } from "app/ticks.js";
import { Panel } from "web/panel.js";
import { Viewer } from "web/viewer.js";

/**
 * @typedef {object} Opened
 * @property {TaskData[]} tasks
 * @property {import("app/fields.js").Helpers} helpers
 * @property {TaskData} task
 * @property {Form} form
 */

/** @param {string} purpose @returns {NoticeData} A button that asks the same once more. */
const again = (purpose) => {
  const remedies = [{ purpose, task: null, options: {}, ask: [] }];
  return { level: "note", text: "", remedies, at: null };
};

export class Desk {
  viewer = new Viewer(part("viewer"));
  /** @type {State | null} */
  state = null;
  /** What the panel shows. @type {AnswerData | null} */
  answer = null;
  /** The values that every task shares. @type {Values} */
  shared = {};
  /** @type {Map<string, Values>} */
  #values = new Map();
  /** @type {Opened | null} */
  #opened = null;
  /** @type {AbortController | null} */
  #asking = null;
  #wantsAnother = false;
  /** The request that would keep the edit on show. @type {Asked | null} */
  #pending = null;
  /** True from an edit until the next question. */
  #isResting = false;
  #isChanging = false;
  #hasFlown = false;
  #navigation = new Navigation((task) => this.open(task));
  #panel;
  #session;

  /** @param {import("app/session.js").Session} session
   * @param {(remedy: RemedyData) => boolean} takesRemedy Says whether it has dealt with one. */
  constructor(session, takesRemedy) {
    this.#session = session;
    const onRemedy = (/** @type {RemedyData} */ remedy) =>
      takesRemedy(remedy) || this.#follow(remedy);
    this.#panel = new Panel(part("answer"), this.viewer, { onRemedy });
    part("apply").addEventListener("click", () => this.#apply());
    part("undo").addEventListener("click", () => this.step("undo"));
    part("redo").addEventListener("click", () => this.step("redo"));
    this.viewer.addEventListener("handle", (event) => {
      const { id, x } = /** @type {CustomEvent} */ (event).detail;
      this.#opened?.form.set({ [id]: x });
      // Cancelling at every move would show nothing until the hand rests.
      if (this.#asking) this.#wantsAnother = true;
      else this.#ask();
    });
  }

  /** @param {EngineResult<WorldReply>} result @param {string} [task] By default, what fits it. */
  async begin(result, task) {
    this.stop();
    this.#values.clear();
    this.shared = {};
    this.#setWorld(result, false);
    const fits = result.reply.tasks.some(({ id }) => id === task);
    const drawn = this.viewer.drawn();
    const asked = this.open(task && fits ? task : result.reply.firstTask);
    await drawn;
    performance.mark("map-drawn");
    await asked;
  }

  get task() {
    return this.#opened?.task;
  }

  /** @param {string} id @param {Values} values
   * @param {boolean} waits For a value that only the player can give. */
  open(id, values = {}, waits = false) {
    const form = this.#showForm(id);
    form?.set(values);
    this.#hasFlown = false;
    this.#tell(null);
    this.viewer.cancelPick();
    this.viewer.setHandles([]);
    part("work").scrollTop = 0;
    if (!waits) return this.#ask();
    this.stop();
    return this.#withoutAnswer(plainAnswer("", [again("go on without that")]));
  }

  /** Drops the question that is being worked on. */
  stop() {
    const asking = this.#asking;
    this.#asking = null;
    this.#wantsAnother = false;
    asking?.abort();
  }

  /** @param {"undo" | "redo"} way */
  async step(way) {
    const title = way === "undo" ? this.state?.edits.at(-1) : this.state?.undone[0];
    // Another preview at once would look as if nothing had been undone.
    const rests = this.#isResting || !!this.#pending;
    if (!title || !(await this.#change({ do: way }, way === "undo" ? "Undoing" : "Redoing")))
      return;
    if (rests) await this.#rest(`${way === "undo" ? "Undone" : "Redone"}: ${title}.`);
    else await this.#ask();
  }

  /** @param {State} state */
  setState(state) {
    this.state = state;
    part("about").textContent = state.about.join(" · ");
    for (const [way, title] of [
      ["Undo", state.edits.at(-1)],
      ["Redo", state.undone[0]],
    ]) {
      const name = title ? `${way}: ${title}` : `${way}`;
      const shown = { hidden: !state.isFile, ariaDisabled: String(!title), title: name };
      Object.assign(part(`${way}`.toLowerCase()), shown);
    }
    part("save").hidden = !state.isFile;
    part("save").classList.toggle("primary", state.isUnsaved);
    this.#offer(this.#pending);
  }

  /** @param {EngineResult<WorldReply>} result @param {boolean} keepView */
  #setWorld({ reply, buffers }, keepView) {
    const { world, tasks, state } = reply;
    this.viewer.setWorld({ data: world, buffers }, { keepView });
    part("name").textContent = world.name;
    document.title = `${world.name} · Terravane`;
    const helpers = helpersFor(this.#session, this.viewer, world, (error) => this.#fail(error));
    this.#showForm(this.task?.id ?? reply.firstTask, { tasks, helpers });
    this.setState(state);
  }

  /** @param {string} id @param {Pick<Opened, "tasks" | "helpers"> | null} world */
  #showForm(id, world = this.#opened) {
    if (!world) return null;
    const task = world.tasks.find((each) => each.id === id) ?? world.tasks[0];
    const own = this.#values.get(task.id) ?? {};
    this.#values.set(task.id, own);
    const kept = { own, shared: this.shared };
    const form = new Form(task.controls, kept, () => this.#ask(true), world.helpers);
    this.#opened = { tasks: world.tasks, helpers: world.helpers, task, form };
    this.#navigation.show(world.tasks, task);
    part("form").replaceChildren(form.element);
    return form;
  }

  /** @param {boolean} isDeliberate The player has asked for just this, so no cover need hide it. */
  async #ask(isDeliberate = false) {
    if (!this.#opened) return;
    const { task, form } = this.#opened;
    this.stop();
    this.#isResting = false;
    part("apply").ariaDisabled = "true";
    if (!form.isComplete) return this.#withoutAnswer(null);
    const stop = new AbortController();
    this.#asking = stop;
    const request = { do: "ask", task: task.id, options: form.values };
    try {
      /** @type {EngineResult<AskReply>} */
      const result = await this.#session.ask(request, "Working it out", stop);
      form.set(result.reply.rolled);
      this.#present(task, result, isDeliberate);
      const options = { ...request.options, ...result.reply.rolled };
      this.#offer(result.reply.canApply ? { do: "apply", task: task.id, options } : null);
    } catch (error) {
      if (this.#asking !== stop) return;
      if (stop.signal.aborted) this.#withoutAnswer(plainAnswer("Stopped.", [again("try again")]));
      else this.#fail(error);
    }
    this.#asking = null;
    if (this.#wantsAnother) await this.#ask();
  }

  /** @param {TaskData} task @param {EngineResult<AskReply>} result @param {boolean} isDeliberate */
  #present(task, { reply, buffers }, isDeliberate) {
    const { viewer } = this;
    const { answer, layer, handles } = reply;
    viewer.setLayer({ data: layer, buffers });
    const covers = [...task.reveals, ...(isDeliberate ? [answer.spoils] : [])];
    for (const cover of covers) if (cover !== "nothing") viewer.choose({ [cover]: true });
    if (!this.#wantsAnother) viewer.setHandles(handles);
    this.#tell(answer, task.checklist);
    // A view that the player chose is kept while they try a task's options.
    if (layer.focus || !this.#hasFlown) viewer.flyToFocus();
    this.#hasFlown = true;
    viewer.drawn().then(() => performance.mark("answer-drawn"));
  }

  /** @param {unknown} error */
  async #fail(error) {
    await this.#withoutAnswer(failureAnswer(error));
    if (!(error instanceof Problem && error.notice.at)) return;
    const [x, y] = error.notice.at;
    // A covered place waits for its button: it may be the Aether.
    if (!this.viewer.hiding("underground", { x, y })) this.viewer.flyTo([x, y, x + 1, y + 1]);
  }

  /** The map as the world is, so that no old preview stands beside these words.
   * @param {AnswerData | null} words */
  async #withoutAnswer(words) {
    this.#tell(words);
    this.#offer(null);
    this.viewer.setLayer(null);
    const { state } = this;
    /** @type {EngineResult<{layer: LayerData}> | null} */
    const result = await this.#session.ask({ do: "plain_map" }).catch(() => null);
    if (!result || this.answer !== words || this.state !== state || this.#asking) return;
    this.viewer.setLayer({ data: result.reply.layer, buffers: result.buffers });
  }

  /** @param {AnswerData | null} answer @param {boolean} isChecklist */
  #tell(answer, isChecklist = false) {
    this.answer = answer;
    this.#panel.setAnswer(answer, isChecklist && this.state ? ticksOf(this.state.id) : null);
  }

  /** @param {Asked | null} pending */
  #offer(pending) {
    this.#pending = pending;
    part("pending").hidden = !pending;
    part("unsaved").hidden = !!pending || !this.#isResting || !this.state?.isUnsaved;
    Object.assign(part("apply"), { ariaDisabled: "false", textContent: this.task?.apply });
  }

  /** @param {RemedyData} remedy */
  #follow({ task, options, ask }) {
    if (task && task !== this.task?.id) this.open(task, options, ask.length > 0);
    else {
      this.#opened?.form.set(options);
      if (!ask.length) this.#ask(true);
    }
    if (ask.length) this.#opened?.form.point(ask[0]);
  }

  async #apply() {
    const [pending, told, task] = [this.#pending, this.answer, this.task];
    if (!pending || !task || part("apply").ariaDisabled === "true") return;
    // The next edit of this kind starts afresh: this one's dice and remedies were for this one.
    const forget = () => this.#values.delete(task.id);
    if (!(await this.#change(pending, "Applying it", forget))) return;
    await this.#rest(`Done. ${told?.headline}`);
    part("save-now").focus();
  }

  /** @param {string} words */
  #rest(words) {
    this.#isResting = true;
    return this.#withoutAnswer(plainAnswer(words, [again("preview another")]));
  }

  /** Says whether the world has changed.
   * @param {Asked} request @param {string} doing @param {() => void} [changed] */
  async #change(request, doing, changed) {
    if (this.#isChanging) return false;
    this.#isChanging = true;
    this.stop();
    try {
      /** @type {EngineResult<WorldReply>} */
      const result = await this.#session.change(request, doing);
      this.stop();
      changed?.();
      this.#setWorld(result, true);
      return true;
    } catch (error) {
      this.#fail(error);
      return false;
    } finally {
      this.#isChanging = false;
    }
  }
}
