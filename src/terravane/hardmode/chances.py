"""The chance of Hallow and of evil at any tile, over all scenarios."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from terravane.cores import in_halves
from terravane.hardmode import stripe_kernel
from terravane.hardmode.odds import SAMPLES, OddsStore
from terravane.hardmode.scenarios import Scenario
from terravane.hardmode.stripe import StepSums
from terravane.world.area import Area, Box, Coordinates

Chances = NDArray[np.float32]


class Touch(NamedTuple):
    """The chances that some tile of a box ends up under a stripe."""

    hallow: float
    evil: float
    either: float


class ChanceModel:
    """Scenarios with the odds of their stripes."""

    def __init__(self, scenarios: Sequence[Scenario], zone: Area | None, store: OddsStore) -> None:
        self.scenarios = scenarios
        self.zone = zone
        self.odds = {s: store.of(s) for each in scenarios for s in (each.hallow, each.evil)}

    def at(
        self, xs: Coordinates, ys: Coordinates, given: Scenario | None = None
    ) -> tuple[Chances, Chances]:
        """For Hallow and for evil, at tiles whose `xs` and `ys` broadcast to at most two axes."""
        xs, ys = np.broadcast_arrays(np.asarray(xs, np.int32), np.asarray(ys, np.int32))
        shape = xs.shape
        xs, ys = (
            np.broadcast_to(xs, np.atleast_2d(xs).shape),
            np.broadcast_to(ys, np.atleast_2d(ys).shape),
        )
        hallow, evil = np.zeros(xs.shape, np.float32), np.zeros(xs.shape, np.float32)
        if self.zone is not None:
            hallow[self.zone.holds_each(xs, ys)] = 1
        # The Hallow's table and the evil's, and their weight.
        terms = [
            (*self.odds[each.hallow].table, *self.odds[each.evil].table, each.probability, SAMPLES)
            for each in self._among(given)
        ]

        def add_up(half: slice) -> None:
            for term in terms:
                stripe_kernel.add_chances(xs[half], ys[half], *term, hallow[half], evil[half])
            for chances in (hallow[half], evil[half]):
                np.minimum(chances, 1, out=chances)  # Sums of 32-bit floats can end a hair above 1.

        in_halves(add_up, len(xs), xs.shape[1] * len(terms))
        return hallow.reshape(shape), evil.reshape(shape)

    def touching(self, box: Box) -> Touch:
        if self.zone is not None:
            in_zone = float(self.zone.within(box).mask.any())
            return Touch(in_zone, 0.0, in_zone)
        touches = {stripe: odds.touches(box) for stripe, odds in self.odds.items()}
        total = np.zeros(3)
        for scenario in self.scenarios:
            hallow, evil = touches[scenario.hallow], touches[scenario.evil]
            overrun = self.odds[scenario.evil].touches(Box.around(*box.center)) if hallow else 0
            either = hallow + evil - hallow * evil  # The two wander independently.
            total += scenario.probability * np.array([hallow * (1 - overrun), evil, either])
        return Touch(*np.minimum(total, 1).tolist())

    def covering(self, sums: StepSums, share: float) -> tuple[float, float]:
        """The chances that the Hallow stripe and the evil each cover at least this share."""
        enough = max(share * sums.total, 1)
        covers = {s: float(np.mean(odds.totals(sums) >= enough)) for s, odds in self.odds.items()}
        hallow = sum(each.probability * covers[each.hallow] for each in self.scenarios)
        evil = sum(each.probability * covers[each.evil] for each in self.scenarios)
        return min(hallow, 1.0), min(evil, 1.0)

    def _among(self, given: Scenario | None) -> Sequence[Scenario]:
        return self.scenarios if given is None else [replace(given, probability=1.0)]
