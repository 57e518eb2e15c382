"""A world's tiles: a grid `[x, y]` of indices into a palette of distinct records.

A question about tiles is asked of the palette's few thousand records, and the answer is spread
over the grid in one pass: `tiles.look_up(tiles.palette["block"] == Block.STONE)`.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from typing import TYPE_CHECKING, Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from terravane.cores import in_halves
from terravane.world import grid_kernel
from terravane.world.area import Area, Box, CoarseArea, Coordinates, Mask
from terravane.world.grids import FoldedGrid, Grid, Places, fit_grid
from terravane.world.palette_kernel import Palette
from terravane.world.tile import RECORD, Records, Tile, as_words, from_words, with_fields

Value = TypeVar("Value", bound=np.generic)

_FOUND_AT_ONCE = 1 << 16
_SEARCHED_AT_ONCE = 1 << 21
_SET_AT_ONCE = 1 << 16


class TileView:
    """Reading tiles, whether finished or being edited.

    An edit can be `folded`: it then holds only what it changed. Tiles and boxes are read from that,
    and `grid` is made when it is first asked for.
    """

    grid: Grid
    palette: Records

    @property
    def folded(self) -> FoldedGrid | None:
        return None if "grid" in vars(self) else vars(self).get("_folded")

    def _hold_only(self, folded: FoldedGrid) -> None:
        vars(self)["_folded"] = folded
        vars(self).pop("grid", None)  # Another thread may have folded it meanwhile.

    if not TYPE_CHECKING:  # A checker would take any name for an attribute.

        def __getattr__(self, name: str) -> Grid:
            if name != "grid" or "_folded" not in vars(self):
                raise AttributeError(name, name=name, obj=self)
            grid = self._folded.window(self.box)
            grid.flags.writeable = isinstance(self, Draft)
            return vars(self).setdefault("grid", grid)

    @cached_property
    def box(self) -> Box:
        return Box(0, 0, *(self.folded or self.grid).shape)

    @property
    def width(self) -> int:
        return self.box.right

    @property
    def height(self) -> int:
        return self.box.bottom

    def at(self, x: int, y: int) -> Tile:
        """One tile. Beyond the world's edge there is only air."""
        if not self.box.holds(x, y):
            return Tile()
        return Tile(*self.palette[(self.folded or self.grid).take(x * self.height + y)].item())

    def at_each(self, xs: Coordinates, ys: Coordinates) -> Records:
        """The records of many tiles. Beyond the world's edge there is only air."""
        inside = self.box.holds_each(xs, ys)
        indices = self.indices_at(xs * inside, ys * inside)
        records = from_words(as_words(self.palette).take(indices, axis=0))
        records[~inside] = np.array(Tile(), RECORD)
        return records

    def indices_at(self, xs: Coordinates, ys: Coordinates) -> Grid:
        """`grid[xs, ys]` for tiles inside the world, in a third of the time."""
        indices: Grid = (self.folded or self.grid).take(self._places(xs, ys))
        return indices

    def indices_in(self, box: Box | None) -> Grid:
        """The part of `grid` that lies in a box, to read."""
        box = (box or self.box).within(self.box)
        folded = self.folded if box != self.box else None
        return folded.window(box) if folded else self.grid[box.slices]

    def look_up(
        self, table: NDArray[Value], box: Box | None = None, step: int = 1
    ) -> NDArray[Value]:
        """An array `[x, y]` of `table[index]`, for every `step`th tile of `box`.

        `table` has one value of at most four bytes for each record of the palette.
        """
        window = self.indices_in(box)[::step, ::step]
        out = np.empty(window.shape, table.dtype)
        raw = f"u{table.itemsize}"
        values, cells = np.ascontiguousarray(table).view(raw), out.view(raw)
        in_halves(lambda half: grid_kernel.look_up(window[half], values, cells[half]), *out.shape)
        return out

    def count(self, box: Box | None = None, step: int = 1) -> NDArray[np.int64]:
        """How many tiles of `box` hold each record of the palette, of every `step`th."""
        window = self.indices_in(box)[::step, ::step]

        def count_in(half: slice) -> NDArray[np.int64]:
            counts = np.zeros((len(self.palette), 4), np.int64)
            grid_kernel.count(window[half], counts)
            return counts

        total: NDArray[np.int64] = np.hstack(in_halves(count_in, *window.shape)).sum(axis=1)
        return total

    def density(self, wanted: Mask, cell: int, step: int) -> NDArray[np.floating]:
        """The share of each whole square of `cell` tiles that is `wanted`, by every `step`th."""
        samples, side, flags = self.grid[::step, ::step], cell // step, wanted.astype(np.uint8)
        counts = np.zeros((self.width // cell, self.height // cell), np.int32)

        def count_in(half: slice) -> None:
            grid_kernel.count_in_cells(samples[side * half.start :], flags, side, counts[half])

        in_halves(count_in, len(counts), side * samples.shape[1])
        return counts / side**2

    def find(self, wanted: Mask, box: Box | None = None) -> tuple[Coordinates, Coordinates]:
        """The tiles of `box` whose record is `wanted`, column by column from the top."""
        box = (box or self.box).within(self.box)
        window = self.indices_in(box)
        if not wanted.any():
            window = window[:0]
        flags = wanted.astype(np.uint8)
        xs, ys = _listed(
            lambda stop, *rest: grid_kernel.find(window[:stop], flags, *rest), *window.shape
        )
        return xs + box.left, ys + box.top

    def find_in(self, wanted: Mask, area: Area | CoarseArea) -> tuple[Coordinates, Coordinates]:
        """The same in an area. Its box can hold millions more, so that goes strip by strip."""
        found = [np.empty((2, 0), np.int32)]
        for strip in area.box.strips(_SEARCHED_AT_ONCE):
            xs, ys = self.find(wanted, strip)
            held = np.flatnonzero(area.holds_each(xs, ys))
            found.append(np.array([xs.take(held), ys.take(held)]))
        xs, ys = np.concatenate(found, axis=1)
        return xs, ys

    def count_in(self, wanted: Mask, area: Area | CoarseArea) -> int:
        """How many `find_in` would list."""
        parts = map(area.within, area.box.strips(_SEARCHED_AT_ONCE))
        return sum(int(np.count_nonzero(self.look_up(wanted, p.box) & p.mask)) for p in parts)

    def _places(self, xs: Coordinates, ys: Coordinates) -> Places:
        return xs * np.intp(self.height) + ys


@dataclass(frozen=True, eq=False)
class StoredColumns:
    """The bytes that the tiles were read from. Columns that no edit changed are saved from here."""

    data: memoryview
    offsets: NDArray[np.int64]
    edited: Mask
    palette_size: int


class _Field:
    """One field of every tile, as a read-only array `[x, y]` that is built when first read."""

    def __set_name__(self, owner: type, name: str) -> None:
        self.name = name

    def __get__(self, tiles: "Tiles", owner: type) -> NDArray[Any]:
        if self.name not in vars(tiles):
            array = tiles.look_up(tiles.palette[self.name])
            array.flags.writeable = False
            vars(tiles)[self.name] = array
        field: NDArray[Any] = vars(tiles)[self.name]
        return field


@dataclass(frozen=True, eq=False, repr=False)
class Tiles(TileView):
    """Tiles that never change. `draft()` makes a copy to edit."""

    grid: Grid
    palette: Records
    stored: StoredColumns | None = None

    block = _Field()
    wall = _Field()
    frame_x = _Field()
    frame_y = _Field()
    block_paint = _Field()
    wall_paint = _Field()
    liquid = _Field()
    liquid_amount = _Field()
    shape = _Field()
    wires = _Field()
    flags = _Field()

    def __post_init__(self) -> None:
        self.grid.flags.writeable = False
        self.palette.flags.writeable = False

    @classmethod
    def empty(cls, width: int, height: int) -> "Tiles":
        return cls(np.zeros((width, height), np.uint16), np.array([Tile()], RECORD))

    @cached_property
    def census(self) -> NDArray[np.int64]:
        """`count()` of the whole world, which many questions share."""
        counts = self.count()
        counts.flags.writeable = False
        return counts

    def draft(self, *, folded: bool = False) -> "Draft":
        """A `folded` one suits an edit of some thousands of tiles by `set_each` or `put`."""
        return Draft(self, folded=folded)

    def fold(self, original: "Tiles") -> None:
        """Frees the grid of an edit of `original`."""
        if self is not original and not self.folded:
            cells = changed_cells(original, self)
            self._hold_only(
                FoldedGrid(original.grid, self._places(*cells), self.indices_at(*cells))
            )

    def __repr__(self) -> str:
        return f"<Tiles {self.width} x {self.height}, {len(self.palette):,} distinct>"


class Draft(TileView):
    """A copy of some tiles, being edited.

    Its palette only grows, so an index means the same here as in `before`. A table made from
    `palette` is good until the next edit.
    """

    def __init__(self, before: Tiles, *, folded: bool = False) -> None:
        self.before = before
        self.palette = before.palette
        self._index = Palette(as_words(before.palette))
        if folded:
            self._hold_only(before.folded or FoldedGrid.unchanged(before.grid))
        elif before.folded:
            self.grid = before.folded.window(before.box)
        else:
            self.grid = np.empty_like(before.grid)
            in_halves(lambda half: np.copyto(self.grid[half], before.grid[half]), *self.grid.shape)

    def set(self, area: Area | Box | None = None, **fields: Any) -> None:
        """Sets fields in an area, each to a number or to an array over the palette."""
        self.rewrite(area, with_fields(self.palette, **fields))

    def rewrite(self, area: Area | Box | None, wanted: Records) -> None:
        """In an area, turns each tile that holds `palette[i]` into `wanted[i]`."""
        if not isinstance(area, Area):
            area = Area.of_box((area or self.box).within(self.box))
        area = area.within(self.box)
        words = as_words(wanted)
        differences = words ^ as_words(self.palette)
        changes = (differences[:, 0] | differences[:, 1]) != 0
        moves = np.where(changes, -1, np.arange(len(words))).astype(np.int32)
        most_added = min(int(np.count_nonzero(changes)), area.mask.size)
        self.grid = fit_grid(self.grid, len(self.palette) + most_added)
        window = self.grid[area.box.slices]
        grid_kernel.rewrite(window, area.mask.view(np.uint8), moves, words, self._index)
        self._refresh_palette()

    def set_each(self, xs: Coordinates, ys: Coordinates, **fields: Any) -> None:
        """Sets fields of the listed tiles, each to a number or to an array as long as the list."""
        for start in range(0, len(xs), _SET_AT_ONCE):
            part = slice(start, start + _SET_AT_ONCE)
            values = {name: each[part] if np.ndim(each) else each for name, each in fields.items()}
            self.put(xs[part], ys[part], with_fields(self.at_each(xs[part], ys[part]), **values))

    def put(self, xs: Coordinates, ys: Coordinates, records: Records) -> None:
        """Stores one record in each of the listed tiles that is inside the world."""
        indices = np.empty(len(records), np.uint32)
        self._index.indices_of(as_words(records), indices)
        self._refresh_palette()
        inside = self.box.holds_each(xs, ys)
        xs, ys, indices = xs[inside], ys[inside], indices[inside]
        if self.folded:
            self._hold_only(self.folded.with_each(self._places(xs, ys), indices, len(self.palette)))
        else:
            self.grid = fit_grid(self.grid, len(self.palette))
            self.grid[xs, ys] = indices

    def finish(self) -> Tiles:
        """The edited tiles. The draft cannot be edited any further."""
        stored = self.before.stored
        if stored is not None:
            edited = stored.edited | differing_columns(self.before, self)
            stored = StoredColumns(stored.data, stored.offsets, edited, stored.palette_size)
        if not self.folded:
            return Tiles(self.grid, self.palette, stored)
        tiles = Tiles(self.folded.original, self.palette, stored)
        tiles._hold_only(self.folded)
        return tiles

    def _refresh_palette(self) -> None:
        if self._index.size > len(self.palette):
            self.palette = from_words(self._index.to_words())


def changed_cells(before: TileView, after: TileView) -> tuple[Coordinates, Coordinates]:
    """Where the two differ, of which one is an edit of the other. Column by column."""
    if (cells := _changes_held(before, after)) is not None:
        return cells
    wider = np.promote_types(before.grid.dtype, after.grid.dtype)
    old, new = (tiles.grid.astype(wider, copy=False) for tiles in (before, after))
    return _listed(lambda stop, *rest: grid_kernel.find_changes(old[:stop], new, *rest), *new.shape)


def _changes_held(before: TileView, after: TileView) -> tuple[Coordinates, Coordinates] | None:
    """`changed_cells`, if the edit is folded and so has them at hand."""
    new, old = after.folded, before.folded
    if not new or new.original is not (old.original if old else before.grid):
        return None
    return new.cells_unlike(old or FoldedGrid.unchanged(new.original))


def _listed(
    lister: Callable[[int, int, Coordinates], tuple[int, int]], width: int, height: int
) -> tuple[Coordinates, Coordinates]:
    """All that a kernel lists. It is told where to stop, where to go on, and given room."""

    def list_in(half: slice) -> list[Coordinates]:
        cells = np.empty((2, max(_FOUND_AT_ONCE, 2 * height)), np.int32)
        batches, x = [cells[:, :0]], half.start
        while x < half.stop:
            x, found = lister(half.stop, x, cells)
            batches.append(cells[:, :found].copy())
        return batches

    xs, ys = np.concatenate([*chain(*in_halves(list_in, width, height))], axis=1)
    return xs, ys


def differing_columns(before: TileView, after: TileView) -> Mask:
    """The columns in which `after`, an edit of `before`, is not the same."""
    differs = np.zeros(before.width, np.bool_)
    if (cells := _changes_held(before, after)) is not None:
        differs[cells[0]] = True
        return differs

    def compare(half: slice) -> None:
        for strip in Box(half.start, 0, half.stop, before.height).strips(_SEARCHED_AT_ONCE):
            old, new = before.indices_in(strip), after.indices_in(strip)
            arrays = old.astype(new.dtype, copy=False), new, differs[strip.left : strip.right]
            grid_kernel.mark_differing_columns(*(each.view(np.uint8) for each in arrays))

    in_halves(compare, *before.box.shape)
    return differs
