"""Choosing a ring for each area, and working on it until it is tight."""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from terravane.defence.barriers import route, site
from terravane.defence.barriers.barrier import Barrier, BarrierWork, Leg
from terravane.defence.barriers.digging import RingDigger
from terravane.defence.reach import squares
from terravane.defence.reach.squares import Bits
from terravane.defence.reach.survey import WINDOW_MARGIN, Survey
from terravane.defence.reach.threat import Threat
from terravane.errors import RefusedError
from terravane.game.biomes import Biome
from terravane.spread.cells import EDGE, Trait
from terravane.world.area import Area, Box, Mask
from terravane.world.changes import Changes
from terravane.world.places import places
from terravane.world.tiles import Tiles

# How far from its area a ring may go. The wider searches are for getting around large builds.
_DETOURS = (48, 160, 480)
_RINGS_APART = 4
_ATTEMPTS = 6
_AROUND_A_SNAG = 12
_KEPT_FROM_THE_EDGE = 5  # A ring passes outside this, where nothing spreads.

# What a tile of the band costs. Digging or placing one block is 4.
_WORK = 4
_SOIL = 1
_TRICKY = 4  # Liquid and sand, which have to be held back.
_OUT_OF_REACH = 100
_THROUGH_A_BUILD = 150
_SHUTTING_INFECTION_IN = 300
_PURIFIED_FOR_ONE = 3  # Tiles.
_SHUTTING_A_PLACE_IN = 900
_EACH_RUN = 120
_EACH_RUN_BY_SIZE = 0.3


def plan_barrier(
    threat: Threat, biomes: Sequence[Biome], cores: Sequence[Area], lining: int, *, contains: bool
) -> Barrier:
    """Rings around `cores`. It refuses if there is no way round a build."""
    rings, tiles = RingPlanner(threat, biomes, contains=contains).seal(cores, lining)
    work = BarrierWork.of(Changes(threat.world.tiles, tiles), lining)
    return Barrier(
        tiles=tiles,
        work=work,
        legs=tuple(_legs(rings, work)),
        rings=tuple(tuple(ring.corners) for ring in rings),
        band=Area.union(ring.band for ring in rings),
        enclosed=Area.union(ring.enclosed for ring in rings),
    )


