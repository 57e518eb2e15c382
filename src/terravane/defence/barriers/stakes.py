"""What a barrier is for, by squares of 4 x 4 tiles: what it takes in, and what it leaves out."""

from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np

from terravane.areas.parsing import DEFAULT_MARGIN, Areas, parse_area
from terravane.defence.ahead import spread_in_columns
from terravane.defence.barriers.lattice import Lattice
from terravane.defence.barriers.prices import Prices
from terravane.defence.leaks.findings import union
from terravane.defence.leaks.jungle import clean_grass
from terravane.defence.leaks.report import LeakReport
from terravane.defence.reach import squares
from terravane.defence.reach.squares import Bits
from terravane.defence.reach.threat import Threat
from terravane.errors import RefusedError
from terravane.game.biomes import BIOMES_BY_NAME, EVILS, Biome
from terravane.notices import Remedy
from terravane.spread.cells import Trait
from terravane.spread.rules import Rules, spreads
from terravane.world.area import Area, Box, Coordinates, Mask, dilate
from terravane.world.flood import regions
from terravane.world.places import places, region
from terravane.world.world import World

DAYS_ALLOWED = 2
# The game rolls other dice. A longer run allows for those better than a wider margin does, since
# it adds the most where the infection is fastest.
_DAYS_SIMULATED = 2 * DAYS_ALLOWED
_MARGIN = 2  # Tiles from a trench's middle line, and so 4 from what it protects.
_FARTHEST = 128  # Columns that the infection gets in that time.
_OF_A_RING = 200  # Columns from what a ring goes around, within which infection matters to it.

_CONTAINABLE = BIOMES_BY_NAME | {"all": tuple(Biome)}

# Prices, in blocks dug. These are for each tile,
_GRASS, _DEAR_GRASS = 0.7, 2
_INFECTED = 8
_IN_A_SPECKS_WAY, _IN_A_PATCHS_WAY = 2, 6
# and these for each square.
_WHERE_THE_V_MAY_LAND = 0.5
_WHERE_IT_PROBABLY_WILL = 8
_A_HOME_COUNTS_IT = 2
_DEAREST_LAND = 2
_PROTECTED = 10_000

# These are shared out among their squares.
_A_PLACE = 1500
_ALL_LAND = 40_000

_LIKELY = 0.5
_LARGEST_SPECK = 40  # Blocks.
# A patch is shut in already if it can gain only so many times its squares, and so many more,
_ROOM_TO_GROW, _ROOM_OF_A_SPECK = 3, 400
_MOST_LAND_LOST = 0.3  # and no more than this share of the clean land.


class Front(NamedTuple):
    """Tiles that are infected or soon will be, and the price of each tile inside that is near."""

    xs: Coordinates
    ys: Coordinates
    price: float


@dataclass(frozen=True, eq=False, kw_only=True)
class Stakes:
    needed: Mask  # It must be inside.
    hoped_for: Mask  # It is worth going around, if that can be done cheaply enough.
    prices: Prices  # Of having a square inside.
    fronts: tuple[Front, ...] = ()
    pressing: Mask  # Work near this comes first.
    biomes: tuple[Biome, ...]  # What it has to stop.
    sealed: tuple[Box, ...] = ()  # Places that need no barrier, and must not come to.
    contains: bool = False  # Whether the inside is the infection's side.

    def prices_on(self, lattice: Lattice) -> Prices:
        """Of having each cell inside."""
        prices, areas = lattice.summed(self.prices), lattice.cell_areas
        for xs, ys, price in self.fronts:
            near = lattice.cells_near(xs, ys, _MARGIN)
            prices[near] += np.float32(price) * areas[near]
        return prices


