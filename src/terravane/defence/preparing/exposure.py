"""The chance that a place is hit at once or within some days, over many sampled Vs."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache, cached_property, partial
from itertools import product
from typing import Any, NamedTuple

import numpy as np

from terravane.areas.parsing import DEFAULT_MARGIN
from terravane.biomes.pockets import infected_records
from terravane.biomes.swaps import stripe_swaps
from terravane.defence.preparing.approach import DAYS, LATER, Approaches, Stages
from terravane.game.biomes import EVILS, Biome
from terravane.game.ids import id_table
from terravane.hardmode.forecast import Forecast
from terravane.hardmode.risks import own_blocks
from terravane.hardmode.stripe import Columns, StepSums
from terravane.words import capitalised
from terravane.world.area import Area, Box, CoarseArea, Mask
from terravane.world.places import REGIONS, Place

_RUNS = 3  # For a place. A biome's long border evens the dice out in one.
# Chances that some infection starts near, and yet misses.
_WORTH_A_RUN, _WORTH_A_PIECE, _WORTH_MORE_RUNS = 0.002, 0.02, 0.15
_PIECE, _PIECE_CELL = 320, 16  # Tiles. A biome is taken in pieces, so that most need no run.
_SAMPLING = 3
_A_STRIPE_STRAYS = 48  # Tiles, between the rows at which it is roughly known.
_NEARLY_ALL = 0.9
_DIGITS = 3

ByDay = tuple[float, ...]  # A chance for each of DAYS.


class PlaceChances(NamedTuple):
    """That a stripe or the spread gets within 20 tiles of a place, or to a biome's own blocks."""

    place: Place
    evil: ByDay  # At once, within 3 days and within 10.
    hallow: ByDay
    evil_there: bool  # Already.

    def to_json(self) -> dict[str, Any]:
        def by_day(chances: ByDay) -> dict[str, float]:
            names = (f"in_{days}_days" if days else "at_once" for days in DAYS)
            return {name: round(each, _DIGITS) for name, each in zip(names, chances, strict=True)}

        chances = {"evil": by_day(self.evil), "hallow": by_day(self.hallow)}
        return self.place.facts | chances | {"evil_there": self.evil_there}


