"""The places that a player cares about: spawn, towns, pylons, the dungeon, the big biomes."""

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Protocol, TypeVar

import numpy as np
from numpy.typing import NDArray

from terravane.game.biomes import Region, biome_tables
from terravane.game.ids import NO_WALL, Block, Liquid, Npc, Wall, id_table
from terravane.game.units import OUT_OF_REACH
from terravane.game.versions import Era
from terravane.world import skyline_kernel
from terravane.world.area import Area, Box, CoarseArea, Coordinates, dilate
from terravane.world.builds import has_house_wall
from terravane.world.flood import regions
from terravane.world.records import TownNpc
from terravane.world.tile import Records, is_solid
from terravane.world.world import World

REGIONS = ("jungle", "snow", "desert")
OCEAN_COLUMNS = 380
OCEAN_ROWS_BELOW_MIDDLE = 40  # Of the Underground. The game counts the ocean down to there.

_OCEAN_DEPTH = 3  # Rows of water that tell the ocean from a puddle on the beach.
_TOWN_GAP = 60  # Homes closer than this are one town.
_KINDS_IN_ORDER = ("spot", "spawn", "town", "pylon", "dungeon")  # Any other kind comes last.
_OPEN_SKY = 40  # Rows. No cave without a wall is this high.
_THICKEST_DECK, _HEADROOM = 8, 3  # Of a bridge or a roof that a player can walk under.
_THICKEST_WALL = 2  # Of a house. Its top is not the ground.
_WIDEST_COVER = 100  # Columns of trunk or house under which the ground is taken to run on.
_REGION_CELL = 32
_REGION_SAMPLING = 2
_SCRAP_SHARE = 0.1  # A patch smaller than this, beside the largest, is not part of the region.


@dataclass(frozen=True)
class Place:
    kind: str  # "spawn", "town", "pylon", "dungeon" or "spot"
    name: str
    x: int
    y: int
    box: Box
    npcs: tuple[TownNpc, ...] = ()

    @property
    def facts(self) -> dict[str, str | int]:
        """What tells it from other places, as scripts are given it."""
        return {"kind": self.kind, "name": self.name, "x": self.x, "y": self.y}

    @property
    def order(self) -> tuple[int, int]:
        """By kind, and then from west to east. Spots stay as they were asked about."""
        rank = (*_KINDS_IN_ORDER, self.kind).index(self.kind)
        return rank, 0 if self.kind == "spot" else self.x

    @classmethod
    def at(cls, kind: str, name: str, x: int, y: int) -> "Place":
        return cls(kind, name, x, y, Box.around(x, y))


class _AboutAPlace(Protocol):
    @property
    def place(self) -> Place: ...


_Entry = TypeVar("_Entry", bound=_AboutAPlace)


def worst_first(
    entries: Iterable[_Entry], danger: Callable[[_Entry], Iterable[float]]
) -> list[_Entry]:
    """The one order in which places are listed and labelled. `danger` gives the gravest first.

    Dangers that a player would read as the same percentage count as equal.
    """
    return sorted(entries, key=lambda e: ([-round(d, 2) for d in danger(e)], e.place.order))


def places(world: World) -> list[Place]:
    """The spawn, each town and pylon from west to east, and the dungeon's entrance."""
    header = world.header
    found = [Place.at("spawn", "Spawn", header["spawn_x"], header["spawn_y"]), *towns(world)]
    found += [Place.at("pylon", p.name, p.x, p.y) for p in world.pylons]
    if header["dungeon_x"] > 0:  # Maps without a dungeon store 0.
        found.append(Place.at("dungeon", "Dungeon", header["dungeon_x"], header["dungeon_y"]))
    found.sort(key=lambda place: place.order)
    return [place for place in found if world.tiles.box.holds(place.x, place.y)]


def housed_npcs(world: World) -> list[TownNpc]:
    return [
        npc
        for npc in world.npcs
        if not npc.homeless
        and npc.id != Npc.OLD_MAN
        and world.tiles.box.holds(npc.home_x, npc.home_y)
    ]


def towns(world: World) -> list[Place]:
    """Housed NPCs, grouped by nearness and named after the first who lives there."""
    groups: list[list[TownNpc]] = []
    for npc in housed_npcs(world):
        near = Box.around(npc.home_x, npc.home_y, _TOWN_GAP)
        joined = [g for g in groups if any(near.holds(n.home_x, n.home_y) for n in g)]
        groups = [group for group in groups if group not in joined]
        groups.append([*(other for group in joined for other in group), npc])
    return sorted(map(_town, groups), key=lambda town: town.x)


def _town(npcs: list[TownNpc]) -> Place:
    npcs = sorted(npcs, key=lambda npc: (npc.id != Npc.GUIDE, npc.id))
    box = Box.enclosing(Box.around(npc.home_x, npc.home_y) for npc in npcs)
    return Place("town", f"{npcs[0].kind}'s town", *box.center, box, tuple(npcs))


