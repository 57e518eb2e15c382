"""`freeze` as a batch that stalls where a world's name says: python stalling.py START_METHOD ...

A worker that stalls leaves its process id in NAME.pid, and goes on once there is a file "go".
"""

import os
import signal
import sys
import time
from pathlib import Path

from terravane.answers.freeze import answer_freeze
from terravane.cli import delivery, workers
from terravane.cli.command import world_command
from terravane.cli.terminal import prepare_streams


def stall(name):
    Path(f"{name}.tmp").write_text(str(os.getpid()))
    Path(f"{name}.tmp").replace(f"{name}.pid")
    deadline = time.monotonic() + 300
    while not Path("go").exists() and time.monotonic() < deadline:
        time.sleep(0.01)


def stall_in(module, function, name):
    original = getattr(module, function)
    setattr(module, function, lambda *args: stall(name) or original(*args))


def freeze(world):
    if world.name.startswith("thinking"):
        stall(world.name)
    elif world.name == "writing":
        stall_in(os, "fsync", world.name)
    elif world.name == "written":
        stall_in(delivery, "tell_saved", world.name)
    return answer_freeze(world)


if __name__ == "__main__":
    Path("command.pid").write_text(str(os.getpid()))
    # Tests that run as a shell's background job are told to ignore Ctrl-C, and would pass that on.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    workers.START_METHOD = sys.argv[1]
    os.cpu_count = lambda: 2
    prepare_streams()
    world_command("freeze", freeze, "", writes=True)(sys.argv[2:])
