"""Installs the package in a Python for 64-bit Windows, from Linux: build_windows.py PYTHON_FOLDER.

This is for .ci/windows. The wheels that are released are compiled on Windows.
"""

import os
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from cross_compiling import ROOT, Kernel, kernels, zig

_COMPILE = (
    *("cc", "-target", "x86_64-windows-gnu", "-shared", "-DMS_WIN64"),
    *("-O2", "-fwrapv", "-DNDEBUG"),
)


def install(python: Path) -> None:
    packages = python / "Lib" / "site-packages"
    shutil.rmtree(packages / "terravane", ignore_errors=True)
    not_for_windows = shutil.ignore_patterns("*.so", "__pycache__")
    shutil.copytree(ROOT / "src" / "terravane", packages / "terravane", ignore=not_for_windows)

    def build(kernel: Kernel) -> None:
        inputs = (f"-I{python / 'include'}", kernel.source, python / "libs" / "python3.lib")
        zig(*_COMPILE, *kernel.flags, *inputs, "-o", packages / kernel.file(".pyd"))

    with ThreadPoolExecutor(os.cpu_count()) as pool:
        list(pool.map(build, kernels()))  # Zig keeps what it has compiled before.
    metadata = [sys.executable, "setup.py", "--quiet", "egg_info", f"--egg-base={packages}"]
    subprocess.run(metadata, cwd=ROOT, check=True)


if __name__ == "__main__":
    install(Path(sys.argv[1]))
