"""Running things, ours and the peer's, and measuring them."""

import os
import shutil
import subprocess
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from timeit import timeit
from typing import NamedTuple

PEER = "terraria-world-file@1.1.0"
_HERE = Path(__file__).parent
_PEER_FOLDER = _HERE.parent / "build" / "peer"


class Run(NamedTuple):
    seconds: float
    mebibytes: float
    output: str


def run_process(
    arguments: Sequence[object], folder: Path, allowed: Sequence[int] = (0,)
) -> Run | None:
    """A whole process, or None if it ends with another status than those allowed."""
    # Through a small parent: on Linux a child's peak memory starts at that of whoever forked it.
    measured = [sys.executable, "-I", "-S", __file__, *map(str, arguments)]
    done = subprocess.run(
        measured, cwd=folder, capture_output=True, text=True, timeout=600, check=False
    )
    *complaint, figures = done.stderr.splitlines()
    status, seconds, mebibytes = figures.split()
    if int(status) not in allowed:
        print(*arguments, "ended with", status, *complaint[-2:], file=sys.stderr)
        return None
    return Run(float(seconds), float(mebibytes), done.stdout)


def turns(patience: float) -> Iterator[None]:
    """One turn, and more until so many seconds have passed."""
    end = time.perf_counter() + patience
    yield
    while time.perf_counter() < end:
        yield


def best_process(
    arguments: Sequence[object], folder: Path, patience: float, allowed: Sequence[int] = (0,)
) -> Run | None:
    runs = []
    for _ in turns(patience):
        for written in folder.glob("out.*"):
            written.unlink()
        if not (run := run_process(arguments, folder, allowed)):
            return None
        runs.append(run)
    return min(runs)


def best_call(function: Callable[[], object], patience: float) -> float:
    return min(timeit(function, number=1) for _ in turns(patience))


def peer(task: str, world: Path, patience: float) -> tuple[Run, float]:
    """The peer's best whole process, and its best seconds in process."""
    if not (_PEER_FOLDER / "node_modules").exists():
        _PEER_FOLDER.mkdir(parents=True, exist_ok=True)
        subprocess.run(["npm", "install", "--silent", "--prefix", _PEER_FOLDER, PEER], check=True)
    shutil.copy(_HERE / "peer.mjs", _PEER_FOLDER)
    version = subprocess.run(
        ["node", "--version"], capture_output=True, text=True, check=True
    ).stdout
    flags = ["--harmony-rab-gsab-transfer"] if version.startswith("v20") else []
    command = ["node", *flags, "peer.mjs", task, world.resolve()]
    runs = [run for _ in turns(patience) if (run := run_process(command, _PEER_FOLDER))]
    if not runs:
        raise SystemExit(f"The peer cannot {task} {world.name}.")
    return min(runs), min(float(run.output) for run in runs)


if __name__ == "__main__":
    started = time.perf_counter()
    child = os.posix_spawnp(sys.argv[1], sys.argv[1:], os.environ)
    _, wait_status, usage = os.wait4(child, 0)
    peak = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    print(
        os.waitstatus_to_exitcode(wait_status), time.perf_counter() - started, peak, file=sys.stderr
    )
