/** What the page gets back from the engine. */
interface EngineResult<Reply = unknown> {
  reply: Reply;
  buffers: ArrayBuffer[];
}

interface CallOptions {
  signal?: AbortSignal;
  onProgress?: (fraction: number, stage: string) => void;
}

/** After "memory" and "fault" the engine is as it was. After "crash" it starts anew, empty. */
type EngineFailure = "start" | "memory" | "fault" | "crash" | "gone";

/** What both hosts give the page. */
interface Engine {
  ready: Promise<unknown>;
  call<Reply>(
    request: unknown,
    buffers?: ArrayBuffer[],
    options?: CallOptions,
  ): Promise<EngineResult<Reply>>;
}

type ToWorker =
  | { kind: "part"; name: string; base64: string }
  | { kind: "no more parts" }
  | { kind: "call"; request: string; buffers: ArrayBuffer[] }
  | { kind: "cancel" };

type StartOutcome = { kind: "ready"; canCancel: boolean } | { kind: "start"; details: string };

type CallOutcome =
  | { kind: "done"; reply: string; buffers: ArrayBuffer[] }
  | { kind: "cancelled" | EngineFailure; details: string };

type Progress = { kind: "progress"; fraction: number; stage: string };

/** As much of Pyodide as the worker uses. */
interface PyodideFiles {
  mkdirTree(path: string): void;
  writeFile(path: string, contents: Uint8Array, options: { canOwn: boolean }): void;
}

interface PythonObject {
  (...values: unknown[]): PythonObject;
  callPromising(...values: unknown[]): Promise<PythonObject>;
  toJs<Converted>(options: { depth: number }): Converted;
  getBuffer(): { data: Uint8Array<ArrayBuffer>; release(): void };
  destroy(): void;
}
