"""Choosing a ring for each area, and working on it until it is tight."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from terravane.errors import RefusedError
from terravane.game.biomes import Biome
from terravane.spread import route, site, squares
from terravane.spread.cells import EDGE, Trait
from terravane.spread.reach import WINDOW_MARGIN, Survey
from terravane.spread.squares import Bits
from terravane.spread.threat import Threat
from terravane.spread.works import Works
from terravane.world.area import Area
from terravane.world.tiles import Draft

# How far from its area a ring may go. The wider searches are for getting around large builds.
_DETOURS = (48, 160, 480)
_KEPT_FROM_THE_EDGE = 5  # A ring passes outside this, where nothing spreads.

# What a tile of the band costs. Digging or placing one block is 4.
_WORK = 4
_SOIL = 1
_TRICKY = 4  # Liquid and sand, which have to be held back.
_THROUGH_A_BUILD = 150
_SHUTTING_INFECTION_IN = 300
_IMPOSSIBLE = 20_000
_EACH_RUN = 120
_EACH_RUN_BY_SIZE = 0.3


def seal(
    threat: Threat,
    draft: Draft,
    cores: Sequence[Area],
    biomes: Sequence[Biome],
    material: int,
    *,
    contains: bool,
) -> list[Works]:
    """Builds a ring around each of `cores` that is not yet within one."""
    rings: list[Works] = []
    for core in cores:
        core = core.within(draft.box.grown(-_KEPT_FROM_THE_EDGE).within(draft.box))
        if core.without(*(ring.enclosed for ring in rings)).mask.any():
            rings.append(_ring(threat, draft, route.hull(core), biomes, material, contains))
    # Digging one ring can lay bare the dirt in another.
    while len(rings) > 1 and any([_work(threat, draft, r, biomes, material) for r in rings]):  # noqa: C419
        pass
    return rings


def _ring(
    threat: Threat,
    draft: Draft,
    core: Area,
    biomes: Sequence[Biome],
    material: int,
    contains: bool,
) -> Works:
    for detour in _DETOURS:
        window = core.box.grown(detour).within(draft.box)
        built = site.builds(draft, window)
        off_limits = Area(window, site.untouchable(draft, window, built))
        costs = _costs(threat, draft, core, biomes, built, off_limits, contains)
        run_cost = _EACH_RUN + _EACH_RUN_BY_SIZE * sum(core.box.shape)
        corners = route.cheapest_ring(costs, window, core, run_cost)
        ring = Works(threat.rules, corners, off_limits, contains=contains)
        band = ring.band.mask_over(window)
        blocked = np.argwhere(band & (costs >= _IMPOSSIBLE))
        if not len(blocked) and (detour == _DETOURS[-1] or not (band & built).any()):
            _work(threat, draft, ring, biomes, material)
            return ring
    raise _no_way(threat, window.left + blocked[0, 0], window.top + blocked[0, 1])


def _costs(
    threat: Threat,
    draft: Draft,
    core: Area,
    biomes: Sequence[Biome],
    built: NDArray[np.bool_],
    off_limits: Area,
    contains: bool,
) -> NDArray[np.uint16]:
    window = off_limits.box
    survey = Survey(threat.rules, draft, window)
    living = survey.unpack(_living(threat, survey, biomes, survey.inner, 0 * survey.inner), window)
    records = draft.palette
    by_record = _TRICKY * ((records["liquid_amount"] > 0) | site.among(records, "falling"))
    by_record += _SOIL * threat.rules.each(records, Trait.SOIL)
    costs = draft.look_up(by_record.astype(np.uint16), window)
    costs += living * np.uint16(_WORK)
    costs[built] += _THROUGH_A_BUILD
    if not contains:
        sources = survey.unpack(_sources(threat, survey), window)
        if not (sources & core.mask_over(window)).any():
            costs[route.shadows(sources, core, window)] += _SHUTTING_INFECTION_IN
    # Digging nearby could bring buried soil to life, and felling a tree could make room.
    soil = survey.unpack(survey[Trait.SOIL] & survey.inner, window)
    costs[off_limits.mask & (living | soil)] = _IMPOSSIBLE
    return costs


def _living(
    threat: Threat, survey: Survey, biomes: Sequence[Biome], infected: Bits, stops: Bits
) -> Bits:
    """All that is reached if everything on the `infected` side is lost that can be."""
    rim = ~survey.pack(Area.of_box(survey.window.grown(-EDGE - 2).within(survey.window)))
    living = np.zeros_like(infected)
    for biome in biomes:
        ways = survey.ways(biome)
        seeds = ways.takeable | threat.seeds(survey, biome) | ways.creeps_lower & rim
        living |= survey.reach(biome, seeds & infected, stops).tiles
    return living


def _work(
    threat: Threat, draft: Draft, ring: Works, biomes: Sequence[Biome], material: int
) -> bool:
    """Digs and lines until nothing lives in the band. Says whether there was anything to do."""
    worked = False
    while True:
        survey = Survey(threat.rules, draft, ring.band.box.grown(WINDOW_MARGIN))
        band, inside = survey.pack(ring.band), survey.pack(ring.enclosed)
        outside = ~(band | inside)
        infected, clean = (inside, outside) if ring.contains else (outside, inside)
        living = _living(threat, survey, biomes, infected | band & _sources(threat, survey), clean)
        xs, ys = squares.cells_of(living & band, survey.window)
        if not len(xs):
            return worked
        if not ring.tighten(draft, Area.of_cells(xs, ys), material):
            raise _no_way(threat, xs[0], ys[0])
        worked = True


def _sources(threat: Threat, survey: Survey) -> Bits:
    sources: Bits = np.bitwise_or.reduce([threat.seeds(survey, biome) for biome in Biome])
    return sources


def _no_way(threat: Threat, x: int, y: int) -> RefusedError:
    return RefusedError(
        "No barrier gets around this without touching a build, the Dungeon or the Temple, at "
        f"{threat.world.layout.position(int(x), int(y))}. Enclose it, or keep clear of it."
    )
