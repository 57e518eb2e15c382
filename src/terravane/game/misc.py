"""The small tables of `data/misc.json`."""

from collections.abc import Mapping
from functools import cache
from typing import Literal, NamedTuple

from terravane.game.datafiles import Ids, data_file, read_as

TileSet = Literal[
    "trees",  # And cacti, bamboo and giant mushrooms.
    "gem_trees",  # In the order in which the game draws them.
    "falling",
    "inert_ground",  # Natural ground that no biome takes.
    "wild_ground",  # Clouds, giant trees, honey and rolling cacti: no rock, but nobody's work.
    "hard_going",  # Chlorophyte and Dungeon brick: dug only where nothing else will do.
    "clutter",  # Wild things that no weapon cuts, and no player would miss.
    "never_disturbed",  # Wild things that a player would miss, or that summon a boss.
    "clinging",  # To any side of a block.
    "hanging",
    "stalks",  # Grow upwards from one block.
    "needs_no_support",
    "structures",  # The bricks of the Dungeon and the Temple.
    "structure_walls",  # Their walls, by wall id.
    "containers",
    "signs",
    "entity_blocks",  # Have a tile entity.
    "removed_on_load",
    "never_batched",  # A file holds each on its own, never as a run.
]


class Backgrounds(NamedTuple):
    """What the map shows where there is no block, wall or liquid."""

    sky_top: str
    sky_bottom: str
    dirt: str
    rock: str
    hell: str


class Release(NamedTuple):
    game: tuple[str, ...]  # The versions that write its format.
    blocks: int  # How many ids it has.
    walls: int


class Misc(NamedTuple):
    liquid_colors: Mapping[int, str]  # On the map. Every colour is "#rrggbb".
    backgrounds: Backgrounds
    paint_colors: Mapping[int, str]
    pylon_frame_width: int  # Pixels from one style to the next.
    pylon_styles: Mapping[int, str]
    world_sizes: Mapping[str, tuple[int, int]]  # Width and height.
    game_modes: Mapping[int, str]
    tile_sets: Mapping[TileSet, Ids]
    secret_phrases: Mapping[str, str]  # The version that brought each.
    formats: Mapping[int, Release]


@cache
def misc_tables() -> Misc:
    return read_as(Misc, data_file("misc"))
