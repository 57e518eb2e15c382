"""Tiles for a page, which needs no frames, slopes or wires: an eighth as many kinds are left."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from terravane.game.biomes import Biome
from terravane.game.ids import AIR, NO_WALL, Block, Liquid, Wall
from terravane.layers.colours import Colours, muted, tile_colours
from terravane.layers.layer import infected_by
from terravane.web.parcel import Json, Parcel
from terravane.world.area import Box
from terravane.world.tile import RECORD, Records, Tile
from terravane.world.tiles import Tiles


class Terrain(NamedTuple):
    kinds: Json
    numbers: NDArray[np.unsignedinteger]  # Into `kinds`, for each tile of `box`.
    box: Box

    def add_to(self, parcel: Parcel) -> Json:
        return {"kinds": self.kinds, "plane": parcel.add_plane(self.numbers, self.box)}


def whole_terrain(tiles: Tiles, included: Box) -> Terrain:
    """The tiles below `included` are left out."""
    kinds, kind_of = _kinds(tiles.palette, tiles.count(included))
    numbers = tiles.look_up(kind_of, included)
    if missing := tiles.height - included.height:
        numbers = np.pad(numbers, ((0, 0), (0, missing)))
    return Terrain(kinds, numbers, tiles.box)


def edit_of(base: Tiles, other: Tiles, included: Box) -> Terrain | None:
    """The tiles of `included` in which `other` differs, if any. The rest are kind 0."""
    shared = min(len(base.palette), len(other.palette))
    # An edit's palette only grows, so an index means the same on both sides of one.
    if base.palette[:shared].tobytes() == other.palette[:shared].tobytes():
        differs = base.grid[included.slices] != other.grid[included.slices]
    else:
        differs = np.ones(included.shape, np.bool_)
    columns = np.flatnonzero(differs.any(axis=1))
    if not len(columns):
        return None
    box = included._replace(left=int(columns[0]), right=int(columns[-1]) + 1)
    differs = differs[box.slices]
    changed = other.grid[box.slices][differs]
    kinds, kind_of = _kinds(other.palette, np.bincount(changed, minlength=len(other.palette)))
    numbers = np.zeros(box.shape, kind_of.dtype)
    numbers[differs] = kind_of[changed]
    return Terrain(kinds, numbers, box)


def colour_numbers(colours: Colours) -> NDArray[np.int32]:
    return np.asarray(colours @ np.array([1 << 16, 1 << 8, 1]), np.int32)


def _kinds(
    palette: Records, counts: NDArray[np.integer]
) -> tuple[Json, NDArray[np.unsignedinteger]]:
    """The kinds that occur, and each record's. The commonest come first, which packs best."""
    used = np.flatnonzero(counts)
    records = palette[used]
    colours, see_through = tile_colours(records)
    look = np.where(see_through, 1 << 24, colour_numbers(colours)).astype(np.uint64)
    for name, bits in (("block", 16), ("wall", 16), ("liquid", 7)):
        look = look << np.uint64(bits) | records[name].astype(np.uint16)
    _, first, look_of = np.unique(look, return_index=True, return_inverse=True)
    commonest = np.argsort(-np.bincount(look_of, counts[used]), kind="stable")
    kind_of = np.zeros(len(palette), np.min_scalar_type(len(first)))
    kind_of[used] = 1 + np.argsort(commonest)[look_of]
    nothing = np.array([Tile()], RECORD)
    return _describe(np.concatenate([nothing, records[first[commonest]]])), kind_of


def _describe(records: Records) -> Json:
    colours, see_through = tile_colours(records)
    blocks, walls, liquids = (records[name].tolist() for name in ("block", "wall", "liquid"))
    block_names = {id_: Block.name(id_) for id_ in set(blocks)} | {AIR: ""}
    wall_names = {id_: Wall.name(id_) for id_ in set(walls)} | {NO_WALL: ""}
    liquid_names = {int(each): each.name.capitalize() for each in Liquid} | {Liquid.NONE: ""}
    biomes = np.select([infected_by(biome, records["block"]) for biome in Biome], [1, 2, 3])
    return {
        "block": [block_names[id_] for id_ in blocks],
        "wall": [wall_names[id_] for id_ in walls],
        "liquid": [liquid_names[id_] for id_ in liquids],
        "colour": np.where(see_through, -1, colour_numbers(colours)).tolist(),
        "muted": np.where(see_through, -1, colour_numbers(muted(colours))).tolist(),
        "biome": biomes.tolist(),
    }
