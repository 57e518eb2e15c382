"""The record that describes one tile, and questions and changes that apply to arrays of them."""

from enum import IntFlag
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from terravane.game.ids import AIR, NO_WALL, Block, Wall
from terravane.world.area import Mask

RECORD = np.dtype(
    [
        ("block", "i2"),
        ("wall", "i2"),
        ("frame_x", "i2"),
        ("frame_y", "i2"),
        ("block_paint", "u1"),
        ("wall_paint", "u1"),
        ("liquid", "u1"),
        ("liquid_amount", "u1"),
        ("shape", "u1"),
        ("wires", "u1"),
        ("flags", "u1"),
        ("modded_wall_byte", "u1"),
    ]
)
Records = NDArray[np.void]

FULL = 255  # A tile's worth of liquid.


class Wire(IntFlag):
    RED = 1
    BLUE = 2
    GREEN = 4
    YELLOW = 8


class TileFlag(IntFlag):
    ACTUATOR = 1
    ACTUATED = 2
    BLOCK_INVISIBLE = 4
    WALL_INVISIBLE = 8
    BLOCK_ILLUMINANT = 16
    WALL_ILLUMINANT = 32


COATINGS = int(~(TileFlag.ACTUATOR | TileFlag.ACTUATED))


class Tile(NamedTuple):
    """One record as plain numbers."""

    block: int = AIR
    wall: int = NO_WALL
    frame_x: int = 0
    frame_y: int = 0
    block_paint: int = 0
    wall_paint: int = 0
    liquid: int = 0
    liquid_amount: int = 0
    shape: int = 0  # 0 full, 1 half brick, 2 and 3 sloped on top, 4 and 5 sloped underneath
    wires: int = 0
    flags: int = 0
    modded_wall_byte: int = 0  # What tModLoader leaves in the file for a wall of its own.


def as_words(records: Records) -> NDArray[np.uint64]:
    """Records as the pairs of words that the kernels take."""
    return np.ascontiguousarray(records).view(np.uint64).reshape(-1, 2)


def from_words(words: NDArray[np.uint64]) -> Records:
    return words.view(RECORD).reshape(-1)


def copy_of(records: Records) -> Records:
    """NumPy would copy them field by field, which is several times slower."""
    return from_words(as_words(records).copy())


def has_flag(records: Records, flag: TileFlag) -> Mask:
    flagged: Mask = records["flags"] & int(flag) != 0
    return flagged


def is_solid(records: Records) -> Mask:
    """Whether a block stops a player: not a platform, and not actuated. Foreign blocks count."""
    solid = Block.having("solid") & ~Block.having("solid_top") | Block.foreign
    stops: Mask = solid[records["block"]] & ~has_flag(records, TileFlag.ACTUATED)
    return stops


def with_fields(records: Records, where: Mask | bool = True, **fields: Any) -> Records:
    """A copy of `records` with new values, each a number or an array as long as `records`.

    What belonged to a block, wall or liquid goes with it, as in the game. A mod's block or wall
    stays: its sidecar would put it back over ours. So does a newer game's, which may be anything.
    """
    new = copy_of(records)
    for field, value in fields.items():
        owner, catalog = ("wall", Wall) if field.startswith("wall") else ("block", Block)
        kept = catalog.foreign[records[owner]] if field not in ("wires", "flags") else False
        new[field] = np.where(where & ~np.asarray(kept), value, records[field])

    if "block" in fields:
        replaced = new["block"] != records["block"]
        unframed = ~Block.having("frame_important")[new["block"]]
        _clear(new, replaced & unframed, "frame_x", "frame_y")
        _clear(new, replaced & (new["block"] == AIR), "shape")
        new["flags"][replaced & (new["block"] == AIR)] &= _NOT_OF_THE_BLOCK
    if "wall" in fields:
        new["flags"][(new["wall"] != records["wall"]) & (new["wall"] == NO_WALL)] &= (
            _NOT_OF_THE_WALL
        )
    _clear(new, new["block"] == AIR, "block_paint", "frame_x", "frame_y")
    _clear(new, new["wall"] == NO_WALL, "wall_paint")
    _clear(new, (new["liquid"] == 0) | (new["liquid_amount"] == 0), "liquid", "liquid_amount")
    return new


_NOT_OF_THE_BLOCK = int(~(TileFlag.ACTUATED | TileFlag.BLOCK_INVISIBLE | TileFlag.BLOCK_ILLUMINANT))
_NOT_OF_THE_WALL = int(~(TileFlag.WALL_INVISIBLE | TileFlag.WALL_ILLUMINANT))


def _clear(records: Records, where: Mask, *fields: str) -> None:
    for field in fields:
        np.copyto(records[field], 0, where=where)
