"""Interrupts a save at every line in turn: python interrupter.py HOW FOLDER.

Each attempt has a folder of its own that starts as a copy of FOLDER/start, and runs in a child.
Windows cannot fork. There they share one process, and a kill is a copy of that moment's files.
"""

import errno
import itertools
import os
import shutil
import signal
import sys
from pathlib import Path

import filelock  # noqa: F401 (imported here, once, and not in every child)

import terravane
from terravane.saves import backups, files, writing

FINISHED = 42
WRITERS = (backups.__file__, files.__file__, writing.__file__)
CAN_FILL_THE_DISK = {name: getattr(os, name) for name in ("fsync", "replace", "link", "rename")}


def ctrl_c():
    raise KeyboardInterrupt


def full():
    raise OSError(errno.ENOSPC, "No space left on device")


def kill():
    os.kill(os.getpid(), signal.SIGKILL)


def save_until(step, interrupt, path):
    world = terravane.load(path).with_header(hardmode=True)
    steps = itertools.count()

    def trace(frame, event, _argument):
        if frame.f_code.co_filename not in WRITERS:
            return None
        if event == "line" and next(steps) == step:
            interrupt()
        return trace

    def failing(function):
        return lambda *args, **kwargs: (
            interrupt() if next(steps) == step else function(*args, **kwargs)
        )

    if interrupt is full:
        for name, function in CAN_FILL_THE_DISK.items():
            setattr(os, name, failing(function))
    else:
        sys.settrace(trace)
    try:
        terravane.save(world, path, overwrite=True)
    except (KeyboardInterrupt, terravane.SaveError):
        return 1
    finally:
        sys.settrace(None)
    return FINISHED if next(steps) <= step else 0


def attempt(step, interrupt, start, folder):
    if interrupt is kill and not hasattr(os, "fork"):

        def copy():
            shutil.copytree(running, folder, ignore=shutil.ignore_patterns("*.lock"))
            ctrl_c()

        running = shutil.copytree(start, folder.with_name(f"running{step}"))
        return save_until(step, copy, running / "A.wld")
    path = shutil.copytree(start, folder) / "A.wld"
    if not hasattr(os, "fork"):
        return save_until(step, interrupt, path)
    if (child := os.fork()) == 0:
        os._exit(save_until(step, interrupt, path))
    return os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])


if __name__ == "__main__":
    interrupt = {"kill": kill, "ctrl-c": ctrl_c, "full": full}[sys.argv[1]]
    start = Path(sys.argv[2], "start")
    terravane.load(start / "A.wld")
    for step in range(2000):
        if attempt(step, interrupt, start, start.with_name(f"attempt{step}")) == FINISHED:
            break
