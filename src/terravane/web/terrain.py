"""Tiles for a page, which needs no frames, slopes or wires: an eighth as many kinds are left."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from terravane.game.biomes import Biome
from terravane.game.ids import AIR, NO_WALL, Block, Liquid, Wall
from terravane.layers.colours import Colours, muted, tile_colours
from terravane.layers.layer import infected_by
from terravane.web.parcel import Json, Parcel, Plane
from terravane.world.area import Box
from terravane.world.tile import RECORD, Records, Tile
from terravane.world.tiles import Tiles, changed_cells


class Terrain(NamedTuple):
    kinds: Json
    numbers: Plane  # Into `kinds`.

    def add_to(self, parcel: Parcel) -> Json:
        return {"kinds": self.kinds, "plane": parcel.add(self.numbers)}


def whole_terrain(tiles: Tiles, included: Box) -> Terrain:
    """The tiles below `included` are left out."""
    missing = tiles.height - included.height
    kinds, kind_of = _kinds(tiles.palette, tiles.count(included) if missing else tiles.census)

    def numbers(strip: Box) -> NDArray[np.unsignedinteger]:
        shown = tiles.look_up(kind_of, strip.within(included))
        return np.pad(shown, ((0, 0), (0, missing))) if missing else shown

    return Terrain(kinds, Plane(tiles.box, kind_of.itemsize, numbers))


def edit_of(base: Tiles, other: Tiles, included: Box) -> Terrain | None:
    """The tiles of `included` in which `other` differs, if any. The rest are kind 0."""
    shared = min(len(base.palette), len(other.palette))
    # An edit's palette only grows, so an index means the same on both sides of one.
    if base.palette[:shared].tobytes() != other.palette[:shared].tobytes():
        return whole_terrain(other, included)
    xs, ys = changed_cells(base, other)
    if included != base.box:
        xs, ys = xs[ys < included.bottom], ys[ys < included.bottom]
    if not len(xs):
        return None
    changed = other.indices_at(xs, ys)
    kinds, kind_of = _kinds(other.palette, np.bincount(changed, minlength=len(other.palette)))

    def numbers(strip: Box) -> NDArray[np.unsignedinteger]:
        part = slice(*np.searchsorted(xs, np.array([strip.left, strip.right], xs.dtype)))
        values = np.zeros(strip.shape, kind_of.dtype)
        values[xs[part] - strip.left, ys[part]] = kind_of[changed[part]]
        return values

    box = included._replace(left=int(xs[0]), right=int(xs[-1]) + 1)
    return Terrain(kinds, Plane(box, kind_of.itemsize, numbers))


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
