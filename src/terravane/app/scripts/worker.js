/**
 * Runs Python for `bridge.js`, from parts that the page sends. It imports none of our modules,
 * because a worker does not see the page's import map.
 */

const FOLDER = "/python";

/** A zip of nothing. Pyodide wants one, but loose files are quicker to import. */
const EMPTY_ZIP = Uint8Array.of(0x50, 0x4b, 5, 6, ...new Uint8Array(18));

/** Whether Python can be suspended in mid-call (JSPI), which cancelling needs. */
const canCancel = "Suspending" in WebAssembly;

/** @type {Map<string, string>} */
const arrived = new Map();
const arrivals = new EventTarget();
let allArrived = false;
let cancelled = false;

const serving = startPython();
serving.then(() => send({ kind: "ready", canCancel }), failToStart);
// Pyodide only logs a failure to compile, and then waits for ever.
const instantiate = WebAssembly.instantiateStreaming;
WebAssembly.instantiateStreaming = (...values) => {
  const instance = instantiate(...values);
  instance.catch(failToStart);
  return instance;
};

self.onmessage = async (/** @type {MessageEvent<ToWorker>} */ { data }) => {
  if (data.kind === "cancel") {
    cancelled = true;
  } else if (data.kind === "call") {
    cancelled = false;
    const outcome = await answer(data.request, data.buffers);
    send(outcome, outcome.kind === "done" ? outcome.buffers : []);
  } else {
    if (data.kind === "part") arrived.set(data.name, data.base64);
    else allArrived = true;
    arrivals.dispatchEvent(new Event("part"));
  }
};

/** @param {StartOutcome | CallOutcome | Progress} message @param {ArrayBuffer[]} transfer */
function send(message, transfer = []) {
  postMessage(message, { transfer });
}

/** @param {unknown} error */
function failToStart(error) {
  send({ kind: "start", details: String(error) });
}

/** @returns {Promise<PythonObject>} `serve`, of worker.py */
async function startPython() {
  const [loader, runtime] = await Promise.all(["loader", "runtime"].map(importPart));
  const interpreter = unpack("interpreter", "application/wasm");
  const archives = Promise.all(["standard-library", "libraries", "package"].map(bytesOf));
  // Pyodide fetches these two things, and has no other way to be given them.
  globalThis.fetch = async (address) =>
    String(address).endsWith(".wasm") ? interpreter : new Response(EMPTY_ZIP);
  const loading = loader.loadPyodide({
    indexURL: "file:///",
    lockFileContents: await (await unpack("lock")).text(),
    env: { PYTHONPATH: FOLDER },
    createPyodideModule: runtime.default,
    fsInit: async (/** @type {PyodideFiles} */ files) => {
      for (const archive of await archives) extract(archive, files);
    },
  });
  const [pyodide] = await Promise.all([loading, interpreter, archives]);
  return pyodide.pyimport("terravane.app.worker").serve;
}

/** A part, as it is decompressed. @param {string} name @param {string} type */
async function unpack(name, type = "") {
  while (!arrived.has(name)) {
    if (allArrived) throw new Error(`The file is cut short: it lacks the part "${name}".`);
    await new Promise((resolve) => arrivals.addEventListener("part", resolve, { once: true }));
  }
  const text = atob(arrived.get(name) ?? "");
  arrived.delete(name);
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
  const stream = new Response(bytes).body?.pipeThrough(new DecompressionStream("gzip"));
  return new Response(stream, { headers: { "Content-Type": type } });
}

/** @param {string} name */
async function bytesOf(name) {
  return new Uint8Array(await (await unpack(name)).arrayBuffer());
}

/** @param {string} name */
async function importPart(name) {
  const source = new Blob([await bytesOf(name)], { type: "text/javascript" });
  return import(URL.createObjectURL(source));
}

/** The reverse of the build's `_archive`. @param {Uint8Array} archive @param {PyodideFiles} files */
function extract(archive, files) {
  let at = archive.indexOf(0x0a) + 1;
  /** @type {[path: string, size: number][]} */
  const index = JSON.parse(new TextDecoder().decode(archive.subarray(0, at)));
  const folders = new Set(index.map(([path]) => path.replace(/[^/]*$/, "")));
  for (const folder of folders) files.mkdirTree(`${FOLDER}/${folder}`);
  for (const [path, size] of index) {
    files.writeFile(`${FOLDER}/${path}`, archive.subarray(at, at + size), { canOwn: true });
    at += size;
  }
}

/** @param {string} request @param {ArrayBuffer[]} buffers @returns {Promise<CallOutcome>} */
async function answer(request, buffers) {
  const serve = await serving;
  const values = [request, buffers.map((buffer) => new Uint8Array(buffer)), report, isCancelled];
  try {
    return outcomeOf(canCancel ? await serve.callPromising(...values) : serve(...values));
  } catch (error) {
    // `serve` catches all that Python can survive.
    return { kind: "crash", details: String(error) };
  }
}

/** @param {PythonObject} result what `serve` returned @returns {CallOutcome} */
function outcomeOf(result) {
  /** @type {[CallOutcome["kind"], string, PythonObject[]]} */
  const [kind, text, arrays] = result.toJs({ depth: 2 });
  result.destroy();
  try {
    if (kind !== "done") return { kind, details: text };
    return { kind, reply: text, buffers: arrays.map(copyOut) };
  } catch (error) {
    if (!(error instanceof RangeError)) throw error;
    return { kind: "memory", details: String(error) };
  } finally {
    for (const array of arrays) array.destroy();
  }
}

/** WebAssembly's memory cannot be transferred: this is the one copy. @param {PythonObject} array */
function copyOut(array) {
  const view = array.getBuffer();
  try {
    return view.data.slice().buffer;
  } finally {
    view.release();
  }
}

/** @param {number} fraction @param {string} stage */
function report(fraction, stage) {
  send({ kind: "progress", fraction, stage });
}

/** Lets waiting messages in first. A timer would do, but may take 4 ms. */
function isCancelled() {
  const { port1, port2 } = new MessageChannel();
  return new Promise((resolve) => {
    port1.onmessage = () => {
      port1.close();
      resolve(cancelled);
    };
    port2.postMessage(null);
  });
}

export {};
