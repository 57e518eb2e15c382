"""Which Python files the browser gets."""

from fnmatch import fnmatchcase
from importlib.metadata import distribution

from app_build.cache import Files
from app_build.downloads import numpy_files, standard_library_files
from cross_compiling import ROOT

# Taken as installed, at the versions of the extra `app`.
LIBRARIES = ("lazy-loader",)

# A test imports the whole package in the browser, and so finds a module that is wrongly here.
_UNUSED_STANDARD_MODULES = """
    __hello__ __phello__ _pydatetime _pyio _pyrepl antigravity argparse bdb cProfile cmd code
    compileall configparser doctest email fileinput ftplib getopt getpass http imaplib mailbox
    mimetypes modulefinder multiprocessing netrc optparse pdb pickletools plistlib poplib profile
    pstats pty py_compile pyclbr pydoc rlcompleter sched shelve smtplib socketserver sqlite3
    symtable tabnanny tarfile this timeit trace tty unittest wave webbrowser wsgiref xml xmlrpc
    zipapp zoneinfo
"""
_UNUSED_ENCODINGS = "big5* cp[05-9]* cp10* cp11* euc_* gb* hz iso* johab koi* mac_* shift_*"
_UNUSED_IN_NUMPY = """
    */tests/* *_tests.* */_examples/* _core/_simd.* _pyinstaller/* conftest.py core/* doc/* f2py/*
    fft/* linalg/lapack_lite.* matlib.py polynomial/* testing/*
"""
_NOT_IN_THE_PACKAGE = """
    *_kernel.py *.pxd *.c *.so *.pyd *.pyc *.d.ts */.* terravane/cli/* terravane/app/scripts/*
    terravane/app/styles/* terravane/app/page.* terravane/app/local.py terravane/app/server.py
"""


def standard_library() -> Files:
    unused = [
        *(module + end for module in _UNUSED_STANDARD_MODULES.split() for end in (".py", "/*")),
        *(f"encodings/{name}.py" for name in _UNUSED_ENCODINGS.split()),
    ]
    return _code(_without(standard_library_files(), unused))


def libraries() -> Files:
    installed = {
        path.as_posix(): path.read_binary()
        for name in LIBRARIES
        for path in distribution(name).files or ()
        if path.suffix == ".py"
    }
    unused = [f"numpy/{pattern}" for pattern in _UNUSED_IN_NUMPY.split()]
    return installed | _code(_without(numpy_files(), unused))


def package() -> Files:
    """Terravane's sources and data. The kernels come compiled, from elsewhere."""
    source = ROOT / "src"
    paths = (path for path in (source / "terravane").rglob("*") if path.is_file())
    files = {path.relative_to(source).as_posix(): path.read_bytes() for path in paths}
    return _without(files, _NOT_IN_THE_PACKAGE.split())


def _code(files: Files) -> Files:
    return {name: contents for name, contents in files.items() if name.endswith((".py", ".so"))}


def _without(files: Files, patterns: list[str]) -> Files:
    return {
        name: contents
        for name, contents in files.items()
        if not any(fnmatchcase(name, pattern) for pattern in patterns)
    }
