"""What a barrier has to go around: the places to protect, or the infection to hold in."""

import numpy as np

from terravane.areas.parsing import Areas, parse_area
from terravane.defence.barriers.route import trimmed
from terravane.defence.leaks.report import LeakReport
from terravane.defence.reach import squares
from terravane.defence.reach.squares import Bits
from terravane.defence.reach.threat import Threat
from terravane.errors import RefusedError
from terravane.game.biomes import BIOMES_BY_NAME, Biome
from terravane.notices import Remedy
from terravane.spread.rules import spreads
from terravane.world.area import Area, Box, dilate
from terravane.world.flood import regions
from terravane.world.world import World

_CONTAINABLE = BIOMES_BY_NAME | {"all": tuple(Biome)}
_SHARED_RING_WITHIN = 24  # Tiles from each of two places.


def in_danger(report: LeakReport, areas: list[Area]) -> list[Area]:
    """The groups of them that infection can get into, or whose homes or pylons it can harm."""
    return [
        group
        for group in _grouped(report.world, areas)
        if report.needs_a_barrier(group) or report.at_risk.concerns(group)
    ]


def with_room_to_live(threat: Threat, area: Area) -> Area:
    """With the ground that its homes and pylons count: evil that only comes near evicts an NPC.

    A Hallow Pylon needs the Hallow around it, so that is left outside.
    """
    settled = threat.homes_and_pylons
    homes, windows = settled.surroundings([area])
    hallowed = [window.box for pylon, window in settled.windows.items() if pylon.kind == "Hallow"]
    boxes = [*homes, *(box for box in windows if box not in hallowed)]
    return Area.union([area, *map(Area.of_box, boxes)])


def _grouped(world: World, areas: list[Area]) -> list[Area]:
    """What lies close together shares a ring, and the far-apart pieces of an area do not."""
    pieces = []
    for area in areas:
        for patch in _patches(squares.pack(area, world.tiles.box)):
            piece = area.within(patch.box)
            pieces.append(trimmed(Area(piece.box, piece.mask & patch.mask_over(piece.box))))
    groups: list[Area] = []
    for area in pieces:
        while near := [
            group for group in groups if group.box.grown(2 * _SHARED_RING_WITHIN).overlaps(area.box)
        ]:
            groups = [group for group in groups if group not in near]
            area = Area.union([*near, area])
        groups.append(area)
    return sorted(groups, key=lambda group: group.box.left)


def infection_to_contain(
    threat: Threat, contain: Areas | bool
) -> tuple[tuple[Biome, ...], list[Area]]:
    """The biomes to hold in, and the patches that they are in, largest first."""
    world = threat.world
    name = "all" if isinstance(contain, bool) else contain
    named = _CONTAINABLE.get(name.strip().lower()) if isinstance(name, str) else None
    survey = threat.survey(world.tiles)
    where = survey.inner if named else survey.pack(parse_area(world, name))
    seeds = {biome: threat.seeds(survey, biome) & where for biome in named or Biome}
    biomes = tuple(biome for biome, bits in seeds.items() if bits.any())
    if not biomes:
        raise RefusedError(
            "There is no such infection to contain.", Remedy("see what there is", task="info")
        )

    cores = _patches(np.bitwise_or.reduce(list(seeds.values())))
    # Whatever else is shut in with it has to be held too.
    present = tuple(b for b in Biome if b in biomes or survey[spreads(b)].any())
    return present, sorted(cores, key=lambda core: -core.size)


def _patches(bits: Bits) -> list[Area]:
    """Some of a world's tiles, as pieces that lie apart, each with a little room around it."""
    occupied = np.pad(bits > 0, [(0, -size % 2) for size in bits.shape])
    coarse = occupied[::2, ::2] | occupied[1::2, ::2] | occupied[::2, 1::2] | occupied[1::2, 1::2]
    size = 2 * squares.SIDE
    patches = [Area.of_cells(*cells) for cells in regions(dilate(coarse, 1), diagonal=True)]
    return [
        Area(
            Box(*(size * edge for edge in p.box)), p.mask.repeat(size, axis=1).repeat(size, axis=0)
        )
        for p in patches
    ]
