"""tModLoader's .twld, which holds the blocks, walls and items that look absent in the .wld."""

import zlib
from collections.abc import Iterator
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from terravane.errors import GO_BACK, WorldFileError
from terravane.game.ids import AIR, MODDED, NO_WALL, id_table
from terravane.wld.binary import MalformedError
from terravane.wld.sidecar_kernel import Cells, OverLimitError, Tags, mark_modded
from terravane.world.grids import fit_grid
from terravane.world.palette_kernel import Palette
from terravane.world.records import Chest, ModItem, Mods
from terravane.world.tile import as_words, copy_of, from_words
from terravane.world.tiles import Tiles
from terravane.world.world import World


class Limits(NamedTuple):
    """Far above the largest real sidecar seen, in which a mod keeps 40 MB of its own."""

    unpacked: int = 1 << 30  # Bytes, beyond those of the cells.
    values: int = 200_000_000  # That are passed over one by one. This bounds the time.
    depth: int = 512
    kept: int = 1 << 28  # Bytes of what is built. 8,000 full chests come to 220 million.


_MOST_BYTES_PER_TILE = 10  # If every block and wall is modded. An empty tile takes 4.
_GZIP = 16 + zlib.MAX_WBITS
_PACKED_PIECE, _UNPACKED_PIECE = 1 << 14, 1 << 18

_ITEM = {b"mod": str, b"name": str, b"stack": int, b"prefix": int, b"slot": int}
_WANTED = {
    b"0header": {b"usedMods": [str]},
    b"chests": [{b"x": int, b"y": int, b"items": [_ITEM]}],
    b"tiles": {
        b"tileMap": [{b"value": int, b"framed": int}],
        b"tileData": Cells,
        b"wallData": Cells,
    },
}
Tag = dict[bytes, Any]


def read_sidecar(sidecar: bytes, cell_count: int, limits: Limits = Limits()) -> Tag | None:  # noqa: B008
    """What we use of it, which is nothing if its tags make no sense. None if it is damaged."""
    try:
        return _read(sidecar, cell_count, limits)
    except zlib.error:
        return None


def with_mods(world: World, sidecar: bytes, root: Tag | None) -> World:
    """The world with its mods named, their items in its chests, and their cells as MODDED."""
    if root is None:
        return replace(world, mods=Mods((), False, sidecar, damaged=True))
    names = tuple(root.get(b"0header", {}).get(b"usedMods", ()))
    chests = _with_mod_items(world.chests, root.get(b"chests", []))
    try:
        tiles = _marked(world.tiles, root.get(b"tiles", {}))
    except MalformedError:
        return replace(world, chests=chests, mods=Mods(names, False, sidecar))
    return replace(world, tiles=tiles, chests=chests, mods=Mods(names, True, sidecar))


def _read(sidecar: bytes, cell_count: int, limits: Limits) -> Tag:
    limits = limits._replace(unpacked=limits.unpacked + _MOST_BYTES_PER_TILE * cell_count)
    tags = Tags(_unpacked(sidecar), cell_count, limits)
    try:
        try:
            root: Tag = tags.read(_WANTED)
        except MalformedError:
            root = {}
        tags.finish()  # Reaching the end is what checks the checksum.
    except OverLimitError as error:
        limit = {
            "unpacked": f"{limits.unpacked >> 20:,} MiB unpacked",
            "values": f"{limits.values:,} values",
            "depth": f"{limits.depth} levels of nesting",
            "kept": f"{limits.kept >> 20:,} MiB of chests and names",
        }[error.args[0]]
        raise WorldFileError(
            f"Its .twld is over the limit of {limit}, far beyond any sound one that is known.",
            GO_BACK,
        ) from None
    return root


def _unpacked(sidecar: bytes) -> Iterator[bytes]:
    stream = zlib.decompressobj(_GZIP)
    for start in range(0, len(sidecar), _PACKED_PIECE):
        packed = sidecar[start : start + _PACKED_PIECE]
        while packed:
            yield stream.decompress(packed, _UNPACKED_PIECE)
            if stream.eof:
                return
            packed = stream.unconsumed_tail
    raise zlib.error("cut short")


def _with_mod_items(chests: tuple[Chest, ...], tags: list[Tag]) -> tuple[Chest, ...]:
    """A mod's item is an empty slot in the .wld. The game's own have an id in place of a name."""
    items_at = {(tag.get(b"x"), tag.get(b"y")): tag.get(b"items", ()) for tag in tags}

    def filled(chest: Chest) -> Chest:
        added = {
            slot: ModItem(tag.get(b"stack", 1), tag.get(b"prefix", 0), slot, tag[b"mod"], key)
            for tag in items_at.pop((chest.x, chest.y), ())
            if (key := tag.get(b"name")) and b"mod" in tag
            if 0 <= (slot := tag.get(b"slot", 0)) < chest.slots
        }
        if not added:
            return chest
        slots = added | {item.slot: item for item in chest.items}
        return chest._replace(items=tuple(slots[slot] for slot in sorted(slots)))

    return tuple(map(filled, chests))


def _marked(tiles: Tiles, layers: Tag) -> Tiles:
    grid, palette = tiles.grid.copy(), Palette(as_words(tiles.palette))
    for layer, field, empty in ((b"tile", "block", AIR), (b"wall", "wall", NO_WALL)):
        if (cells := layers.get(layer + b"Data")) is None:
            raise MalformedError
        kinds = layers.get(layer + b"Map", ())
        framed = id_table(kind.get(b"value", 0) & 0xFFFF for kind in kinds if kind.get(b"framed"))
        marked = copy_of(from_words(palette.to_words()))
        is_empty = marked[field] == empty
        marked[field][is_empty] = MODDED
        grid = fit_grid(grid, len(marked) + int(is_empty.sum()))
        mark_modded(cells, framed.view(np.uint8), grid.reshape(-1), as_words(marked), palette)
    # The marks are not stored in the .wld, so no column counts as edited.
    return Tiles(grid, from_words(palette.to_words()), tiles.stored)
