"""A search for seeds in a terminal: on all cores, with each find printed as it comes."""

import os
import signal
import sys
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import replace
from functools import partial
from typing import Any

from terravane.answers.seeds import progress_in_words, seed_row, tell_seeds, wish_in_words
from terravane.cli.delivery import Delivery, finish
from terravane.cli.terminal import say
from terravane.errors import TerravaneError
from terravane.seeds.search.run import SeedSearch, scan, search_seeds
from terravane.seeds.search.sieve import Slice
from terravane.seeds.search.wish import SeedWish

# In the units of `Slice.work`. Most searches end sooner than workers could be started.
WORK_OF_A_TASK = 250_000
_LONGEST_SEED = len("1.1.1.0.2147483647")


def print_search(as_json: bool, **options: Any) -> None:
    steps = search_seeds(scanner=on_all_cores, **options)
    search = next(steps)
    printed = 0
    try:
        with closing(steps), _progress_line() as show:
            for search in steps:
                if not as_json and printed < len(search.found):
                    show("")
                    say([f"Seeds for {wish_in_words(search.wish)}:"] * (not printed))
                    say(_lines(search, printed))
                    printed = len(search.found)
                show(progress_in_words(search))
    except KeyboardInterrupt:
        pass
    say([""] * bool(printed))
    result = Delivery(writes=False).deliver(replace(tell_seeds(search), sections=()))
    finish(result if search.ending else result._replace(status=128 + signal.SIGINT), as_json)


def on_all_cores(wish: SeedWish, blocks: Sequence[int]) -> Generator[Slice, None, None]:
    """The same slices as `scan`, in the same order."""
    done, work = 0, 0.0
    while done < len(blocks) and (work < WORK_OF_A_TASK or os.cpu_count() == 1):
        for each in scan(wish, blocks[done : done + 1]):
            work += each.work
            yield each
        done += 1

    from terravane.cli.workers import Died, Workers

    shares = (blocks[first : first + done] for first in range(done, len(blocks), done))
    tasks = [partial(_slices, wish, share) for share in shares]
    early: dict[int, list[Slice]] = {}
    due = 0
    with Workers(tasks) as workers:
        for number, outcome in workers.outcomes():
            if isinstance(outcome, Died):
                raise TerravaneError("A part of the search was killed or crashed. Start it again.")
            early[number] = outcome
            while due in early:
                yield from early.pop(due)
                due += 1
    if due < len(tasks):
        raise KeyboardInterrupt


def _slices(wish: SeedWish, blocks: Sequence[int]) -> list[Slice]:
    return list(scan(wish, blocks))


def _lines(search: SeedSearch, printed: int) -> Iterator[str]:
    for found in search.found[printed:]:
        seed, why = seed_row(found).cells
        yield f"  {seed!s:{_LONGEST_SEED}}  {why}"


@contextmanager
def _progress_line() -> Iterator[Callable[[str], None]]:
    """A line that rewrites itself. Rich's would run a thread, which must not be forked."""
    longest = 0

    def show(text: str) -> None:
        nonlocal longest
        if sys.stderr.isatty():
            longest = max(longest, len(text))
            print(f"{text:{longest}}", end="\r", file=sys.stderr, flush=True)

    try:
        yield show
    finally:
        show("")
