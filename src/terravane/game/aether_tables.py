"""What building an Aether needs to know. Blocks and walls go by their internal names."""

from collections.abc import Mapping
from functools import cache
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from terravane.game.datafiles import data_file, read_as
from terravane.game.ids import Block, id_table

Names = tuple[str, ...]
Frame = tuple[int, int]  # Its x and y on a sprite sheet.
BranchSide = Literal["left", "right"]

# A block in none of these is taken for a player's.
BlockGroup = Literal[
    "terrain",  # May be dug or built over, as may ores, scenery and stems.
    "ores",
    "scenery",
    "stems",  # Scenery that hangs or grows in columns.
    "drips",
    "crusts",  # Cleared from around a new Aether.
    "generated",  # What the game may have placed, but a player would miss.
    "cabin_parts",  # Count as generated only beside a cabin's wall.
    "trail",  # What explorers leave behind.
]


class LandmarkIds(NamedTuple):
    blocks: Names
    walls: Names


class StalactiteFrames(NamedTuple):
    first_x: int  # Of the first of three looks.
    short: tuple[int, ...]  # The y of each tile, from the top.
    long: tuple[int, ...]


class Foliage(NamedTuple):
    leafy: Frame
    bare: Frame


class TreeFrames(NamedTuple):
    """Each frame is the first of three looks."""

    look_step: int  # Pixels down to the next look.
    trunk_by_style: tuple[Frame, ...]
    branches_by_style: tuple[tuple[BranchSide, ...], ...]
    branches: Mapping[BranchSide, Foliage]
    top: Foliage


class AetherTables(NamedTuple):
    groups: Mapping[BlockGroup, Names]
    cabin_walls: Names  # The house walls that the generator places too.
    landmarks: Mapping[str, LandmarkIds]  # By their name in a message. No edit goes near.
    stalactite_frames: StalactiteFrames
    tree_frames: TreeFrames


@cache
def aether_tables() -> AetherTables:
    return read_as(AetherTables, data_file("aether"))


@cache
def block_groups(*groups: BlockGroup) -> NDArray[np.bool_]:
    """An `id_table` of some groups of `data/aether.json`. Shared: do not modify it."""
    return id_table(Block.id(key) for group in groups for key in aether_tables().groups[group])
