/** Every call that the page makes: it shows progress, and outlives a crash of the engine. */

import { EngineError } from "app/bridge.js";
import { part } from "app/page.js";

/** What the engine would not do, in its own words. */
export class Problem extends Error {
  /** @param {NoticeData} notice */
  constructor(notice) {
    super(notice.text);
    this.notice = notice;
  }
}

/** Whatever went wrong, as an answer to lay out. @param {unknown} error @returns {AnswerData} */
export function failureAnswer(error) {
  const text = error instanceof Error ? error.message : String(error);
  /** @type {NoticeData} */
  const notice =
    error instanceof Problem ? error.notice : { level: "warning", text, remedies: [], at: null };
  const answer = plainAnswer("", [notice]);
  if (error instanceof EngineError && error.kind === "fault") {
    const bare = { columns: [], rows: [], chart: [], numbered: false, mostShown: null, leftOut: 0 };
    const lines = error.details.trim().split("\n").slice(-5);
    answer.sections.push({ title: "For a bug report", text: lines, spoils: "nothing", ...bare });
  }
  return answer;
}

/** @param {string} headline @param {NoticeData[]} notices @returns {AnswerData} */
export function plainAnswer(headline, notices = []) {
  return { headline, spoils: "nothing", sections: [], notices };
}

export class Session {
  /** All that has shaped the workspace. @type {{request: Asked, files: Blob[]}[]} */
  #journal = [];
  #activity = new Activity();
  #isReady = false;
  #engine;

  /** @param {Engine} engine */
  constructor(engine) {
    this.#engine = engine;
    this.ready = engine.ready.then(() => {
      this.#isReady = true;
    });
  }

  get isIdle() {
    return this.#activity.isIdle;
  }

  /** For a request that changes nothing. With `stop`, the player is offered to cancel it.
   * @template Reply @param {Asked} request @param {string} doing Empty to show no progress.
   * @param {AbortController} [stop] @returns {Promise<EngineResult<Reply>>} */
  ask(request, doing = "", stop) {
    return new Promise((resolve, reject) => {
      // At once, though the engine may take a while to hear of it.
      stop?.signal.addEventListener("abort", () => reject(stop.signal.reason));
      /** @type {Promise<EngineResult<Reply>>} */
      const call = this.#call(request, [], doing, stop);
      call.then(resolve, reject);
    });
  }

  /** @template Reply @param {Asked} request @param {string} doing @param {Blob[]} files
   * @returns {Promise<EngineResult<Reply>>} */
  async change(request, doing, files = []) {
    const reading = this.#activity.begin(doing);
    // A file on disk may change, or go, before it is needed again.
    const kept = await Promise.all(
      files.map(async (file) => new Blob([await file.arrayBuffer()])),
    ).finally(reading.end);
    /** @type {EngineResult<Reply>} */
    const result = await this.#call(request, kept, doing);
    if (request.do.startsWith("open_")) this.#journal = [];
    this.#journal.push({ request, files: kept });
    return result;
  }

  /** @template Reply @param {Asked} request @param {Blob[]} files @param {string} doing
   * @param {AbortController} [stop] @returns {Promise<EngineResult<Reply>>} */
  async #call(request, files, doing, stop) {
    const work = this.#activity.begin(this.#isReady ? doing : doing && "Starting up", stop);
    this.ready.then(() => work.update(0, doing), work.end);
    try {
      const options = { signal: stop?.signal, onProgress: work.update };
      /** @type {EngineResult<Reply & {problem?: NoticeData}>} */
      const result = await this.#engine.call(request, await bytesOf(files), options);
      if (result.reply.problem) throw new Problem(result.reply.problem);
      return result;
    } catch (error) {
      if (error instanceof EngineError && error.kind === "crash") await this.#replay(work.update);
      throw error;
    } finally {
      work.end();
    }
  }

  /** @param {(fraction: number, stage: string) => void} update */
  async #replay(update) {
    for (const [number, { request, files }] of this.#journal.entries()) {
      update(number / this.#journal.length, "Bringing your world back");
      await this.#engine.call(request, await bytesOf(files));
    }
  }
}

/** @param {Blob[]} files */
function bytesOf(files) {
  return Promise.all(files.map((file) => file.arrayBuffer()));
}

/** The strip that says what is being worked on. */
class Activity {
  /** @type {{stage: string, fraction: number, stop?: AbortController}[]} */
  #works = [];

  constructor() {
    part("cancel").addEventListener("click", () => this.#works[0]?.stop?.abort());
  }

  get isIdle() {
    return !this.#works.length;
  }

  /** @param {string} doing @param {AbortController} [stop] */
  begin(doing, stop) {
    const work = { stage: doing, fraction: 0, stop };
    const end = () => {
      this.#works = this.#works.filter((other) => other !== work);
      this.#show();
    };
    if (doing) this.#works.push(work);
    stop?.signal.addEventListener("abort", end);
    this.#show();
    const update = (/** @type {number} */ fraction, /** @type {string} */ stage) => {
      Object.assign(work, { fraction, stage });
      this.#show();
    };
    return { update, end };
  }

  #show() {
    const work = this.#works[0];
    part("activity").hidden = !work;
    document.body.ariaBusy = String(!!work);
    if (!work) return;
    part("stage").textContent = `${work.stage}…`;
    part("cancel").hidden = !work.stop;
    if (work.fraction) part("progress").setAttribute("value", String(work.fraction));
    else part("progress").removeAttribute("value");
  }
}
