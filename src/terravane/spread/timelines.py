"""What a run of the spread means for the Dryad, the towns, the pylons and the jungle, by day."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from terravane.areas.parsing import DEFAULT_MARGIN
from terravane.biomes.dryad import Dryad, weighted_counts
from terravane.biomes.pockets import infected_ids
from terravane.biomes.towns import HomesAndPylons, Tally, count_on
from terravane.game.biomes import EVILS, Biome
from terravane.game.ids import id_map
from terravane.game.versions import GameVersion
from terravane.spread.cells import KINDS, Trait
from terravane.spread.rules import Rules
from terravane.spread.run import Events
from terravane.world.area import Box, Mask
from terravane.world.clusters import clusters
from terravane.world.places import Place, places, region
from terravane.world.tiles import Tiles
from terravane.world.world import World

JUNGLE_LOST_AT = 0.5  # Of the jungle grass that the world had.
NEAR_A_PLACE = DEFAULT_MARGIN  # Tiles.

_WATCHED_CELL = 16
_ONE_PATCH = 16  # Tiles.


class FirstDays(NamedTuple):
    """The day on which something first happened in each run: 0 if from the start, None if never."""

    by_run: tuple[int | None, ...]

    @property
    def happened(self) -> list[int]:
        return sorted(day for day in self.by_run if day is not None)

    @property
    def earliest(self) -> int | None:
        return min(self.happened, default=None)

    @property
    def latest(self) -> int | None:
        """Among the runs in which it happened."""
        return max(self.happened, default=None)

    def to_json(self) -> dict[str, Any]:
        return {"earliest": self.earliest, "latest": self.latest, "by_run": self.by_run}


@dataclass(frozen=True)
class PlaceTimeline:
    """A place is reached when a block within 20 tiles is infected; the jungle, by its grass."""

    place: Place
    hallow: FirstDays
    evil: FirstDays
    # A town loses a home, a pylon stops, or the jungle has lost half its grass. None where there is
    # nothing to lose, as with a pylon that does not work anyway.
    lost: FirstDays | None
    # The place itself; but of the jungle, where evil gets in, in the first run in which it does.
    at: tuple[int, int]

    def to_json(self) -> dict[str, Any]:
        return self.place.facts | {
            "hallow": self.hallow.to_json(),
            "evil": self.evil.to_json(),
            "lost": self.lost and self.lost.to_json(),
            "at": self.at,
        }


class PlaceByDay(NamedTuple):
    """For each day of one run: whether the Hallow is there, the evil is, and it is lost."""

    place: Place
    hallow: Mask
    evil: Mask
    lost: Mask | None
    entered_at: tuple[int, int] | None = None


class RunOutcome(NamedTuple):
    dryad: tuple[Dryad, ...]
    places: list[PlaceByDay]


class WatchedPlaces:
    """The places of a world as they stand before any run."""

    def __init__(self, world: World, game: GameVersion) -> None:
        self.world = world
        self.places = places(world)
        self.homes_and_pylons = HomesAndPylons(world, game)
        self.jungle = region(world, "jungle")
        boxes = [self.surroundings(place) for place in self.places]
        boxes += [home.evil.box for home in self.homes_and_pylons.homes]
        boxes += [window.box for window in self.homes_and_pylons.windows.values()]
        self.near = np.zeros(
            [1 + size // _WATCHED_CELL for size in world.tiles.box.shape], np.bool_
        )
        for box in boxes:
            left, top, right, bottom = (edge // _WATCHED_CELL for edge in box)
            self.near[left : right + 1, top : bottom + 1] = True

    def surroundings(self, place: Place) -> Box:
        return place.box.grown(NEAR_A_PLACE).within(self.world.tiles.box)


class RunRecorder:
    """Keeps running totals, and the changes near a watched place."""

    def __init__(self, watched: WatchedPlaces, start: World, rules: Rules) -> None:
        self._watched, self._start, self._rules = watched, start, rules
        self._counts = np.zeros(1 << 16, np.int64)
        at_start = weighted_counts(start)
        self._counts[: len(at_start)] = at_start
        self._dryad = [self._dryads_word()]
        self._nearby: list[NDArray[np.int32]] = []
        self._is_jungle_grass = rules.having(Trait.JUNGLE_GRASS)
        self._is_evil = rules.having(Trait.EVIL)
        self._jungle_grown = [0]
        self._jungle_taken = [False]
        self._jungle_entered_at: tuple[int, int] | None = None

    def add_day(self, events: Events) -> None:
        xs, ys, old, new = events
        heavy = self._rules.tables.dryad.surface_weight
        weights = np.where(ys <= self._start.layout.surface, heavy, 1)
        gains = np.bincount(new, weights, KINDS) - np.bincount(old, weights, KINDS)
        np.add.at(self._counts, self._rules.kinds.blocks, gains.astype(np.int64))
        self._dryad.append(self._dryads_word())

        squares = self._watched.near
        near = np.flatnonzero(
            squares.take(xs // _WATCHED_CELL * squares.shape[1] + ys // _WATCHED_CELL)
        )
        day = np.full(len(near), len(self._dryad) - 1, np.int32)
        self._nearby.append(np.array([day, xs[near], ys[near], old[near], new[near]]))

        grassy = np.flatnonzero(self._is_jungle_grass.take(old) | self._is_jungle_grass.take(new))
        grassy = grassy[self._watched.jungle.holds_each(xs[grassy], ys[grassy])]
        self._jungle_grown.append(2 * int(self._is_jungle_grass[new[grassy]].sum()) - len(grassy))
        taken = grassy[self._is_evil[new[grassy]]]
        self._jungle_taken.append(len(taken) > 0)
        if len(taken) and not self._jungle_entered_at:
            self._jungle_entered_at = int(xs[taken[0]]), int(ys[taken[0]])

    def outcome(self) -> RunOutcome:
        watched, homes_and_pylons = self._watched, self._watched.homes_and_pylons
        nearby = np.concatenate(self._nearby, axis=1)
        count = cache(lambda tally: self._by_day(tally, nearby))
        sides = [
            id_map(dict.fromkeys(infected_ids(*side), 1), 0) for side in ([Biome.HALLOW], EVILS)
        ]
        by_day = []
        for place in watched.places:
            hallow, evil = (count(Tally(watched.surroundings(place), side)) > 0 for side in sides)
            homes, pylon = homes_and_pylons.of_place(place)
            lost: Any = None
            if homes:
                lost = np.any([homes_and_pylons.is_lost(home, count) for home in homes], axis=0)
            elif pylon and homes_and_pylons.works(pylon, count_on(watched.world.tiles)):
                lost = np.broadcast_to(~homes_and_pylons.works(pylon, count), hallow.shape)
            by_day.append(PlaceByDay(place, hallow, evil, lost))
        return RunOutcome(tuple(self._dryad), by_day + self._jungle_by_day())

    def _jungle_by_day(self) -> list[PlaceByDay]:
        jungle = self._watched.jungle

        @cache
        def tiles_in(tiles: Tiles, *traits: Trait) -> NDArray[np.intp]:
            """As places in the flattened grid."""
            wanted = np.all([self._rules.each(tiles.palette, t) for t in traits], axis=0)
            xs, ys = tiles.find(wanted, jungle.box)
            inside = jungle.holds_each(xs, ys)
            return xs[inside] * np.intp(tiles.height) + ys[inside]

        start = self._start.tiles
        grass = tiles_in(self._watched.world.tiles, Trait.JUNGLE_GRASS)
        if not grass.size:
            return []
        on_day_0 = tiles_in(start, Trait.JUNGLE_GRASS)
        left = on_day_0.size + np.cumsum(self._jungle_grown, dtype=np.int64)
        evil = tiles_in(start, Trait.MUDDY, Trait.EVIL)
        lost_grass = np.setdiff1d(grass, np.concatenate([on_day_0, evil]), assume_unique=True)
        gone = np.sort(np.concatenate([lost_grass, evil]))
        taken = np.array([gone.size > 0, *self._jungle_taken[1:]])
        entered_at = self._jungle_entered_at
        if taken[0]:
            xs, ys = np.array(np.divmod(gone, start.height), np.int32)
            patches = clusters(xs, ys, _ONE_PATCH)
            entered_at = max(patches, key=lambda patch: len(patch.members)).middle
        place = Place("jungle", "Jungle", *jungle.box.center, jungle.box)
        lost = left <= JUNGLE_LOST_AT * grass.size
        return [PlaceByDay(place, np.zeros_like(taken), taken, lost, entered_at)]

    def _dryads_word(self) -> Dryad:
        return Dryad.of_counts(self._counts, self._rules.game.era, remix=self._rules.remix)

    def _by_day(self, tally: Tally, nearby: NDArray[np.int32]) -> NDArray[np.int64]:
        days, xs, ys, old, new = nearby[:, tally.box.holds_each(nearby[1], nearby[2])]
        blocks = self._rules.kinds.blocks
        gains = tally.weights[blocks[new]] - tally.weights[blocks[old]]
        if tally.ocean is not None and tally.ocean_weights is not None:
            at_sea = tally.ocean_weights[blocks[new]] - tally.ocean_weights[blocks[old]]
            gains = np.where(tally.ocean[xs - tally.box.left, ys - tally.box.top], at_sea, gains)
        by_day = np.bincount(days, gains, len(self._dryad)).astype(np.int64)
        by_day[0] = tally.of(self._start.tiles)
        return by_day.cumsum()


def timelines_of(outcomes: Sequence[RunOutcome]) -> tuple[PlaceTimeline, ...]:
    timelines = []
    for by_run in zip(*(outcome.places for outcome in outcomes), strict=True):
        (place, *_), hallow, evil, lost, entered_at = zip(*by_run, strict=True)
        lost_on = None if lost[0] is None else _days(lost)
        at = next(filter(None, entered_at), (place.x, place.y))
        timelines.append(PlaceTimeline(place, _days(hallow), _days(evil), lost_on, at))
    return tuple(timelines)


def _days(states: Sequence[Mask]) -> FirstDays:
    return FirstDays(tuple(int(state.argmax()) if state.any() else None for state in states))
