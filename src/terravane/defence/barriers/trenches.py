"""A ring as straight trenches, and the stretches of them that have to be dug."""

from collections.abc import Iterator
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from terravane.defence.barriers import materials
from terravane.defence.barriers.lattice import Point
from terravane.defence.barriers.site import (
    NEAR_A_BUILD,
    DigSite,
)
from terravane.spread.cells import EDGE, Trait
from terravane.world.area import Box, Mask, dilate

WIDTH = 3
FIRST, MIDDLE, LAST = range(WIDTH)

# Shorter breaks than these are worked through, so that the plan is easy to follow.
_SHORTEST_BREAK_OUTDOORS = 48
_SHORTEST_BREAK_UNDERGROUND = 200
_SHORTEST_BREAK_IN_LINING = 64
_SHORTEST_BREAK_IN_A_PLUG = 8
_LINED_BEYOND = 9  # Further than a thorn grows from its grass.


def trench_box(ends: tuple[Point, Point]) -> Box:
    return Box.enclosing(Box.around(*end, WIDTH // 2) for end in ends)


class Trench:
    """One side of a ring. Its masks are `[along, across]`, from the west or from the top."""

    def __init__(self, site: DigSite, ends: tuple[Point, Point], *, contains: bool) -> None:
        start, end = ends
        self.box = box = trench_box(ends)
        self.vertical = start[0] == end[0]
        self.forwards = end > start  # Whether the ring runs east or down here.
        # Going round, the ring's outside is on the left hand.
        self.front = LAST if (self.forwards == self.vertical) != contains else FIRST
        self.xs, self.ys = (self.oriented(axis) for axis in np.mgrid[box.slices].astype(np.int32))
        self.dug = np.zeros(len(self.xs), np.bool_)
        self.lined = np.zeros(self.xs.shape, np.bool_)
        self.under_sand = np.zeros_like(self.lined)

        tiles, rules = site.world.tiles, site.rules
        records = tiles.at_each(self.xs.ravel(), self.ys.ravel()).reshape(self.xs.shape)
        marks = self.oriented(site.mark(np.zeros(box.shape, np.uint8), box))
        spreads = tiles.box.grown(-EDGE).holds_each(self.xs, self.ys)
        self.is_ground = (materials.is_ground(rules, records) & spreads).any(axis=1)
        self.is_built = (marks >= NEAR_A_BUILD).any(axis=1)
        self.diggable = materials.is_diggable(rules, records) & (marks == 0)
        # Other growth may stay. A thorn can be infected, and a water plant is left dry.
        is_wet = records["liquid_amount"] > 0
        self.weeds = rules.each(records, Trait.THORN) | materials.is_clutter(records) & is_wet
        # A lining goes round a chest or a torch, and fills only the air beside it.
        self.may_line = marks < NEAR_A_BUILD
        self.may_fill = (marks == 0) | self.may_line & rules.each(records, Trait.FRAGILE)

    def oriented(self, plane: Any) -> Any:
        """Turns a plane `[x, y]` over the box to `[along, across]`."""
        return plane.T if self.vertical else plane

    def box_of(self, span: slice, layers: slice = np.s_[:]) -> Box:
        return Box.of_cells(self.xs[span, layers], self.ys[span, layers])

    def line_against(self, living: Mask, from_both_sides: Mask) -> None:
        """Lines the side that faces the infection, and the rest only where that was not enough."""
        where: Any = (living & ~self.lined).any(axis=1)
        both: Any = (from_both_sides & ~self.lined).any(axis=1)
        before = self.lined.copy()
        front, back = before[:, self.front], before[:, LAST - self.front]
        # What grows around the end of a lining is stopped by a longer one.
        goes_round = dilate(where & ~front, _LINED_BEYOND, axis=0) & ~both
        self.line(self.front, dilate(where, WIDTH, axis=0))
        self.line(
            LAST - self.front, dilate(where & front & ~goes_round | both, _LINED_BEYOND, axis=0)
        )
        self.line(self.front, dilate(both, _LINED_BEYOND, axis=0))
        # Between two linings it comes in by an open end.
        between = living[:, MIDDLE] & front & back
        for layer in (FIRST, LAST):
            self.line(layer, dilate(between, _LINED_BEYOND, axis=0))

    def line(self, layer: int, where: Mask) -> None:
        """A middle is never filled alone: a plug of the whole width is easier to follow."""
        shortest = _SHORTEST_BREAK_IN_A_PLUG if layer == MIDDLE else _SHORTEST_BREAK_IN_LINING
        self.lined[:, layer] = joined(self.lined[:, layer] | where, shortest)
        self.lined[self.lined[:, MIDDLE]] = True
        # One step for both sides, where they are nearly alike.
        sides = self.lined[:, ::LAST]
        for span in spans(sides[:, 0] | sides[:, 1]):
            alone = np.count_nonzero(sides[span, 0] != sides[span, 1])
            if sides[span].all(axis=1).any() and alone < _SHORTEST_BREAK_IN_LINING:
                sides[span] = True
        self.lined &= self.may_line


class Part(NamedTuple):
    """Some of a trench."""

    trench: Trench
    span: slice
    forwards: bool  # Whether it is walked to the east, or down.

    @property
    def box(self) -> Box:
        return self.trench.box_of(self.span)

    @property
    def start(self) -> Point:
        """The middle of its first three tiles by three."""
        along = np.arange(len(self.trench.dug))[self.span][:: 1 if self.forwards else -1][:2][-1]
        return int(self.trench.xs[along, MIDDLE]), int(self.trench.ys[along, MIDDLE])

    @property
    def sides(self) -> Mask:
        """A view of whether its two sides are lined, in the order in which it is walked."""
        return self.trench.lined[self.span, ::LAST][:: 1 if self.forwards else -1]


class Stretch(NamedTuple):
    """Parts that follow on from each other: all to be dug, or none."""

    parts: tuple[Part, ...]
    is_dug: bool
    way_down: tuple[Part, ...] = ()  # From the surface to its start.

    def reversed(self) -> "Stretch":
        parts = (part._replace(forwards=not part.forwards) for part in self.parts[::-1])
        return self._replace(parts=tuple(parts))

    def join_linings(self) -> None:
        """Carries a lining of both sides on across a short break, whatever corners are in that."""
        lined = np.concatenate([part.sides.all(axis=1) for part in self.parts])
        ends = np.cumsum([len(part.sides) for part in self.parts])
        wanted = np.split(joined(lined, _SHORTEST_BREAK_IN_LINING), ends[:-1])
        for part, where in zip(self.parts, wanted, strict=True):
            part.sides[where] = True
            part.trench.lined &= part.trench.may_line


def stretches(site: DigSite, trenches: list[Trench]) -> Iterator[Stretch]:
    """Decides what of a ring is dug: all from the first ground that can be infected to the last.

    A player can walk that from end to end. The rest of the ring lies in the open.
    """

    def walked(arrays: Any) -> Any:
        pairs = zip(trenches, arrays, strict=True)
        return np.concatenate([array[:: 1 if trench.forwards else -1] for trench, array in pairs])

    dug = walked(trench.is_ground for trench in trenches)
    numbers = walked(np.full(len(trench.dug), n) for n, trench in enumerate(trenches))
    along = walked(np.arange(len(trench.dug)) for trench in trenches)
    xs, ys = (
        walked(getattr(trench, axis)[:, MIDDLE] for trench in trenches) for axis in ("xs", "ys")
    )
    order = np.roll(np.arange(len(dug)), -int(dug.argmax()))
    dug, outdoors = dug[order], site.is_outdoors(xs, ys)[order]
    for gap in spans(~dug) if dug.any() else ():
        shortest = _SHORTEST_BREAK_OUTDOORS if outdoors[gap].any() else _SHORTEST_BREAK_UNDERGROUND
        dug[gap] = gap.stop - gap.start < shortest
    # A ring that is dug all round is begun at its highest corner.
    corners = np.flatnonzero(numbers[order] != np.roll(numbers[order], 1))
    highest = corners[ys[order[corners]].argmin()]
    start = int(highest if dug.all() else (dug & ~np.roll(dug, 1)).argmax())
    order, dug = np.roll(order, -start), np.roll(dug, -start)

    for is_dug in (True, False):
        for span in spans(dug == is_dug):
            places, parts = order[span], []
            for run in np.split(places, np.flatnonzero(np.diff(numbers[places])) + 1):
                trench = trenches[numbers[run[0]]]
                for piece in np.split(along[run], np.flatnonzero(abs(np.diff(along[run])) > 1) + 1):
                    part = Part(
                        trench, slice(int(piece.min()), int(piece.max()) + 1), trench.forwards
                    )
                    trench.dug[part.span] = is_dug & ~trench.is_built[part.span]
                    parts.append(part)
            yield Stretch(tuple(parts), is_dug)


def joined(line: Mask, shortest_break: int) -> Mask:
    whole = line.copy()
    for before, after in pairwise(spans(line)):
        if after.start - before.stop < shortest_break:
            whole[before.stop : after.start] = True
    return whole


def spans(line: Mask) -> list[slice]:
    padded = np.zeros(len(line) + 2, np.bool_)
    padded[1:-1] = line
    edges = np.flatnonzero(padded[1:] != padded[:-1]).tolist()
    return [slice(start, stop) for start, stop in zip(edges[::2], edges[1::2], strict=True)]
