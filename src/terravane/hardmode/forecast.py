"""Where the V will land, and what it puts at risk."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import cached_property
from random import Random
from typing import Any, NamedTuple

import numpy as np

from terravane.areas.parsing import PositionLike, parse_positions
from terravane.biomes.swaps import Swaps, stripe_swaps
from terravane.biomes.towns import Count, HomesAndPylons, count_on
from terravane.errors import RefusedError
from terravane.game.biomes import Biome, biome_tables
from terravane.game.ids import Block, id_table
from terravane.game.versions import GameVersion
from terravane.hardmode.aftermath import Aftermath, find_v
from terravane.hardmode.chances import ChanceModel, Chances
from terravane.hardmode.scenarios import Scenario, Strike, scenarios, strike_of, stripe_bounds
from terravane.hardmode.stripe import Side
from terravane.hardmode.town_risks import SampledVs
from terravane.hardmode.zone import hallow_the_zone, hives_convert, zone_area, zone_swaps
from terravane.seeds.sketch import Sketch, terrain_of
from terravane.world.area import Area, Box, Coordinates, Mask
from terravane.world.places import REGIONS, Place, ground_rows, places, region
from terravane.world.world import World

SAFE_BELOW = 0.01
LIKELY_FROM = 0.05
_SHORTEST_SAFE_STRETCH = 25
_REGION_SAMPLING = 4


class ColumnRange(NamedTuple):
    """The columns from `first` to `last`."""

    first: int
    last: int


class Landing(NamedTuple):
    """Where one stripe of a scenario meets the ground."""

    x: int
    y: int
    range: ColumnRange  # Where its chance is at least LIKELY_FROM.


@dataclass(frozen=True)
class PlaceRisk:
    place: Place
    hallow: float  # For a town, the chance that the stripe passes through some part of it.
    evil: float
    homes_lost: float | None = None  # Towns: that evil makes a home invalid, as it usually then is.
    homes_surely_lost: float | None = None  # The same, whatever the furniture.
    pylon_works_now: bool | None = None
    pylon_stops: float | None = None

    @property
    def harm(self) -> float:
        """The likeliest thing that hurts. The Hallow alone does not."""
        return max(self.evil, self.homes_lost or 0, self.pylon_stops or 0)

    @property
    def worst(self) -> float:
        return max(self.hallow, self.harm)


class RegionRisk(NamedTuple):
    """Expected shares of the jungle, the snow or the desert."""

    name: str
    hallow: float  # Of its area, in the stripe's path.
    evil: float
    converted: float  # Of its own kinds of block.


@dataclass(frozen=True, eq=False)
class Forecast:
    """A forecast. Each part is worked out when it is first asked for."""

    world: World | Sketch
    game: GameVersion
    strike: Strike
    scenarios: tuple[Scenario, ...]  # Likeliest first. Empty where there is to be no V.
    spots: tuple[Place, ...] = field(default=(), repr=False)

    @property
    def terrain(self) -> World:
        return terrain_of(self.world)

    @property
    def hallow(self) -> Chances:
        """For each tile `[x, y]`, the chance that the Hallow stripe ends up covering it."""
        return self._everywhere[0]

    @property
    def evil(self) -> Chances:
        return self._everywhere[1]

    def chances(self, xs: Any, ys: Any, given: Scenario | None = None) -> tuple[Chances, Chances]:
        """Hallow's and evil's chances at `xs, ys`, which broadcast; in one scenario if `given`."""
        return self._model.at(xs, ys, given)

    def chances_over(
        self, columns: Coordinates, rows: Coordinates, given: Scenario | None = None
    ) -> tuple[Chances, Chances]:
        """The same for a grid `[column, row]`."""
        return self.chances(columns[:, None], rows[None, :], given)

    def chances_touching(self, box: Box) -> tuple[float, float]:
        """The chances that the Hallow and the evil reach some tile of a box."""
        return self._model.touching(box)

    @property
    def is_toss_up(self) -> bool:
        """Whether the seed says nothing, so that each stripe may as well be Hallow as evil."""
        return bool(self.scenarios) and not self.scenarios[0].seeded

    @property
    def zone(self) -> Area | None:
        """In a Don't dig up world, what the Hallow takes."""
        return self._model.zone

    @cached_property
    def aftermath(self) -> Aftermath | None:
        """In a world that is already in Hardmode, the V that it has."""
        return find_v(self.terrain, self.scenarios) if self.world.hardmode else None

    @cached_property
    def places(self) -> tuple[PlaceRisk, ...]:
        """The spots asked about, then the spawn, towns, pylons and the dungeon.

        In a world that has had its V, a chance is 1 or 0, by where that lies.
        """
        if self.aftermath and self.strike is Strike.V:
            return tuple(
                PlaceRisk(place, *self.aftermath.crossing(self.terrain.tiles, place.box))
                for place in (*self.spots, *places(self.terrain))
            )
        homes_and_pylons = HomesAndPylons(self.terrain, self.game)
        count, chance = (
            self._futures() if homes_and_pylons.homes else (count_on(self.terrain.tiles), float)
        )
        pylons = {(pylon.x, pylon.y): pylon for pylon in homes_and_pylons.windows}
        risks = []
        for place in (*self.spots, *places(self.terrain)):
            effects: dict[str, Any] = {}
            if homes := [home for home in homes_and_pylons.homes if home.npc in place.npcs]:
                for key, surely in (("homes_lost", False), ("homes_surely_lost", True)):
                    lost = [
                        homes_and_pylons.is_lost(h, count, whatever_the_furniture=surely)
                        for h in homes
                    ]
                    effects[key] = chance(np.any(lost, axis=0))
            if place.kind == "pylon":
                pylon = pylons[place.x, place.y]
                works = bool(homes_and_pylons.works(pylon, count_on(self.terrain.tiles)))
                stops = chance(~homes_and_pylons.works(pylon, count)) if works else 0.0
                effects = {"pylon_works_now": works, "pylon_stops": stops}
            risks.append(PlaceRisk(place, *self.chances_touching(place.box), **effects))
        return tuple(risks)

    @cached_property
    def regions(self) -> tuple[RegionRisk, ...]:
        """For those of the jungle, the snow and the desert that the world has."""
        risks = []
        for name in REGIONS:
            area = region(self.terrain, name)
            sampled = np.nonzero(area.mask[::_REGION_SAMPLING, ::_REGION_SAMPLING])
            if not len(sampled[0]):
                continue
            xs, ys = (
                np.int32(_REGION_SAMPLING) * at.astype(np.int32) + corner
                for at, corner in zip(sampled, area.box, strict=False)
            )
            hallow, evil = self.chances(xs, ys)
            blocks = self.terrain.tiles.at_each(xs, ys)["block"]
            taken = sum(
                chance * id_table(swaps.blocks)[blocks]
                for chance, swaps in zip((hallow, evil), self._swaps, strict=True)
            )
            own = _own_blocks(name, self.game)[blocks]
            converted = float(np.sum(taken * own)) / max(int(own.sum()), 1)
            risks.append(RegionRisk(name, float(hallow.mean()), float(evil.mean()), converted))
        return tuple(risks)

    @cached_property
    def safe_stretches(self) -> tuple[ColumnRange, ...]:
        """The ground whose chance of either stripe is under SAFE_BELOW."""
        hallow, evil = self.chances(np.arange(self.world.width), self._ground)
        stretches = _stretches(hallow + evil < SAFE_BELOW)
        return tuple(s for s in stretches if s.last - s.first + 1 >= _SHORTEST_SAFE_STRETCH)

    def landings(self, scenario: Scenario) -> tuple[Landing | None, Landing | None]:
        """For the Hallow and the evil; None for a stripe that misses the ground."""
        hallow, evil = self.chances(np.arange(self.world.width), self._ground, scenario)
        return self._landing(hallow), self._landing(evil)

    def _landing(self, chances: Chances) -> Landing | None:
        likely = np.flatnonzero(chances >= LIKELY_FROM)
        if not len(likely):
            return None
        x = round(float(np.average(likely, weights=chances[likely])))
        return Landing(x, int(self._ground[x]), ColumnRange(int(likely[0]), int(likely[-1])))

    def _futures(self) -> tuple[Count, Callable[[Any], float]]:
        if self.strike is Strike.V:
            futures = SampledVs(self.terrain.tiles, self._model, *self._swaps)
            return futures.count, futures.chance
        draft = self.terrain.tiles.draft()
        if self.zone is not None:
            hallow_the_zone(draft, self.zone, self.game)
        return count_on(draft), float

    @cached_property
    def _swaps(self) -> tuple[Swaps, Swaps]:
        if self.strike is Strike.ZONE:
            return zone_swaps(self.game), Swaps({}, {})
        hives = hives_convert(self.terrain.tiles, self.game)
        hallow, evil = (
            stripe_swaps(biome, self.game.era, hives=hives).storable_in(self.world.format)
            for biome in (Biome.HALLOW, self.world.evil)
        )
        return hallow, evil

    @cached_property
    def _model(self) -> ChanceModel:
        zone = zone_area(self.terrain, self.game, Random(0)) if self.strike is Strike.ZONE else None
        return ChanceModel(self.scenarios, stripe_bounds(self.world, self.game).height, zone)

    @cached_property
    def _ground(self) -> Coordinates:
        return ground_rows(self.terrain)

    @cached_property
    def _everywhere(self) -> tuple[Chances, Chances]:
        columns, rows = np.ogrid[self.terrain.tiles.box.slices]
        grids = self.chances(columns, rows)
        for grid in grids:
            grid.flags.writeable = False
        return grids


