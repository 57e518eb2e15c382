"""Python sources as byte code. Compiling them in the browser would take most of its start."""

import json
import subprocess
import tempfile
from pathlib import Path

from app_build.cache import Files, keep, slot, write_files
from app_build.downloads import PYODIDE, program, pyodide_files

_COMPILER = Path(__file__).with_name("byte_code.mjs")


def as_byte_code(files: Files, *, docstrings: bool) -> Files:
    """The same files, with a `.pyc` in place of each `.py`. Asserts go with the docstrings."""
    optimize = 0 if docstrings else 2
    recipe = (PYODIDE, _COMPILER.read_bytes(), str(optimize))
    slots = {
        name: slot("byte-code", name, source, *recipe)
        for name, source in files.items()
        if name.endswith(".py")
    }
    if missing := {name: files[name] for name, path in slots.items() if not path.exists()}:
        for name, code in _compile_in_pyodide(missing, optimize).items():
            keep(slots[name], code)
    others = {name: contents for name, contents in files.items() if name not in slots}
    return others | {f"{name}c": path.read_bytes() for name, path in slots.items()}


def _compile_in_pyodide(sources: Files, optimize: int) -> Files:
    """Only the Python that will run the byte code can write it."""
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        write_files(folder / "pyodide", pyodide_files())
        write_files(folder / "sources", sources)
        task = json.dumps({"names": list(sources), "optimize": optimize})
        subprocess.run([program("node"), _COMPILER, folder], input=task.encode(), check=True)
        return {name: (folder / "sources" / f"{name}c").read_bytes() for name in sources}
