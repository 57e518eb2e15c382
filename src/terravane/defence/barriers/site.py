"""What may be dug or built over and with what, and what a barrier has to keep away from."""

import numpy as np

from terravane.defence.reach.threat import Threat
from terravane.errors import InputError
from terravane.game.ids import AIR, Block, Wall, id_table, tile_set
from terravane.game.misc import TileSet
from terravane.game.units import OUT_OF_REACH
from terravane.game.versions import GameVersion
from terravane.spread.cells import Trait
from terravane.spread.rules import Rules
from terravane.world.area import Box, Mask, dilate
from terravane.world.builds import looks_built
from terravane.world.tile import Records, TileFlag, has_flag, is_solid
from terravane.world.tiles import TileView

_AROUND_BUILDS = 2


def is_ground(rules: Rules, records: Records) -> Mask:
    """Solid blocks that are infected or could be."""
    return rules.each(records, Trait.GROUND) & ~rules.each(records, Trait.OPEN)


def is_diggable(rules: Rules, records: Records) -> Mask:
    """What the world was made of. Wood and bricks are left standing: they are barrier already."""
    return is_ground(rules, records) | among(records, "inert_ground")


def is_clutter(records: Records) -> Mask:
    """What grows or lies about by nature, and goes with the block that holds it."""
    blocks = records["block"]
    wild = Block.having("cuttable")[blocks] & ~Block.having("solid")[blocks]
    clutter: Mask = (wild | among(records, "trees", "clutter")) & ~among(records, "never_disturbed")
    return clutter


def among(records: Records, *sets: TileSet) -> Mask:
    found: Mask = id_table(block for name in sets for block in tile_set(name))[records["block"]]
    return found


def lining_block(threat: Threat, lining: str | int) -> int:
    """The id of a block that is fit to line a barrier."""
    block = Block.id(lining)
    record = np.array([(block, 0)], [("block", "i2"), ("flags", "u1")])
    plain = block in Block.entries and not Block.having("frame_important")[block]
    lively = Trait.GROUND | Trait.GRASS | Trait.CHLOROPHYTE
    unfit = threat.rules.each(record, lively) | among(record, "falling", "removed_on_load")
    if not (plain and is_solid(record)[0]) or unfit[0]:
        raise InputError(
            f"{Block.name(block)} is no lining: that must be a plain solid block which does not "
            "fall, grow or catch the infection. Try Gray Brick or Wood."
        )
    if block >= GameVersion(threat.world.format).block_count:
        raise InputError(f"This world is from before {Block.name(block)}. Try Gray Brick or Wood.")
    return block


def builds(tiles: TileView, box: Box) -> Mask:
    """Houses and other builds, the Dungeon and the Temple, and a margin around them."""
    records = tiles.palette
    walls = records["wall"]
    built = looks_built(records) | Wall.foreign[walls]
    built |= id_table(tile_set("structure_walls"))[walls] | among(records, "structures")
    built |= has_flag(records, TileFlag.ACTUATOR | TileFlag.ACTUATED)  # Digging breaks a machine.
    return dilate(tiles.look_up(built, box), _AROUND_BUILDS)


def untouchable(tiles: TileView, box: Box, built: Mask) -> Mask:
    """`built`, and every object with what may hold it."""
    records = tiles.palette
    blocks = records["block"]
    plain = Block.having("solid")[blocks] & ~Block.having("frame_important")[blocks]
    things = ~plain & (blocks != AIR) & ~is_clutter(records)
    return dilate(tiles.look_up(things & ~among(records, "needs_no_support"), box), 1) | built


def within_reach(tiles: TileView) -> Box:
    """The part of a world that a player can get to."""
    return tiles.box.grown(-OUT_OF_REACH).within(tiles.box)
