"""Pyodide and NumPy for it. npm and pip fetch them, so that their mirrors and proxies apply."""

import hashlib
import io
import shutil
import subprocess
import sys
import tarfile
import tempfile
import zipfile
from functools import cache
from pathlib import Path

from app_build.cache import Files, cached, slot

PYODIDE = "314.0.8"
_PYODIDE_SHA256 = "9a52704e0ae5b07aaacb8e4fed9f1658e8024694a078695ea45ac79dee4cefcb"
NUMPY = "2.6.0"
_NUMPY_SHA256 = "25d2d483a1f15de63ea4a840f2ba0995bcf6e752a51394d67d3460632022a7fc"

# These two follow from Pyodide's version: see "info" in its pyodide-lock.json.
_PYTHON = "3.14"
_PLATFORM = "pyemscripten_2026_0_wasm32"


@cache
def pyodide_files() -> Files:
    command = [program("npm"), "pack", "--loglevel=error", f"pyodide@{PYODIDE}"]
    with tarfile.open(fileobj=io.BytesIO(_download(command, _PYODIDE_SHA256))) as archive:
        return {
            member.name.removeprefix("package/"): file.read()
            for member in archive
            if (file := archive.extractfile(member))
        }


def standard_library_files() -> Files:
    return _unzipped(pyodide_files()["python_stdlib.zip"])


@cache
def numpy_files() -> Files:
    command = [
        *(sys.executable, "-m", "pip", "download", "--quiet", "--no-deps", "--only-binary=:all:"),
        *(f"--platform={_PLATFORM}", f"--python-version={_PYTHON}", f"numpy=={NUMPY}"),
    ]
    return _unzipped(_download(command, _NUMPY_SHA256))


def program(name: str) -> str:
    """Node or npm, by its full path, which Windows needs for npm.cmd."""
    if path := shutil.which(name):
        return path
    raise SystemExit(f"Building the app needs {name}, which comes with Node.js.")


def _download(command: list[str], sha256: str) -> bytes:
    def fetch() -> bytes:
        with tempfile.TemporaryDirectory() as folder:
            subprocess.run(command, cwd=folder, check=True, stdout=subprocess.DEVNULL)
            (path,) = Path(folder).iterdir()
            contents = path.read_bytes()
        if (found := hashlib.sha256(contents).hexdigest()) != sha256:
            raise SystemExit(f"{path.name} has the SHA-256 {found}, and should have {sha256}.")
        return contents

    return cached(slot("downloads", command[-1], sha256), fetch)


def _unzipped(contents: bytes) -> Files:
    with zipfile.ZipFile(io.BytesIO(contents)) as archive:
        return {name: archive.read(name) for name in archive.namelist() if not name.endswith("/")}