def ground_row(world: World, x: int) -> int:
    return int(ground_rows(world, x, x + 1)[0])


def ground_rows(world: World, left: int = 0, right: int | None = None) -> Coordinates:
    """The top of the ground in each column: under any tree, floating island, bridge or house."""
    right = right or world.width
    surface = min(max(int(world.layout.surface), 1), world.height)
    box = Box(left - _WIDEST_COVER, 0, right + _WIDEST_COVER, surface).within(world.tiles.box)
    kinds = world.tiles.look_up(_skyline_kinds(world.tiles.palette), box)
    rows = np.empty(box.width, np.int32)
    skyline_kernel.find_ground(kinds, _OPEN_SKY, _THICKEST_DECK, _HEADROOM, rows)

    # Roots and cellars go down into the ground, which is as high there as on both sides.
    covered = kinds[np.arange(box.width), np.maximum(rows - 1, 0)] == skyline_kernel.COVER
    bare = np.flatnonzero(~dilate(covered, _THICKEST_WALL, axis=0))
    for gap in np.flatnonzero(np.diff(bare) > 1):
        west, east = bare[gap : gap + 2]
        if east - west <= _WIDEST_COVER:
            level = np.linspace(rows[west], rows[east], east - west, endpoint=False)
            floor = np.where(covered[west:east], rows[west:east], surface)
            rows[west:east] = np.minimum(floor, np.rint(level))
    return np.minimum(rows[left - box.left : right - box.left], world.height - 1)


def _skyline_kinds(palette: Records) -> NDArray[np.uint8]:
    blocks, walls, solid = palette["block"], palette["wall"], is_solid(palette)
    trees = Block.LIVING_WOOD, Block.LEAF_BLOCK, Block.LIVING_MAHOGANY, Block.LIVING_MAHOGANY_LEAVES
    has_cover_wall = has_house_wall(palette) | (walls == Wall.LIVING_WOOD_UNSAFE)
    kinds = {
        skyline_kernel.CLOUD: np.isin(blocks, (Block.CLOUD, Block.RAIN_CLOUD, Block.SNOW_CLOUD)),
        skyline_kernel.COVER: np.isin(blocks, trees) | (~solid & has_cover_wall),
        # Caves near the surface have walls, and the sky has none.
        skyline_kernel.SKY: ~solid & (walls == NO_WALL),
    }
    return np.asarray(np.select([*kinds.values()], [*kinds], skyline_kernel.EARTH), np.uint8)


def biome_window(x: int, y: int) -> Box:
    """What the game counts to tell the biome at a tile. It is the same in every version."""
    rules = biome_tables(Era.V1_4_4).biome
    (left, right), (top, bottom) = rules.columns, rules.rows
    return Box(left, top, right + 1, bottom + 1).moved(x, y)


def region(world: World, name: str) -> Area:
    return coarse_region(world, name).within(world.tiles.box)


def coarse_region(world: World, name: str) -> CoarseArea:
    """Roughly where one of `REGIONS` is: wherever its blocks are as dense as the game asks."""
    tables = biome_tables(Era.V1_4_4)
    rules = tables.biome
    # The lists hold infected snow and desert, but not infected jungle, which is still the place.
    infected = tables.block_families["jungle_grass"].members if name == "jungle" else ()
    wanted = id_table([*rules.ids[Region(name)], *infected])[world.tiles.palette["block"]]
    density = world.tiles.density(wanted, _REGION_CELL, _REGION_SAMPLING)
    dense = density >= rules.threshold[Region(name)] / math.prod(biome_window(0, 0).shape)
    if name == "desert":
        beach = -(-OCEAN_COLUMNS // _REGION_CELL)
        dense[:beach] = dense[-beach:] = False

    patches = regions(dense, diagonal=True)
    if not patches:
        return CoarseArea(Area.of_box(Box(0, 0, 0, 0), name), _REGION_CELL)
    largest = max(len(xs) for xs, _ in patches)
    kept = [patch for patch in patches if len(patch[0]) >= _SCRAP_SHARE * largest]
    cells = Area.of_cells(*np.concatenate(kept, axis=1))
    without_holes = ~dilate(~dilate(np.pad(cells.mask, 2), 1), 1)[2:-2, 2:-2]
    return CoarseArea(Area(cells.box, without_holes, name), _REGION_CELL)


def ocean_width(world: World, side: str) -> int | None:
    """Columns from the world's edge to the shore; None where there is no ocean."""
    left = 0 if side == "west" else world.width - OCEAN_COLUMNS
    coast = Box(left, 0, left + OCEAN_COLUMNS, int(world.layout.surface))
    water = world.tiles.look_up(world.tiles.palette["liquid"] == Liquid.WATER, coast).sum(axis=1)
    from_edge = water if side == "west" else water[::-1]
    dry = np.flatnonzero(from_edge[OUT_OF_REACH:] < _OCEAN_DEPTH)
    return int(dry[0]) + OUT_OF_REACH if len(dry) and dry[0] > 0 else None
