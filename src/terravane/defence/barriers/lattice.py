"""The lines that a barrier may follow, and the price of each piece of them, in blocks dug."""

import math
from collections.abc import Sequence
from enum import IntEnum, auto

import numpy as np
from numpy.typing import NDArray

from terravane.defence.barriers import lattice_kernel, site
from terravane.defence.reach import squares
from terravane.game.digging import BEST_BEFORE_HARDMODE, blast_proof
from terravane.game.ids import Block, Liquid, id_table
from terravane.game.pickaxes import pickaxe_needed
from terravane.spread.cells import EDGE, Trait
from terravane.spread.rules import Rules
from terravane.world.area import Area, Box, Coordinates, Mask, dilate
from terravane.world.places import ground_rows
from terravane.world.tile import Records
from terravane.world.world import World

Prices = NDArray[np.float32]

FORBIDDEN = 1e7  # Any detour at all is better.
TURN = 55  # Each one is another step to read, to find and to line.

_TURN_IN_MUD = 130  # There every side has a lining, which is a step too.
_TURN_OUTDOORS = 2
_OF_LENGTH = 0.03  # For each tile, dug or not.
_BY_A_THING, _THROUGH_A_BUILD = 1, 10
_MOST_POINTS = 560_000
_SPACINGS = 3, 8
_SAMPLED_EVERY = 8
_BEYOND_THE_SPREAD = 4  # The outermost lines are this near the world's edge.
_CLEAR_OF_THE_GROUND = 8


class _Ground(IntEnum):
    FREE = 0
    STANDING = auto()
    WATER = auto()
    LAVA = auto()
    ROCK = 8  # This and all that follow must be dug. None of the above has their bits.
    DIRT = auto()
    MUD = auto()
    SAND = auto()
    HIVE = auto()  # Or a giant tree or a cloud, which are better left whole.
    TOO_HARD = auto()
    OUT_OF_REACH = site.NEAR_A_THING - 1


# In a shaft and in a tunnel. Soil has to be lined, and so does the underside of sand.
_PRICES = {
    _Ground.STANDING: (0.5, 0.5),
    _Ground.WATER: (1.5, 2.5),
    _Ground.LAVA: (4, 6),
    _Ground.ROCK: (1, 1),
    _Ground.DIRT: (1, 1.3),
    _Ground.MUD: (1.1, 1.2),
    _Ground.SAND: (1, 3),
    _Ground.HIVE: (10, 10),
    _Ground.TOO_HARD: (40, 40),
    _Ground.OUT_OF_REACH: (25, 25),
}
_GROUND_BITS = int(_Ground.OUT_OF_REACH)


