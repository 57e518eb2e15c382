"""A wish as tables for the kernels, which throw out most seeds by the cheapest test that can.

The first three draws come first, then the set-up, then the terrain. What is left is judged one seed
at a time, by the ordinary rules.
"""

from collections.abc import Iterator
from functools import cache, lru_cache
from itertools import count
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from terravane.aether.finding.sites import Search
from terravane.errors import RefusedError
from terravane.game.biomes import Biome
from terravane.game.hardmode_rules import SMALL_WORLD
from terravane.game.misc import misc_tables
from terravane.game.units import Layout, depth_words
from terravane.game.versions import GameVersion
from terravane.hardmode.scenarios import (
    HALLOW_SIDES,
    OPENING_DRAWS,
    Scenario,
    draw_of_start,
    scenarios,
)
from terravane.hardmode.stripe import Side
from terravane.notices import ASK, Remedy
from terravane.seeds import sieve_kernel
from terravane.seeds.ground_kernel import ROCK_STEP, SURFACE_BELOW_GROUND
from terravane.seeds.land import ORE_PAIRS, ores_of
from terravane.seeds.linear_kernel import sift_openings
from terravane.seeds.replay import FIRST_REPLAYED, setup_rules, terrain_rules
from terravane.seeds.search.candidate import FoundSeed, is_at_its_depth, judge
from terravane.seeds.search.reach import STRETCHES
from terravane.seeds.search.v_wishes import STRIPES, JungleAtLowRisk, VWish, v_wishes
from terravane.seeds.search.wish import SeedWish
from terravane.seeds.sketch import sketch_world
from terravane.words import percent

BLOCK = 1 << 15  # Seeds that go through the sieve together.
BLOCKS = (1 << 31) // BLOCK

# Work is counted and not timed, so that a search goes the same way on any computer. The unit is
# about a microsecond of a laptop's.
_WORK_OF_AN_OPENING, _WORK_OF_A_SETUP, _WORK_OF_A_SMALL_TERRAIN = 0.005, 0.2, 60
_WORK_OF_JUDGING = 2000
_TERRAINS_AT_ONCE = 64

_INNER, _OUTER, _COIN = OPENING_DRAWS


class Slice(NamedTuple):
    """A few milliseconds of a search."""

    tested: int  # Of the block's seeds, so far.
    work: float
    found: FoundSeed | None = None
    ends_block: bool = False


