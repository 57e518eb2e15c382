"""Interrupts a save at every line in turn: python interrupter.py HOW FOLDER.

Each attempt runs in a child, in a folder of its own that starts as a copy of FOLDER/start.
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


def interrupt(how):
    if how == "kill":
        os.kill(os.getpid(), signal.SIGKILL)
    raise KeyboardInterrupt if how == "ctrl-c" else OSError(errno.ENOSPC, "No space left on device")


def save_until(step, how, path):
    world = terravane.load(path).with_header(hardmode=True)
    steps = itertools.count()

    def trace(frame, event, _argument):
        if frame.f_code.co_filename not in WRITERS:
            return None
        if event == "line" and next(steps) == step:
            interrupt(how)
        return trace

    if how == "full":
        # Every call that can find the disk full, in turn.
        def failing(function):
            return lambda *args, **kwargs: (
                interrupt(how) if next(steps) == step else function(*args, **kwargs)
            )

        os.fsync, os.replace, os.link, os.rename = map(
            failing, (os.fsync, os.replace, os.link, os.rename)
        )
    else:
        sys.settrace(trace)
    try:
        terravane.save(world, path, overwrite=True)
    except (KeyboardInterrupt, terravane.SaveError):
        return 1
    sys.settrace(None)
    return FINISHED if next(steps) <= step else 0


if __name__ == "__main__":
    how, folder = sys.argv[1], Path(sys.argv[2])
    terravane.load(folder / "start" / "A.wld")
    for step in itertools.count():
        attempt = shutil.copytree(folder / "start", folder / f"attempt{step}")
        if (child := os.fork()) == 0:
            os._exit(save_until(step, how, attempt / "A.wld"))
        if os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]) == FINISHED or step > 2000:
            break
