"""Parts of a world: boxes, and areas of any shape."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Mask = NDArray[np.bool_]
# Columns or rows of many tiles; they come in pairs called `xs, ys`.
Coordinates = NDArray[np.int32]


class Box(NamedTuple):
    """The tiles with `left <= x < right` and `top <= y < bottom`."""

    left: int
    top: int
    right: int
    bottom: int

    @classmethod
    def around(cls, x: int, y: int, reach: int = 0) -> "Box":
        return cls(x, y, x + 1, y + 1).grown(reach)

    @classmethod
    def of_cells(cls, xs: Coordinates, ys: Coordinates) -> "Box":
        return cls(int(xs.min()), int(ys.min()), int(xs.max()) + 1, int(ys.max()) + 1)

    @classmethod
    def enclosing(cls, boxes: Iterable["Box"]) -> "Box":
        lefts, tops, rights, bottoms = zip(*boxes, strict=True)
        return cls(min(lefts), min(tops), max(rights), max(bottoms))

    @property
    def width(self) -> int:
        return self.right - self.left

    @property
    def height(self) -> int:
        return self.bottom - self.top

    @property
    def shape(self) -> tuple[int, int]:
        return self.width, self.height

    @property
    def center(self) -> tuple[int, int]:
        return (self.left + self.right - 1) // 2, (self.top + self.bottom - 1) // 2

    @property
    def is_empty(self) -> bool:
        return self.width <= 0 or self.height <= 0

    @property
    def slices(self) -> tuple[slice, slice]:
        """An index into an array `[x, y]` of the whole world."""
        return slice(self.left, self.right), slice(self.top, self.bottom)

    def slices_in(self, outer: "Box") -> tuple[slice, slice]:
        """An index into an array that covers `outer`."""
        return self.moved(-outer.left, -outer.top).slices

    def moved(self, dx: int, dy: int) -> "Box":
        return Box(self.left + dx, self.top + dy, self.right + dx, self.bottom + dy)

    def grown(self, margin: int) -> "Box":
        return Box(self.left - margin, self.top - margin, self.right + margin, self.bottom + margin)

    def within(self, outer: "Box") -> "Box":
        """The part that lies in `outer`; empty, but still inside it, where none does."""
        left = min(max(self.left, outer.left), outer.right)
        top = min(max(self.top, outer.top), outer.bottom)
        right = max(min(self.right, outer.right), left)
        return Box(left, top, right, max(min(self.bottom, outer.bottom), top))

    def overlaps(self, other: "Box") -> bool:
        across = self.left < other.right and other.left < self.right
        down = across and self.top < other.bottom and other.top < self.bottom
        return down and not (self.is_empty or other.is_empty)

    def strips(self, tiles: int) -> "list[Box]":
        """From west to east, each of about so many tiles."""
        width = max(tiles // max(self.height, 1), 1)
        lefts = range(self.left, self.right, width)
        return [self._replace(left=left, right=min(left + width, self.right)) for left in lefts]

    def holds(self, x: int, y: int) -> bool:
        return self.left <= x < self.right and self.top <= y < self.bottom

    def holds_each(self, xs: Coordinates, ys: Coordinates) -> Mask:
        return (self.left <= xs) & (xs < self.right) & (self.top <= ys) & (ys < self.bottom)


@dataclass(frozen=True, eq=False)
class Area:
    """Any set of tiles: a box, and a mask `[x, y]` over that box."""

    box: Box
    mask: Mask
    name: str = ""

    @classmethod
    def of_box(cls, box: Box, name: str = "") -> "Area":
        return cls(box, np.broadcast_to(np.True_, box.shape), name)

    @classmethod
    def of_cells(cls, xs: Coordinates, ys: Coordinates, name: str = "") -> "Area":
        box = Box.of_cells(xs, ys) if len(xs) else Box(0, 0, 0, 0)
        mask = np.zeros(box.shape, np.bool_)
        mask[xs - box.left, ys - box.top] = True
        return cls(box, mask, name)

    @classmethod
    def union(cls, areas: Iterable["Area"]) -> "Area":
        areas = [area for area in areas if not area.box.is_empty]
        if len(areas) == 1:
            return areas[0]
        box = Box.enclosing([area.box for area in areas] or [Box(0, 0, 0, 0)])
        mask = np.zeros(box.shape, np.bool_)
        for area in areas:
            mask[area.box.slices_in(box)] |= area.mask
        return cls(box, mask, ", ".join(area.name for area in areas if area.name))

    @property
    def size(self) -> int:
        return int(np.count_nonzero(self.mask))

    @property
    def cells(self) -> tuple[Coordinates, Coordinates]:
        xs, ys = np.nonzero(self.mask)
        return xs.astype(np.int32) + self.box.left, ys.astype(np.int32) + self.box.top

    def mask_over(self, box: Box) -> Mask:
        """The same tiles as a new mask that covers `box`."""
        mask = np.zeros(box.shape, np.bool_)
        shared = self.box.within(box)
        if not shared.is_empty:
            mask[shared.slices_in(box)] = self.mask[shared.slices_in(self.box)]
        return mask

    def within(self, outer: Box) -> "Area":
        shared = self.box.within(outer)
        if shared.is_empty:
            return Area.of_box(shared, self.name)
        return Area(shared, self.mask[shared.slices_in(self.box)], self.name)

    def without(self, *others: "Area") -> "Area":
        overlapping = [other.within(self.box) for other in others if other.box.overlaps(self.box)]
        mask = self.mask.copy() if overlapping else self.mask
        for other in overlapping:
            mask[other.box.slices_in(self.box)] &= ~other.mask
        return Area(self.box, mask, self.name)

    def grown(self, margin: int, outer: Box) -> "Area":
        """With every tile of `outer` that is within `margin` of it, diagonals included."""
        box = self.box.grown(margin).within(outer)
        return Area(box, dilate(self.mask_over(box), margin), self.name)

    def holds(self, x: int, y: int) -> bool:
        return self.box.holds(x, y) and bool(self.mask[x - self.box.left, y - self.box.top])

    def holds_each(self, xs: Coordinates, ys: Coordinates) -> Mask:
        held = self.box.holds_each(xs, ys)
        held[held] = self.mask[xs[held] - self.box.left, ys[held] - self.box.top]
        return held


@dataclass(frozen=True, eq=False)
class CoarseArea:
    """An area made of whole squares, whose mask of tiles is worked out only where it is wanted."""

    squares: Area
    side: int

    @property
    def box(self) -> Box:
        return Box(*(self.side * edge for edge in self.squares.box))

    def holds_each(self, xs: Coordinates, ys: Coordinates) -> Mask:
        return self.squares.holds_each(xs // self.side, ys // self.side)

    def within(self, outer: Box) -> Area:
        box = self.box.within(outer)
        if box.is_empty:
            return Area.of_box(box, self.squares.name)
        return Area(box, self.sampled(1, box), self.squares.name)

    def sampled(self, step: int, box: Box | None = None) -> Mask:
        """For every `step`th tile of its box, or of a part of that."""
        left, top, right, bottom = box or self.box
        columns = np.arange(left, right, step) // self.side - self.squares.box.left
        rows = np.arange(top, bottom, step) // self.side - self.squares.box.top
        return self.squares.mask.take(rows, 1).take(columns, 0)


def dilate(mask: Mask, reach: int, axis: int | None = None) -> Mask:
    """A copy of `mask` in which each set tile has set all within `reach`, diagonals included.

    With an `axis`, only along that one.
    """
    grown = mask.copy()
    for along in (grown, grown.T) if axis is None else (grown.swapaxes(0, axis),):
        done = 0
        while done < reach:
            shift = min(done + 1, reach - done)  # Doubling: a wide margin takes few passes.
            along[shift:] |= along[:-shift]
            along[:-shift] |= along[shift:]
            done += shift
    return grown