class Sieve:
    """Refuses a wish that its tables show no seed can meet."""

    def __init__(self, wish: SeedWish) -> None:
        self._wish = wish
        self._width, self._height = misc_tables().world_sizes[wish.size]
        self._choices = self._allowed_choices()
        # `[dungeon on the left, inner draw, outer draw, coin]`
        allowed = np.ones((2, *OPENING_DRAWS), np.bool_)
        allowed &= np.reshape(self._choices.any(axis=(1, 2)), (2, 1, 1, 1))
        if wish.asks_for_a_depth:
            allowed &= self._draws_at_that_depth()[:, None, None]
        biomes, doubts = [], []
        for each in v_wishes(wish):
            table = np.stack([self._excess_doubts(each, side) for side in (False, True)])
            allowed &= _may_hold(each, table)
            if each.biome:
                biomes.append(sieve_kernel.ANCHORED.index(each.biome))
                doubts.append(table)
        if not allowed.any():
            raise RefusedError(
                "No seed meets all of that at once, though each part can be had. Leave one out."
            )
        self._openings = (allowed[0] + 2 * allowed[1]).astype(np.uint8)
        self._biomes = np.array(biomes, np.int32)
        shape = len(doubts), 2, STRETCHES, _COIN, _INNER + _OUTER
        self._doubts = np.array(doubts, np.float32).reshape(shape)
        turns_on_the_side = (allowed[0] != allowed[1]).any()
        self._needs_setup = bool(biomes or turns_on_the_side or not self._choices.all())

    def sifted(self, block: int) -> tuple[NDArray[np.int32], float]:
        """The seeds of a block that pass all the tests that need no terrain, and the work."""
        seeds = np.empty(BLOCK, np.int32)
        seeds = seeds[: sift_openings(block * BLOCK, self._openings, seeds)]
        work = BLOCK * _WORK_OF_AN_OPENING
        if not (self._needs_setup and len(seeds)):
            return seeds, work
        tables = self._choices, self._openings, self._biomes, self._doubts
        rules = setup_rules(self._wish.size, self._wish.game.era)
        kept = sieve_kernel.sift_setups(seeds, rules, *tables)
        return seeds[:kept], work + len(seeds) * _WORK_OF_A_SETUP

    def slices(self, block: int) -> Iterator[Slice]:
        """The same ones, whoever runs them."""
        wish, first = self._wish, block * BLOCK
        seeds, work = self.sifted(block)
        for start in range(0, len(seeds), _TERRAINS_AT_ONCE):
            batch = seeds[start : start + _TERRAINS_AT_ONCE]
            passed = batch.tolist()
            if wish.asks_for_a_depth:
                work += len(batch) * _WORK_OF_A_SMALL_TERRAIN * self._width / SMALL_WORLD
                passed = self.at_their_depth(batch)
            for number in passed:
                yield Slice(number + 1 - first, work + _WORK_OF_JUDGING, judge(wish, number))
                work = 0
            if work:
                yield Slice(int(batch[-1]) + 1 - first, work)
                work = 0
        yield Slice(BLOCK, work, ends_block=True)

    def _allowed_choices(self) -> NDArray[np.uint8]:
        """`[dungeon on the left, Crimson, ores]`"""
        wish = self._wish
        sides = [wish.dungeon_side in (None, side) for side in (Side.RIGHT, Side.LEFT)]
        evils = [wish.evil in (None, evil) for evil in (Biome.CORRUPTION, Biome.CRIMSON)]
        ores = [set(wish.ores) <= set(ores_of(bits)) for bits in range(1 << len(ORE_PAIRS))]
        return np.array([[np.logical_and(s and e, ores) for e in evils] for s in sides], np.uint8)

    def _excess_doubts(self, each: VWish, dungeon_on_left: bool) -> NDArray[np.float64]:
        """`[stretch, coin, inner draw or outer draw]`. A seed's two entries sum to its excess."""
        table = np.zeros((STRETCHES if each.biome else 1, _COIN, _INNER + _OUTER))
        by_draw = table[:, :, :_INNER], table[:, :, _INNER:]
        possible = _scenarios_with(self._wish, dungeon_on_left)
        seeded = {scenario.layout: scenario.probability for scenario in possible if scenario.seeded}
        doubt = np.full((len(table), 1, 1), -each.most_doubt)
        # The random Vs hold every start on each side, so they also stand for the seed's own.
        for scenario in (scenario for scenario in possible if not scenario.seeded):
            coin = HALLOW_SIDES.index(scenario.hallow.side)
            for name, biome in STRIPES.items():
                stripe = scenario.stripe_of(biome)
                doubts = each.doubts(name, stripe, dungeon_on_left)
                doubt += scenario.probability * doubts.mean(axis=1)[:, None, None]
                draw = draw_of_start(stripe.side, scenario.layout)
                by_draw[draw][:, coin] += seeded.get(scenario.layout, 0) * doubts
        table[:, :, :_INNER] += doubt
        return table

    def _draws_at_that_depth(self) -> NDArray[np.bool_]:
        """Which first draws can put the Aether there, with the kindest layers that a world has."""
        rules = terrain_rules(self._wish.size, self._wish.game.era)
        low, high = int(rules["lowest"]), int(rules["highest"])
        thin = low + SURFACE_BELOW_GROUND, low + int(rules["thinnest"]) - ROCK_STEP
        thick = high + SURFACE_BELOW_GROUND, high + int(rules["thickest"]) + ROCK_STEP
        ranges = [
            (self._depth(*thin, draw / _INNER), self._depth(*thick, (draw + 1) / _INNER))
            for draw in range(_INNER)
        ]
        possible = np.array([is_at_its_depth(self._wish, *each) for each in ranges])
        if not possible.any():
            raise RefusedError(
                f"In a {self._wish.size} world the Aether is never above "
                f"{depth_words(ranges[0][0])}, nor below {depth_words(ranges[-1][1])}."
            )
        return possible

    def at_their_depth(self, seeds: NDArray[np.int32]) -> list[int]:
        kind = self._wish.size, self._wish.game.era
        layers = sieve_kernel.layers_of(seeds, setup_rules(*kind), terrain_rules(*kind))
        depths = (self._depth(*each) for each in layers)
        numbers = zip(seeds.tolist(), depths, strict=True)
        return [number for number, depth in numbers if is_at_its_depth(self._wish, depth)]

    def _depth(self, surface: int, rock: int, first_draw: float) -> int:
        """In feet, of the first site, whose row is the first thing drawn."""
        layout, top, rows = _first_zone(self._width, self._height, surface, rock, self._wish.game)
        return layout.feet_deep(top + int(first_draw * rows))


@lru_cache(maxsize=4)
def sieve_for(wish: SeedWish) -> Sieve:
    return Sieve(wish)


def _may_hold(each: VWish, excess: NDArray[np.float64]) -> NDArray[np.bool_]:
    """By the dungeon's side and the first three draws, wherever the biome lies."""
    inner, outer = excess[..., :_INNER], excess[..., _INNER:]
    if (inner.min(axis=-1) + outer.min(axis=-1)).min() > 0:
        if isinstance(each, JungleAtLowRisk):
            raise RefusedError(
                f"There is no seed where {each.wanted}.", Remedy("allow more", jungle_risk=ASK)
            )
        raise RefusedError(
            f"There is no seed where it is {percent(1 - each.most_doubt)} sure that {each.wanted}.",
            Remedy("settle for less", sure=ASK),
        )
    least = inner.min(axis=1)[..., :, None] + outer.min(axis=1)[..., None, :]
    return np.asarray(np.moveaxis(least <= 0, 1, -1))


@cache
def _first_zone(
    width: int, height: int, surface: int, rock: int, game: GameVersion
) -> tuple[Layout, int, int]:
    layout = Layout(width, height, surface, rock)
    box = Search(layout, True, game).zones()[0].box
    return layout, box.top, box.height


def _scenarios_with(wish: SeedWish, dungeon_on_left: bool) -> list[Scenario]:
    """Those of any seed with its dungeon on that side. Before 1.4.4, no seed tells the side."""
    sketches = (sketch_world(wish.seed(number), made_in=wish.game) for number in count())
    is_known = wish.game.era >= FIRST_REPLAYED
    sketch = next(s for s in sketches if s.dungeon_on_left == dungeon_on_left or not is_known)
    return scenarios(sketch, wish.game, restarted=wish.restarted)
