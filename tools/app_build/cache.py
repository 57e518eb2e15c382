"""Slow steps' results, kept under build/ and named for all that went into them."""

import hashlib
import os
from collections.abc import Callable
from pathlib import Path

from cross_compiling import ROOT

BUILD = ROOT / "build" / "app"

Files = dict[str, bytes]
"""Contents by path, with forward slashes."""


def slot(step: str, *inputs: bytes | str) -> Path:
    """Where the result of a step on these inputs is kept."""
    digest = hashlib.sha256()
    for each in inputs:
        digest.update(hashlib.sha256(each.encode() if isinstance(each, str) else each).digest())
    (BUILD / step).mkdir(parents=True, exist_ok=True)
    return BUILD / step / digest.hexdigest()[:32]


def keep(path: Path, result: bytes) -> None:
    """Whole or not at all, so that an interrupted build leaves nothing for the next to trust."""
    partial = path.with_suffix(f".{os.getpid()}")
    partial.write_bytes(result)
    partial.replace(path)


def cached(path: Path, make: Callable[[], bytes]) -> bytes:
    if not path.exists():
        keep(path, make())
    return path.read_bytes()


def write_files(folder: Path, files: Files) -> None:
    for name, contents in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(contents)
