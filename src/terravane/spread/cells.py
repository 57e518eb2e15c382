"""The spread's view of a world: 16 bits for each tile, a kind of block and a few flags."""

from collections.abc import Iterable, Iterator, Mapping
from enum import IntEnum, IntFlag, auto
from functools import cache, partial

import numpy as np
from numpy.typing import NDArray

from terravane.cores import in_halves
from terravane.game.biomes import biome_tables
from terravane.game.ids import AIR, MODDED, Block, Liquid, id_map, id_table, tile_set
from terravane.game.versions import Era
from terravane.spread import strips_kernel
from terravane.world.tile import Records, TileFlag, has_flag
from terravane.world.tiles import TileView, Value

Cells = NDArray[np.uint16]
Changes = NDArray[np.void]

# A change of block, as the kernels log it. `parent` is the tile that grew onto it, as in
# `CellGrid.change`, and `step` the step of `Run.advance_in_steps`.
CHANGE = np.dtype(
    [("x", "i4"), ("y", "i4"), ("old", "u1"), ("kind", "u1"), ("parent", "i1"), ("step", "u1")]
)

KINDS = 256  # The low byte of a cell.
_STRIP = 32  # Rows; the kernels have it as a shift by 5.
EDGE = 10  # The game updates and converts nothing this close to the world's edge.
LONGEST_VINE = 10
CLEANSING_REACH = 6  # Of Chlorophyte.
# Where thorns can grow, as rows of dx, dy from the grass that they stand on.
THORN_ENVELOPE = np.array(
    [(dx, dy) for dx in range(-4, 5) for dy in range(-6, 8) if 2 * abs(dx) + abs(dy) <= 8], np.int32
)

_SOAKED_FROM = 33
_FIRST_SLOPED_UNDERNEATH = 4


class UpdateZone(IntEnum):
    """The game updates the surface and the depths at different rates, and by different rules."""

    UPPER = 0
    LOWER = 1
    NEITHER = 2


class Flag(IntFlag):
    """The high byte of a cell, which converting it never changes."""

    ACTUATED = KINDS
    DAMP = auto()  # Holds any liquid.
    SOAKED = auto()  # Holds enough to stop the spread in the upper zone.
    LAVA = auto()
    ROUGH_TOP = auto()  # Nothing stands on it.
    ROUGH_BOTTOM = auto()  # Nothing hangs from it.
    SHADED = auto()  # Has a wall before which no plant grows.


class Trait(IntFlag):
    """What a kind of block is to the spread. The first six are in the order of `Biome`."""

    SPREADS_HALLOW = auto()
    SPREADS_CORRUPTION = auto()
    SPREADS_CRIMSON = auto()
    TAKEN_BY_HALLOW = auto()
    TAKEN_BY_CORRUPTION = auto()
    TAKEN_BY_CRIMSON = auto()
    INFECTED = auto()  # A source, or a plant that only counts for the Dryad.
    OPEN = auto()  # Not solid, so that it exposes its neighbours.
    FRAGILE = auto()  # Empty, or may be one day.
    GRASS = auto()
    SOIL = auto()  # Dirt or mud.
    MUDDY = auto()  # Mud, or a grass that grows on it.
    PLANT = auto()
    THORN = auto()
    VINE = auto()
    SUNFLOWER = auto()
    CHLOROPHYTE = auto()
    JUNGLE_GRASS = auto()
    ROOTED = auto()  # Keeps the mud under it from becoming Chlorophyte.
    SEEDED = auto()  # Something that the V converts.
    MOWED = auto()  # No sunflower keeps the Hallow from growing onto it.
    FALLS = auto()  # Sand, silt and the like.
    HOLDS_SAND = auto()  # Keeps the block that it stands on from falling.
    GIVES_WAY = auto()  # No sand rests on it.

    SOURCE = SPREADS_HALLOW | SPREADS_CORRUPTION | SPREADS_CRIMSON
    EVIL = SPREADS_CORRUPTION | SPREADS_CRIMSON
    TAKEN = TAKEN_BY_HALLOW | TAKEN_BY_CORRUPTION | TAKEN_BY_CRIMSON
    GROUND = SOURCE | TAKEN | SOIL  # If it is also solid.


