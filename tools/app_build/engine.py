"""The engine as a few compressed parts, which `scripts/worker.js` puts together again."""

import gzip
import json
from dataclasses import dataclass

from app_build import contents
from app_build.byte_code import as_byte_code
from app_build.cache import Files, cached, slot
from app_build.downloads import pyodide_files
from app_build.kernels import kernel_files
from app_build.licences import notices


@dataclass(frozen=True)
class Engine:
    parts: dict[str, bytes]
    """Gzipped, in the order in which the worker needs them."""
    notices: str


def build_engine(replaced: Files | None = None) -> Engine:
    """`replaced` stands in for files of the package, by paths such as `terravane/errors.py`."""
    pyodide = pyodide_files()
    standard = as_byte_code(contents.standard_library(), docstrings=False)
    libraries = as_byte_code(contents.libraries(), docstrings=False)
    package = as_byte_code(contents.package() | (replaced or {}), docstrings=True)
    lock = json.loads(pyodide["pyodide-lock.json"]) | {"packages": {}}
    parts = {
        "lock": json.dumps(lock).encode(),
        "loader": pyodide["pyodide.mjs"],
        "runtime": pyodide["pyodide.asm.mjs"],
        "interpreter": pyodide["pyodide.asm.wasm"],
        "standard-library": _archive(standard),
        "libraries": _archive(libraries),
        "package": _archive(package | kernel_files()),
    }
    return Engine({name: _gzipped(part) for name, part in parts.items()}, notices())


def _archive(files: Files) -> bytes:
    """A line of JSON with each file's path and size, and then the files."""
    names = sorted(files)
    index = json.dumps([(name, len(files[name])) for name in names])
    return b"".join([index.encode(), b"\n", *(files[name] for name in names)])


def _gzipped(part: bytes) -> bytes:
    return cached(slot("parts", part), lambda: gzip.compress(part, mtime=0))
