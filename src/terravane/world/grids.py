"""How a grid of palette indices is stored: in 16 or 32 bits, or as its difference from another."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from terravane.world.area import Box, Coordinates

Grid = NDArray[np.uint16] | NDArray[np.uint32]
Places = NDArray[np.intp]  # `x * height + y`.

_NARROW_PALETTE = 1 << 16


def fit_grid(grid: Grid, palette_size: int) -> Grid:
    """The grid itself, or a 32-bit copy where its indices could not reach `palette_size`."""
    return grid if palette_size <= _NARROW_PALETTE else grid.astype(np.uint32, copy=False)


class FoldedGrid(NamedTuple):
    """`original`, but for the places at which it differs. Those are in rising order."""

    original: Grid
    places: Places
    indices: Grid  # Of the type that the whole grid would have.

    @classmethod
    def unchanged(cls, original: Grid) -> "FoldedGrid":
        return cls(original, np.empty(0, np.intp), original.ravel()[:0])

    @property
    def shape(self) -> tuple[int, ...]:
        return self.original.shape

    def cells_unlike(self, other: "FoldedGrid") -> tuple[Coordinates, Coordinates]:
        """Where it differs from another with the same original, column by column."""
        # Without the counts, NumPy spends 30 ms on importing its masked arrays.
        places, _ = np.unique(np.concatenate([self.places, other.places]), return_counts=True)
        places = places[self.take(places) != other.take(places)]
        xs, ys = np.array(np.divmod(places, self.shape[1]), np.int32)
        return xs, ys

    def take(self, places: Any) -> Grid:
        found: Any = self.original.take(places).astype(self.indices.dtype)
        if len(self.places):
            nearest = self.places.searchsorted(places)
            is_changed = self.places.take(nearest, mode="clip") == places
            found = np.where(is_changed, self.indices.take(nearest, mode="clip"), found)
        indices: Grid = found
        return indices

    def window(self, box: Box) -> Grid:
        """A copy of a part."""
        height = self.shape[1]
        own = slice(*self.places.searchsorted(np.array([box.left, box.right], np.intp) * height))
        xs = self.places[own] // height  # Several times as fast as `divmod`.
        ys = self.places[own] - xs * height
        held = (box.top <= ys) & (ys < box.bottom)
        copy: Any = self.original[box.slices].astype(self.indices.dtype)
        copy[xs[held] - box.left, ys[held] - box.top] = self.indices[own][held]
        window: Grid = copy
        return window

    def with_each(self, places: Places, indices: Grid, palette_size: int) -> "FoldedGrid":
        """Of a place that is listed twice, the later index counts."""
        kind = fit_grid(self.indices, palette_size).dtype
        differs = np.append(np.ones(len(self.places), bool), indices != self.original.take(places))
        places = np.concatenate([self.places, places])
        order = places.argsort(kind="stable")
        places, values = places[order], np.concatenate([self.indices, indices])[order]
        kept = differs[order]
        kept[:-1] &= places[:-1] != places[1:]
        return FoldedGrid(self.original, places[kept], values[kept].astype(kind))
