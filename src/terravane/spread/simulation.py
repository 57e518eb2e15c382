"""How the infection grows over the days, and when it reaches what."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property, partial
from itertools import zip_longest
from typing import Any

import numpy as np
from numpy.typing import NDArray

from terravane.biomes.dryad import Dryad
from terravane.cores import beside
from terravane.errors import InputError
from terravane.game.biomes import Biome
from terravane.game.seeds import LARGEST_SEED, pick_random_seed
from terravane.game.units import MINUTES_PER_DAY
from terravane.game.versions import GameVersion
from terravane.hardmode.plan import HardmodePlan, plan_hardmode
from terravane.spread import sifting_kernel
from terravane.spread.cells import Changes, Trait
from terravane.spread.rules import Rules
from terravane.spread.run import Run
from terravane.spread.timelines import (
    PlaceTimeline,
    RunOutcome,
    RunRecorder,
    WatchedPlaces,
    timelines_of,
)
from terravane.world.area import Box
from terravane.world.world import World

MOST_DAYS = 10_000
MOST_RUNS = 200
NEVER = -1

_DAYS_AT_ONCE = 10

Places = NDArray[np.uint32]  # In the flattened grid.


@dataclass(frozen=True, eq=False)
class SpreadSimulation:
    """Some runs of the simulation. `start`, `arrival`, `dryad` and `world` are the first run's."""

    start: World  # On day 0: with its V, if one was asked for.
    game: GameVersion
    random_seed: int
    days: int
    dryad_by_run: tuple[tuple[Dryad, ...], ...] = field(repr=False)
    # The spawn, each town and pylon, the dungeon and the jungle.
    timelines: tuple[PlaceTimeline, ...]
    the_v: HardmodePlan | None = field(repr=False)  # If the first run began with one.
    _first_run: Run = field(repr=False)
    _infected_by_day: Sequence[Places] = field(repr=False)

    @property
    def before(self) -> World:
        """The world as it was given."""
        return self.the_v.before if self.the_v else self.start

    @property
    def runs(self) -> int:
        return len(self.dryad_by_run)

    @property
    def dryad(self) -> tuple[Dryad, ...]:
        """Her figures on day 0, and at the end of each day."""
        return self.dryad_by_run[0]

    @property
    def rules(self) -> Rules:
        return self._first_run.rules

    @cached_property
    def arrival(self) -> NDArray[np.int16]:
        """`[x, y]`: the day in which a tile was first infected; 0 if at the start, else NEVER."""
        tiles, reached = self.start.tiles, self.days_reached()
        infected = self.rules.each(tiles.palette, Trait.INFECTED)
        arrival = tiles.look_up(np.where(infected, 0, NEVER).astype(np.int16))
        np.copyto(arrival, reached, casting="unsafe", where=reached > 0)
        arrival.flags.writeable = False
        return arrival

    def days_reached(self) -> NDArray[np.unsignedinteger]:
        """`arrival` with 0 for NEVER too, which up to 255 days takes half the room."""
        tiles = self.start.tiles
        was_pure = ~self.rules.each(tiles.palette, Trait.INFECTED)
        reached = np.zeros(tiles.grid.shape, np.min_scalar_type(self.days))
        for day in range(self.days, 0, -1):  # The first is written last.
            places = self._infected_by_day[day - 1]
            reached.put(places, was_pure.take(tiles.grid.take(places)) * day)
        return reached

    def blocks(self, box: Box) -> NDArray[np.int16]:
        """The ids of the infected blocks in a box at the end, without the cost of `world`."""
        return self._first_run.blocks(box)

    @cached_property
    def world(self) -> World:
        """The world at the end. Unless the walls were simulated, that takes the run again."""
        run = self._first_run
        if not run.has_walls:
            run = Run(self.start, self.rules, self.random_seed, before_the_v=run.before_the_v)
            for stretch in _stretches(self.days):
                run.advance_in_steps(1, stretch)
        return run.result()

    def percent_range(self, biome: Biome, day: int) -> tuple[int, int]:
        """The least and the most that the Dryad says on a day, over all the runs."""
        percents = [run[day].percent(biome) for run in self.dryad_by_run]
        return min(percents), max(percents)

    def to_json(self) -> dict[str, Any]:
        return {
            "name": self.start.name,
            "game": str(self.game),
            "random_seed": self.random_seed,
            "days": self.days,
            "hours": hours_of_play(self.days),
            "runs": self.runs,
            "hardmode": self.start.hardmode,
            "frozen": self.rules.frozen,
            "dryad": self.dryad[-1].percentages,
            "dryad_by_day": [
                {
                    "day": day,
                    **first.percentages,
                    "range": {biome.value: self.percent_range(biome, day) for biome in Biome},
                }
                for day, first in enumerate(self.dryad)
            ],
            "places": [timeline.to_json() for timeline in self.timelines],
        }


