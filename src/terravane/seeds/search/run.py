"""A search, as a generator of short steps on one thread, so that any door can show and stop it."""

from collections.abc import Callable, Generator, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from enum import StrEnum
from random import Random
from typing import Any

from terravane.errors import InputError
from terravane.game.seeds import pick_random_seed
from terravane.seeds.search.candidate import FoundSeed
from terravane.seeds.search.sieve import BLOCK, BLOCKS, Slice, sieve_for
from terravane.seeds.search.wish import SeedWish, read_wish

ALL_SEEDS = BLOCK * BLOCKS
USUAL_COUNT = 10
MOST_SEEDS = 10_000
_WORK_OF_A_STEP = 20_000  # In the units of `Slice.work`: a fiftieth of a second.
_PATIENCE = 2_000_000  # Without a single find.

# Gives the slices of some blocks, in order. Block numbers count on past the last, and wrap.
Scanner = Callable[[SeedWish, Sequence[int]], Generator[Slice, None, None]]


class Ending(StrEnum):
    ENOUGH = "enough"
    ALL_TESTED = "all tested"
    GAVE_UP = "gave up"


@dataclass(frozen=True)
class SeedSearch:
    """How far a search has come."""

    wish: SeedWish
    count: int  # How many seeds are wanted.
    random_seed: int
    tested: int = 0
    found: tuple[FoundSeed, ...] = ()
    ending: Ending | None = None  # None while there is more to do.

    @property
    def progress(self) -> float:
        """From 0 to 1."""
        return 1.0 if self.ending else max(len(self.found) / self.count, self.tested / ALL_SEEDS)

    def to_json(self) -> dict[str, Any]:
        return {
            "seeds": [each.to_json() for each in self.found],
            "tested": self.tested,
            "ending": self.ending or "stopped",
            "size": self.wish.size,
            "game": str(self.wish.game),
            "random_seed": self.random_seed,
        }


def scan(wish: SeedWish, blocks: Sequence[int]) -> Generator[Slice, None, None]:
    sieve = sieve_for(wish)
    for block in blocks:
        yield from sieve.slices(block % BLOCKS)


def search_seeds(
    *,
    count: int = USUAL_COUNT,
    random_seed: int | None = None,
    keep_going: bool = False,
    scanner: Scanner = scan,
    **conditions: Any,
) -> Generator[SeedSearch, None, None]:
    """Yields at once, then at each find and every few hundredths of a second. Stop at any step.

    `conditions` are the keywords of `read_wish`; one that cannot be met raises here and now. Seeds
    are tested in order from a random place, so `random_seed` settles which are found. Unless
    `keep_going`, it gives up after a few seconds' work without any find.
    """
    if not 1 <= count <= MOST_SEEDS:
        raise InputError(f"A search gives from 1 to {MOST_SEEDS:,} seeds.")
    wish = read_wish(**conditions)
    sieve_for(wish)
    return _steps(SeedSearch(wish, count, pick_random_seed(random_seed)), keep_going, scanner)


def _steps(
    search: SeedSearch, keep_going: bool, scanner: Scanner
) -> Generator[SeedSearch, None, None]:
    yield search
    first = int(Random(search.random_seed).random() * BLOCKS)
    before_this_block = 0
    work = told_at = 0.0
    with closing(scanner(search.wish, range(first, first + BLOCKS))) as slices:
        for each in slices:
            tested = before_this_block + each.tested
            work += each.work
            if each.ends_block:
                before_this_block = tested
            if not each.found and work < told_at + _WORK_OF_A_STEP:
                continue
            told_at = work
            found = (*search.found, each.found) if each.found else search.found
            search = replace(search, tested=tested, found=found)
            if len(found) == search.count or not (found or keep_going or work < _PATIENCE):
                ending = Ending.ENOUGH if found else Ending.GAVE_UP
                break
            yield search
        else:
            search, ending = replace(search, tested=ALL_SEEDS), Ending.ALL_TESTED
    yield replace(search, ending=ending)
