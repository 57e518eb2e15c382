"""The chance of Hallow and of evil at any tile, over all scenarios."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from terravane.hardmode import stripe_kernel
from terravane.hardmode.odds import StripeOdds, Wanders
from terravane.hardmode.scenarios import Scenario, StripeRange
from terravane.hardmode.stripe import Side
from terravane.world.area import Area, Box, Coordinates

Chances = NDArray[np.float32]


class ChanceModel:
    """Scenarios with the odds of their stripes, which they share where they can."""

    def __init__(self, scenarios: Sequence[Scenario], rows: int, zone: Area | None = None) -> None:
        self.scenarios = scenarios
        self.zone = zone
        wanders: dict[tuple[Side, tuple[int, ...]], Wanders] = {}
        self.odds: dict[StripeRange, StripeOdds] = {}
        for stripe in (stripe for each in scenarios for stripe in (each.hallow, each.evil)):
            kind = stripe.side, stripe.widths
            if kind not in wanders:
                wanders[kind] = Wanders(*kind, rows)
            self.odds.setdefault(stripe, StripeOdds(stripe, wanders[kind], rows))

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
        for scenario in self._among(given):
            tables = *self.odds[scenario.hallow].table, *self.odds[scenario.evil].table
            stripe_kernel.add_chances(xs, ys, *tables, scenario.probability, hallow, evil)
        # Sums of 32-bit floats can end a hair above 1.
        return np.minimum(hallow, 1, out=hallow).reshape(shape), np.minimum(
            evil, 1, out=evil
        ).reshape(shape)

    def touching(self, box: Box) -> tuple[float, float]:
        """The chances that the Hallow and the evil end up covering some tile of a box."""
        if self.zone is not None:
            return float(self.zone.within(box).mask.any()), 0.0
        hallow = evil = 0.0
        for scenario in self.scenarios:
            hallow_odds, evil_odds = self.odds[scenario.hallow], self.odds[scenario.evil]
            overrun = evil_odds.touches(Box.around(*box.center))
            hallow += scenario.probability * hallow_odds.touches(box) * (1 - overrun)
            evil += scenario.probability * evil_odds.touches(box)
        return min(hallow, 1.0), min(evil, 1.0)

    def _among(self, given: Scenario | None) -> Sequence[Scenario]:
        return self.scenarios if given is None else [replace(given, probability=1.0)]
