"""What the builds for other systems share: the kernels as C, and Zig to compile them."""

import contextlib
import runpy
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parents[1]


class Kernel(NamedTuple):
    module: str
    source: Path
    flags: list[str]

    def file(self, ending: str) -> str:
        return self.module.replace(".", "/") + ending


def kernels() -> list[Kernel]:
    """Every extension that setup.py builds, with its settings."""
    with contextlib.chdir(ROOT):
        settings = runpy.run_path("setup.py")
        extensions = settings["extensions"]()
    found = []
    for extension in extensions:
        (source,) = extension.sources
        macros = [f"-D{name}={value}" for name, value in extension.define_macros]
        found.append(Kernel(extension.name, ROOT / source, [*settings["UNIX_FLAGS"], *macros]))
    return found


def zig(*arguments: str | Path) -> None:
    subprocess.run([sys.executable, "-m", "ziglang", *arguments], check=True)