class Kinds:
    """Small numbers for the blocks that the biome tables name. The rest share three."""

    EMPTY, OTHER_SOLID, OTHER_OPEN, OTHER_FRAGILE = range(4)

    def __init__(self, era: Era) -> None:
        tables = biome_tables(era)
        named = {
            *_numbers([tables.block_families, tables.carriers, tables.chlorophyte_growth]),
            *_numbers([tables.dryad, tables.house, tables.spread]),
            *_numbers([tables.biome.ids, tables.biome.remix_adds, tables.biome.remix_removes]),
            *_numbers([tables.wall_spread.grass_support, tables.stripe.blocks]),
            *_numbers([tables.stripe.hive, tables.attached.vines]),
            *tables.attached.plant_ground,
            *_numbers(tables.falling_sand),
            *tile_set("falling"),
            Block.DIRT,
            Block.MUD,
            Block.SUNFLOWER,
        }
        ids = sorted(named & Block.entries.keys())
        # A block of each kind. Those that stand for many are ones that no table names.
        self.blocks = np.full(KINDS, MODDED, np.int16)
        self.blocks[: 4 + len(ids)] = [AIR, MODDED, Block.ROPE, Block.POTS, *ids]
        self.is_solid = Block.having("solid")
        self.is_solid[MODDED] = True
        uprooted = set(tables.attached.needs_ground) - {Block.SUNFLOWER}
        uprooted.add(Block.LARGE_PILES2)  # Its jungle styles need jungle ground.
        self.is_fragile = (Block.having("cuttable") | id_table([AIR, *uprooted])) & ~self.is_solid

        self.of_block = np.where(self.is_solid, self.OTHER_SOLID, self.OTHER_OPEN).astype(np.uint8)
        self.of_block[self.is_fragile] = self.OTHER_FRAGILE
        self.of_block[[AIR, *ids]] = [self.EMPTY, *range(4, 4 + len(ids))]
        self._plant_walls = id_table(tables.carriers.plant_walls)
        self._absent = set(tables.absent_blocks)

    def among(self, blocks: Iterable[int]) -> NDArray[np.bool_]:
        """Which kinds are one of these blocks."""
        return id_table(blocks)[self.blocks]

    def mapping(self, changes: Mapping[int, int]) -> NDArray[np.uint8]:
        """The kind that each kind turns into, or 0. No block appears that the version lacks."""
        possible = {old: new for old, new in changes.items() if new not in self._absent}
        return self.of_block[id_map(possible, AIR)[self.blocks]]

    def cell_of_each(self, records: Records) -> Cells:
        cells: Cells = self.of_block[records["block"]].astype(np.uint16)
        shape = records["shape"]
        for flag, where in {
            Flag.ACTUATED: has_flag(records, TileFlag.ACTUATED),
            Flag.DAMP: records["liquid_amount"] > 0,
            Flag.SOAKED: records["liquid_amount"] >= _SOAKED_FROM,
            Flag.LAVA: records["liquid"] == Liquid.LAVA,
            Flag.ROUGH_TOP: shape != 0,
            Flag.ROUGH_BOTTOM: shape >= _FIRST_SLOPED_UNDERNEATH,
            Flag.SHADED: ~self._plant_walls[records["wall"]],
        }.items():
            cells[where] |= np.uint16(flag)
        return cells


def to_strips(tiles: TileView, table: NDArray[Value], beyond: int) -> NDArray[Value]:
    """`tiles.look_up` as an array `[y // 32, x, y % 32]`, filled up with `beyond`.

    The kernels hop about and look at a few columns each time. In strips those share a page of
    memory; in an array `[x, y]` each has its own, which is several times slower.
    """
    strips = np.empty((-(-tiles.height // _STRIP), tiles.width, _STRIP), table.dtype)
    strips[-1:] = beyond
    in_halves(partial(strips_kernel.look_up, tiles.grid, table, strips), *tiles.grid.shape)
    return strips


@cache
def kinds_in(era: Era) -> Kinds:
    return Kinds(era)


def _numbers(table: object) -> Iterator[int]:
    """Every whole number in a table. A few are not ids, which only wastes a kind."""
    if isinstance(table, dict | list | tuple):
        for value in table.values() if isinstance(table, dict) else table:
            yield from _numbers(value)
    elif type(table) is int:
        yield table
