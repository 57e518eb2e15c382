"""Compiles every `*_kernel.py`. The rest of the build is in pyproject.toml."""

import os
import sys
from pathlib import Path

from Cython.Build import cythonize
from setuptools import Extension, setup

SOURCE = Path("src")

# A fused multiply-add rounds differently from the game, which breaks the replay of seeds.
UNIX_FLAGS = ["-ffp-contract=off", "-g0"]

# Cython's support code for arrays goes here, once, and not into every kernel.
SHARED = "terravane._cython_support"


def extension(name: str, *sources: Path) -> Extension:
    return Extension(
        name,
        [source.as_posix() for source in sources],
        define_macros=[("Py_LIMITED_API", "0x030B0000")],
        py_limited_api=True,
        extra_compile_args=[] if sys.platform == "win32" else UNIX_FLAGS,
    )


def extensions() -> list[Extension]:
    """The kernels, translated to C. The app's build compiles these too, to WebAssembly."""
    kernels = [
        extension(".".join(path.relative_to(SOURCE).with_suffix("").parts), path)
        for path in sorted(SOURCE.rglob("*_kernel.py"))
    ]
    return cythonize(
        [*kernels, extension(SHARED)],
        shared_utility_qualified_name=SHARED,
        build_dir="build/cython",
        include_path=[str(SOURCE)],
        # The hints only advise turning off the bounds checks.
        compiler_directives={
            "language_level": 3,
            "wraparound": False,
            "show_performance_hints": False,
        },
    )


if __name__ == "__main__":
    setup(
        ext_modules=extensions(),
        options={
            "bdist_wheel": {"py_limited_api": "cp311"},
            "build_ext": {"parallel": os.cpu_count()},
        },
    )
