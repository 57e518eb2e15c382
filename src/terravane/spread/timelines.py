"""What a run of the spread means for the Dryad, the towns, the pylons and the jungle, by day."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, partial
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
from terravane.spread import sifting_kernel
from terravane.spread.cells import KINDS, Changes, Trait
from terravane.spread.rules import Rules
from terravane.world.area import Box, CoarseArea, Mask
from terravane.world.clusters import clusters
from terravane.world.places import Place, coarse_region, places
from terravane.world.tiles import Tiles
from terravane.world.world import World

JUNGLE_LOST_AT = 0.5  # Of the jungle grass that the world had.
NEAR_A_PLACE = DEFAULT_MARGIN  # Tiles.

_SQUARE_SHIFT = 4  # Changes are kept in the squares, 16 tiles wide, that a place touches.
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


class _Jungle(NamedTuple):
    grass: int  # Before any V.
    on_day_0: int
    evil_at: tuple[int, int] | None  # The largest patch that evil has taken by day 0.


class WatchedPlaces:
    """The places of a world as they stand before any run."""

    def __init__(self, world: World, game: GameVersion) -> None:
        self.world = world
        self.places = places(world)
        self.homes_and_pylons = HomesAndPylons(world, game)
        self.jungle = coarse_region(world, "jungle")
        boxes = [self.surroundings(place) for place in self.places]
        boxes += [home.evil.box for home in self.homes_and_pylons.homes]
        boxes += [window.box for window in self.homes_and_pylons.windows.values()]
        self.near = np.zeros(
            [1 + (size >> _SQUARE_SHIFT) for size in world.tiles.box.shape], np.bool_
        )
        for box in boxes:
            left, top, right, bottom = (max(edge, 0) >> _SQUARE_SHIFT for edge in box)
            self.near[left : right + 1, top : bottom + 1] = True

    def surroundings(self, place: Place) -> Box:
        return place.box.grown(NEAR_A_PLACE).within(self.world.tiles.box)


class RunRecorder:
    """Keeps running totals, and the changes near a watched place or to jungle grass."""

    def __init__(self, watched: WatchedPlaces, start: World, rules: Rules) -> None:
        self._watched, self._start, self._rules = watched, start, rules
        self._counts = np.zeros(1 << 16, np.int64)
        at_start = weighted_counts(start)
        self._counts[: len(at_start)] = at_start
        self._dryad = [self._dryads_word()]
        on_top = np.arange(start.height) <= start.layout.surface
        self._weights = np.where(on_top, rules.tables.dryad.surface_weight, 1).astype(np.int32)
        self._kept: list[NDArray[np.int32]] = []  # Rows of days, xs, ys, old kinds and new ones.
        self._jungle = self._jungle_at_the_start()

    def add_days(self, changes: Changes, days: int) -> None:
        """The steps of the changes are days."""
        grass = self._rules.having(Trait.JUNGLE_GRASS).view(np.uint8)
        squares = self._watched.near.view(np.uint8)
        kept = changes[sifting_kernel.pick(changes, grass, squares, _SQUARE_SHIFT)]
        rows = np.array([kept[name] for name in ("step", "x", "y", "old", "kind")], np.int32)
        rows[0] += len(self._dryad)
        self._kept.append(rows)

        gains = np.zeros((days, KINDS), np.int64)
        sifting_kernel.add_up(changes, self._weights, gains)
        for gain in gains:
            np.add.at(self._counts, self._rules.kinds.blocks, gain)
            self._dryad.append(self._dryads_word())

    def outcome(self) -> RunOutcome:
        watched, homes_and_pylons = self._watched, self._watched.homes_and_pylons
        kept = np.concatenate(self._kept, axis=1)
        nearby = kept[:, watched.near[kept[1] >> _SQUARE_SHIFT, kept[2] >> _SQUARE_SHIFT]]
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
        return RunOutcome(tuple(self._dryad), by_day + self._jungle_by_day(kept))

    def _jungle_at_the_start(self) -> _Jungle:
        area, before, tiles = self._watched.jungle, self._watched.world.tiles, self._start.tiles
        each = partial(self._rules.each, tiles.palette)  # A V only adds to the palette.
        is_grass, is_evil_grass = each(Trait.JUNGLE_GRASS), each(Trait.MUDDY) & each(Trait.EVIL)
        grass, gone = _inside(area, before, is_grass), _inside(area, tiles, is_evil_grass)
        on_day_0 = grass
        if tiles is not before:
            on_day_0 = _inside(area, tiles, is_grass)
            made_dirt = ~(is_grass | is_evil_grass)[tiles.grid.take(grass)]
            gone = np.sort(np.concatenate([grass[made_dirt], gone]))
        evil_at = None
        if grass.size and gone.size:
            xs, ys = np.array(np.divmod(gone, tiles.height), np.int32)
            evil_at = max(clusters(xs, ys, _ONE_PATCH), key=lambda patch: len(patch.members)).middle
        return _Jungle(grass.size, on_day_0.size, evil_at)

    def _jungle_by_day(self, kept: NDArray[np.int32]) -> list[PlaceByDay]:
        area, (grass, on_day_0, entered_at) = self._watched.jungle, self._jungle
        if not grass:
            return []
        is_grass, last = self._rules.having(Trait.JUNGLE_GRASS), len(self._dryad)
        kept = kept[:, is_grass[kept[3]] | is_grass[kept[4]]]
        days, xs, ys, _, new = kept[:, area.holds_each(kept[1], kept[2])]
        left = on_day_0 + np.bincount(days, np.where(is_grass[new], 1, -1), last).cumsum()
        by_evil = np.flatnonzero(self._rules.having(Trait.EVIL)[new])
        taken = np.bincount(days[by_evil], minlength=last) > 0
        taken[0] = entered_at is not None
        if len(by_evil) and not entered_at:
            entered_at = int(xs[by_evil[0]]), int(ys[by_evil[0]])
        place = Place("jungle", "Jungle", *area.box.center, area.box)
        lost = left <= JUNGLE_LOST_AT * grass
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


def _inside(area: CoarseArea, tiles: Tiles, wanted: Mask) -> NDArray[np.int32]:
    """The wanted tiles of an area, as places in the flattened grid."""
    xs, ys = tiles.find_in(wanted, area)
    return xs * np.int32(tiles.height) + ys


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
