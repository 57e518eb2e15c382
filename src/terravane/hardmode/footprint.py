"""Which of the infection that came between two saves is the V's, in squares of a few tiles."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from terravane.biomes.pockets import infected_records
from terravane.game.biomes import Biome, biome_tables
from terravane.game.hardmode_rules import SMALL_WORLD
from terravane.game.ids import id_table
from terravane.game.versions import Era
from terravane.hardmode.scenarios import WIDTH_DRAWS
from terravane.hardmode.stripe import SLOPE, Side
from terravane.world.area import Coordinates, Mask, dilate
from terravane.world.clusters import cluster_numbers
from terravane.world.world import World

SQUARE = 4  # Tiles a side. The other lengths here are in squares.

_WANDER = 30  # How far a stripe may stray from the straight line that fits it best.
_JOINED_WITHIN = 4  # Vines and falling sand carry the infection over a gap.
_FEWEST_IN_A_STRIPE = 0.02  # Of the squares that it passes over. Jungle mud takes no Hallow.
_FARTHEST = 128

Cells = tuple[Coordinates, Coordinates]


class _Band(NamedTuple):
    """A straight stripe, wide enough to hold the real one."""

    side: Side
    start: int
    half_width: int

    def distance(self, xs: Coordinates, ys: Coordinates) -> NDArray[np.float64]:
        """0 inside it."""
        off_centre = abs(xs - self.start - self.side.lean * SLOPE * ys)
        return np.asarray(np.maximum(off_centre - self.half_width, 0))


class Footprints:
    def __init__(self, before: World, after: World) -> None:
        self._before, self._after = before, after
        self._shape = -(-after.width // SQUARE), -(-after.height // SQUARE)
        self._widest = WIDTH_DRAWS.stop * after.width // SMALL_WORLD // SQUARE + 1

    def of(self, biome: Biome, blocks: Cells, walls: Cells) -> Mask:
        """The V's squares, given a biome's new `blocks` and `walls`."""
        old, grown = self._before.tiles, self._squares(*blocks)
        squares = np.zeros(self._shape, np.bool_)
        if not grown.any():
            return squares
        own = self._squares(*old.find(infected_records(old, biome)))
        from_own = _distances(own) if own.any() else None
        if from_own is None:
            band = self._band(grown)
        else:
            samples = self._samples_near(biome, from_own)
            # A front is ragged, so it takes twice its reach to be clear of it.
            band = self._band(grown & (from_own > 2 * (self._reach(samples) + 2)))
        if band is None:
            return squares
        gained = grown | self._squares(*walls)
        xs, ys = np.array(np.nonzero(gained), np.int32)
        from_band = band.distance(xs, ys)
        if from_own is not None:
            reach = self._reach(samples[:, band.distance(*samples[:2]) > 0])[ys]
            ours = from_own[xs, ys] > np.where(from_band > 0, np.maximum(reach, from_band), reach)
            xs, ys, from_band = xs[ours], ys[ours], from_band[ours]
        if len(xs):
            groups = cluster_numbers(xs, ys, _JOINED_WITHIN)
            squares[xs, ys] = np.bincount(groups, from_band == 0)[groups] > 0
        # Mud turns to dirt a little beyond the last infected block.
        squares |= dilate(squares, 1) & ~gained
        return squares

    def _squares(self, xs: Coordinates, ys: Coordinates) -> Mask:
        squares = np.zeros(self._shape, np.bool_)
        squares[xs // SQUARE, ys // SQUARE] = True
        return squares

    def _band(self, grown: Mask) -> _Band | None:
        """The one that holds the most of these squares, if they are enough to be a stripe."""
        xs, ys = np.nonzero(grown)
        columns, rows = self._shape
        fits = []
        for side in Side:
            starts = np.rint(xs - side.lean * SLOPE * ys).astype(np.intp) + rows
            counts = np.bincount(starts, minlength=columns + 2 * rows)
            held = np.convolve(counts, np.bartlett(2 * self._widest + 1), "same")
            best = int(held.argmax())
            fits.append((held[best], side, best - rows))
        held, side, start = max(fits)
        if held < _FEWEST_IN_A_STRIPE * self._widest * rows:
            return None
        return _Band(side, start, self._widest // 2 + _WANDER)

    def _samples_near(self, biome: Biome, from_own: NDArray[np.int16]) -> NDArray[np.int32]:
        """Blocks that the world's own evil could take: x, y, how far off, and whether it has."""
        old, new = self._before.tiles, self._after.tiles
        takeable = id_table(biome_tables(Era.V1_4_4).spread.targets[biome])
        near = old.look_up(takeable[old.palette["block"]], step=SQUARE) & (from_own < _FARTHEST)
        xs, ys = np.nonzero(near)
        turned = infected_records(new, biome)[new.grid[SQUARE * xs, SQUARE * ys]]
        return np.array([xs, ys, from_own[near], turned], np.int32)

    def _reach(self, samples: NDArray[np.int32]) -> NDArray[np.int16]:
        """For each row, how far out half the samples have turned; -1 if not even the nearest."""
        _, ys, rings, turned = samples
        surface = max(int(self._after.layout.surface) // SQUARE, 0)
        reach = np.empty(self._shape[1], np.int16)
        for rows, among in ((slice(surface), ys < surface), (slice(surface, None), ys >= surface)):
            total, taken = (
                np.bincount(rings[among], w, _FARTHEST + 1) for w in (None, turned[among])
            )
            reach[rows] = np.argmax(2 * taken <= total) - 1
        return reach


def _distances(mask: Mask) -> NDArray[np.int16]:
    """The steps, sideways and up or down, from each square to the nearest that is set."""
    steps = np.where(mask, np.int16(0), np.int16(_FARTHEST))
    for axis in range(2):
        along = steps.swapaxes(0, axis)
        for line in (along, along[::-1]):
            done = 1
            while done < _FARTHEST:  # Doubling: a long way takes few passes.
                np.minimum(line[done:], line[:-done] + done, out=line[done:])
                done *= 2
    return steps
