"""Before the Wall of Flesh: what is at stake, and what to do first."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from terravane.areas.parsing import PositionLike
from terravane.biomes.towns import HomesAndPylons
from terravane.defence.preparing.approach import DAYS
from terravane.defence.preparing.exposure import Exposure, Futures, PlaceChances
from terravane.defence.preparing.moves import Move, moves
from terravane.defence.preparing.shafts import ShaftStep, best_shafts
from terravane.errors import InputError, RefusedError
from terravane.game.biomes import Biome
from terravane.game.seeds import pick_random_seed
from terravane.game.versions import GameVersion
from terravane.hardmode.forecast import Forecast, forecast
from terravane.notices import ASK, Remedy
from terravane.world.places import Place, worst_first
from terravane.world.world import World

_SELDOM, _USUALLY = 0.2, 0.8


@dataclass(frozen=True, eq=False)
class Preparation:
    forecast: Forecast = field(repr=False)
    random_seed: int
    chances: tuple[PlaceChances, ...]  # With nothing dug. The worst first.
    shafts: tuple[ShaftStep, ...]  # Each saves the most, given those before it.
    moves: tuple[Move, ...]
    # Whether the evil will get into the jungle past every shaft, though the V is unlikely to.
    jungle_needs_a_barrier: bool

    @property
    def world(self) -> World:
        return self.forecast.terrain

    def to_json(self) -> dict[str, Any]:
        return {
            "name": self.world.name,
            "game": str(self.forecast.game),
            "random_seed": self.random_seed,
            "places": [each.to_json() for each in self.chances],
            "shafts": [step.to_json() for step in self.shafts],
            "moves": [move.to_json() for move in self.moves],
            "jungle_needs_a_barrier": self.jungle_needs_a_barrier,
        }


def plan_preparation(
    world: World,
    *,
    game: str | GameVersion | None = None,
    layout: str | None = None,
    restarted: bool = False,
    base: PositionLike | None = None,
    random_seed: int | None = None,
    progress: Callable[[], None] | None = None,
) -> Preparation:
    """The chances that each place is hit in the first ten days, and how to lower them.

    The first options are those of `forecast`. Without a `random_seed` the plan is the same every
    time. `progress` is called after each part of the work: twice for a place, once for a shaft.
    """
    if not isinstance(world, World):
        raise InputError("A seed does not tell your towns or the ground. Give the world's file.")
    if world.hardmode:
        raise RefusedError(
            "This world is already in Hardmode, so there is no fight left to prepare for.",
            Remedy("see where the V landed", task="forecast"),
            Remedy("plan a barrier against it", task="quarantine", protect=ASK),
        )
    the_forecast = forecast(world, game=game, layout=layout, restarted=restarted, base=base)
    return prepare_for(the_forecast, pick_random_seed(random_seed or 0), progress or (lambda: None))


def prepare_for(
    forecast: Forecast, random_seed: int = 0, tick: Callable[[], None] = lambda: None
) -> Preparation:
    """For the forecast of a world that is not yet in Hardmode."""
    world = forecast.terrain
    futures, settled = Futures(forecast, random_seed), HomesAndPylons(world, forecast.game)
    exposures: dict[tuple[Place, Biome], Exposure] = {}
    for exposure in futures.exposures():
        exposures[exposure.place, exposure.biome] = exposure
        tick()
    shafts = []
    for step in best_shafts(futures, [*exposures.values()], settled):
        shafts.append(step)
        tick()

    def with_every_shaft(place: Place, biome: Biome) -> float:
        savings = (s for step in shafts for s in step.savings if s[:2] == (place, biome))
        return min((s.behind[-1] for s in savings), default=exposures[place, biome].chances[-1])

    def of_place(evil: Exposure) -> PlaceChances:
        hallow = exposures.get((evil.place, Biome.HALLOW))
        hallowed = hallow.chances if hallow else (0.0,) * len(DAYS)
        return PlaceChances(evil.place, evil.chances, hallowed, evil.is_there)

    chances = (of_place(each) for each in exposures.values() if each.biome is not Biome.HALLOW)
    return Preparation(
        forecast,
        random_seed,
        tuple(worst_first(chances, lambda each: (*each.evil[::-1], each.hallow[-1]))),
        tuple(shafts),
        tuple(moves(futures, settled, with_every_shaft)),
        any(
            each.chances[0] < _SELDOM and with_every_shaft(place, biome) >= _USUALLY
            for (place, biome), each in exposures.items()
            if place.kind == "jungle"
        ),
    )
