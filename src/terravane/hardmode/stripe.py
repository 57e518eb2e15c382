"""A stripe of the V, and the tiles that it covers."""

from dataclasses import dataclass
from enum import StrEnum

import numpy as np
from numpy.typing import NDArray

from terravane.cores import in_halves
from terravane.errors import InputError
from terravane.game.biomes import Biome
from terravane.hardmode import stripe_kernel
from terravane.world.area import Area, Box

ROWS_PER_STEP: int = stripe_kernel.ROWS_PER_STEP
COLUMNS_PER_STEP: int = stripe_kernel.COLUMNS_PER_STEP
SLOPE = COLUMNS_PER_STEP / ROWS_PER_STEP
# The head's speed stays within one column a step of straight.
_FASTEST_SLOPE = (COLUMNS_PER_STEP + 1) / ROWS_PER_STEP
_ROUGH_STEPS = 4

Columns = NDArray[np.int32]
Edges = NDArray[np.signedinteger]


class Side(StrEnum):
    LEFT = "left"
    RIGHT = "right"

    @classmethod
    def parse(cls, text: str) -> "Side":
        side = {"west": "left", "east": "right"}.get(text.lower(), text.lower())
        if side not in tuple(cls):
            raise InputError(f'A side is "left" or "right", not "{text}".')
        return cls(side)

    @classmethod
    def parse_if_given(cls, text: str | None) -> "Side | None":
        return None if text is None else cls.parse(text)

    @property
    def other(self) -> "Side":
        return Side.RIGHT if self is Side.LEFT else Side.LEFT

    @property
    def lean(self) -> int:
        """The way along x that a stripe on this side runs."""
        return 1 if self is Side.LEFT else -1

    @property
    def compass(self) -> str:
        return "West" if self is Side.LEFT else "East"


@dataclass(frozen=True)
class Stripe:
    biome: Biome
    side: Side
    start_x: int  # At the very top of the world.
    width: int
    seed: int  # Of its wander and its ragged edge.

    def area(self, bounds: Box) -> Area:
        """The tiles of `bounds`, which starts at the world's corner, that the stripe covers."""
        end_x = self.start_x + int(self.side.lean * _FASTEST_SLOPE * bounds.height)
        left, right = sorted((self.start_x, end_x))
        box = Box(left - self.width, 0, right + self.width, bounds.height).within(bounds)
        mask = np.zeros(box.shape, np.bool_)
        start = self.start_x - box.left
        stripe_kernel.stamp(self.seed, self.side.lean, self.width, start, mask.view(np.uint8))
        return Area(box, mask, self.biome.label)


def stripe_edges(
    seeds: Columns, side: Side, widths: Columns, rows: int, *, widest: bool = False
) -> tuple[Edges, Edges]:
    """Arrays `[stripe, step]` of the columns `[left, right)` that many stripes cover.

    Columns count from each stripe's start, and hold for the middle row of each step.
    """
    most_width = int(widths.max())
    # A forecast holds thousands of these, and 16 bits do in all but the tallest of maps.
    kind = np.int16 if _FASTEST_SLOPE * rows + 2 * most_width < 1 << 15 else np.int32
    lefts, rights = np.empty((2, len(seeds), rows // ROWS_PER_STEP + 1), kind)

    def trace(half: slice) -> None:
        stripes = seeds[half], side.lean, widths[half]
        stripe_kernel.edges(*stripes, most_width, widest, lefts[half], rights[half])

    in_halves(trace, len(seeds), rows)
    return lefts, rights


def row_shifts(side: Side, rows: Columns) -> Columns:
    """How far a stripe has moved in each row, since the middle row of that row's step."""
    from_middle = rows % ROWS_PER_STEP - ROWS_PER_STEP // 2
    return np.asarray(np.rint(side.lean * SLOPE * from_middle), np.int32)


class StepSums:
    """A value for each tile `[x, y]` of a box, ready to be added up under many stripes.

    A `rough` one holds only a sample of the rows. That tells a share of something large as well.
    """

    def __init__(
        self, values: NDArray[np.integer] | NDArray[np.bool_], box: Box, *, rough: bool = False
    ) -> None:
        self.box = box
        first, stop = box.top // ROWS_PER_STEP, (box.bottom - 1) // ROWS_PER_STEP + 1
        self.steps = slice(first, stop, _ROUGH_STEPS if rough else 1)
        steps = np.arange(first, stop, self.steps.step, dtype=np.int32)
        tops = ROWS_PER_STEP * steps - int(box.top)
        tops, rows = (tops + ROWS_PER_STEP // 2, 1) if rough else (tops, ROWS_PER_STEP)
        numbers = values.view(np.uint8) if values.dtype == np.bool_ else values.astype(np.int32)
        self._sums = sums = np.zeros((len(tops), box.width + 1), np.int32)
        in_halves(
            lambda half: stripe_kernel.run_sums(numbers, tops[half], rows, sums[half]),
            len(tops),
            rows * box.width,
        )
        self.total = int(self._sums[:, -1].sum())

    def between(self, lefts: Edges, rights: Edges, starts: Columns | int = 0) -> Columns:
        """For each stripe, the total between its edges `[stripe, one of these steps]`."""
        totals = np.zeros(len(lefts), np.int32)
        shifts = totals + starts - np.int32(self.box.left)
        stripe_kernel.sum_between(self._sums, shifts, lefts, rights, totals)
        return totals
