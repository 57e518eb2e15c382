"""Choosing the passes that clean what is wanted, for the least digging and solution."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, groupby
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from terravane.cores import on_both_cores
from terravane.defence.spraying import shafts_kernel
from terravane.defence.spraying.cover import Cover
from terravane.defence.spraying.ground import BAND, BLOCK, FORBIDDEN, Underground
from terravane.defence.spraying.passes import (
    HEAD,
    SIDES,
    STRIP,
    Aim,
    Shots,
    SprayPass,
    runs,
)
from terravane.defence.spraying.targets import TileList
from terravane.world.area import Area, Box, Mask, dilate

# Prices, in which a gold coin's worth of solution is some 75 blocks of digging.
SHAFT = 250 * BLOCK  # For one more place to find, rope and make safe: a few minutes.
IN_THE_AIR = SHAFT // 8  # For one with nothing to dig.
TUNNEL = 100 * BLOCK  # The usual way in from a neighbour.
SOLUTION = 12 * BLOCK
_BAND_SPRAYED = 5 * BLOCK
_MOST_FOR_A_BAND = 200 * BLOCK
_PRICES = {
    "shaft": SHAFT,
    "in_the_air": IN_THE_AIR,
    "tunnel": TUNNEL,
    "band": 9 * BLOCK + 2 * _BAND_SPRAYED,  # In usual ground.
    "miss": 1000 * BLOCK,  # For a strip of a band: more than any shaft for it alone.
    "forbidden": FORBIDDEN,
}
# The search has about this many tries for a world, but within these bounds for each shaft.
_TRIES, _TRIES_PER_SHAFT = 2000, (30, 120)
_LONGEST_STRETCH = 25  # In shafts' widths.
_TOLERANCE = 2 * SHAFT

_CELL = np.dtype([(name, np.uint16) for name in ("wanted", *SIDES)])


class Shaft(NamedTuple):
    box: Box
    shots: tuple[Shots, ...]  # From the top down.


class Harm(NamedTuple):
    """Tiles that are better not sprayed, and the price of each that is."""

    cells: TileList
    price: float


class Chooser:
    def __init__(
        self, ground: Underground, aim: Aim, harms: Sequence[Harm], kept: Sequence[Area]
    ) -> None:
        self.ground, self.aim, self._harms = ground, aim, harms
        # The bands by which a pass outruns what it cleans.
        self._overrun = -(-max(int(aim.early[-1]) + HEAD, int(aim.late[-1]) + 1) // BAND)
        width, bands = ground.price.shape
        self.kept = np.zeros((-(-width // STRIP), bands), np.bool_)  # `[strip, band]`
        for xs, ys in (area.cells for area in kept):
            self.kept[xs // STRIP, ys // BAND] = True
        # From where a shot at any angle may hit that.
        self.near_kept = np.zeros((width, bands), np.bool_)
        if kept:
            near = dilate(self.kept, aim.strips_ahead, axis=0)
            near = dilate(near, STRIP * aim.strips_ahead // BAND + 2, axis=1)
            self.near_kept = near.repeat(STRIP, axis=0)[:width]

    def complete(self, cover: Cover) -> None:
        """Adds passes for what a cover leaves."""
        left = cover.left_by_band()
        amounts = np.count_nonzero(left, axis=1)
        shafts = np.count_nonzero(amounts) // (2 * self.aim.strips) + 1
        tries = int(np.clip(_TRIES // shafts, *_TRIES_PER_SHAFT))

        def search(stretch: slice) -> list[SprayPass]:
            beyond = self.aim.strips + 1
            strips = slice(max(stretch.start - beyond, 0), min(stretch.stop + beyond, len(left)))
            edges = stretch.start - strips.start, strips.stop - stretch.stop
            return list(self._search(strips, np.pad(left[stretch], (edges, (0, 0))), tries))

        stretches = sorted(self._stretches(amounts), key=lambda each: -amounts[each].sum())
        before = {one for one in cover.shots if isinstance(one, SprayPass)}
        passes = set(_joined(chain(before, *on_both_cores(search, stretches))))
        cover.remove(before - passes)
        cover.add(passes)
        cover.trim(passes)

    def _stretches(self, amounts: NDArray[np.intp]) -> Iterator[slice]:
        """Strips to search apart from the rest. A long run is cut where it has least to clean."""
        span = 2 * self.aim.strips
        waiting = runs(amounts > 0, span)
        while waiting:
            start, end = waiting.pop()
            if end - start <= _LONGEST_STRETCH * span:
                yield slice(start, end)
            else:
                third = (end - start) // 3
                cut = start + third + int(amounts[start + third : end - third].argmin())
                waiting += [(start, cut), (cut, end)]

    def _search(self, strips: slice, wanted: Mask, tries: int) -> Iterator[SprayPass]:
        aim, columns = self.aim, slice(STRIP * strips.start, STRIP * strips.stop)
        digging, outside = self.ground.price[columns], self.ground.outside[columns]
        lines = (aim.lines[columns] - strips.start).clip(0, len(wanted))
        cells = np.zeros((len(wanted) + 1, wanted.shape[1]), _CELL)
        cells["west"], cells["east"] = self._prices_of_spraying(strips)
        cells["wanted"][1:] = (wanted & self._in_reach(digging, cells, lines)).cumsum(0, np.uint16)
        dug = np.zeros((len(digging), digging.shape[1] + 1), np.intc)
        digging.cumsum(axis=1, dtype=np.intc, out=dug[:, 1:])
        lowest = outside.shape[1] - outside[:, ::-1].argmax(axis=1)
        surface = np.where(outside.any(axis=1), lowest, 0).astype(np.intc)

        search = shafts_kernel.ShaftSearch(cells, dug, surface, lines, self._overrun, _PRICES)
        search.run(tries, _TOLERANCE)
        for x, sides in search.found():
            for side, bands in zip(SIDES, sides, strict=True):
                for top, end in runs(bands, 2 * self._overrun):
                    first, last = BAND * (top - self._overrun), BAND * (end + self._overrun)
                    yield SprayPass(columns.start + x, first + HEAD, last - 2, side)

    def _in_reach(
        self, digging: NDArray[np.uint16], cells: NDArray[np.void], lines: NDArray[np.intc]
    ) -> Mask:
        """`[strip, band]` that some pass could clean. The search would try for the rest in vain."""
        room = ~dilate(digging >= FORBIDDEN, self._overrun, axis=1)
        rooms = np.zeros(cells.shape, np.bool_)
        for first in range(STRIP):
            rooms[lines[first::STRIP, 1]] |= room[first::STRIP]
        west, east = (rooms & (cells[side] < FORBIDDEN) for side in SIDES)
        done, strips = 1, self.aim.strips - 1
        while (shift := min(done, strips - done)) > 0:
            west[:-shift] |= west[shift:]
            east[shift:] |= east[:-shift]
            done += shift
        reached: Mask = west[1:] | east[:-1]
        return reached

    def _prices_of_spraying(self, strips: slice) -> NDArray[np.uint16]:
        """`[side, line, band]`."""
        aim, bands = self.aim, self.kept.shape[1]
        # A shot from a stretch's end may fly beyond it.
        start = max(strips.start - aim.strips_ahead, 0)
        kept = self.kept[start : strips.stop + aim.strips_ahead]
        lines = np.arange(strips.start, strips.stop + 1) - start
        prices = np.full((len(SIDES), len(lines), bands), _BAND_SPRAYED, np.uint16)

        def in_the_swath(by_strip: NDArray[np.integer]) -> NDArray[np.int32]:
            west_of = np.pad(by_strip.cumsum(axis=0, dtype=np.int32), ((1, 0), (0, 0)))
            ahead, behind = aim.strips_ahead, aim.strips_behind
            starts, ends = (
                west_of.take(lines + np.array(offsets)[:, None], axis=0, mode="clip")
                for offsets in ((-ahead, -behind), (behind, ahead))
            )
            return np.asarray(ends - starts)

        columns = Box(STRIP * start, 0, STRIP * (start + len(kept)), 0)
        for harmed, price in self._harms:
            xs, ys = harmed.where(harmed.columns_of(columns))
            if len(cells := (xs // STRIP - start) * bands + ys // BAND):
                hit = in_the_swath(np.bincount(cells, None, kept.size).reshape(kept.shape))
                prices += np.minimum(hit * np.float32(price), _MOST_FOR_A_BAND).astype(np.uint16)
        if kept.any():
            near = dilate(kept, self._overrun + -(-aim.stray // BAND), axis=1)
            prices[in_the_swath(near.astype(np.int32)) > 0] = FORBIDDEN
        return prices


def shafts_of(shots: Iterable[Shots], ground: Underground) -> list[Shaft]:
    """Those in one column share a shaft, unless that costs more than a way in for each."""
    shafts: list[Shaft] = []
    for one in sorted(shots, key=_by_place):
        if shafts and shafts[-1].box.left == one.x:
            box, above = shafts[-1]
            between = ground.price[one.x, box.bottom // BAND : one.box.top // BAND + 1]
            if between.sum() <= SHAFT + TUNNEL:
                shafts[-1] = Shaft(Box.enclosing([box, one.box]), (*above, one))
                continue
        shafts.append(Shaft(one.box, (one,)))
    return shafts


def _by_place(one: Shots) -> tuple[Box, int, Shots]:
    return one.box, len(one), one  # The length keeps a pass from being compared with a sweep.


def _joined(passes: Iterable[SprayPass]) -> Iterator[SprayPass]:
    """Those that overlap, as one."""
    in_order = sorted(passes, key=lambda one: (one.x, one.side, one.top))
    for _, (last, *others) in groupby(in_order, key=lambda one: (one.x, one.side)):
        for one in others:
            if one.top > last.bottom + 1:
                yield last
                last = one
            else:
                last = last._replace(bottom=max(last.bottom, one.bottom))
        yield last