class RingPlanner:
    """Rings against `biomes`. They hold those in if `contains`, and else out."""

    def __init__(self, threat: Threat, biomes: Sequence[Biome], *, contains: bool) -> None:
        self._threat, self._biomes, self._contains = threat, biomes, contains
        self._draft = threat.world.tiles.draft()
        self._snags: list[Area] = []

    def seal(self, cores: Sequence[Area], material: int) -> tuple[list[RingDigger], Tiles]:
        """Builds rings around all of `cores`. To be contained, each must be in one piece."""
        for _attempt in range(_ATTEMPTS):
            rings: list[RingDigger] = []
            for core in cores:
                if core.without(*(ring.enclosed for ring in rings)).mask.any():
                    self._add_ring(rings, core)
            # Digging can bring to life a tile that may not be touched. Then the route must change.
            snags = [snag for ring in rings if (snag := self._work(ring, material))]
            if not snags:
                return sorted(rings, key=lambda ring: ring.band.box), self._draft.finish()
            self._snags += [snag.grown(_AROUND_A_SNAG, self._draft.box) for snag in snags]
            self._draft = self._threat.world.tiles.draft()
        raise _no_way(self._threat, *np.argwhere(snags[0].mask)[0] + snags[0].box[:2])

    def _add_ring(self, rings: list[RingDigger], core: Area) -> None:
        """Rings that come close become one, so that work on one never affects another."""
        bounds = self._draft.box
        while (core := core.within(bounds.grown(-_KEPT_FROM_THE_EDGE).within(bounds))).mask.any():
            ring = self._route(route.trimmed(core) if self._contains else route.hull(core))
            taken = Area.union([ring.enclosed, ring.band]).grown(_RINGS_APART, bounds)
            met = [other for other in rings if other.band.without(taken).size < other.band.size]
            swallowed = [other for other in met if not other.band.without(ring.enclosed).mask.any()]
            rings[:] = [other for other in rings if other not in met]
            if met == swallowed:
                rings.append(ring)
                return
            if self._contains:
                core = Area.union([taken, *(part for o in met for part in (o.enclosed, o.band))])
            else:
                core = Area.union([core, *(other.core for other in met)])

    def _route(self, core: Area) -> RingDigger:
        bounds, obstacle = self._draft.box, np.empty(0)
        for detour in _DETOURS:
            window = core.box.grown(detour).within(bounds)
            built = site.builds(self._draft, window)
            off_limits = Area(window, site.untouchable(self._draft, window, built))
            costs = self._costs(core, built, off_limits)
            run_cost = _EACH_RUN + _EACH_RUN_BY_SIZE * sum(core.box.shape)
            corners = route.cheapest_ring(costs, window, core, run_cost)
            ring = RingDigger(
                self._threat.rules, core, corners, off_limits, contains=self._contains
            )
            band = ring.band.mask_over(window)
            blocked = np.argwhere(band & (costs >= route.IMPOSSIBLE)) + window[:2]
            if len(blocked):
                obstacle = blocked[0]
            elif len(obstacle) and ring.band.box.width > bounds.width - 2 * EDGE:
                break  # The only way around is by the world's own edges.
            elif detour == _DETOURS[-1] or not (band & built).any():
                return ring
        raise _no_way(self._threat, *obstacle)

    def _costs(self, core: Area, built: Mask, off_limits: Area) -> NDArray[np.uint16]:
        window, rules, records = off_limits.box, self._threat.rules, self._draft.palette
        survey = self._threat.survey(self._draft, window)
        living = survey.unpack(self._living(survey, survey.inner, 0 * survey.inner)[0], window)
        by_record = _TRICKY * ((records["liquid_amount"] > 0) | site.among(records, "falling"))
        by_record += _SOIL * rules.each(records, Trait.SOIL)
        costs = self._draft.look_up(by_record.astype(np.uint16), window)
        costs += living * np.uint16(_WORK)
        reachable = Area.of_box(site.within_reach(self._draft)).mask_over(window)
        costs[living & ~reachable] += _OUT_OF_REACH
        costs[built] += _THROUGH_A_BUILD
        if self._contains:
            homely = [place.box for place in places(self._threat.world) if place.kind != "dungeon"]
            costs[route.ways_out(homely, core, window)] += _SHUTTING_A_PLACE_IN
        else:
            sources = survey.unpack(self._sources(survey), window)
            shut_in = route.shadows(sources, core, window)
            if (sources & core.mask_over(window)).any():  # It must be purified in any case.
                costs += np.minimum(shut_in // _PURIFIED_FOR_ONE, _SHUTTING_INFECTION_IN)
            else:
                costs[shut_in > 0] += _SHUTTING_INFECTION_IN
        # Digging nearby could bring buried soil to life.
        soil = survey.unpack(survey[Trait.SOIL] & survey.inner, window)
        costs[off_limits.mask & (living | soil)] = route.IMPOSSIBLE
        for snag in self._snags:
            costs[snag.mask_over(window) & off_limits.mask] = route.IMPOSSIBLE
        return costs

    def _living(self, survey: Survey, infected: Bits, stops: Bits) -> tuple[Bits, Bits]:
        """All that is reached if all on the `infected` side is lost, and where sand falls then."""
        living, falls = np.zeros_like(infected), np.zeros_like(infected)
        for biome in self._biomes:
            ways = survey.ways(biome)
            seeds = (
                ways.takeable | self._threat.seeds(survey, biome) | ways.creeps_lower & survey.rim
            )
            reached = survey.reach(biome, seeds & infected, stops)
            living |= reached.tiles
            falls |= reached.falls
        return living, falls & survey[Trait.OPEN]

    def _work(self, ring: RingDigger, material: int) -> Area | None:
        """Digs and lines until nothing lives in the band. Returns what it could not get rid of."""
        while True:
            # A build leaves wood, bricks and rare ore standing, but somebody digging may not.
            survey = self._threat.survey(
                self._draft, ring.band.box.grown(WINDOW_MARGIN), ring.left_standing(self._draft)
            )
            band, inside = survey.pack(ring.band), survey.pack(ring.enclosed)
            outside = ~(band | inside)
            infected, clean = (inside, outside) if self._contains else (outside, inside)
            living, falls = self._living(survey, infected | band & self._sources(survey), clean)
            xs, ys = squares.cells_of(living & band, survey.window)
            if not len(xs):
                return None
            left = Area.of_cells(xs, ys)
            falling = Area.of_cells(*squares.cells_of(falls & band, survey.window))
            if not ring.tighten(self._draft, left.without(falling), falling, material):
                return left

    def _sources(self, survey: Survey) -> Bits:
        sources: Bits = np.bitwise_or.reduce([self._threat.seeds(survey, b) for b in Biome])
        return sources


def _legs(rings: list[RingDigger], work: BarrierWork) -> Iterator[Leg]:
    counted: list[Area] = []
    for number, ring in enumerate(rings, 1):
        for trench in ring.trenches:
            # A corner belongs to the first of its two sides.
            dug, placed = (
                trench.oriented(tiles.within(trench.box).without(*counted).mask_over(trench.box))
                for tiles in (work.to_dig, work.to_place)
            )
            counted.append(Area.of_box(trench.box))
            if steps := trench.stretches(dug, placed):
                yield Leg(
                    ring=number,
                    kind="shaft" if trench.vertical else "tunnel",
                    box=Box.enclosing(step.box for step in steps),
                    middle=trench.box.center,
                    stretches=tuple(steps),
                    dug=int(dug.sum()),
                    placed=int(placed.sum()),
                )


def _no_way(threat: Threat, x: int, y: int) -> RefusedError:
    return RefusedError(
        "No barrier gets around this without touching a build, the Dungeon or the Temple, at "
        f"{threat.world.layout.position(int(x), int(y))}. Enclose it, or keep clear of it.",
        at=(int(x), int(y)),
    )
