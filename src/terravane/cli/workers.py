"""Worker processes that can be stopped at any moment, with all that they wrote accounted for.

A worker asks before it writes a file. So one that has not asked can be killed without a trace, one
that has is let finish its world, and none writes anything more once the command has gone. The
standard library's pools can do none of this.
"""

import os
import signal
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field
from multiprocessing import get_context, parent_process
from multiprocessing.connection import wait
from pathlib import Path
from threading import Thread
from typing import Any, Generic, Self, TypeVar

from terravane.saves.files import before_writing

Outcome = TypeVar("Outcome")

# Forking spares each worker the imports, but is safe only on Linux.
START_METHOD = "fork" if sys.platform == "linux" else "spawn"
_MOST_WORKERS = 61  # Windows cannot wait on more.
_SECONDS_TO_NOTICE_A_STOP = 0.1
_STOP_SIGNALS = [
    each for each in signal.Signals if each.name in ("SIGINT", "SIGTERM", "SIGHUP", "SIGBREAK")
]


@dataclass(frozen=True)
class Died:
    """The outcome of a task whose worker crashed or was killed."""

    written: Sequence[Path]


@dataclass(eq=False)
class _Worker:
    process: Any
    pipe: Any
    task: int | None = None
    # The files that it may write for that task, and how each stood before.
    files: dict[Path, object] = field(default_factory=dict)


class Workers(Generic[Outcome]):
    """Runs tasks on all cores, until all are done, a signal comes or a worker dies."""

    def __init__(self, tasks: Sequence[Callable[[], Outcome]]) -> None:
        self.signal: int | None = None
        self._stopping = False
        self._tasks = tasks
        self._waiting = iter(range(len(tasks)))
        self._workers: list[_Worker] = []

    def __enter__(self) -> Self:
        with ExitStack() as stack:
            for number in _STOP_SIGNALS:
                if signal.getsignal(number) is not signal.SIG_IGN:  # As under nohup.
                    stack.callback(signal.signal, number, signal.signal(number, self._on_signal))
            for _ in range(min(len(self._tasks), os.cpu_count() or 1, _MOST_WORKERS)):
                self._workers.append(worker := _start())
                stack.callback(_end, worker)
            self._cleanup = stack.pop_all()
        return self

    def __exit__(self, *_: object) -> None:
        self._cleanup.close()

    def outcomes(self) -> Iterator[tuple[int, Outcome | Died]]:
        """Each with its task's number, as they come. A task that has none has written nothing."""
        for worker in self._workers:
            self._assign(worker)
        while busy := self._busy():
            for pipe in _ready(list(busy)):
                worker, task = busy[pipe]
                message = self._hear(worker)
                if isinstance(message, Path):
                    self._permit(worker, message)
                else:
                    self._assign(worker)
                    yield task, message

    def _on_signal(self, number: int, _frame: object) -> None:
        self.signal, self._stopping = number, True

    def _busy(self) -> dict[Any, tuple[_Worker, int]]:
        for worker in self._workers:
            if self._stopping and not worker.files:
                worker.process.kill()
                worker.task = None
        return {each.pipe: (each, each.task) for each in self._workers if each.task is not None}

    def _hear(self, worker: _Worker) -> Outcome | Died | Path:
        try:
            message: Outcome | Path = worker.pipe.recv()
        except (EOFError, OSError):
            self._stopping = True
            return Died([path for path, stamp in worker.files.items() if _stamp(path) != stamp])
        return message

    def _assign(self, worker: _Worker) -> None:
        worker.files = {}
        worker.task = None if self._stopping else next(self._waiting, None)
        if worker.task is not None:
            _tell(worker, self._tasks[worker.task])

    def _permit(self, worker: _Worker, path: Path) -> None:
        if worker.files or not self._stopping:
            worker.files.setdefault(path, _stamp(path))
            _tell(worker, True)


def _start() -> _Worker:
    context: Any = get_context(START_METHOD)
    ours, theirs = context.Pipe()
    process = context.Process(target=_serve, args=(theirs,))
    process.start()
    theirs.close()
    return _Worker(process, ours)


def _end(worker: _Worker) -> None:
    worker.process.kill()
    worker.process.join()
    worker.pipe.close()


def _ready(pipes: list[Any]) -> list[Any]:
    try:
        return wait(pipes, _SECONDS_TO_NOTICE_A_STOP)
    except InterruptedError:  # By Ctrl-C, on Windows.
        return []


def _tell(worker: _Worker, message: object) -> None:
    with suppress(OSError):  # Its death is noticed when it is next listened to.
        worker.pipe.send(message)


def _stamp(path: Path) -> object:
    """Changes when the file is replaced."""
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_ino, status.st_mtime_ns


def _serve(pipe: Any) -> None:
    """A worker's life."""
    # Ctrl-C reaches every process of the command, and only the first knows when to stop.
    for number in _STOP_SIGNALS:
        signal.signal(number, signal.SIG_IGN)
    Thread(target=_die_with_the_command, daemon=True).start()

    def exchange(message: object) -> Any:
        try:
            if message is not None:
                pipe.send(message)
            return pipe.recv()
        except (EOFError, OSError):
            os._exit(1)

    before_writing.set(exchange)
    outcome = None
    while True:
        outcome = exchange(outcome)()


def _die_with_the_command() -> None:
    if command := parent_process():
        command.join()
        os._exit(1)