class Futures:
    """The Vs that a world may get, and the spread from them and from what it has."""

    def __init__(self, forecast: Forecast, random_seed: int) -> None:
        self.forecast, self.world = forecast, forecast.terrain
        self.approaches = Approaches(self.world, forecast.game, random_seed)
        self.struck, self.infected = cache(self._struck), cache(self._infected)
        self.pieces = cache(lambda name: _pieces(forecast.region_areas[name]))
        self._infection = cache(self._sampled_infection)

    def exposures(self) -> Iterator["Exposure"]:
        """To the evil and to the Hallow, for each place and biome."""
        biomes = self.world.evil, Biome.HALLOW
        for place in (risk.place for risk in self.forecast.places if risk.place.kind != "dungeon"):
            yield from (Exposure(self, place, biome) for biome in biomes)
        for name, area in self.forecast.region_areas.items():
            place = Place(name, capitalised(name), *area.box.center, area.box)
            # The Hallow cannot take the jungle's grass.
            yield from (Exposure(self, place, b) for b in biomes[: 1 if name == "jungle" else 2])

    def covered(self, mask: Mask, box: Box, biome: Biome) -> Columns:
        """Under each V, how many of these tiles are in a biome's stripe."""
        if self.forecast.scenarios:
            sums = StepSums(mask, box)
            return self.forecast.sampled_vs.covered(sums, evil=biome in EVILS)
        zone = self.forecast.zone if biome is Biome.HALLOW else None
        return np.array([np.count_nonzero(mask & zone.mask_over(box)) if zone else 0], np.int32)

    def has_any_in(self, box: Box, biome: Biome) -> Mask:
        """Under each V, whether a box may hold some of a biome."""
        samples = Box(*(edge // _SAMPLING for edge in box)).slices
        if self._infection(biome)[samples].any() or not self.forecast.scenarios:
            return np.ones(1, np.bool_)
        return self.forecast.sampled_vs.touching(box, evil=biome in EVILS)

    def comes_near(self, box: Box, biome: Biome) -> Mask:
        """Under each V, whether a biome's stripe may touch a box."""
        if not self.forecast.scenarios:
            return np.ones(1, np.bool_)
        near = box.grown(_A_STRIPE_STRAYS).within(self.world.tiles.box)
        return self.forecast.sampled_vs.touching(near, evil=biome in EVILS)

    def chance(self, happens: Mask) -> float:
        """Of something, given whether it happens under each V."""
        forecast = self.forecast
        return forecast.sampled_vs.chance(happens) if forecast.scenarios else float(happens.mean())

    def _struck(self, biome: Biome) -> Mask:
        """The records that a stripe infects."""
        swaps = stripe_swaps(biome, self.forecast.game.era).blocks
        struck: Mask = id_table(swaps)[self.world.tiles.palette["block"]]
        return struck

    def _infected(self, biome: Biome) -> Mask:
        return infected_records(self.world.tiles, *(EVILS if biome in EVILS else (biome,)))

    def _sampled_infection(self, biome: Biome) -> Mask:
        return self.world.tiles.look_up(self.infected(biome), step=_SAMPLING)


class Exposure:
    """One place's exposure to one biome, as it is and behind any barriers."""

    def __init__(self, futures: Futures, place: Place, biome: Biome) -> None:
        self.place, self.biome, self._futures = place, biome, futures
        tiles, struck = futures.world.tiles, futures.struck(biome)
        self._area: Area | CoarseArea
        if place.kind in REGIONS:
            self._area = futures.forecast.region_areas[place.kind]
            self._own = own = own_blocks(place.kind, futures.forecast.game)[tiles.palette["block"]]
            if place.kind == "jungle":  # Before 1.4.4 the stripe leaves its grass to the spread.
                struck = own
        else:
            self._area = Area.of_box(place.box.grown(DEFAULT_MARGIN).within(tiles.box))
            # A stripe that finds only snow or dirt there still takes what lies under it.
            self._own = own = struck = np.ones(len(tiles.palette), np.bool_)

        area, infected = self._area, own & futures.infected(biome)
        self.is_there = len(tiles.find_in(infected, area)[0]) > 0
        self._at_once = np.ones(1, np.bool_)
        self._parts: list[_Part] = []
        if not self.is_there:
            pieces = futures.pieces(place.kind) if place.kind in REGIONS else [area.box]
            self._at_once = self._struck_at_once(own & struck, pieces)
            self._parts = self._threatened(pieces)
        self.chances = self.chances_behind(())

    def blocks_in(self, box: Box) -> Area:
        """The tiles at which the place counts as hit."""
        return self._tiles_in(box, self._own)

    def is_helped_by(self, barrier: Box) -> bool:
        return any(part.is_helped_by(barrier) for part in self._parts)

    def chances_behind(self, barriers: Sequence[Box]) -> ByDay:
        """Each is a band from the sky down, which no infection crosses."""
        chance = self._futures.chance
        hits = np.broadcast_to(self._at_once, (1, LATER - 1, len(self._at_once)))
        for part in self._parts:
            if chance(part.near & ~hits.all(axis=(0, 1))) >= self._worth_a_run:
                hits = hits | part.hits(barriers)
        later = (np.mean([chance(run) for run in hits[:, day]]) for day in range(LATER - 1))
        return chance(self._at_once), *map(float, later)

    def _struck_at_once(self, records: Mask, pieces: Sequence[Box]) -> Mask:
        """Under each V. A piece is looked at only if a V that has not hit yet comes near it."""
        futures, hit = self._futures, np.zeros(1, np.bool_)
        for box in pieces:
            if box is pieces[0] or (futures.comes_near(box, self.biome) & ~hit).any():
                piece = self._tiles_in(box, records)
                hit = hit | (futures.covered(piece.mask, piece.box, self.biome) > 0)
        return hit

    @property
    def _worth_a_run(self) -> float:
        return _WORTH_A_PIECE if self.place.kind in REGIONS else _WORTH_A_RUN

    def _tiles_in(self, box: Box, records: Mask) -> Area:
        area = self._area.within(box)
        return Area(area.box, self._futures.world.tiles.look_up(records, area.box) & area.mask)

    def _threatened(self, boxes: Sequence[Box]) -> "list[_Part]":
        """Those near to Vs that do not hit at once, the most threatened first."""
        futures, parts = self._futures, []
        for box in boxes:
            window = futures.approaches.window(box)
            near = futures.has_any_in(window, self.biome)
            if (chance := futures.chance(near & ~self._at_once)) >= self._worth_a_run:
                runs = _RUNS if chance >= _WORTH_MORE_RUNS and len(boxes) == 1 else 1
                part = _Part(futures, self.biome, self.blocks_in(box), window, near, runs)
                parts += [(chance, part)] if part.target.size else []
        return [part for _, part in sorted(parts, key=lambda pair: -pair[0])]


@dataclass(eq=False)
class _Part:
    """A place, or a piece of a biome. Nothing is run until it is asked for."""

    futures: Futures
    biome: Biome
    target: Area
    window: Box
    near: Mask  # Under each V, whether any infection is in the window.
    runs: int

    def __post_init__(self) -> None:
        self._behind, self._hits = cache(self._run_behind), cache(self._hits_behind)

    def is_helped_by(self, barrier: Box) -> bool:
        """Whether the infection may come that way."""
        if not barrier.overlaps(self.window):
            return False
        there = barrier.within(self.window).slices_in(self.window)
        return any((run[there] < LATER).any() for run in self._as_it_is)

    def hits(self, barriers: Sequence[Box]) -> Mask:
        """`[run, day after the first, V]`."""
        return self._hits(tuple(filter(self.is_helped_by, barriers)))

    @cached_property
    def _as_it_is(self) -> list[Stages]:
        stages = self.futures.approaches.stages
        return [stages(self.target, self.biome, self.window, run) for run in range(self.runs)]

    def _run_behind(self, barrier: Box) -> tuple[Box, list[Stages]]:
        """Only the far side is taken from the new runs, so that their dice change little else."""
        is_west = barrier.left < self.target.box.center[0]
        edge = {"right": barrier.right} if is_west else {"left": barrier.left}
        beyond = self.window._replace(**edge).within(self.window)
        stages = partial(self.futures.approaches.stages, self.target, self.biome, self.window)
        return beyond, [stages(n, barrier)[beyond.slices_in(self.window)] for n in range(self.runs)]

    def _hits_behind(self, barriers: tuple[Box, ...]) -> Mask:
        window = self.window
        runs = np.array(self._as_it_is)
        # Beyond two barriers, it is the nearer one that counts.
        for beyond, again in sorted(map(self._behind, barriers), key=lambda pair: pair[0].width):
            runs[:, *beyond.slices_in(window)] = again
        return np.array([self._hits_within(run) for run in runs])

    def _hits_within(self, stages: Stages) -> list[Mask]:
        """By each day after the first. Only the ground that the spread crossed is looked at."""
        futures, hits = self.futures, []
        for stage in range(1, LATER):
            in_time = _cropped(Area(self.window, stages <= stage))
            struck, sources = (
                futures.world.tiles.look_up(records(self.biome), in_time.box) & in_time.mask
                for records in (futures.struck, futures.infected)
            )
            hits.append(futures.covered(struck, in_time.box, self.biome) > 0)
            if sources.any():
                hits[-1] |= self.biome is Biome.HALLOW or ~self._is_held_off(
                    Area(in_time.box, sources)
                )
        return hits

    def _is_held_off(self, evil: Area) -> Mask:
        """The world's own evil cannot come if the Hallow lands on it, or on the place."""
        on_the_evil, on_the_place = (
            self.futures.covered(area.mask, area.box, Biome.HALLOW) >= _NEARLY_ALL * area.size
            for area in (evil, self.target)
        )
        held_off: Mask = on_the_evil | on_the_place
        return held_off


def _cropped(area: Area) -> Area:
    xs, ys = (np.flatnonzero(area.mask.any(axis=axis)) for axis in (1, 0))
    return area.within(Box.of_cells(xs.astype(np.int32), ys.astype(np.int32)).moved(*area.box[:2]))


def _pieces(area: CoarseArea) -> list[Box]:
    """Boxes that hold a biome between them."""
    cells = area.sampled(_PIECE_CELL)
    side, boxes = _PIECE // _PIECE_CELL, []
    for left, top in product(*(range(0, size, side) for size in cells.shape)):
        xs, ys = np.nonzero(cells[left : left + side, top : top + side])
        if len(xs):
            box = Box.of_cells(xs.astype(np.int32), ys.astype(np.int32)).moved(left, top)
            boxes.append(Box(*(_PIECE_CELL * edge for edge in box)).moved(*area.box[:2]))
    return boxes
