"""Where the V will land, and what it puts at risk."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from random import Random
from typing import Any

import numpy as np

from terravane.areas.parsing import (
    Edges,
    PositionLike,
    parse_edges,
    parse_position,
    parse_positions,
)
from terravane.biomes.swaps import Swaps, stripe_swaps
from terravane.biomes.towns import HomesAndPylons, count_on
from terravane.cores import on_both_cores
from terravane.errors import InputError, RefusedError
from terravane.game.biomes import Biome
from terravane.game.hardmode_rules import HARDMODE_RULES
from terravane.game.versions import GameVersion
from terravane.hardmode import risks
from terravane.hardmode.aftermath import Aftermath, FoundStripe, find_v, near_the_ground
from terravane.hardmode.chances import ChanceModel, Chances
from terravane.hardmode.forecast_json import forecast_json
from terravane.hardmode.ground import ColumnRange, Landing, span_of, stretches
from terravane.hardmode.hives import hives_convert
from terravane.hardmode.odds import OddsStore
from terravane.hardmode.risks import Outcomes, PlaceRisk, RegionRisk, RegionSample
from terravane.hardmode.sampled_vs import SampledVs
from terravane.hardmode.scenarios import (
    NO_V_TO_CHOOSE,
    Scenario,
    Strike,
    parse_starts,
    scenarios,
    strike_of,
    stripe_bounds,
)
from terravane.hardmode.seed_odds import region_of_a_seed
from terravane.hardmode.stripe import Side
from terravane.hardmode.zone import hallow_the_zone, zone_area, zone_swaps
from terravane.notices import Remedy
from terravane.seeds.sketch import Sketch, terrain_of
from terravane.world.area import Area, Box, CoarseArea, Coordinates
from terravane.world.places import (
    REGIONS,
    Place,
    coarse_region,
    ground_rows,
    places,
    worst_first,
)
from terravane.world.world import World

SAFE_BELOW = 0.01
LIKELY_FROM = 0.05
_SHORTEST_SAFE_STRETCH = 25
_BASE = Box(-30, -20, 31, 6)  # A few houses, round where the player stands.


@dataclass(frozen=True, eq=False)
class Forecast:
    """A forecast. Each part is worked out when it is first asked for."""

    world: World | Sketch
    game: GameVersion
    strike: Strike
    scenarios: tuple[Scenario, ...]  # Likeliest first. Empty where there is to be no V.
    spots: tuple[Place, ...] = field(default=(), repr=False)
    game_given: bool = True  # Else `game` is a guess from the file or the seed.
    base: Place | None = field(default=None, repr=False)
    # Where this is a "what if": the forecast that it is a part of, and which part.
    whole: "Forecast | None" = field(default=None, repr=False)
    narrowed_to: Scenario | None = field(default=None, repr=False)

    def given(self, scenario: Scenario) -> "Forecast":
        """The forecast if the V comes as in one of `scenarios`."""
        certain = replace(scenario, probability=1.0)
        return replace(self, scenarios=(certain,), whole=self.whole or self, narrowed_to=scenario)

    def with_starts(
        self,
        *,
        left_start: str | int | None = None,
        right_start: str | int | None = None,
        hallow: str | None = None,
    ) -> "Forecast":
        """The forecast for a V that starts there, with its Hallow on that side.

        What is not given stays as likely as it was. `start_ranges` tells what the game can do.
        """
        starts = parse_starts(self.world, left_start, right_start)
        side = Side.parse_if_given(hallow)
        if not (starts or side):
            return self
        if not self.scenarios or self.world.hardmode:
            raise RefusedError(NO_V_TO_CHOOSE)
        shares = defaultdict[Scenario, float](float)
        for scenario in self.scenarios:
            bent = scenario.bent(starts, side)
            any_width = replace(bent.hallow, widths=bent.evil.widths)
            alike = Scenario(0, any_width, bent.evil, self.scenarios[0].layout, seeded=False)
            shares[alike] += scenario.probability
        merged = [replace(each, probability=min(share, 1.0)) for each, share in shares.items()]
        merged.sort(key=lambda scenario: -scenario.probability)
        return replace(self, scenarios=tuple(merged), whole=self.whole or self, narrowed_to=None)

    @property
    def start_ranges(self) -> dict[Side, ColumnRange]:
        """The columns in which the game can start each stripe, at the top of the sky."""
        possible = (self.whole or self).scenarios
        starts = {side: [x for s in possible for x in s.on_side(side).start_x] for side in Side}
        return {side: ColumnRange(min(xs), max(xs)) for side, xs in starts.items() if xs}

    @property
    def terrain(self) -> World:
        return terrain_of(self.world)

    @property
    def evil_name(self) -> str:
        """Just "evil" for a seed that does not tell which."""
        is_unknown = isinstance(self.world, Sketch) and not self.world.evil_known
        return "evil" if is_unknown else self.world.evil.label

    @property
    def is_toss_up(self) -> bool:
        """Whether each stripe may as well be Hallow as evil."""
        on_the_left = sum(s.probability for s in self.scenarios if s.hallow.side is Side.LEFT)
        return bool(np.isclose(on_the_left, 1 / 2))

    @property
    def restarting_helps(self) -> bool:
        """Whether restarting the game would settle which side it takes the dungeon to be on."""
        is_open = len({scenario.layout for scenario in self.scenarios}) > 1
        return is_open and not HARDMODE_RULES[self.game.era].reads_own_dungeon

    @property
    def foretells(self) -> bool:
        """Whether anything is still to come whose place can be told."""
        return not self.world.hardmode and bool(self.scenarios or self.zone)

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

    def chance_of_a_hit(self, box: Box) -> float:
        """That the Hallow or the evil reaches some tile of a box."""
        return self._model.touching(box).either

    @cached_property
    def zone(self) -> Area | None:
        """In a Don't dig up world, what the Hallow takes, if its side is known."""
        if self.strike is not Strike.ZONE or not self._dungeon_known:
            return None
        return zone_area(self.terrain, self.game, Random(0))

    @cached_property
    def aftermath(self) -> Aftermath | None:
        """In a world that is already in Hardmode, the V that it has."""
        return find_v(self.terrain, self.scenarios) if self.world.hardmode else None

    @cached_property
    def places(self) -> tuple[PlaceRisk, ...]:
        """The spots asked about, then the base, the spawn, towns, pylons and the dungeon.

        In a world that has had its V, a chance is 1 or 0, by where that lies.
        """
        world = self.terrain
        known = [p for p in places(world) if p.kind != "dungeon" or self._dungeon_known]
        asked = *self.spots, *filter(None, [self.base]), *known
        if self.aftermath and self.strike is Strike.V:
            return tuple(PlaceRisk(p, *self.aftermath.crossing(world.tiles, p.box)) for p in asked)
        settled, now = HomesAndPylons(world, self.game), count_on(world.tiles)
        outcomes = self._outcomes() if settled.homes else Outcomes(now, float)
        return tuple(
            risks.place_risk(place, self._model.touching(place.box), settled, now, outcomes)
            for place in asked
        )

    @property
    def places_by_risk(self) -> list[PlaceRisk]:
        return worst_first(self.places, lambda risk: (risk.harm, risk.either))

    @cached_property
    def region_areas(self) -> dict[str, CoarseArea]:
        """Those of the jungle, the snow and the desert that the world has."""
        if self.whole:
            return self.whole.region_areas
        areas = {name: coarse_region(self.terrain, name) for name in REGIONS}
        return {name: area for name, area in areas.items() if not area.box.is_empty}

    @property
    def region_boxes(self) -> dict[str, Box]:
        """Where each of `regions` is; from a seed, its middling guess."""
        if isinstance(self.world, Sketch):
            return {biome.name: biome.box for biome in self.world.biomes}
        return {name: area.box for name, area in self.region_areas.items()}

    @cached_property
    def regions(self) -> tuple[RegionRisk, ...]:
        if isinstance(self.world, Sketch):
            biomes = self.world.biomes if self.scenarios else ()
            return tuple(region_of_a_seed(b, self.scenarios, self.world.height) for b in biomes)
        samples = self._region_samples
        if self.aftermath:
            return tuple(risks.region_as_struck(s, self.game, self.aftermath) for s in samples)
        risk = partial(risks.region_risk, game=self.game, model=self._model, swaps=self._swaps())
        return tuple(on_both_cores(risk, samples))

    @cached_property
    def evil_in_jungle(self) -> int:
        """How many evil blocks the jungle holds today."""
        if self.whole:
            return self.whole.evil_in_jungle
        return risks.evil_blocks_in(self.terrain, coarse_region(self.terrain, "jungle"))

    @cached_property
    def ground(self) -> Coordinates:
        """The top of the ground in each column."""
        return self.whole.ground if self.whole else ground_rows(self.terrain)

    @cached_property
    def safe_stretches(self) -> tuple[ColumnRange, ...]:
        """The ground whose chance of either stripe is under SAFE_BELOW."""
        hallow, evil = self.chances(np.arange(self.world.width), self.ground)
        safe = stretches(hallow + evil < SAFE_BELOW)
        return tuple(s for s in safe if s.last - s.first + 1 >= _SHORTEST_SAFE_STRETCH)

    def landings(self, scenario: Scenario) -> tuple[Landing | None, Landing | None]:
        """For the Hallow and the evil; None for a stripe that misses the ground."""
        hallow, evil = self.chances(np.arange(self.world.width), self.ground, scenario)
        return self._landing(hallow), self._landing(evil)

    @cached_property
    def landed(self) -> dict[FoundStripe, Landing | None]:
        """After the fact: where each stripe that was found meets the ground."""
        found: dict[FoundStripe, Landing | None] = {}
        columns = np.arange(self.world.width, dtype=np.int32)
        for stripe in self.aftermath.stripes if self.aftermath else ():
            span = span_of(near_the_ground(self.terrain, stripe).holds_each(columns, self.ground))
            found[stripe] = span and Landing(span.middle, int(self.ground[span.middle]), span)
        return found

    @cached_property
    def sampled_vs(self) -> SampledVs:
        """Where there is to be a V."""
        swaps = self._swaps(hives=hives_convert(self.terrain.tiles, self.game))
        return SampledVs(self.terrain.tiles, self._model, *swaps)

    def to_json(self) -> dict[str, Any]:
        return forecast_json(self)

    def _landing(self, chances: Chances) -> Landing | None:
        likely = chances >= LIKELY_FROM
        span = span_of(likely)
        if span is None:
            return None
        x = round(float(np.average(np.flatnonzero(likely), weights=chances[likely])))
        return Landing(x, int(self.ground[x]), span)

    def _outcomes(self) -> Outcomes:
        if self.strike is Strike.V:
            return Outcomes(self.sampled_vs.count, self.sampled_vs.chance)
        draft = self.terrain.tiles.draft()
        if self.zone is not None:
            hallow_the_zone(draft, self.zone, self.game)
        return Outcomes(count_on(draft), float)

    @property
    def _dungeon_known(self) -> bool:
        return not isinstance(self.world, Sketch) or self.world.dungeon_known

    def _swaps(self, *, hives: bool = False) -> tuple[Swaps, Swaps]:
        if self.strike is Strike.ZONE:
            return zone_swaps(self.game), Swaps({}, {})
        hallow, evil = (
            stripe_swaps(biome, self.game.era, hives=hives).storable_in(self.world.format)
            for biome in (Biome.HALLOW, self.world.evil)
        )
        return hallow, evil

    @cached_property
    def _region_samples(self) -> list[RegionSample]:
        if self.whole:
            return self.whole._region_samples
        world, bounds = self.terrain, stripe_bounds(self.world, self.game)
        return on_both_cores(lambda a: RegionSample(world, a, bounds), self.region_areas.values())

    @cached_property
    def _odds(self) -> OddsStore:
        if self.whole:
            return self.whole._odds
        return OddsStore(stripe_bounds(self.world, self.game).height)

    @cached_property
    def _model(self) -> ChanceModel:
        return ChanceModel(self.scenarios, self.zone, self._odds)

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
    base: PositionLike | None = None,
    jungle: Edges | None = None,
) -> Forecast:
    """The outlook for the day that the Wall of Flesh dies. The same input gives the same answer.

    Up to 1.4.4 the game may take the dungeon to be on the left when it is not. `restarted` says
    that the game has been restarted since it last created a world, which makes that certain;
    `layout` ("left" or "right") fixes either. `at` adds spots to `Forecast.places`, and `base` the
    player's home. `jungle` sharpens a seed's forecast: its two edges, as "1200 east to 2700 east".
    """
    version = world.played_in(game)
    dungeon_side = Side.parse_if_given(layout)
    if isinstance(world, Sketch):
        world = world.for_game(version)
        world = world.with_jungle(*parse_edges(world.layout, jungle)) if jungle else world
    elif jungle:
        raise InputError(
            "A world's file shows its jungle already.", Remedy("go by the file", jungle=None)
        )
    strike = strike_of(world, version)
    # A seed that starts in Hardmode tells nothing of its V.
    has_v = strike is Strike.V and not (isinstance(world, Sketch) and world.hardmode)
    possible = (
        scenarios(world, version, dungeon_side=dungeon_side, restarted=restarted) if has_v else []
    )
    spots = (Place.at("spot", "Your spot", *tile) for tile in parse_positions(world, at))
    home = None if base is None else _base(world, *parse_position(world, base))
    return Forecast(world, version, strike, tuple(possible), tuple(spots), game is not None, home)


def _base(world: World | Sketch, x: int, y: int) -> Place:
    box = _BASE.moved(x, y).within(Box(0, 0, world.width, world.height))
    return Place("base", "Your base", x, y, box)
