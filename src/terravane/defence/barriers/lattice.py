"""The lines that a barrier may follow, and the price of each piece of them."""

import math
from collections.abc import Sequence

import numpy as np

from terravane.defence.barriers import lattice_kernel, prices
from terravane.defence.barriers.prices import FORBIDDEN, TO_PLACE, Ground, Prices
from terravane.defence.barriers.site import NEAR_A_BUILD, NEAR_A_THING, NEAR_SHIMMER, DigSite
from terravane.defence.reach import squares
from terravane.game.ids import Block
from terravane.world.area import Area, Box, Coordinates, Mask

Point = tuple[int, int]

_TURN_OUTDOORS = 2
_A_SHORT_PLAN = 15  # Turns.
_MOST_POINTS, _MOST_FINE_POINTS = 320_000, 640_000
_SPACINGS = 3, 8
_SLIDE = 32  # Tiles to each side of a rough route's corner, in which a fine lattice has its lines.
_ELSEWHERE_EVERY = 4  # Of the rough lattice's lines.
_BEYOND_THE_SPREAD = 4  # The outermost lines are this near the world's edge.
_CLEAR_OF_THE_GROUND = 32  # Tiles. A turn that is nearer may have to be dug or lined.
_LINED_NEAR_GRASS = 20  # Tiles. Jungle grass creeps along a trench, and grows thorns into it.


class PricedGround:
    """A window on the ground, to lay lattices over. No line passes through `snags`."""

    def __init__(self, site: DigSite, window: Box, snags: Sequence[Box]) -> None:
        self.site, self.window = site, window
        tiles = site.world.tiles
        self.plane = prices.marks_over(site, tiles, window)
        for snag in snags:
            self.plane[snag.within(window).slices_in(window)] |= NEAR_SHIMMER
        self.grass = tiles.find(tiles.palette["block"] == Block.JUNGLE_GRASS, window)

    def rough_lattice(self, turn: float) -> "Lattice":
        window, plane = self.window, self.plane
        spacing = round(math.sqrt(window.width * window.height / _MOST_POINTS))
        spacing = int(np.clip(spacing, *_SPACINGS))
        usual = np.minimum(prices.of_a_barrier()[0], prices.THROUGH_A_BUILD)
        xs = _cheapest_lines(usual.take(plane[:, :: 2 * spacing]).sum(axis=1), spacing)
        ys = _cheapest_lines(usual.take(plane[:: 2 * spacing]).sum(axis=0), spacing)
        return Lattice(self, xs + window.left, ys + window.top, turn)

    def fine_lattice(self, rough: "Lattice", corners: Sequence[Point]) -> "Lattice":
        """For bettering a route on the rough one. That route lies on this one too."""
        places = np.array(corners, np.int32).T
        indoors = ~self.site.is_outdoors(places[0], places[1], _CLEAR_OF_THE_GROUND)
        for spacing in range(1, _SPACINGS[-1] + 1):
            xs, ys = (
                _lines_near(own, own[indoors], old, spacing)
                for own, old in zip(places, (rough.xs, rough.ys), strict=True)
            )
            if len(xs) * len(ys) <= _MOST_FINE_POINTS:
                break
        # The longer a checklist is, the more another step on it weighs.
        return Lattice(self, xs, ys, rough.turn * math.sqrt(max(1, indoors.sum() / _A_SHORT_PLAN)))


