"""tModLoader's .twld, which holds the blocks and walls that look like air in the .wld."""

import gzip
import io
import struct
import zlib
from dataclasses import replace
from typing import Any

import numpy as np
from pynbt import NBTFile

from terravane.errors import WorldFileError
from terravane.game.ids import AIR, MODDED, NO_WALL
from terravane.wld import sidecar_kernel
from terravane.world.area import Area
from terravane.world.records import Mods
from terravane.world.tile import copy_of
from terravane.world.tiles import Tiles
from terravane.world.world import World

# A sidecar takes 4 bytes a tile, and 10 if every block and wall is modded; the rest is the mods'.
_MOST_BYTES_PER_TILE = 10
_MOST_BYTES_OF_MODS = 1 << 27
# Each value costs a Python object. Real sidecars have some thousands.
_MOST_READS = 5_000_000

_PAINT_BYTES, _FRAME_BYTES = 1, 4
_DAMAGED = (gzip.BadGzipFile, EOFError, zlib.error)
# All that PyNBT raises on tags that are not what it expects.
_UNREADABLE = (struct.error, ValueError, LookupError, TypeError, AttributeError, RuntimeError)


class _BoundedStream:
    """Unpacks on demand, and stops at the limits before it allocates."""

    def __init__(self, sidecar: bytes, limit: int) -> None:
        # PyNBT reads a few bytes at a time, which is slow without a buffer.
        self._stream = io.BufferedReader(gzip.GzipFile(fileobj=io.BytesIO(sidecar)))
        self._limit = limit
        self._bytes_left = limit
        self._reads_left = _MOST_READS

    def read(self, length: int) -> bytes:
        self._bytes_left -= length
        self._reads_left -= 1
        if length < 0:
            raise ValueError
        if self._bytes_left < 0 or self._reads_left < 0:
            raise WorldFileError(
                f"Its .twld unpacks to more than the limit of {self._limit >> 20:,} MiB or "
                f"{_MOST_READS:,} values, so it is most likely damaged. Try its .twld.bak."
            )
        return self._stream.read(length)


def with_sidecar(world: World, sidecar: bytes) -> World:
    """The world with its mods named, and with the cells that they fill marked as MODDED."""
    limit = _MOST_BYTES_PER_TILE * world.width * world.height + _MOST_BYTES_OF_MODS
    names: tuple[str, ...] = ()
    try:
        stream = _BoundedStream(sidecar, limit)
        root = NBTFile(stream)
        stream.read(1)  # Reaching the end is what checks the checksum.
        names = tuple(str(mod.value) for mod in root.get("0header", {}).get("usedMods", ()))
        blocks = _modded_cells(root["tiles"], "tile", world.tiles)
        walls = _modded_cells(root["tiles"], "wall", world.tiles)
    except _DAMAGED:
        return replace(world, mods=Mods(names, False, sidecar, damaged=True))
    except (*_UNREADABLE, OSError):
        return replace(world, mods=Mods(names, False, sidecar, damaged=not sidecar))

    draft = world.tiles.draft()
    for cells, field, empty in ((blocks, "block", AIR), (walls, "wall", NO_WALL)):
        if not cells.mask.any():
            continue
        marked = copy_of(draft.palette)
        marked[field][marked[field] == empty] = MODDED
        draft.rewrite(cells, marked)
    # The marks are not stored in the .wld, so no column counts as edited.
    tiles = Tiles(draft.grid, draft.palette, world.tiles.stored)
    return replace(world, tiles=tiles, mods=Mods(names, True, sidecar))


def _modded_cells(layers: Any, layer: str, tiles: Tiles) -> Area:
    payload_lengths = np.full(1 << 16, _PAINT_BYTES, np.uint8)
    for entry in layers.get(f"{layer}Map", ()):
        if "framed" in entry and entry["framed"].value:
            payload_lengths[entry["value"].value] += _FRAME_BYTES
    modded = np.zeros(tiles.box.shape, np.bool_)
    cells = modded.reshape(-1).view(np.uint8)
    if not sidecar_kernel.mark_modded(layers.pop(f"{layer}Data").value, payload_lengths, cells):
        raise ValueError
    return Area(tiles.box, modded)
