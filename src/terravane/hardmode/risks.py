"""What the V puts at risk: places, and the big biomes."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from terravane.biomes.pockets import infected_ids, infected_records
from terravane.biomes.swaps import Swaps
from terravane.biomes.towns import Count, HomesAndPylons
from terravane.game.biomes import EVILS, Biome, Region, biome_tables
from terravane.game.ids import Block, id_table
from terravane.game.versions import GameVersion
from terravane.hardmode.aftermath import Aftermath
from terravane.hardmode.chances import ChanceModel, Touch
from terravane.hardmode.stripe import StepSums
from terravane.world.area import Area, Box, CoarseArea, Mask
from terravane.world.places import Place
from terravane.world.world import World

STRUCK_FROM = 0.01  # A stripe that covers this share of a biome has struck it.
_FINEST_SAMPLING, _ENOUGH_SAMPLES = 4, 100_000
_DIGITS = 4  # Of a chance in JSON.


@dataclass(frozen=True)
class PlaceRisk:
    place: Place
    hallow: float  # For a town, the chance that the stripe passes through some part of it.
    evil: float
    either: float  # The chance of being hit at all.
    homes_lost: float | None = None  # Towns: that evil makes a home invalid, as it usually then is.
    homes_surely_lost: float | None = None  # The same, whatever the furniture.
    pylon_works_now: bool | None = None
    pylon_stops: float | None = None

    @property
    def loss(self) -> float:
        """That a town loses a home, or a pylon stops working."""
        return self.homes_lost or self.pylon_stops or 0.0

    @property
    def harm(self) -> float:
        """The likeliest thing that hurts. The Hallow alone does not."""
        return max(self.evil, self.loss)

    @property
    def worst(self) -> float:
        return max(self.either, self.loss)

    def to_json(self) -> dict[str, Any]:
        data: dict[str, Any] = self.place.facts
        for key, value in vars(self).items():
            if isinstance(value, bool | float):
                data[key] = value if isinstance(value, bool) else round(value, _DIGITS)
        if npcs := self.place.npcs:
            data |= {"box": self.place.box._asdict(), "npcs": [npc.kind for npc in npcs]}
        return data


class RegionRisk(NamedTuple):
    """The outlook for the jungle, the snow or the desert."""

    name: str
    hallow: float  # The share of its area in the stripe's path, on average.
    evil: float
    converted: float | None  # The share of its own kinds of block, on average; not from a seed.
    chance_of_hallow: float  # That the stripe covers STRUCK_FROM of it, or more.
    chance_of_evil: float


class RegionSample:
    """What a forecast needs of the jungle, the snow or the desert."""

    def __init__(self, world: World, area: CoarseArea, stripe_bounds: Box) -> None:
        self.name, box = area.squares.name, area.box
        every = max(_FINEST_SAMPLING, math.isqrt(math.prod(box.shape) // _ENOUGH_SAMPLES))
        xs, ys = np.array(np.nonzero(area.sampled(every)), np.int32)
        self.xs, self.ys = every * xs + box.left, every * ys + box.top
        self.blocks = world.tiles.palette["block"][world.tiles.indices_at(self.xs, self.ys)]
        exposed = area.within(stripe_bounds)
        self.sums = StepSums(exposed.mask, exposed.box, rough=True)


class Outcomes(NamedTuple):
    """What may become of the tiles."""

    count: Count  # A tally's value in each outcome.
    chance: Callable[[Any], float]  # Of something, given whether it happens in each.


def place_risk(
    place: Place, touch: Touch, settled: HomesAndPylons, now: Count, outcomes: Outcomes
) -> PlaceRisk:
    homes, pylon = settled.of_place(place)

    def chance_of_losing_one(*, surely: bool) -> float:
        lost = [settled.is_lost(h, outcomes.count, whatever_the_furniture=surely) for h in homes]
        return outcomes.chance(np.any(lost, axis=0))

    if homes:
        usually, surely = chance_of_losing_one(surely=False), chance_of_losing_one(surely=True)
        return PlaceRisk(place, *touch, homes_lost=usually, homes_surely_lost=surely)
    if pylon:
        works = bool(settled.works(pylon, now))
        stops = outcomes.chance(~settled.works(pylon, outcomes.count)) if works else 0.0
        return PlaceRisk(place, *touch, pylon_works_now=works, pylon_stops=stops)
    return PlaceRisk(place, *touch)


def region_risk(
    region: RegionSample, game: GameVersion, model: ChanceModel, swaps: Sequence[Swaps]
) -> RegionRisk:
    """`swaps` are the Hallow's and the evil's."""
    chances, blocks = model.at(region.xs, region.ys), region.blocks
    own = own_blocks(region.name, game)[blocks]
    taken = sum(
        float(chance[own & id_table(each.blocks)[blocks]].sum())
        for chance, each in zip(chances, swaps, strict=True)
    )
    hallow, evil = (float(chance.mean()) for chance in chances)
    converted = taken / max(int(own.sum()), 1)
    if model.zone is not None:
        return RegionRisk(region.name, hallow, evil, converted, float(hallow >= STRUCK_FROM), 0.0)
    struck = model.covering(region.sums, STRUCK_FROM)
    return RegionRisk(region.name, hallow, evil, converted, *struck)


def region_as_struck(region: RegionSample, game: GameVersion, found: Aftermath) -> RegionRisk:
    """After the fact: a chance is 1 or 0, and `converted` is what is infected today."""
    hallow, evil = (
        float(stripe.holds_each(region.xs, region.ys).mean()) if stripe else 0.0
        for stripe in (found.hallow, found.evil)
    )
    own = region.blocks[own_blocks(region.name, game)[region.blocks]]
    converted = id_table(infected_ids(*Biome))[own].sum() / max(len(own), 1)
    struck = float(hallow >= STRUCK_FROM), float(evil >= STRUCK_FROM)
    return RegionRisk(region.name, hallow, evil, float(converted), *struck)


def evil_blocks_in(world: World, area: Area | CoarseArea) -> int:
    return world.tiles.count_in(infected_records(world.tiles, *EVILS), area)


def own_blocks(region: str, game: GameVersion) -> Mask:
    """An `id_table` of what a big biome is made of, infected or not."""
    if region == "jungle":  # Its other blocks are its plants, its hives and the Temple.
        grasses = Block.JUNGLE_GRASS, Block.CORRUPT_JUNGLE_GRASS, Block.CRIMSON_JUNGLE_GRASS
        return id_table(grasses)
    return id_table(biome_tables(game.era).biome.ids[Region(region)])
