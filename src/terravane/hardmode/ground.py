"""Stretches of a world's ground."""

from typing import NamedTuple

import numpy as np

from terravane.game.units import Layout
from terravane.world.area import Box, Coordinates, Mask


class ColumnRange(NamedTuple):
    """The columns from `first` to `last`."""

    first: int
    last: int

    @property
    def middle(self) -> int:
        return (self.first + self.last) // 2

    def box_on(self, ground: Coordinates) -> Box:
        rows = ground[self.first : self.last + 1]
        return Box(self.first, int(rows.min()), self.last + 1, int(rows.max()) + 1)


class Landing(NamedTuple):
    """Where a stripe meets the ground."""

    x: int
    y: int
    range: ColumnRange  # Where it is, or may well be.


def stretch_in_words(layout: Layout, stretch: ColumnRange) -> str:
    first, last = stretch
    return f"{layout.compass(first)} to {layout.compass(last)} (tiles {first} to {last})"


def stretches(columns: Mask) -> list[ColumnRange]:
    edges = np.flatnonzero(np.diff(columns, prepend=False, append=False)).reshape(-1, 2)
    return [ColumnRange(start, stop - 1) for start, stop in edges.tolist()]


def span_of(columns: Mask) -> ColumnRange | None:
    found = np.flatnonzero(columns)
    return ColumnRange(int(found[0]), int(found[-1])) if len(found) else None
