"""Running things, ours and the peer's, and measuring them."""

import os
import shutil
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from pathlib import Path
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
    status, seconds, mebibytes = done.stderr.split()[-3:]
    return Run(float(seconds), float(mebibytes), done.stdout) if int(status) in allowed else None


def best_process(
    arguments: Sequence[object], folder: Path, repeats: int, allowed: Sequence[int] = (0,)
) -> Run | None:
    runs = []
    for _ in range(repeats):
        for written in folder.glob("out.*"):
            written.unlink()
        runs.append(run_process(arguments, folder, allowed))
    return min((run for run in runs if run), default=None)


def best_call(function: Callable[[], object], repeats: int) -> float:
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        function()
        times.append(time.perf_counter() - start)
    return min(times)


def peer(task: str, world: Path, repeats: int) -> tuple[Run, float]:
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
    runs = [run for _ in range(repeats) if (run := run_process(command, _PEER_FOLDER))]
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
