"""Choosing the passes that clean what is wanted, for the least digging and solution."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from terravane.defence.spraying import shafts_kernel
from terravane.defence.spraying.ground import BAND, BLOCK, FORBIDDEN, Underground
from terravane.defence.spraying.passes import (
    HEAD,
    SIDES,
    STRIP,
    Aim,
    Facing,
    SprayPass,
    line_of,
    runs,
)
from terravane.world.area import Area, Box, Coordinates, Mask

# Prices, in which a gold coin's worth of solution is some 75 blocks of digging.
SHAFT = 100 * BLOCK  # For one more place to find.
TUNNEL = 120 * BLOCK  # The usual way in from a neighbour.
_BAND_SPRAYED = 5 * BLOCK
_BAND_MISSED = 400 * BLOCK  # It takes another shaft, and a way round.

_MOST_ROUNDS = 6
_SHORTEST_PAUSE = 10  # Rows. Nobody lets go of the button for less.


class Shaft(NamedTuple):
    box: Box
    passes: tuple[SprayPass, ...]


class Harm(NamedTuple):
    """Tiles that are better not sprayed, and the price of each that is."""

    xs: Coordinates
    ys: Coordinates
    price: float


class Chooser:
    """`wanted[strip, y]` is what has to be cleaned."""

    def __init__(
        self,
        ground: Underground,
        aim: Aim,
        wanted: Mask,
        harms: Sequence[Harm],
        kept: Sequence[Area],
    ) -> None:
        self.ground, self.aim, self.wanted = ground, aim, wanted
        self._spraying = self._prices_of_spraying(harms, kept)
        outside = ground.outside
        lowest = outside.shape[1] - outside[:, ::-1].argmax(axis=1)
        self._surface = np.where(outside.any(axis=1), lowest, 0).astype(np.intc)

    def complete(self, passes: Sequence[SprayPass]) -> list[SprayPass]:
        """Adds passes for what these leave. Each round gets at what was barred in the last."""
        passes = list(passes)
        left = self.left_by(passes)
        for _ in range(_MOST_ROUNDS):
            added = list(self._one_round(left)) if left.any() else []
            if not added:
                break
            passes += added
            left = self.left_by(passes)
        return self._trimmed(passes)

    def left_by(self, passes: Iterable[SprayPass]) -> Mask:
        left = self.wanted.copy()
        for one in passes:
            for cells in self.aim.cleaned(one, len(left)):
                left[cells] = False
        return left

    def _one_round(self, wanted: Mask) -> Iterator[SprayPass]:
        aim = self.aim
        nearest = np.empty(self._spraying.shape, np.uint8)
        room = aim.early + HEAD, aim.late + 1
        shafts_kernel.mark_needs(wanted.view(np.uint8), *room, BAND, nearest)
        sharing = shafts_kernel.Sharing(
            nearest,
            wanted.any(axis=1).view(np.uint8),
            self.ground.price,
            self._spraying,
            self._surface,
            STRIP,
            aim.reach,
            (SHAFT, TUNNEL, _BAND_MISSED),
        )
        for x, start, end in sharing.shares():
            for side in SIDES:
                strips = aim.strips_from(x, side, len(wanted))
                share = wanted[strips[(start <= strips) & (strips < end)]]
                for one in self._passes_for(x, side, share):
                    if any(wanted[cells].any() for cells in aim.cleaned(one, len(wanted))):
                        yield one

    def _passes_for(self, x: int, side: Facing, share: Mask) -> Iterator[SprayPass]:
        """As much of a share as the player has room and leave to spray."""
        room = self.ground.free_rows(x)
        allowed = self.ground.by_row(self._spraying[SIDES.index(side), line_of(x)] < FORBIDDEN)
        allowed &= room & np.roll(room, HEAD) & np.roll(room, -1)
        for start, end in runs(self.aim.rows_to_spray(share), _SHORTEST_PAUSE):
            for top, stop in runs(allowed[start:end]):
                yield SprayPass(x, start + top, start + stop - 1, side)

    def _trimmed(self, passes: Sequence[SprayPass]) -> list[SprayPass]:
        """Each cut down to what no other cleans, the shortest first."""
        aim, total = self.aim, len(self.wanted)
        times_cleaned = np.zeros(self.wanted.shape, np.int8)

        def count(one: SprayPass, change: int) -> None:
            for cells in aim.cleaned(one, total):
                times_cleaned[cells] += change

        joined = list(_joined(passes))
        for one in joined:
            count(one, 1)
        trimmed = []
        for one in sorted(joined, key=lambda one: one.bottom - one.top):
            count(one, -1)
            strips = aim.strips_from(one.x, one.side, total)
            own = np.zeros((len(strips), self.wanted.shape[1]), np.bool_)
            for out, cells in enumerate(aim.cleaned(one, total)):
                own[out, cells[1]] = self.wanted[cells] & (times_cleaned[cells] == 0)
            for start, end in runs(aim.rows_to_spray(own), _SHORTEST_PAUSE):
                trimmed.append(one._replace(top=start, bottom=end - 1))
                count(trimmed[-1], 1)
        return sorted(trimmed)

    def _prices_of_spraying(
        self, harms: Sequence[Harm], kept: Sequence[Area]
    ) -> NDArray[np.uint16]:
        """`[side, line, band]`."""
        aim, strips, bands = self.aim, len(self.wanted), self.ground.price.shape[1]
        prices = np.full((len(SIDES), strips + 1, bands), _BAND_SPRAYED, np.uint16)

        def tally(xs: Coordinates, ys: Coordinates) -> NDArray[np.float32]:
            cells = xs // STRIP * bands + np.clip(ys // BAND, 0, bands - 1)
            return np.bincount(cells, None, strips * bands).reshape(-1, bands).astype(np.float32)

        def in_the_swath(by_strip: NDArray[np.float32]) -> NDArray[np.float32]:
            west_of = np.pad(by_strip.cumsum(axis=0), ((1, 0), (0, 0)))
            lines, ahead, behind = np.arange(strips + 1), aim.strips_ahead, aim.strips_behind
            starts, ends = (
                west_of.take(lines + np.array(offsets)[:, None], axis=0, mode="clip")
                for offsets in ((-ahead, -behind), (behind, ahead))
            )
            return np.asarray(ends - starts)

        if harms:
            harm = np.sum([tally(xs, ys) * price for xs, ys, price in harms], axis=0)
            prices += in_the_swath(harm).clip(0, _BAND_MISSED // 2).astype(np.uint16)
        if kept:
            near = np.zeros((strips, bands), np.bool_)
            for area in kept:
                xs, ys = area.cells
                for dy in (*range(-aim.stray, aim.stray, BAND), aim.stray):
                    near[xs // STRIP, np.clip((ys + dy) // BAND, 0, bands - 1)] = True
            prices[in_the_swath(near.astype(np.float32)) > 0] = FORBIDDEN
        return prices


def shafts_of(passes: Iterable[SprayPass], ground: Underground) -> list[Shaft]:
    """Passes in one column share a shaft, unless that costs more than a way in for each."""
    shafts: list[Shaft] = []
    for one in sorted(passes):
        if shafts and shafts[-1].box.left == one.x:
            box, above = shafts[-1]
            between = ground.price[one.x, box.bottom // BAND : one.box.top // BAND + 1]
            if between.sum() <= SHAFT + TUNNEL:
                shafts[-1] = Shaft(Box.enclosing([box, one.box]), (*above, one))
                continue
        shafts.append(Shaft(one.box, (one,)))
    return shafts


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