def hours_of_play(days: int) -> float:
    return round(days * MINUTES_PER_DAY / 60, 1)


def simulate_spread(
    world: World,
    days: int,
    *,
    runs: int = 1,
    hardmode: bool | HardmodePlan = False,
    layout: str | None = None,
    allow_modded: bool = False,
    walls: bool = False,
    game: str | GameVersion | None = None,
    random_seed: int | None = None,
    progress: Callable[[], None] | None = None,
) -> SpreadSimulation:
    """Plays `days` in-game days of spread, `runs` times, with nobody digging or building.

    With `hardmode`, a world that is not yet in it starts each run with a V of its own, in the
    `layout` that `start_hardmode` takes. If it has mods, `start` and `world` can then be saved only
    with `allow_modded`. Given this world's `plan_hardmode` in place of True, every run has that V.
    Walls affect nothing but the `world` at the end; `walls` saves time if that will be wanted.
    `progress` is called once for every day of every run, a few days at a time.
    """
    for name, number, most in (("days", days, MOST_DAYS), ("runs", runs, MOST_RUNS)):
        if not isinstance(number, int | np.integer) or not 1 <= number <= most:
            raise InputError(f"The {name} must be a whole number from 1 to {most:,}, not {number}.")
    if isinstance(hardmode, HardmodePlan) and hardmode.before is not world:
        raise InputError("That V was planned for another world.")
    version = world.played_in(game)
    random_seed = pick_random_seed(random_seed)
    watched = cache(lambda: WatchedPlaces(world, version))

    def begin(number: int) -> tuple[Run, HardmodePlan | None]:
        seed = (random_seed + number) % (LARGEST_SEED + 1)
        the_v = hardmode if isinstance(hardmode, HardmodePlan) else None
        if hardmode and not (the_v or world.hardmode):
            the_v = plan_hardmode(
                world, game=version, layout=layout, random_seed=seed, allow_modded=allow_modded
            )
        start, before = (the_v.after, world.tiles) if the_v else (world, None)
        rules = Rules(start, version)
        return Run(start, rules, seed, walls=walls and number == 0, before_the_v=before), the_v

    def play(run: Run, infected_by_day: list[Places] | None = None) -> RunOutcome:
        # The run keeps a stretch ahead of the recorder, on the second core.
        stretches = _stretches(days)
        coming: Callable[[], Any] = beside(partial(run.advance_in_steps, 1, stretches[0]))
        recorder = RunRecorder(watched(), run.world, run.rules)
        run.world.tiles.fold(world.tiles)  # The run has cells of its own.
        for stretch, following in zip_longest(stretches, stretches[1:]):
            changes = coming()
            coming = beside(partial(run.advance_in_steps, 1, following) if following else run.stop)
            recorder.add_days(changes, stretch)
            if infected_by_day is not None:
                infected_by_day += _infected_each_day(run, changes, stretch)
            for _day in range(stretch):
                if progress:
                    progress()
        coming()
        return recorder.outcome()

    first, the_v = begin(0)
    infected: list[Places] = []
    outcomes = [play(first, infected), *(play(begin(number)[0]) for number in range(1, runs))]
    dryads = tuple(outcome.dryad for outcome in outcomes)
    timelines = timelines_of(outcomes)
    return SpreadSimulation(
        first.world, version, random_seed, days, dryads, timelines, the_v, first, infected
    )


def _stretches(days: int) -> list[int]:
    return [min(days - day, _DAYS_AT_ONCE) for day in range(0, days, _DAYS_AT_ONCE)]


def _infected_each_day(run: Run, changes: Changes, days: int) -> list[Places]:
    infected = run.rules.having(Trait.INFECTED).view(np.uint8)
    places, ends = sifting_kernel.places_by_step(changes, infected, run.world.height, days)
    return np.split(places, ends[:-1])
