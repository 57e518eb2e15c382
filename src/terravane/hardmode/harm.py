"""What a player would lose to a stripe, so that the kindest of many can be picked."""

from collections.abc import Callable, Iterator, Sequence
from functools import cache, cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from terravane.biomes.swaps import stripe_swaps
from terravane.biomes.towns import HomesAndPylons, Tally, count_on
from terravane.game.biomes import Biome
from terravane.game.ids import Block, id_map, id_table
from terravane.game.versions import GameVersion
from terravane.hardmode.risks import STRUCK_FROM, own_blocks
from terravane.hardmode.scenarios import stripe_bounds
from terravane.hardmode.stripe import Columns, Edges, StepSums
from terravane.world.area import Area, Mask
from terravane.world.places import REGIONS, places, region
from terravane.world.world import World

# Losses are counted in homes. A pylon that stops working is one too.
_ALL_TO_EVIL, _ALL_TO_HALLOW = 2.0, 0.5  # A whole biome or area. The Hallow can be lived in.
_JUNGLE_STRUCK = 3.0  # On top: evil goes on to eat it, and turns its mud to dirt for good.
_PASSED_OVER = 0.1  # A town, a pylon or the spawn that is hit, even if it goes on working.
_CLOSE_CALL = 0.5  # All the surroundings of a home or pylon that was to be avoided.
_ONLY_TOUCHED = 0.01  # All of an area to avoid, where nothing in it converts.
_ASKED_FOR = 100  # What was to be avoided counts this many times.

Losses = NDArray[np.floating]


class Candidates(NamedTuple):
    """Stripes of one biome: their starts, and their edges `[stripe, step]` counted from those."""

    biome: Biome
    starts: Columns
    lefts: Edges
    rights: Edges

    def totals(self, sums: StepSums) -> Columns:
        return sums.between(self.lefts[:, sums.steps], self.rights[:, sums.steps], self.starts)


class _Stake(NamedTuple):
    """Tiles, and the loss if a stripe takes each share of them."""

    tiles: StepSums
    loss: Callable[[Losses], Losses]


class StripeStakes:
    """All that a world has to lose."""

    def __init__(
        self, world: World, game: GameVersion, avoid: Sequence[Area], spare: Sequence[Area]
    ) -> None:
        self._world, self._game, self._avoid, self._spare = world, game, avoid, spare
        self._bounds = stripe_bounds(world, game)
        self._settled = HomesAndPylons(world, game)
        self._now = cache(count_on(world.tiles))
        self._stakes: dict[Biome, list[_Stake]] = {}
        self._changes: dict[tuple[Tally, Biome], StepSums] = {}

    def judge(self, stripes: Candidates) -> tuple[Mask, Losses]:
        """For each stripe, whether it fails to avoid what it should, and all that it costs."""
        conflicts, losses = np.zeros(len(stripes.starts), np.bool_), np.zeros(len(stripes.starts))
        for tiles in self._avoided_tiles:
            touched = stripes.totals(tiles) / max(tiles.total, 1)
            conflicts |= touched > 0
            losses += _ONLY_TOUCHED * touched
        if stripes.biome not in self._stakes:
            self._stakes[stripes.biome] = [s for s in self._find(stripes.biome) if s.tiles.total]
        for tiles, loss in self._stakes[stripes.biome]:
            losses += loss(stripes.totals(tiles) / tiles.total)
        for x, y, is_lost in self._homes_and_pylons(stripes):
            is_asked_for = any(area.holds(x, y) for area in self._avoid)
            conflicts |= is_lost & is_asked_for
            losses += is_lost * (_ASKED_FOR if is_asked_for else 1)
        return conflicts, losses

    def _homes_and_pylons(self, stripes: Candidates) -> Iterator[tuple[int, int, Mask]]:
        @cache
        def count(tally: Tally) -> Columns:
            key = tally, stripes.biome
            if key not in self._changes:
                self._changes[key] = self._change(*key)
            return np.asarray(self._now(tally) + stripes.totals(self._changes[key]))

        settled = self._settled
        for home in settled.homes:
            yield home.npc.home_x, home.npc.home_y, settled.is_lost(home, count)
        for pylon in settled.windows:
            if settled.works(pylon, self._now):
                yield pylon.x, pylon.y, np.logical_not(settled.works(pylon, count))

    def _change(self, tally: Tally, biome: Biome) -> StepSums:
        """What each tile adds to a tally when a stripe passes over it."""
        tiles, box = self._world.tiles, tally.box
        blocks = tiles.look_up(tiles.palette["block"], box)
        change = tally.weigh(id_map(self._swaps(biome))[blocks]) - tally.weigh(blocks)
        change *= Area.of_box(box).without(*self._spare).mask
        return StepSums(change, box)

    def _find(self, biome: Biome) -> Iterator[_Stake]:
        for area in self._avoid:
            yield self._land(area, biome, is_asked_for=True)
        for area in self._other_regions:
            yield self._land(area, biome, is_asked_for=False)
        for place in places(self._world):
            if place.kind != "dungeon":
                yield _Stake(self._sums(Area.of_box(place.box)), lambda s: _PASSED_OVER * (s > 0))
        # Plants turn with their ground, so a home that seems just to hold may not.
        homes, windows = self._settled.surroundings(self._avoid)
        for box in windows if biome is Biome.HALLOW else (*windows, *homes):
            yield _Stake(self._sums(Area.of_box(box)), lambda share: _CLOSE_CALL * share)

    def _land(self, area: Area, biome: Biome, *, is_asked_for: bool) -> _Stake:
        is_evil = biome is not Biome.HALLOW
        taken = id_table(self._swaps(biome))
        taken[Block.JUNGLE_GRASS] = is_evil  # Before 1.4.4 it is not converted, but it is doomed.
        if area.name in REGIONS:
            taken &= own_blocks(area.name, self._game)
        doom = _JUNGLE_STRUCK if is_evil and area.name == "jungle" else 0

        def loss(share: Losses) -> Losses:
            is_struck = share >= STRUCK_FROM
            lost = (_ALL_TO_EVIL if is_evil else _ALL_TO_HALLOW) * share + doom * is_struck
            return _ASKED_FOR * lost if is_asked_for else lost * is_struck

        tiles = self._world.tiles
        held = tiles.look_up(taken[tiles.palette["block"]], area.box) & area.mask
        return _Stake(self._sums(Area(area.box, held), rough=area.name in REGIONS), loss)

    def _swaps(self, biome: Biome) -> dict[int, int]:
        return dict(stripe_swaps(biome, self._game.era).storable_in(self._world.format).blocks)

    def _sums(self, area: Area, *, rough: bool = False) -> StepSums:
        exposed = area.within(self._bounds).without(*self._spare)
        return StepSums(exposed.mask, exposed.box, rough=rough)

    @cached_property
    def _avoided_tiles(self) -> list[StepSums]:
        return [self._sums(area) for area in self._avoid]

    @cached_property
    def _other_regions(self) -> list[Area]:
        avoided = {area.name for area in self._avoid}
        return [region(self._world, name) for name in REGIONS if name not in avoided]
