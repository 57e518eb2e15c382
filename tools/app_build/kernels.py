"""The kernels as WebAssembly modules that Pyodide can import, compiled by Zig's Clang."""

import os
import shutil
import sys
import sysconfig
import tempfile
from concurrent.futures import ThreadPoolExecutor
from importlib.metadata import distribution
from pathlib import Path

from app_build.cache import Files, cached, slot
from cross_compiling import Kernel, kernels, zig

_CONFIG = Path(__file__).with_name("pyconfig.h")

# The kernels need only declarations from the C library, so Zig's for WASI do for Emscripten's.
_C_HEADERS = ("include", "libc/include/wasm-wasi-musl", "libc/include/generic-musl")
_COMPILE = (
    *("clang", "-c", "--target=wasm32-unknown-emscripten", "-D__wasi__", "-nostdinc"),
    *("-O3", "-msimd128", "-fPIC", "-fwrapv", "-fvisibility=default", "-DNDEBUG"),
)
_LINK = (
    *("wasm-ld", "--experimental-pic", "-shared", "--unresolved-symbols=import-dynamic"),
    *("--export-if-defined=__wasm_call_ctors", "--export-if-defined=__wasm_apply_data_relocs"),
    "--strip-all",
)


def kernel_files() -> Files:
    with tempfile.TemporaryDirectory() as scratch, ThreadPoolExecutor(os.cpu_count()) as pool:
        headers = Path(scratch, "python")
        shutil.copytree(sysconfig.get_path("include"), headers)
        shutil.copy(_CONFIG, headers)
        jobs = {each.file(".abi3.so"): pool.submit(_compiled, each, headers) for each in kernels()}
        return {path: job.result() for path, job in jobs.items()}


def _compiled(kernel: Kernel, python_headers: Path) -> bytes:
    module, source, flags = kernel
    ziglang = distribution("ziglang")

    def make() -> bytes:
        print(f"Compiling {module} to WebAssembly", flush=True)
        unlinked, linked = (python_headers.with_name(module + end) for end in (".o", ".so"))
        includes = [f"-isystem{ziglang.locate_file(f'ziglang/lib/{each}')}" for each in _C_HEADERS]
        zig(*_COMPILE, *flags, *includes, f"-I{python_headers}", source, "-o", unlinked)
        zig(*_LINK, f"--export=PyInit_{module.rpartition('.')[2]}", unlinked, "-o", linked)
        return linked.read_bytes()

    tools = (ziglang.version, sys.version, _CONFIG.read_text("utf-8"), *_COMPILE, *_LINK, *flags)
    return cached(slot("kernels", source.read_bytes(), *tools), make)