class InfectionAhead:
    """The infection as it will be when the digging is done."""

    def __init__(self, threat: Threat) -> None:
        self.threat, self.world = threat, threat.world
        self._shape = squares.covering(self.world.tiles.box).shape

    def sources(self, world: World, biomes: tuple[Biome, ...]) -> Mask:
        """The records in the palette of the world, or of an edit of it, that spread `biomes`."""
        return self.threat.rules.each(world.tiles.palette, _spreading(biomes))

    def to_protect(self, cores: list[Area], biomes: tuple[Biome, ...]) -> Stakes:
        """Against all of `biomes`."""
        near = np.zeros(self.world.width, np.bool_)
        for core in cores:
            near[core.box.slices[0]] = True
        stakes = self._to_keep_out(biomes, dilate(near, _OF_A_RING + _FARTHEST, axis=0))
        needed = self._squares_of(*(core.grown(1, self.world.tiles.box) for core in cores))
        return replace(stakes, needed=needed)

    def to_save_the_jungle(self, jungle: Area, report: LeakReport) -> Stakes:
        """As much as pays of the clean grass that is in danger. The Hallow cannot take any."""
        stakes = self._to_keep_out(tuple(biome for biome in report.threats if biome in EVILS))
        prices, lost = stakes.prices, stakes.pressing
        if (chance := self.threat.chances.get(self.world.evil)) is not None:
            lost = lost | (chance >= _LIKELY)
            prices[chance >= _LIKELY] += _WHERE_IT_PROBABLY_WILL
        grass = np.bitwise_count(report.entered)
        grass[lost] = 0
        prices -= np.float32(_GRASS) * grass
        homes, windows = self.threat.homes_and_pylons.surroundings([jungle])
        prices[self._squares_of(*map(Area.of_box, (*homes, *windows))) & ~lost] -= _A_HOME_COUNTS_IT
        return replace(stakes, hoped_for=dilate(grass > 0, 4) & ~dilate(lost, 3), pressing=lost)

    def to_contain(
        self, contain: Areas | bool, protected: list[Area], *, spares_the_jungle: bool
    ) -> tuple[Stakes, tuple[Biome, ...], Mask]:
        """Also returns the biomes meant, and the squares open to what is shut in already."""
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
        meant = tuple(seeds)
        # Whatever else is shut in with it has to be held too.
        biomes = tuple(b for b in Biome if b in seeds or survey[spreads(b)].any())
        del survey, seeds, reach  # The simulation needs the room.
        columns = now.any(axis=1).repeat(squares.SIDE)[: world.width]
        soon = self._counted(*self._soon(meant, columns)) > 0
        for patch in regions(soon | now, diagonal=True):
            soon[patch] = now[patch].any()

        dear = self._squares_of(*(area.grown(squares.SIDE, world.tiles.box) for area in protected))
        homely = [
            with_ground_to_keep_clean(
                threat, Area.of_box(place.box).grown(DEFAULT_MARGIN, world.tiles.box)
            )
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
        pressing = dear | (grass > 0) | self._squares_of(*homely)
        stakes = Stakes(
            needed=needed,
            hoped_for=np.zeros_like(now),
            prices=prices,
            pressing=pressing,
            biomes=biomes,
            contains=True,
        )
        return stakes, meant, dilate(held, 1)

    def _to_keep_out(self, biomes: tuple[Biome, ...], columns: Mask | None = None) -> Stakes:
        """With nothing wanted inside as yet. Only in `columns` does it look ahead."""
        tiles = self.world.tiles
        now = tiles.find(self.sources(self.world, biomes))
        infected = np.zeros(tiles.width, np.bool_)
        infected[now[0]] = True
        xs, ys = np.concatenate([now, self._soon(biomes, infected, columns)], axis=1)
        blocks, infection = self._counted(*now), np.zeros(self._shape, np.bool_)
        places = xs // squares.SIDE * self._shape[1] + ys // squares.SIDE
        infection.ravel()[places] = True
        # A speck can be purified. The edge of a large patch moves on faster than that.
        specks = np.zeros_like(infection)
        for patch in regions(infection, diagonal=True):
            specks[patch] = blocks[patch].sum() <= _LARGEST_SPECK
        small = specks.take(places)
        fronts = (
            Front(xs[small], ys[small], _IN_A_SPECKS_WAY),
            Front(xs[~small], ys[~small], _IN_A_PATCHS_WAY),
        )
        prices = _INFECTED * blocks
        for biome in biomes:
            if biome in self.threat.landings:
                prices[self.threat.landings[biome]] += _WHERE_THE_V_MAY_LAND
        none = np.zeros_like(infection)
        return Stakes(
            needed=none,
            hoped_for=none,
            prices=prices,
            fronts=fronts,
            pressing=infection,
            biomes=biomes,
        )

    def _soon(
        self, biomes: tuple[Biome, ...], infected: Mask, columns: Mask | None = None
    ) -> tuple[Coordinates, Coordinates]:
        """What some biomes take from the `infected` columns, by the rules that hold now."""
        wanted = dilate(infected, _FARTHEST, axis=0)
        if columns is not None:
            wanted &= columns
        if not infected[wanted].any():
            return np.empty(0, np.int32), np.empty(0, np.int32)
        rules = Rules(self.world, self.threat.rules.game)
        events = spread_in_columns(self.world, rules, _DAYS_SIMULATED, wanted)
        taken = rules.having(_spreading(biomes))[events.new]
        return events.xs[taken], events.ys[taken]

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


def _spreading(biomes: tuple[Biome, ...]) -> Trait:
    return Trait(sum(map(spreads, biomes)))


def with_ground_to_keep_clean(threat: Threat, area: Area) -> Area:
    """With the ground that its homes and pylons count: evil that only comes near evicts an NPC.

    A Hallow Pylon needs the Hallow around it, so that is left outside.
    """
    settled = threat.homes_and_pylons
    homes, windows = settled.surroundings([area])
    hallowed = [window.box for pylon, window in settled.windows.items() if pylon.kind == "Hallow"]
    boxes: list[Box] = [*homes, *(box for box in windows if box not in hallowed)]
    return Area.union([area, *map(Area.of_box, boxes)])