class Lattice:
    """Lines at `xs` and `ys`, with cells between them. Its arrays are `[row, column]`."""

    def __init__(
        self, terrain: PricedGround, xs: Coordinates, ys: Coordinates, turn: float
    ) -> None:
        self.xs, self.ys, self.turn = xs, ys, turn
        self.down, self.across, corners = lattice_kernel.price_lines(
            terrain.plane, prices.of_a_barrier(), xs - terrain.window.left, ys - terrain.window.top
        )
        lining = np.float32(2 * TO_PLACE) * self.cells_near(*terrain.grass, _LINED_NEAR_GRASS)
        self.down[:, :-1] += lining * np.diff(ys).astype(np.float32)[:, None]
        self.across[:-1] += lining * np.diff(xs).astype(np.float32)

        is_clear = corners & Ground.ROCK.value == 0
        outdoors = terrain.site.is_outdoors(xs, ys[:, None], _CLEAR_OF_THE_GROUND)
        self.turns = np.full(corners.shape, turn, np.float32)
        self.turns[is_clear & outdoors] = _TURN_OUTDOORS
        self.turns[corners >= NEAR_A_BUILD] += turn  # What stays standing there splits a step.
        self.turns[(corners >= NEAR_A_THING) & ~is_clear] = FORBIDDEN

    @property
    def shape(self) -> tuple[int, int]:
        """Of its cells."""
        return len(self.ys) - 1, len(self.xs) - 1

    @property
    def cell_areas(self) -> Prices:
        return np.outer(*(np.diff(lines).astype(np.float32) for lines in (self.ys, self.xs)))

    def cells_near(self, xs: Coordinates, ys: Coordinates, reach: int) -> Mask:
        """The cells that come, with the middle lines around them, within `reach` of some tiles."""
        return self._covered(xs, ys, (-reach, reach), 1)

    def cells_touching(self, wanted: Mask) -> Mask:
        """The cells that have, with the middle lines around them, a tile of the wanted squares."""
        return self._covered(*squares.occupied(wanted), (0, squares.SIDE - 1), squares.SIDE)

    def summed(self, by_square: Prices) -> Prices:
        """A value of each square, for the cell that has its middle."""
        sums = np.zeros(self.shape, np.float32)
        columns, rows = (
            _cells_at(lines, squares.SIDE * np.arange(size) + 1)
            for lines, size in zip((self.xs, self.ys), by_square.shape, strict=True)
        )
        lattice_kernel.add_up(by_square, columns, rows, sums)
        return sums

    def area_of(self, cells: Mask) -> Area:
        left, top, right, bottom = squares.extent(cells.T)
        xs, ys = self.xs[left : right + 1], self.ys[top : bottom + 1]
        mask = cells.T[left:right, top:bottom].repeat(np.diff(ys), axis=1).repeat(np.diff(xs), 0)
        return Area(Box(int(xs[0]), int(ys[0]), int(xs[-1]), int(ys[-1])), mask)

    def _covered(self, xs: Coordinates, ys: Coordinates, ends: tuple[int, int], step: int) -> Mask:
        """By boxes, each from `step * x + ends[0]` to `step * x + ends[1]` and alike in `y`."""

        def spans(lines: Coordinates, places: Coordinates) -> Coordinates:
            tiles = step * np.arange(places.max(initial=0) + 1)
            firsts, lasts = _cells_at(lines, tiles + ends[0] - 1), _cells_at(lines, tiles + ends[1])
            return np.column_stack([firsts, lasts + 1]).clip(0, len(lines) - 1)

        cells = np.zeros(self.shape, np.bool_)
        lattice_kernel.cover(xs, ys, spans(self.xs, xs), spans(self.ys, ys), cells.view(np.uint8))
        return cells


def _cells_at(lines: Coordinates, tiles: Coordinates) -> Coordinates:
    """-1 before the first line, and the number of cells from the last on."""
    return (np.searchsorted(lines, tiles, side="right") - 1).astype(np.int32)


def _lines_near(
    corners: Coordinates, dug: Coordinates, rough: Coordinates, spacing: int
) -> Coordinates:
    """Through all corners, close together around those that are `dug`, and a few in between."""
    near = np.add.outer(dug, np.arange(-_SLIDE, _SLIDE + 1))
    lines = np.concatenate([corners, near[near % spacing == 0], rough[::_ELSEWHERE_EVERY]])
    ends = max(corners.min() - _SLIDE, rough[0]), min(corners.max() + _SLIDE, rough[-1])
    return np.array(sorted({*lines.clip(*ends).tolist()}), np.int32)


def _cheapest_lines(totals: Prices, spacing: int) -> Coordinates:
    """One in every few, so that a shaft or tunnel that is there already is among them."""
    first, last = _BEYOND_THE_SPREAD, len(totals) - 1 - _BEYOND_THE_SPREAD
    starts = np.arange(first + spacing, last - 2 * spacing + 2, spacing)
    chosen = starts + totals[starts[:, None] + np.arange(spacing)].argmin(axis=1)
    return np.array([first, *chosen, last], np.int32)
