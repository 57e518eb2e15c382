"""What a barrier is for, by squares of 4 x 4 tiles: what it takes in, and what it leaves out."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from terravane.areas.parsing import DEFAULT_MARGIN, Areas, parse_area
from terravane.defence.ahead import spread_ahead
from terravane.defence.barriers.lattice import Prices
from terravane.defence.leaks.findings import union
from terravane.defence.leaks.jungle import clean_grass
from terravane.defence.leaks.report import LeakReport
from terravane.defence.reach import squares
from terravane.defence.reach.squares import Bits
from terravane.defence.reach.threat import Threat
from terravane.errors import RefusedError
from terravane.game.biomes import BIOMES_BY_NAME, EVILS, Biome
from terravane.notices import Remedy
from terravane.spread.rules import Rules, spreads
from terravane.world.area import Area, Box, Coordinates, Mask, dilate
from terravane.world.flood import regions
from terravane.world.places import places, region

DAYS_ALLOWED = 2

_CONTAINABLE = BIOMES_BY_NAME | {"all": tuple(Biome)}

# Prices, in blocks dug. These are for each tile,
_GRASS, _DEAR_GRASS = 0.6, 2
_INFECTED = 8
# and these for each square.
_IN_A_SPECK, _IN_A_LARGE_PATCH = 20, 100
_WHERE_THE_V_MAY_LAND = 0.5
_WHERE_IT_PROBABLY_WILL = 8
_A_HOME_COUNTS_IT = 2
_DEAREST_LAND = 2
_PROTECTED = 10_000

# These are shared out among their squares.
_A_PLACE = 1500
_ALL_LAND = 40_000

_LIKELY = 0.5
_WITHIN_DAYS = 50  # Squares. From further off, no infection gets to a ring in time.
_SHARE_BESIDE = 0.4
_LARGEST_SPECK = 40  # Squares.
# A patch is shut in already if it can gain only so many times its squares, and so many more,
_ROOM_TO_GROW, _ROOM_OF_A_SPECK = 3, 400
_MOST_LAND_LOST = 0.3  # and no more than this share of the clean land.


@dataclass(frozen=True, eq=False)
class Stakes:
    needed: Mask  # It must be inside.
    hoped_for: Mask  # It is worth going around, if that can be done cheaply enough.
    prices: Prices  # Of having a square inside.
    pressing: Mask  # Work near this comes first.
    biomes: tuple[Biome, ...]  # What it has to stop.
    contains: bool  # Whether the inside is the infection's side.


class InfectionAhead:
    """The infection as it will be when the digging is done."""

    def __init__(self, threat: Threat) -> None:
        self.threat, self.world = threat, threat.world
        self._shape = squares.covering(self.world.tiles.box).shape

    def to_protect(self, cores: list[Area], biomes: tuple[Biome, ...]) -> Stakes:
        """Against all of `biomes`."""
        needed = self._squares_of(*(core.grown(1, self.world.tiles.box) for core in cores))
        prices, infection = self._of_shutting_in(biomes, needed)
        return Stakes(needed, np.zeros_like(needed), prices, infection, biomes, contains=False)

    def to_save_the_jungle(self, jungle: Area, report: LeakReport) -> Stakes:
        """As much as pays of the clean grass that is in danger. The Hallow cannot take any."""
        world = self.world
        evils = tuple(biome for biome in report.threats if biome in EVILS)
        prices, lost = self._of_shutting_in(evils, None)
        if (chance := self.threat.chances.get(world.evil)) is not None:
            lost = lost | (chance >= _LIKELY)
            prices[chance >= _LIKELY] += _WHERE_IT_PROBABLY_WILL
        grass = np.bitwise_count(report.entered & clean_grass(report.world, jungle))
        grass[lost] = 0
        prices -= np.float32(_GRASS) * grass
        homes, windows = self.threat.homes_and_pylons.surroundings([jungle])
        prices[self._squares_of(*map(Area.of_box, (*homes, *windows))) & ~lost] -= _A_HOME_COUNTS_IT
        hoped_for = dilate(grass > 0, 4) & ~dilate(lost, 3)
        return Stakes(np.zeros_like(lost), hoped_for, prices, lost, evils, contains=False)

    def to_contain(
        self, contain: Areas | bool, protected: list[Area], *, spares_the_jungle: bool
    ) -> tuple[Stakes, Mask]:
        """Also returns the squares that the infection which is shut in already can reach."""
        threat, world = self.threat, self.world
        name = "all" if isinstance(contain, bool) else contain
        named = _CONTAINABLE.get(name.strip().lower()) if isinstance(name, str) else None
        survey = threat.survey(world.tiles)
        where = survey.inner if named else survey.pack(parse_area(world, name))
        seeds = {biome: threat.seeds(survey, biome) & where for biome in named or Biome}
        seeds = {biome: bits for biome, bits in seeds.items() if bits.any()}
        if not seeds:
            raise RefusedError(
                "There is no such infection to contain.", Remedy("see what there is", task="info")
            )
        now = np.logical_or.reduce([bits > 0 for bits in seeds.values()])
        reach = union(survey.reach(biome, bits, 0 * bits).tiles for biome, bits in seeds.items())
        held, land = np.zeros_like(now), survey.ground > 0
        most = _MOST_LAND_LOST * np.count_nonzero(land & ~now)
        for patch in regions(reach > 0, diagonal=True):
            has = np.count_nonzero(now[patch])
            held[patch] = len(patch[0]) - has <= min(_ROOM_TO_GROW * has + _ROOM_OF_A_SPECK, most)
        soon = self._counted(*self._soon(tuple(seeds))) > 0
        for patch in regions(soon | now, diagonal=True):
            soon[patch] = now[patch].any()

        dear = self._squares_of(*(area.grown(squares.SIDE, world.tiles.box) for area in protected))
        homely = [
            with_room_to_live(threat, Area.of_box(place.box).grown(DEFAULT_MARGIN, world.tiles.box))
            for place in places(world)
            if place.kind != "dungeon"
        ]
        grass = np.bitwise_count(clean_grass(world, region(world, "jungle")))
        prices: Any = (
            np.float32(min(_ALL_LAND / max(land.sum(), 1), _DEAREST_LAND)) * land
            + np.float32(_DEAR_GRASS if spares_the_jungle else _GRASS) * grass
        )
        for area in homely:
            spot = self._squares_of(area)
            prices[spot] += _A_PLACE / spot.sum()
        prices[dear] = _PROTECTED
        needed = dilate((now | soon) & ~held, 1) & ~dilate(dear, 4)
        # Whatever else is shut in with it has to be held too.
        biomes = tuple(b for b in Biome if b in seeds or survey[spreads(b)].any())
        pressing = dear | (grass > 0) | self._squares_of(*homely)
        stakes = Stakes(needed, np.zeros_like(now), prices, pressing, biomes, contains=True)
        return stakes, dilate(held, 1)

    def _of_shutting_in(
        self, biomes: tuple[Biome, ...], ringed: Mask | None
    ) -> tuple[Prices, Mask]:
        """The price of each square's infection, and the squares that have any, or soon will."""
        tiles, rules = self.world.tiles, self.threat.rules
        sources = np.zeros(len(tiles.palette), np.bool_)
        for biome in biomes:
            sources |= rules.each(tiles.palette, spreads(biome))
        prices = _INFECTED * self._counted(*tiles.find(sources))
        infection = prices > 0
        if ringed is None or infection[dilate(ringed, _WITHIN_DAYS)].any():
            infection |= self._counted(*self._soon(biomes)) > 0
        # A speck can be purified. The edge of a large patch moves on faster than that.
        large = np.zeros_like(infection)
        for patch in regions(infection, diagonal=True):
            large[patch] = len(patch[0]) > _LARGEST_SPECK
        for where, price in ((infection, _IN_A_SPECK), (large, _IN_A_LARGE_PATCH)):
            prices[where] += price
            prices[dilate(where, 1)] += price * _SHARE_BESIDE
        for biome in biomes:
            if biome in self.threat.landings:
                prices[self.threat.landings[biome]] += _WHERE_THE_V_MAY_LAND
        return prices, infection

    def _soon(self, biomes: tuple[Biome, ...]) -> tuple[Coordinates, Coordinates]:
        xs, ys, kinds = self._spread
        taken = np.zeros(len(kinds), np.bool_)
        for biome in biomes:
            taken |= self.threat.rules.having(spreads(biome))[kinds]
        return xs[taken], ys[taken]

    @cached_property
    def _spread(self) -> tuple[Coordinates, Coordinates, Coordinates]:
        """By the rules that hold in the world now."""
        events = spread_ahead(self.world, Rules(self.world, self.threat.rules.game))
        return events.xs, events.ys, events.new

    def _counted(self, xs: Coordinates, ys: Coordinates) -> Prices:
        counts, one = np.zeros(self._shape, np.float32), np.float32(1)
        np.add.at(counts.ravel(), xs // squares.SIDE * self._shape[1] + ys // squares.SIDE, one)
        return counts

    def _squares_of(self, *areas: Area) -> Mask:
        bits: Bits = np.zeros(self._shape, np.uint16)
        for area in areas:
            part = squares.covering(area.box)
            bits[part.slices] |= squares.pack(area, squares.tiles_of(part))
        return bits > 0


def with_room_to_live(threat: Threat, area: Area) -> Area:
    """With the ground that its homes and pylons count: evil that only comes near evicts an NPC.

    A Hallow Pylon needs the Hallow around it, so that is left outside.
    """
    settled = threat.homes_and_pylons
    homes, windows = settled.surroundings([area])
    hallowed = [window.box for pylon, window in settled.windows.items() if pylon.kind == "Hallow"]
    boxes: list[Box] = [*homes, *(box for box in windows if box not in hallowed)]
    return Area.union([area, *map(Area.of_box, boxes)])
