// For byte_code.py: node byte_code.mjs FOLDER, with the task as JSON on standard input.
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { pathToFileURL } from "node:url";

const folder = process.argv[2];
const { loadPyodide } = await import(pathToFileURL(join(folder, "pyodide", "pyodide.mjs")));
// A fixed hash seed makes the same sources give the same bytes.
const pyodide = await loadPyodide({ env: { PYTHONHASHSEED: "0" } });
pyodide.mountNodeFS("/sources", join(folder, "sources"));
pyodide.globals.set("task_json", await text(process.stdin));
try {
  pyodide.runPython(`
import json
from py_compile import PycInvalidationMode, compile

task = json.loads(task_json)
for name in task["names"]:
    compile(
        f"/sources/{name}", f"/sources/{name}c", name, doraise=True,
        optimize=task["optimize"], invalidation_mode=PycInvalidationMode.UNCHECKED_HASH,
    )
`);
} catch (error) {
  // Left uncaught, it would come after a megabyte of Pyodide's own source.
  console.error(error.message);
  process.exitCode = 1;
}
