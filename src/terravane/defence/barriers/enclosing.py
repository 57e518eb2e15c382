"""Which barriers it takes to hold infection in or keep it out, and what they enclose."""

from dataclasses import replace
from typing import NamedTuple

from terravane.areas.parsing import Areas
from terravane.defence.barriers.barrier import Barrier
from terravane.defence.barriers.planner import Planner
from terravane.defence.barriers.stakes import Front, InfectionAhead, with_ground_to_keep_clean
from terravane.defence.leaks.find import inspect, plainly_open
from terravane.defence.leaks.jungle import is_jungle
from terravane.defence.reach import squares
from terravane.errors import RefusedError
from terravane.game.biomes import EVILS, Biome
from terravane.world.area import Area, Box
from terravane.world.world import World


class Yard(NamedTuple):
    """What a barrier protects."""

    area: Area
    biomes: tuple[Biome, ...]  # That it must be free of.
    fronts: tuple[Front, ...] | None  # That it was planned against; None if it needed no barrier.


class ShutIn(NamedTuple):
    """What a barrier contains, with what needed none."""

    area: Area
    biomes: tuple[Biome, ...]  # That it is meant for. Others may come and go.


def enclose(
    planner: Planner, ahead: InfectionAhead, areas: list[Area], contain: Areas | bool
) -> tuple[ShutIn, list[Yard]]:
    """Adds all the barriers."""
    shut_in = ShutIn(Area.union([]), ())
    if contain is not False:
        shut_in = _contain(planner, ahead, contain, areas)
    return shut_in, _protect(planner, ahead, areas)


def rest_of_the_world(world: World, shut_in: Area, barrier: Barrier) -> Area:
    rest = Area.of_box(world.tiles.box, "the rest of the world")
    return rest.without(shut_in, *map(Area.of_box, barrier.sides))


def _contain(
    planner: Planner, ahead: InfectionAhead, what: Areas | bool, keep: list[Area]
) -> ShutIn:
    kept = [with_ground_to_keep_clean(ahead.threat, area) for area in keep if not is_jungle(area)]
    stakes, biomes, held = ahead.to_contain(what, kept, spares_the_jungle=len(kept) < len(keep))
    ringed = planner.add(stakes)
    bounds = ahead.world.tiles.box
    box = squares.tiles_of(squares.extent(held)).within(bounds) if held.any() else Box(0, 0, 0, 0)
    already = Area(box, squares.unpack(squares.whole(held), bounds, box))
    return ShutIn(Area.union([ringed, already]), biomes)


def _protect(planner: Planner, ahead: InfectionAhead, areas: list[Area]) -> list[Yard]:
    yards = []
    if jungles := [area for area in areas if is_jungle(area)]:
        yards.append(_save_the_jungle(planner, ahead, Area.union(jungles)))
    if others := [area for area in areas if not is_jungle(area)]:
        yards.append(_ring(planner, ahead, others))
    return yards


def _save_the_jungle(planner: Planner, ahead: InfectionAhead, jungle: Area) -> Yard:
    as_it_is = inspect(ahead.threat, planner.world, [jungle], locate=False)
    if not as_it_is.entered.any():
        return Yard(jungle, EVILS, None)
    stakes = ahead.to_save_the_jungle(jungle, as_it_is)
    del as_it_is
    return Yard(planner.add(stakes), EVILS, stakes.fronts)


def _ring(planner: Planner, ahead: InfectionAhead, areas: list[Area]) -> Yard:
    """With room for homes and pylons, unless a build is in the way. The check then names them."""
    threat, cores = ahead.threat, areas
    if not plainly_open(threat, planner.world, areas):
        # A barrier far off may let the V land behind it, where one close in would not.
        as_it_is = inspect(threat, planner.world, areas, find_yards=False, locate=False)
        cores = [a for a in areas if as_it_is.needs_a_barrier(a) or as_it_is.at_risk.concerns(a)]
        del as_it_is
    if not cores:
        return Yard(Area.union(areas), tuple(Biome), None)

    def around(wanted: list[Area]) -> Yard:
        sealed = tuple(area.box for area in areas if area not in cores)
        stakes = replace(ahead.to_protect(wanted, threat.biomes), sealed=sealed)
        return Yard(Area.union([planner.add(stakes), *areas]), tuple(Biome), stakes.fronts)

    roomy = [with_ground_to_keep_clean(threat, core) for core in cores]
    try:
        return around(roomy)
    except RefusedError:
        if roomy == cores:
            raise
    return around(cores)