def forecast(
    world: World | Sketch,
    *,
    game: str | GameVersion | None = None,
    layout: str | None = None,
    restarted: bool = False,
    at: PositionLike | Iterable[PositionLike] = (),
) -> Forecast:
    """The outlook for the day that the Wall of Flesh dies. The same input gives the same answer.

    Up to 1.4.4 the game may take the dungeon to be on the left when it is not. `restarted` says
    that the game has been restarted since it last created a world, which makes that certain;
    `layout` ("left" or "right") fixes either. `at` adds spots to `Forecast.places`.
    """
    version = world.played_in(game)
    if isinstance(world, Sketch):
        world = world.for_game(version)
        _refuse_if_untold(world)
    strike = strike_of(world, version)
    side = None if layout is None else Side.parse(layout)
    possible = (
        scenarios(world, version, layout=side, restarted=restarted) if strike is Strike.V else []
    )
    spots = (Place.at("spot", "Your spot", *tile) for tile in parse_positions(world, at))
    return Forecast(world, version, strike, tuple(possible), tuple(spots))


def _refuse_if_untold(sketch: Sketch) -> None:
    if sketch.hardmode:
        raise RefusedError(
            'With the phrase "too easy" a world is in Hardmode from the start, so there is no V '
            "still to come. The seed does not tell where it lies; the world's file does."
        )
    if sketch.flag("remix") and not sketch.dungeon_known:
        raise RefusedError(
            "This seed gets no V: its Hallow takes the end of the world opposite the dungeon, "
            "which the seed's text does not tell. Give the world's file for more."
        )


def _own_blocks(name: str, game: GameVersion) -> Mask:
    # The jungle's other blocks are its plants, its hives and the Temple.
    return id_table(
        [Block.JUNGLE_GRASS] if name == "jungle" else biome_tables(game.era)["biome"]["ids"][name]
    )


def _stretches(mask: Mask) -> list[ColumnRange]:
    edges = np.flatnonzero(np.diff(mask, prepend=False, append=False)).reshape(-1, 2)
    return [ColumnRange(start, stop - 1) for start, stop in edges.tolist()]