class Lattice:
    """Lines at `xs` and `ys`, with cells between them. Its arrays are `[row, column]`.

    No line passes through `snags`.
    """

    def __init__(
        self,
        world: World,
        rules: Rules,
        window: Box,
        clearances: site.Clearances,
        snags: Sequence[Box],
    ) -> None:
        tiles = world.tiles
        kinds = _kinds_of_ground(world, rules, tiles.palette, bombs=clearances.blast > 0)
        plane = clearances.mark(tiles.look_up(kinds, window), window)
        for snag in snags:
            plane[snag.within(window).slices_in(window)] |= site.NEAR_SHIMMER
        for rim in _frame(window, site.within_reach(tiles)):
            part = plane[rim]
            part[part & _GROUND_BITS >= _Ground.ROCK] |= _GROUND_BITS
        for rim in _frame(window, tiles.box.grown(-EDGE)):
            plane[rim] = _Ground.FREE

        shaft, tunnel = _price_tables()
        spacing = round(math.sqrt(window.width * window.height / _MOST_POINTS))
        spacing = int(np.clip(spacing, *_SPACINGS))
        usual = np.minimum(shaft, _THROUGH_A_BUILD)
        xs = _cheapest_lines(usual[plane[:, ::_SAMPLED_EVERY]].sum(axis=1), spacing)
        ys = _cheapest_lines(usual[plane[::_SAMPLED_EVERY]].sum(axis=0), spacing)
        self.down = np.empty((len(ys) - 1, len(xs)), np.float32)
        self.across = np.empty((len(ys), len(xs) - 1), np.float32)
        lattice_kernel.price_lines(plane, shaft, xs, ys, self.down.T, False)
        lattice_kernel.price_lines(plane.T, tunnel, ys, xs, self.across, True)
        self.xs, self.ys = xs + window.left, ys + window.top

        by_column = plane[xs - 1] | plane[xs] | plane[xs + 1]
        corners = (by_column[:, ys - 1] | by_column[:, ys] | by_column[:, ys + 1]).T
        is_clear = corners & _GROUND_BITS < _Ground.ROCK
        near_mud = dilate(plane[xs][:, ys].T & _GROUND_BITS == _Ground.MUD, 1)
        outdoors = is_clear & is_outdoors(world, self.xs, self.ys[:, None], _CLEAR_OF_THE_GROUND)
        self.turns = np.where(near_mud, np.float32(_TURN_IN_MUD), np.float32(TURN))
        self.turns[outdoors] = _TURN_OUTDOORS
        self.turns[(corners >= site.NEAR_A_THING) & ~is_clear] = FORBIDDEN

    @property
    def shape(self) -> tuple[int, int]:
        """Of its cells."""
        return len(self.ys) - 1, len(self.xs) - 1

    def cells_touching(self, wanted: Mask) -> Mask:
        """The cells that have, with the middle lines around them, a tile of the wanted squares."""
        for lines in (self.xs // squares.SIDE, self.ys // squares.SIDE):
            wanted = np.logical_or.reduceat(wanted, lines)[:-1] | wanted[lines[1:]]
            wanted = np.ascontiguousarray(wanted.T)
        return np.ascontiguousarray(wanted.T)

    def summed(self, by_square: Prices) -> Prices:
        """A value of each square, for each cell."""
        for lines in (self.xs, self.ys):
            firsts = np.minimum((lines + squares.SIDE // 2) // squares.SIDE, len(by_square) - 1)
            by_square = np.add.reduceat(by_square, firsts)[:-1]
            by_square[np.diff(firsts) == 0] = 0
            by_square = np.ascontiguousarray(by_square.T)
        return np.ascontiguousarray(by_square.T)

    def area_of(self, cells: Mask) -> Area:
        left, top, right, bottom = squares.extent(cells.T)
        xs, ys = self.xs[left : right + 1], self.ys[top : bottom + 1]
        mask = cells.T[left:right, top:bottom].repeat(np.diff(ys), axis=1).repeat(np.diff(xs), 0)
        return Area(Box(int(xs[0]), int(ys[0]), int(xs[-1]), int(ys[-1])), mask)


def is_outdoors(world: World, xs: Coordinates, ys: Coordinates, margin: int = 0) -> Mask:
    """In the sky, the Underworld or beyond the spread: no tunnel is needed to get along there."""
    left = int(xs.min())
    ground = ground_rows(world, left, int(xs.max()) + 1)[xs - left]
    beyond = ~world.tiles.box.grown(-EDGE).holds_each(xs, ys)
    outdoors: Mask = (ys < ground - margin) | (ys >= world.layout.underworld) | beyond
    return outdoors


def _kinds_of_ground(world: World, rules: Rules, records: Records, *, bombs: bool) -> site.Plane:
    blocks, solid = records["block"], ~rules.each(records, Trait.OPEN)
    hard = [block for block, tool in pickaxe_needed().items() if tool.power > BEST_BEFORE_HARDMODE]
    hard += blast_proof(hardmode=world.hardmode) if bombs else ()
    kinds = {
        _Ground.FREE: np.isin(blocks, [*map(Block.id, ("Ash", "AshGrass", "Hellstone"))]),
        _Ground.LAVA: ~solid & (records["liquid"] == Liquid.LAVA),
        _Ground.WATER: ~solid & (records["liquid_amount"] > 0),
        _Ground.STANDING: solid & ~site.is_diggable(rules, records),
        _Ground.TOO_HARD: id_table(hard)[blocks],
        _Ground.HIVE: (blocks == Block.id("Hive")) | site.among(records, "wild_ground"),
        _Ground.SAND: site.among(records, "falling"),
        _Ground.MUD: rules.each(records, Trait.MUDDY),
        _Ground.DIRT: rules.each(records, Trait.SOIL | Trait.GRASS),
        _Ground.ROCK: solid,
    }
    return np.asarray(np.select([*kinds.values()], [*kinds], _Ground.FREE), np.uint8)


def _price_tables() -> Prices:
    """`[0 for a shaft or 1 for a tunnel, a tile's marks]`."""
    marks = np.arange(256)
    kinds = marks & _GROUND_BITS
    prices = np.array([_PRICES.get(kind, (0, 0)) for kind in kinds.tolist()], np.float32).T.copy()
    prices += _OF_LENGTH + _BY_A_THING * (marks & site.NEAR_A_THING > 0)
    prices += _THROUGH_A_BUILD * (marks & site.NEAR_A_BUILD > 0)
    spoils = (marks >= site.NEAR_A_THING) & (kinds >= _Ground.ROCK)
    prices[:, spoils | (marks >= site.NEAR_SHIMMER)] = FORBIDDEN
    return prices


def _frame(window: Box, inner: Box) -> list[tuple[slice, slice]]:
    """The parts of a window's plane that lie outside a box."""
    columns, rows = inner.within(window).slices_in(window)
    ends = [(slice(0, part.start), slice(part.stop, None)) for part in (columns, rows)]
    return [*((end, slice(None)) for end in ends[0]), *((slice(None), end) for end in ends[1])]


def _cheapest_lines(totals: Prices, spacing: int) -> Coordinates:
    """One in every few, so that a shaft or tunnel that is there already is among them."""
    first, last = _BEYOND_THE_SPREAD, len(totals) - 1 - _BEYOND_THE_SPREAD
    starts = np.arange(first + spacing, last - 2 * spacing + 2, spacing)
    chosen = starts + totals[starts[:, None] + np.arange(spacing)].argmin(axis=1)
    return np.array([first, *chosen, last], np.int32)
