"""What may be dug or built over, and with what."""

from functools import cache

import numpy as np

from terravane.defence.reach.threat import Threat
from terravane.errors import InputError
from terravane.game.ids import Block, id_table, tile_set
from terravane.game.misc import TileSet
from terravane.game.pickaxes import pickaxe_needed
from terravane.game.versions import GameVersion
from terravane.spread.cells import Trait
from terravane.spread.rules import Rules
from terravane.world.area import Mask
from terravane.world.tile import Records, is_solid

DEFAULT_LINING = "Gray Brick"


def is_ground(rules: Rules, records: Records) -> Mask:
    """Solid blocks that are infected or could be."""
    return rules.each(records, Trait.GROUND) & ~rules.each(records, Trait.OPEN)


def is_diggable(rules: Rules, records: Records) -> Mask:
    """What the world was made of. Wood and bricks are left standing: they are barrier already."""
    others = id_table([*pickaxe_needed(), Block.id("Hive")])[records["block"]]
    natural: Mask = is_ground(rules, records) | others
    natural |= among(records, "inert_ground", "wild_ground", "falling")
    return natural & ~among(records, "structures")


def is_clutter(records: Records) -> Mask:
    """What grows or lies about by nature, and goes with the block that holds it."""
    blocks = records["block"]
    wild = Block.having("cuttable")[blocks] & ~Block.having("solid")[blocks]
    clutter: Mask = (wild | among(records, "trees", "clutter")) & ~among(records, "never_disturbed")
    return clutter


def among(records: Records, *sets: TileSet) -> Mask:
    found: Mask = _table_of(sets)[records["block"]]
    return found


@cache
def _table_of(sets: tuple[TileSet, ...]) -> Mask:
    return id_table(block for name in sets for block in tile_set(name))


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
