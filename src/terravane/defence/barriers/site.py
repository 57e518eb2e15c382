"""A world to dig in: what the work has to keep away from, and what lies under the ground."""

from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from terravane.defence.barriers import lattice_kernel
from terravane.defence.barriers.materials import among, is_clutter
from terravane.game.digging import CLEAR_OF_SHIMMER
from terravane.game.ids import AIR, Block, Liquid, Wall, id_table, tile_set
from terravane.game.units import OUT_OF_REACH
from terravane.spread.cells import EDGE
from terravane.spread.rules import Rules
from terravane.world.area import Box, Coordinates, Mask
from terravane.world.builds import looks_built
from terravane.world.places import ground_rows
from terravane.world.tile import Records, TileFlag, has_flag
from terravane.world.tiles import TileView
from terravane.world.world import World

Plane = NDArray[np.uint8]

NEAR_A_THING, NEAR_A_BUILD, NEAR_SHIMMER = 0x20, 0x40, 0x80

_AROUND_THINGS = 1
_AROUND_BUILDS = 2
_NEAR_THE_SURFACE = 12
_ASH_ABOVE_THE_UNDERWORLD = 50


class DigSite:
    """A world to dig in. With bombs, the `blast` breaks so many tiles beyond a trench."""

    def __init__(self, world: World, rules: Rules, blast: int) -> None:
        records = world.tiles.palette
        self.world, self.rules, self.blast = world, rules, blast
        self._guards = (
            (_is_a_thing(records), _AROUND_THINGS + blast, NEAR_A_THING),
            (_is_built(records), _AROUND_BUILDS + blast, NEAR_A_BUILD),
            (records["liquid"] == Liquid.SHIMMER, CLEAR_OF_SHIMMER + blast, NEAR_SHIMMER),
        )
        self._guarded = np.logical_or.reduce([which for which, _, _ in self._guards])

    def mark(self, plane: Plane, box: Box) -> Plane:
        """Adds `NEAR_A_THING` and the others to a plane over a box."""
        tiles = self.world.tiles
        xs, ys = tiles.find(self._guarded, box.grown(CLEAR_OF_SHIMMER + self.blast))
        found = tiles.indices_at(xs, ys)
        for which, reach, mark in self._guards:
            chosen = which.take(found)
            lattice_kernel.stamp(plane, xs[chosen] - box.left, ys[chosen] - box.top, reach, mark)
        return plane

    @cached_property
    def skyline(self) -> Coordinates:
        """The top of the ground in each column."""
        return ground_rows(self.world)

    def is_outdoors(self, xs: Coordinates, ys: Coordinates, margin: int = 0) -> Mask:
        """In the sky, the Underworld or beyond the spread, where one needs no tunnel to get by."""
        underworld = self.world.layout.underworld
        beyond = ~self.world.tiles.box.grown(-EDGE).holds_each(xs, ys)
        outdoors: Mask = (ys < self.skyline[xs] - margin) | (ys >= underworld + margin)
        return outdoors | beyond

    def cover(self, x: int, y: int) -> int:
        """How many tiles a place lies under the ground. A few count as none."""
        cover = y - int(self.skyline[x])
        return cover if cover > _NEAR_THE_SURFACE else 0

    def is_by_the_underworld(self, y: int) -> bool:
        return y >= self.world.layout.underworld - _ASH_ABOVE_THE_UNDERWORLD

    def is_buried(self, x: int, y: int) -> bool:
        return self.cover(x, y) > 0 and not self.is_by_the_underworld(y)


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
