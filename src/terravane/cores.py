"""Work for a second core. A browser has none, and does the same work in turn.

A job gains only while it is in a `nogil` kernel, NumPy or zlib. It must not report progress, nor
write to anything that other work reads, so that the result is the same either way. Nor may it read
a `cached_property` that its caller is inside: up to Python 3.11 all objects share that one's lock.
"""

import sys
from collections import deque
from collections.abc import Callable, Iterable
from functools import cache
from threading import Lock, Thread
from typing import TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")

HAS_THREADS = sys.platform != "emscripten"
# With fewer tiles than this, starting a thread takes as long as it saves.
_WORTH_SPLITTING = 1 << 20
_SECONDS_A_TURN = 0.0002


class _ShortTurns:
    """While any job runs, Python lets its threads take turns sooner.

    By default one that comes out of a kernel waits 5 ms, which is longer than most kernels take.
    """

    def __init__(self) -> None:
        self._lock, self._jobs, self._usual = Lock(), 0, 0.0

    def __enter__(self) -> None:
        with self._lock:
            if not self._jobs:
                self._usual = sys.getswitchinterval()
                sys.setswitchinterval(min(self._usual, _SECONDS_A_TURN))
            self._jobs += 1

    def __exit__(self, *_: object) -> None:
        with self._lock:
            self._jobs -= 1
            if not self._jobs:
                sys.setswitchinterval(self._usual)


_short_turns = _ShortTurns()


def beside(job: Callable[[], Result]) -> Callable[[], Result]:
    """Starts `job`. Call what this returns to wait for its result, or for its exception.

    Without a thread, that call is what runs it. One that nobody waits for runs on to its end.
    """
    if not HAS_THREADS:
        return cache(job)
    results: list[Result] = []
    failures: list[BaseException] = []

    def work() -> None:
        try:
            with _short_turns:
                results.append(job())
        except BaseException as failure:
            failures.append(failure)

    def wait() -> Result:
        thread.join()
        if failures:
            raise failures[0]
        return results[0]

    thread = Thread(target=work, daemon=True)  # Ctrl-C need not wait for it.
    try:
        thread.start()
    except RuntimeError:  # A limit on processes or memory, or Python is on its way out.
        return cache(job)
    return wait


def on_both_cores(job: Callable[[Item], Result], items: Iterable[Item]) -> list[Result]:
    """`job` of each item, in their order. Whichever core is free takes the next."""
    waiting = deque(enumerate(items))
    results: dict[int, Result] = {}

    def work() -> None:
        try:
            while True:
                try:
                    number, item = waiting.popleft()
                except IndexError:
                    return
                results[number] = job(item)
        finally:
            waiting.clear()  # After a failure or Ctrl-C, the other core stops too.

    other = beside(work) if len(waiting) > 1 else work
    work()
    other()
    return [results[number] for number in range(len(results))]


def in_halves(job: Callable[[slice], Result], width: int, height: int) -> list[Result]:
    """The results of `job` on slices that share out `width` columns, from west to east."""
    if width * height < _WORTH_SPLITTING:
        return [job(slice(0, width))]
    east = beside(lambda: job(slice(width // 2, width)))
    return [job(slice(0, width // 2)), east()]
