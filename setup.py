"""Compiles every `*_kernel.py`. The rest of the build is in pyproject.toml."""

import os
import sys
from pathlib import Path

from Cython.Build import cythonize
from setuptools import Extension, setup

SOURCE = Path("src")

# A fused multiply-add rounds differently from the game, which breaks the replay of seeds.
FLAGS = [] if sys.platform == "win32" else ["-ffp-contract=off", "-g0"]

kernels = [
    Extension(
        ".".join(path.relative_to(SOURCE).with_suffix("").parts),
        [path.as_posix()],
        define_macros=[("Py_LIMITED_API", "0x030B0000")],
        py_limited_api=True,
        extra_compile_args=FLAGS,
    )
    for path in sorted(SOURCE.rglob("*_kernel.py"))
]

setup(
    ext_modules=cythonize(
        kernels,
        build_dir="build/cython",
        include_path=[str(SOURCE)],
        compiler_directives={"language_level": 3, "wraparound": False},
    ),
    options={"bdist_wheel": {"py_limited_api": "cp311"}, "build_ext": {"parallel": os.cpu_count()}},
)
