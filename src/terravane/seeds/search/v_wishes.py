"""Wishes about the V. Each gives its doubt, the chance that it fails, in two ways.

`doubt` is exact, for one seed. `doubts` is a hopeful table for the sieve: by the start of one
stripe, and by the stretch of the world in which the seed anchors a biome.
"""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache

import numpy as np
from numpy.typing import NDArray

from terravane.game.biomes import Biome
from terravane.game.misc import misc_tables
from terravane.game.units import FEET_PER_TILE
from terravane.hardmode.scenarios import Scenario, StripeRange
from terravane.hardmode.seed_odds import Target, sampled_edges, sampled_rows, sampled_starts
from terravane.hardmode.stripe import Side
from terravane.seeds.replay import FIRST_REPLAYED, terrain_rules
from terravane.seeds.search.reach import striking_chances
from terravane.seeds.search.wish import Crossing, SeedWish
from terravane.seeds.sketch import Sketch
from terravane.words import percent

STRIPES = {"hallow": Biome.HALLOW, "evil": Biome.CORRUPTION}  # Either evil has the same stripe.

Doubts = NDArray[np.float64]


@dataclass(frozen=True)
class VWish(ABC):
    wish: SeedWish
    most_doubt: float

    @property
    @abstractmethod
    def met(self) -> str:
        """Such as "the evil misses the jungle"."""

    @property
    def wanted(self) -> str:
        """The same, before a seed is found."""
        return self.met

    @property
    def biome(self) -> str | None:
        """The one whose place it turns on."""
        return None

    @abstractmethod
    def doubt(self, sketch: Sketch, possible: Sequence[Scenario]) -> float: ...

    @abstractmethod
    def doubts(self, name: str, stripe: StripeRange, dungeon_on_left: bool) -> Doubts:
        """`[stretch, start]`, or what broadcasts to that, for the stripe of this name."""


@dataclass(frozen=True)
class _HallowSide(VWish):
    side: Side

    @property
    def met(self) -> str:
        return f"the Hallow is in the {self.side.compass}"

    def doubt(self, sketch: Sketch, possible: Sequence[Scenario]) -> float:
        return sum(each.probability for each in possible if each.hallow.side is not self.side)

    def doubts(self, name: str, stripe: StripeRange, dungeon_on_left: bool) -> Doubts:
        return np.full((1, 1), float(name == "hallow" and stripe.side is not self.side))


@dataclass(frozen=True)
class _FarFromSpawn(VWish):
    feet: int

    @property
    def met(self) -> str:
        return f"the V lands over {self.feet:,}' from the spawn"

    def doubt(self, sketch: Sketch, possible: Sequence[Scenario]) -> float:
        near = (
            each.probability * (self._clearances(stripe, sampled_starts(stripe)) < 0).mean()
            for each in possible
            for stripe in (each.hallow, each.evil)
        )
        return min(float(sum(near)), 1.0)

    def doubts(self, name: str, stripe: StripeRange, dungeon_on_left: bool) -> Doubts:
        if name == "hallow":  # The seed settles its width, which may be the least.
            stripe = replace(stripe, widths=stripe.widths[:1])
        clearances = self._clearances(stripe, np.array(stripe.starts, np.int32)[:, None])
        return np.asarray((clearances < 0).mean(axis=1)[None])

    def _clearances(self, stripe: StripeRange, starts: NDArray[np.int32]) -> NDArray[np.float64]:
        """In feet, beyond what is asked.

        A stripe nears the spawn as it goes down, so this is taken at the lowest that ground can be.
        That way the wish needs no replay of the land, and holds whatever the land is.
        """
        width, height = misc_tables().world_sizes[self.wish.size]
        ground = terrain_rules(self.wish.size, FIRST_REPLAYED)["lowest"]
        row = np.searchsorted(sampled_rows(height), ground)
        lefts, rights = sampled_edges(stripe.side, stripe.widths, height)
        inner = starts + (rights if stripe.side is Side.LEFT else lefts)[:, row]
        return np.asarray(FEET_PER_TILE * stripe.side.lean * (width / 2 - inner) - self.feet)


@dataclass(frozen=True)
class _Crosses(VWish):
    crossing: Crossing

    @property
    def met(self) -> str:
        return f"{self.crossing.doing} the {self.biome}"

    @property
    def biome(self) -> str:
        return self.crossing.biome

    def doubt(self, sketch: Sketch, possible: Sequence[Scenario]) -> float:
        guesses = sketch.land and getattr(sketch.land, self.biome)
        if not guesses:
            return 1.0
        chance = Target(guesses, sketch.height).odds(possible, STRIPES[self.crossing.stripe]).chance
        return 1 - chance if self.crossing.hits else chance

    def doubts(self, name: str, stripe: StripeRange, dungeon_on_left: bool) -> Doubts:
        if name != self.crossing.stripe:
            return np.zeros((1, 1))
        hits = self.crossing.hits
        chances = striking_chances(self.wish, self.biome, dungeon_on_left, stripe, hoped_for=hits)
        return 1 - chances if hits else chances


@dataclass(frozen=True)
class JungleAtLowRisk(_Crosses):
    """The evil misses the jungle, with a limit of its own, which means something in any version."""

    @property
    def wanted(self) -> str:
        return f"the evil's chance of hitting the jungle is at most {percent(self.most_doubt)}"


@cache
def v_wishes(wish: SeedWish) -> tuple[VWish, ...]:
    """The cheap ones first."""
    hair = 1e-6  # Sums of chances are not exact, and 95% must count as 95%.
    most = 1 - wish.sure + hair
    found: list[VWish] = []
    if wish.hallow:
        found.append(_HallowSide(wish, most, wish.hallow))
    if wish.from_spawn:
        found.append(_FarFromSpawn(wish, most, wish.from_spawn))
    for crossing in wish.crossings:
        sure = wish.sure_of_a_hit if crossing.hits else wish.sure
        found.append(_Crosses(wish, 1 - sure + hair, crossing))
    if wish.jungle_risk is not None:
        misses = Crossing("evil", False, "jungle")
        found.append(JungleAtLowRisk(wish, wish.jungle_risk * (1 + hair), misses))
    return tuple(found)
