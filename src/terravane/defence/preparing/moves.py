"""The homes and pylons that digging cannot save, and the nearest ground that is safe for them."""

from collections.abc import Callable, Iterator, Sequence
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from terravane.biomes.towns import HomesAndPylons, biomes_at
from terravane.defence.preparing.exposure import Exposure, Futures
from terravane.game.biomes import Biome
from terravane.hardmode.risks import PlaceRisk
from terravane.world.area import Box, dilate
from terravane.world.places import OCEAN_COLUMNS, Place, biome_window

WORTH_MOVING = 0.2
SAFE_BELOW = 0.05

_SITE = Box(-25, -10, 26, 1)  # Room for a few houses, round a tile of the ground.
_STEP = 25  # Columns between the sites that are tried.
_MOST_RUNS = 12  # Sites that the spread is played out for, in one search.
_CAREFUL_RUNS = 4  # After these, a failure rules out more ground, so that the search gets further.
_SURELY_CROSSED = 0.3  # Of the farthest that the infection gets.
_PYLONS_OF_A_BIOME = ("Jungle", "Snow", "Desert", "Mushroom")


class SafeGround(NamedTuple):
    x: int
    y: int
    chance: float  # Of being hit there within 10 days.
    suits_the_pylon: bool

    @property
    def box(self) -> Box:
        return _SITE.moved(self.x, self.y)


class Move(NamedTuple):
    places: tuple[Place, ...]  # A town or the base, with its pylons; or a pylon alone.
    chance: float  # Of harm within 10 days, with every shaft dug.
    biome: Biome  # That is likeliest to do it.
    to: SafeGround | None

    def to_json(self) -> dict[str, Any]:
        return {
            "places": [place.facts for place in self.places],
            "npcs": [npc.kind for place in self.places for npc in place.npcs],
            "chance": round(self.chance, 3),
            "biome": self.biome,
            "to": self.to and self.to._asdict(),
        }


def moves(
    futures: Futures, settled: HomesAndPylons, chance_of: Callable[[Place, Biome], float]
) -> list[Move]:
    """The likeliest loss first. The Hallow harms no home, and no pylon but the Forest's."""
    search, evil, found = _Search(futures), futures.world.evil, []
    for risks in _settlements(futures.forecast.places):
        places = tuple(risk.place for risk in risks)
        pylons = [(p, pylon.kind) for p in places if (pylon := settled.of_place(p)[1])]
        # The V can evict an NPC from further off than counts as a hit.
        harms = {evil: max(max(chance_of(p, evil) for p in places), risks[0].homes_lost or 0)}
        for place, kind in pylons:
            if kind == "Forest":
                harms[Biome.HALLOW] = chance_of(place, Biome.HALLOW)
        if (chance := min(sum(harms.values()), 1.0)) >= WORTH_MOVING:
            to = search.nearest(places[0], tuple(harms), pylons[0][1] if pylons else None)
            found.append(Move(places, chance, max(harms, key=lambda biome: harms[biome]), to))
    return sorted(found, key=lambda move: -move.chance * max(len(move.places[0].npcs), 1))


def _settlements(risks: Sequence[PlaceRisk]) -> Iterator[list[PlaceRisk]]:
    pylons = [risk for risk in risks if risk.pylon_works_now]
    towns = [risk for risk in risks if risk.place.kind == "town"]
    for base in (risk for risk in risks if risk.place.kind == "base"):
        if not any(base.place.box.overlaps(town.place.box) for town in towns):  # Else it is one.
            towns.append(base)
    for town in towns:
        own = [p for p in pylons if biome_window(p.place.x, p.place.y).overlaps(town.place.box)]
        pylons = [pylon for pylon in pylons if pylon not in own]
        yield [town, *own]
    yield from ([pylon] for pylon in pylons)


class _Search:
    def __init__(self, futures: Futures) -> None:
        self._futures, self._world = futures, futures.world
        self._chance = cache(self._chance_at)

    def nearest(
        self, place: Place, biomes: tuple[Biome, ...], pylon: str | None
    ) -> SafeGround | None:
        """On the ground, or for a place under it as deep; in the pylon's biome if that can be."""
        sites = sorted(self._out_of_the_way(place, biomes), key=lambda s: abs(s[0] - place.x))
        searches = [(True, (site for site in sites if self._suits(pylon, *site)))]
        for suits, among in [*searches, (False, iter(sites))] if pylon else searches:
            failed: list[tuple[int, int]] = []
            for x, y in among:
                if any(abs(x - other) <= ruled_out for other, ruled_out in failed):
                    continue
                if (chance := sum(self._chance(x, y, biome) for biome in biomes)) < SAFE_BELOW:
                    return SafeGround(x, y, round(chance, 3), suits)
                failed.append((x, _STEP << min(max(len(failed) + 1 - _CAREFUL_RUNS, 0), 3)))
                if len(failed) == _MOST_RUNS:
                    break
        return None

    def _out_of_the_way(self, place: Place, biomes: tuple[Biome, ...]) -> list[tuple[int, int]]:
        """Sites that are not plainly too near a stripe, or to what the world has."""
        futures, world = self._futures, self._world
        xs = np.arange(world.width, dtype=np.int32)
        is_deep = place.y > world.layout.surface
        ys = np.full_like(xs, place.y) if is_deep else futures.forecast.ground
        hallow, evil = futures.forecast.chances(xs, ys)
        likely = evil + hallow * (Biome.HALLOW in biomes) >= SAFE_BELOW
        likely |= futures.infected(world.evil)[world.tiles.grid[xs, ys]]
        margin = _SITE.right + int(_SURELY_CROSSED * futures.approaches.reach(place.y))
        is_clear = ~dilate(likely, margin, axis=0)
        inland = range(OCEAN_COLUMNS + _STEP, world.width - OCEAN_COLUMNS, _STEP)
        return [(x, int(ys[x])) for x in inland if is_clear[x]]

    def _suits(self, pylon: str | None, x: int, y: int) -> bool:
        if pylon not in ("Forest", *_PYLONS_OF_A_BIOME):
            return pylon in (None, "Universal", "Cavern", "Underworld")
        here = biomes_at(self._world, x, y, game=self._futures.forecast.game)
        return not here if pylon == "Forest" else pylon.lower() in here

    def _chance_at(self, x: int, y: int, biome: Biome) -> float:
        place = Place("spot", "", x, y, _SITE.moved(x, y))
        return Exposure(self._futures, place, biome).chances[-1]
