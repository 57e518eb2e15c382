"""Whether a player built something. No file says, so this goes by what nature never leaves."""

from terravane.game.aether_tables import block_groups
from terravane.game.ids import Block, Wall, id_table, tile_set
from terravane.world.area import Mask
from terravane.world.tile import COATINGS, Records


def is_painted(records: Records) -> Mask:
    """Or coated, on the block or on the wall."""
    painted: Mask = (
        records["block_paint"] | records["wall_paint"] | records["flags"] & COATINGS != 0
    )
    return painted


def has_house_wall(records: Records) -> Mask:
    walled: Mask = Wall.having("safe")[records["wall"]]
    return walled


def looks_built(records: Records) -> Mask:
    """Floating islands come with a wall that would do for a house, and some with painted clouds."""
    walled = has_house_wall(records)
    of_an_island = (records["wall"] == Wall.CLOUD) | ((records["block"] == Block.CLOUD) & ~walled)
    built: Mask = (is_painted(records) | walled) & ~of_an_island
    return built


def is_scenery(records: Records) -> Mask:
    """Plants, pots and rubble: what goes with the rock that holds it."""
    scenery: Mask = (block_groups("scenery", "stems") | id_table(tile_set("trees")))[
        records["block"]
    ]
    return scenery
