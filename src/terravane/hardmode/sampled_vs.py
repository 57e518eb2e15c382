"""The chance that the V evicts an NPC or switches a pylon off, by playing out many Vs."""

from functools import cache
from random import Random
from typing import Any

import numpy as np

from terravane.biomes.swaps import Swaps
from terravane.biomes.towns import Count, Tally
from terravane.game.ids import id_map
from terravane.hardmode.chances import ChanceModel
from terravane.hardmode.odds import SAMPLES
from terravane.hardmode.stripe import ROWS_PER_STEP, Columns, StepSums
from terravane.world.area import Box, Mask
from terravane.world.tiles import Tiles

_VS = 1000
_ROUGHLY = 8  # Steps.
_FEWEST_OF_A_SCENARIO = 100  # Enough for an unlikely one to be seen, at a lower weight each.


class SampledVs:
    """Sampled Vs, shared among the scenarios by their probabilities."""

    def __init__(self, tiles: Tiles, model: ChanceModel, hallow: Swaps, evil: Swaps) -> None:
        self._tiles = tiles
        self._model = model
        self._hallowed, self._made_evil = id_map(hallow.blocks), id_map(evil.blocks)
        dice = Random(0)
        self._sizes = [
            max(round(_VS * each.probability), _FEWEST_OF_A_SCENARIO) for each in model.scenarios
        ]
        self._samples = [
            [np.array(dice.sample(range(SAMPLES), size), np.int32) for _stripe in range(2)]
            for size in self._sizes
        ]
        shares = [
            each.probability / size for each, size in zip(model.scenarios, self._sizes, strict=True)
        ]
        self._weights = np.repeat(shares, self._sizes)
        self.count: Count = cache(self._count)
        self._edges = cache(self._all_edges)

    def chance(self, happens: Any) -> float:
        """How likely something is, given whether it happens under each V."""
        return min(float((self._weights * happens).sum()), 1.0)

    def covered(self, sums: StepSums, *, evil: bool) -> Columns:
        """Under each V, the total of some values in the evil's path, or in the Hallow's."""
        lefts, rights = self._edges(evil)
        return sums.between(lefts[:, sums.steps], rights[:, sums.steps])

    def touching(self, box: Box, *, evil: bool) -> Mask:
        """Under each V, roughly whether that stripe passes through a box."""
        steps = slice(box.top // ROWS_PER_STEP, box.bottom // ROWS_PER_STEP + 1, _ROUGHLY)
        lefts, rights = self._edges(evil)
        touched = (lefts[:, steps] < box.right) & (rights[:, steps] > box.left)
        return np.asarray(touched.any(axis=1))

    def _all_edges(self, evil: bool) -> Columns:
        """`[left or right, V, step]`."""
        edges = [
            self._model.odds[each.evil if evil else each.hallow].edges(samples[evil], slice(None))
            for each, samples in zip(self._model.scenarios, self._samples, strict=True)
        ]
        return np.concatenate(edges, axis=1)

    def _count(self, tally: Tally) -> Columns:
        box = tally.box
        blocks = self._tiles.look_up(self._tiles.palette["block"], box)
        now = tally.weigh(blocks)
        totals = np.full(len(self._weights), now.sum(), np.int32)
        if box.is_empty or not any(odds.may_reach(box) for odds in self._model.odds.values()):
            return totals
        hallow = tally.weigh(self._hallowed[blocks]) - now
        evil = tally.weigh(self._made_evil[blocks]) - now
        both = tally.weigh(self._made_evil[self._hallowed[blocks]]) - now - hallow - evil
        both_sums = StepSums(both, box)
        alone_sums = [StepSums(change, box) for change in (hallow, evil)]

        parts = np.split(totals, np.cumsum(self._sizes)[:-1])
        for scenario, samples, part in zip(
            self._model.scenarios, self._samples, parts, strict=True
        ):
            spans = []
            for stripe, chosen, sums in zip(
                (scenario.hallow, scenario.evil), samples, alone_sums, strict=True
            ):
                if self._model.odds[stripe].may_reach(box):
                    spans.append(self._model.odds[stripe].edges(chosen, sums.steps))
                    part += sums.between(*spans[-1])
            if len(spans) == 2:
                lefts, rights = zip(*spans, strict=True)
                part += both_sums.between(np.maximum(*lefts), np.minimum(*rights))
        return totals
