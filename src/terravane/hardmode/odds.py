"""The chances of one stripe, with its wander, its width and its start integrated out."""

from functools import cached_property
from random import Random

import numpy as np
from numpy.typing import NDArray

from terravane.cores import in_halves
from terravane.game.seeds import LARGEST_SEED
from terravane.hardmode import stripe_kernel
from terravane.hardmode.scenarios import StripeRange
from terravane.hardmode.stripe import (
    ROWS_PER_STEP,
    Columns,
    Side,
    StepSums,
    row_shifts,
    stripe_edges,
)
from terravane.world.area import Box

# Enough that a chance is within about a point of its true value. A multiple of the 100 starts and
# the 50 widths, so that each has its exact share.
SAMPLES = 3000

_ROWS_AT_ONCE = 128


class Wanders:
    """A fixed sample of stripes on one side, the same every time, before they are given a start."""

    def __init__(
        self, side: Side, widths: tuple[int, ...], rows: int, count: int = SAMPLES
    ) -> None:
        dice = Random(f"{side} {len(widths)}")
        seeds = random_seeds(dice, count)
        # Samples take the starts in turn, so the widths go in runs, to be independent of them.
        each = np.array(widths, np.int32)[np.arange(count) * len(widths) // count]
        self.lefts, self.rights = stripe_edges(seeds, side, each, rows)
        self.least: Columns = self.lefts.min(axis=0).astype(np.int32)
        self.most: Columns = self.rights.max(axis=0).astype(np.int32)


class StripeOdds:
    """Those stripes, each from one of the starts of a range."""

    def __init__(self, stripe: StripeRange, wanders: Wanders, rows: int) -> None:
        self._side = stripe.side
        self._rows = rows
        self._wanders = wanders
        self._starts = np.resize(np.array(stripe.starts, np.int32), SAMPLES)
        low, high = stripe.start_x
        self._least, self._most = wanders.least + low, wanders.most + high

    def edges(self, samples: Columns | slice, steps: slice | Columns) -> tuple[Columns, Columns]:
        """The columns `[left, right)` that these samples cover, as arrays `[sample, step]`."""
        starts = self._starts[samples, None]
        wanders = self._wanders
        return wanders.lefts[:, steps][samples] + starts, wanders.rights[:, steps][samples] + starts

    def may_reach(self, box: Box) -> bool:
        steps = slice(box.top // ROWS_PER_STEP, box.bottom // ROWS_PER_STEP + 1)
        near = box.grown(1)
        return bool(((self._least[steps] < near.right) & (self._most[steps] > near.left)).any())

    def touches(self, box: Box) -> float:
        """The chance that the stripe covers any tile of a box."""
        touched, bottom = np.zeros(SAMPLES, np.bool_), min(box.bottom, self._rows)
        for top in range(box.top, bottom, _ROWS_AT_ONCE):
            band = box._replace(top=top, bottom=min(top + _ROWS_AT_ONCE, bottom))
            if touched.all() or not self.may_reach(band):
                continue
            rows = np.arange(band.top, band.bottom, dtype=np.int32)
            lefts, rights = self.edges(slice(None), rows // ROWS_PER_STEP)
            shifts = row_shifts(self._side, rows)
            within = (lefts + shifts < box.right) & (rights + shifts > box.left) & (lefts < rights)
            touched |= within.any(axis=1)
        return float(touched.mean())

    def totals(self, sums: StepSums) -> Columns:
        """For each sample, the total of the values that it covers."""
        if not self.may_reach(sums.box):
            return np.zeros(SAMPLES, np.int32)
        lefts, rights = self._wanders.lefts[:, sums.steps], self._wanders.rights[:, sums.steps]
        return sums.between(lefts, rights, self._starts)

    @cached_property
    def table(self) -> tuple[NDArray[np.int16], Columns]:
        """How many samples cover each column, by step; and the first such column of each row."""
        lefts, rights = self._wanders.lefts, self._wanders.rights
        counts = np.zeros((len(self._least), int((self._most - self._least).max()) + 1), np.int16)

        def tally(steps: slice) -> None:
            for edges, weight in ((lefts, 1), (rights, -1)):
                stripe_kernel.tally_edges(
                    edges[:, steps], self._starts, self._least[steps], weight, counts[steps]
                )
            np.cumsum(counts[steps], axis=1, dtype=np.int16, out=counts[steps])

        in_halves(tally, len(counts), SAMPLES)
        rows = np.arange(self._rows, dtype=np.int32)
        firsts = self._least[rows // ROWS_PER_STEP] + row_shifts(self._side, rows)
        return counts, firsts


class OddsStore:
    """Sampling stripes is the costly part, so related forecasts share one of these."""

    def __init__(self, rows: int) -> None:
        self._rows = rows
        self._wanders: dict[tuple[Side, tuple[int, ...]], Wanders] = {}
        self._odds: dict[StripeRange, StripeOdds] = {}

    def of(self, stripe: StripeRange) -> StripeOdds:
        kind = stripe.side, stripe.widths
        if kind not in self._wanders:
            self._wanders[kind] = Wanders(*kind, self._rows)
        if stripe not in self._odds:
            self._odds[stripe] = StripeOdds(stripe, self._wanders[kind], self._rows)
        return self._odds[stripe]


def random_seeds(dice: Random, count: int) -> Columns:
    seeds: Columns = np.frombuffer(dice.randbytes(4 * count), "<i4") & LARGEST_SEED
    return seeds
