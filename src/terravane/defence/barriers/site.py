"""What may be dug or built over and with what, and what a barrier has to keep away from."""

import numpy as np
from numpy.typing import NDArray

from terravane.defence.barriers import lattice_kernel
from terravane.defence.reach.threat import Threat
from terravane.errors import InputError
from terravane.game.digging import CLEAR_OF_SHIMMER
from terravane.game.ids import AIR, Block, Liquid, Wall, id_table, tile_set
from terravane.game.misc import TileSet
from terravane.game.pickaxes import pickaxe_needed
from terravane.game.units import OUT_OF_REACH
from terravane.game.versions import GameVersion
from terravane.spread.cells import Trait
from terravane.spread.rules import Rules
from terravane.world.area import Box, Mask
from terravane.world.builds import looks_built
from terravane.world.tile import Records, TileFlag, has_flag, is_solid
from terravane.world.tiles import TileView

Plane = NDArray[np.uint8]

NEAR_A_THING, NEAR_A_BUILD, NEAR_SHIMMER = 0x20, 0x40, 0x80

_AROUND_THINGS = 1
_AROUND_BUILDS = 2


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


class Clearances:
    """How far work keeps from things, builds and shimmer. A `blast` breaks so many tiles more."""

    def __init__(self, tiles: TileView, blast: int) -> None:
        records = tiles.palette
        self._tiles, self.blast = tiles, blast
        self._guards = (
            (_is_a_thing(records), _AROUND_THINGS + blast, NEAR_A_THING),
            (_is_built(records), _AROUND_BUILDS + blast, NEAR_A_BUILD),
            (records["liquid"] == Liquid.SHIMMER, CLEAR_OF_SHIMMER + blast, NEAR_SHIMMER),
        )
        self._guarded = np.logical_or.reduce([which for which, _, _ in self._guards])

    def mark(self, plane: Plane, box: Box) -> Plane:
        """Adds `NEAR_A_THING` and the others to a plane over a box."""
        xs, ys = self._tiles.find(self._guarded, box.grown(CLEAR_OF_SHIMMER + self.blast))
        found = self._tiles.grid[xs, ys]
        for which, reach, mark in self._guards:
            chosen = which[found]
            lattice_kernel.stamp(plane, xs[chosen] - box.left, ys[chosen] - box.top, reach, mark)
        return plane


def _is_built(records: Records) -> Mask:
    """Houses and other builds, the Dungeon and the Temple."""
    walls = records["wall"]
    built: Mask = looks_built(records) | Wall.foreign[walls]
    built |= id_table(tile_set("structure_walls"))[walls] | among(records, "structures")
    built |= has_flag(records, TileFlag.ACTUATOR | TileFlag.ACTUATED)  # Digging breaks a machine.
    return built


def _is_a_thing(records: Records) -> Mask:
    """Chests, altars, furniture and the like, which the blocks around them may hold up."""
    blocks = records["block"]
    plain = Block.having("solid")[blocks] & ~Block.having("frame_important")[blocks]
    harmless = is_clutter(records) | among(records, "needs_no_support")
    things: Mask = ~plain & (blocks != AIR) & ~harmless
    return things


def within_reach(tiles: TileView) -> Box:
    """The part of a world that a player can get to."""
    return tiles.box.grown(-OUT_OF_REACH).within(tiles.box)
