/** The way to `terravane app`, with the same call as `bridge.js`. `server.py` is the other end. */

import { EngineError } from "app/bridge.js";

/** @returns {Engine} */
export function connect() {
  const tab = crypto.randomUUID();
  /** @type {Promise<unknown>} */
  let queue = Promise.resolve();
  addEventListener("pagehide", () => fetch(`close/${tab}`, { method: "POST", keepalive: true }));
  performance.mark("engine-ready");
  return {
    ready: Promise.resolve(),
    call(request, buffers = [], options = {}) {
      const result = queue.then(() => post(`call/${tab}`, request, buffers, options));
      queue = result.catch(() => {});
      return result;
    },
  };
}

/** @param {string} address @param {unknown} request @param {ArrayBuffer[]} buffers
 * @param {CallOptions} options */
async function post(address, request, buffers, { signal, onProgress }) {
  const lines = [buffers.map((each) => each.byteLength), request].map((each) =>
    JSON.stringify(each),
  );
  const body = new Blob([`${lines.join("\n")}\n`, ...buffers]);
  try {
    const response = await fetch(address, { method: "POST", body, signal });
    if (!response.ok || !response.body) throw new TypeError(`Status ${response.status}`);
    const stream = new Reader(response.body);
    for (;;) {
      const line = JSON.parse(await stream.line());
      if (line.kind === "progress") onProgress?.(line.fraction, line.stage);
      else if (line.kind !== "done") throw new EngineError(line.kind, line.text);
      else return { reply: JSON.parse(line.text), buffers: await stream.buffers(line.sizes) };
    }
  } catch (error) {
    throw error instanceof TypeError ? new EngineError("gone", String(error)) : error;
  }
}

class Reader {
  /** @type {Uint8Array} */
  #unread = new Uint8Array();
  #source;

  /** @param {ReadableStream<Uint8Array>} stream */
  constructor(stream) {
    this.#source = stream.getReader();
  }

  async line() {
    const decoder = new TextDecoder();
    let text = "";
    for (;;) {
      const end = (await this.#waiting()).indexOf(0x0a) + 1;
      text += decoder.decode(this.#take(end || this.#unread.length), { stream: true });
      if (end) return text;
    }
  }

  /** @param {number[]} sizes */
  async buffers(sizes) {
    const all = sizes.map((size) => new Uint8Array(size));
    for (const bytes of all) {
      for (let filled = 0; filled < bytes.length; ) {
        await this.#waiting();
        const piece = this.#take(bytes.length - filled);
        bytes.set(piece, filled);
        filled += piece.length;
      }
    }
    return all.map((bytes) => bytes.buffer);
  }

  async #waiting() {
    while (!this.#unread.length) {
      const { value } = await this.#source.read();
      if (!value) throw new TypeError("The answer was cut short.");
      this.#unread = value;
    }
    return this.#unread;
  }

  /** @param {number} most */
  #take(most) {
    const piece = this.#unread.subarray(0, most);
    this.#unread = this.#unread.subarray(most);
    return piece;
  }
}
