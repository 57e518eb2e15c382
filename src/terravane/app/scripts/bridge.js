/** The single file's way to its engine. */

import { readParts } from "app/parts.js";

/** @type {Record<EngineFailure, string>} */
const FAILURES = {
  start: "Terravane could not start. Download it again, or try an up-to-date browser.",
  memory: "There is not enough memory for that. Close other tabs or programs, and try again.",
  fault: "Terravane ran into a fault of its own, and could not do that.",
  crash: "Terravane had to start again, and could not do that.",
  gone: "Terravane is not running any more. Start it again, and open the address that it prints.",
};

export class EngineError extends Error {
  name = "EngineError";

  /** @param {EngineFailure} kind @param {string} details for a bug report */
  constructor(kind, details) {
    super(FAILURES[kind]);
    this.kind = kind;
    this.details = details;
  }
}

/** Starts the engine in a worker. Calls may be made at once: they wait for it. */
export function startEngine() {
  let running = startWorker();
  /** @type {Promise<unknown>} */
  let queue = Promise.resolve();

  /**
   * Calls run one at a time, in order. A call rejects with the signal's reason only if it was
   * really stopped: one that finishes before it sees the signal still resolves.
   * @template Reply
   * @param {unknown} request anything that JSON can hold
   * @param {ArrayBuffer[]} buffers transferred, and so empty once the call has begun
   * @param {CallOptions} options
   * @returns {Promise<EngineResult<Reply>>}
   */
  function call(request, buffers = [], { signal, onProgress } = {}) {
    return new Promise((resolve, reject) => {
      signal?.throwIfAborted();
      const json = JSON.stringify(request);
      let cancel = () => reject(signal?.reason);
      const onAbort = () => cancel();
      signal?.addEventListener("abort", onAbort);

      const run = async () => {
        await running.ready;
        signal?.throwIfAborted();
        cancel = running.cancel;
        const outcome = await running.call(json, buffers, onProgress);
        if (outcome.kind === "done") {
          return { reply: JSON.parse(outcome.reply), buffers: outcome.buffers };
        }
        if (outcome.kind === "cancelled") throw signal?.reason;
        if (outcome.kind === "crash") {
          running.stop();
          running = startWorker();
        }
        throw new EngineError(outcome.kind, outcome.details);
      };
      queue = queue
        .then(run)
        .then(resolve, reject)
        .finally(() => signal?.removeEventListener("abort", onAbort));
    });
  }

  return { ready: running.ready, call };
}

function startWorker() {
  const worker = new Worker(import.meta.resolve("app/worker.js"), { type: "module" });
  /** @param {ToWorker} message @param {ArrayBuffer[]} transfer */
  const send = (message, transfer = []) => worker.postMessage(message, transfer);

  /** @type {Promise<{canCancel: boolean}>} */
  const ready = new Promise((resolve, reject) => {
    /** @param {string} details */
    const fail = (details) => reject(new EngineError("start", details));
    worker.onerror = (event) => fail(event.message);
    worker.onmessage = (/** @type {MessageEvent<StartOutcome>} */ { data }) => {
      if (data.kind !== "ready") return fail(data.details);
      performance.mark("engine-ready");
      resolve({ canCancel: data.canCancel });
    };
    readParts((name, base64) => send({ kind: "part", name, base64 })).then(() =>
      send({ kind: "no more parts" }),
    );
  });

  return {
    ready,
    /**
     * @param {string} request @param {ArrayBuffer[]} buffers
     * @param {CallOptions["onProgress"]} onProgress
     * @returns {Promise<CallOutcome>}
     */
    call: (request, buffers, onProgress) =>
      new Promise((resolve) => {
        worker.onerror = (event) => resolve({ kind: "crash", details: event.message });
        worker.onmessage = (/** @type {MessageEvent<CallOutcome | Progress>} */ { data }) =>
          data.kind === "progress" ? onProgress?.(data.fraction, data.stage) : resolve(data);
        send({ kind: "call", request, buffers }, buffers);
      }),
    cancel: () => send({ kind: "cancel" }),
    stop: () => worker.terminate(),
  };
}
