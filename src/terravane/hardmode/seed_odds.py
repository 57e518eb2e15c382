"""The V's odds against a biome of which a seed gives only guesses.

Each of a fixed sample of stripes meets one of the guesses. The sample is small and takes one row
in twenty, so that a list or a search can afford the very figures that a forecast gives.
"""

from collections.abc import Sequence
from functools import cache, lru_cache
from random import Random
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from terravane.game.biomes import Biome
from terravane.hardmode.odds import Wanders
from terravane.hardmode.risks import STRUCK_FROM, RegionRisk
from terravane.hardmode.scenarios import Scenario, StripeRange
from terravane.hardmode.stripe import ROWS_PER_STEP, Columns, Side
from terravane.seeds.guesses import Guesses, Spans

SAMPLES = 600  # A multiple of the starts, the widths and the guesses. A chance is within 2 points.
_STEPS = slice(2, None, 4)


class Odds(NamedTuple):
    share: float  # Of the biome under the stripe, on average.
    chance: float  # That this is STRUCK_FROM or more.


class Target:
    """A biome, as each stripe of the sample finds it."""

    def __init__(self, guesses: Guesses, height: int) -> None:
        self.name = guesses.name
        self._height = height
        rows = sampled_rows(height)
        wests, easts = guesses.below_ground(rows)
        held = np.flatnonzero((easts > wests).any(axis=0))
        self._rows = slice(held[0], held[-1] + 1)
        self.guess_met = _shuffled() % len(wests)
        self.wests, self.easts = (edges[:, self._rows][self.guess_met] for edges in (wests, easts))
        self._sizes = (self.easts - self.wests).sum(axis=1)

    def edges(self, side: Side, widths: tuple[int, ...]) -> Spans:
        """Of the stripes, in the biome's rows, counted from their starts."""
        lefts, rights = sampled_edges(side, widths, self._height)
        return lefts[:, self._rows], rights[:, self._rows]

    def shares(self, edges: Spans, starts: NDArray[np.number]) -> NDArray[np.float32]:
        """How much of its guess each stripe covers, from a start of its own."""
        lefts, rights = (each + starts.astype(np.float32)[:, None] for each in edges)
        covered = np.minimum(rights, self.easts) - np.maximum(lefts, self.wests)
        return np.asarray(np.maximum(covered, 0).sum(axis=1) / self._sizes)

    def odds(self, scenarios: Sequence[Scenario], biome: Biome) -> Odds:
        """Of the Hallow's stripe, or for either evil of the other one."""
        total = np.zeros(2)
        for scenario in scenarios:
            stripe = scenario.stripe_of(biome)
            shares = self.shares(self.edges(stripe.side, stripe.widths), sampled_starts(stripe))
            total += scenario.probability * np.array(
                [shares.mean(), np.mean(shares >= STRUCK_FROM)]
            )
        return Odds(*np.minimum(total, 1).tolist())


def region_of_a_seed(guesses: Guesses, scenarios: Sequence[Scenario], height: int) -> RegionRisk:
    target = Target(guesses, height)
    hallow, evil = (target.odds(scenarios, biome) for biome in (Biome.HALLOW, Biome.CORRUPTION))
    return RegionRisk(guesses.name, hallow.share, evil.share, None, hallow.chance, evil.chance)


def sampled_rows(height: int) -> Columns:
    return np.arange(ROWS_PER_STEP // 2, height, ROWS_PER_STEP, dtype=np.int32)[_STEPS]


def sampled_starts(stripe: StripeRange) -> Columns:
    return np.tile(np.array(stripe.starts, np.int32), SAMPLES // len(stripe.starts) + 1)[:SAMPLES]


@lru_cache(maxsize=128)  # A size has 51 sets of widths on each side.
def sampled_edges(side: Side, widths: tuple[int, ...], height: int) -> Spans:
    """Arrays `[stripe, one of the sampled rows]`, counted from each stripe's start."""
    wanders = Wanders(side, widths, height - 1, SAMPLES)
    return wanders.lefts[:, _STEPS].astype(np.float32), wanders.rights[:, _STEPS].astype(np.float32)


@cache
def _shuffled() -> Columns:
    """So that a guess goes with no particular start or width."""
    return np.array(Random(0).sample(range(SAMPLES), SAMPLES), np.int32)
