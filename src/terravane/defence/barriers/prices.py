"""What it costs to take a trench through each tile, in blocks dug."""

from enum import IntEnum, auto
from functools import cache

import numpy as np
from numpy.typing import NDArray

from terravane.defence.barriers import materials
from terravane.defence.barriers.site import (
    NEAR_A_BUILD,
    NEAR_A_THING,
    NEAR_SHIMMER,
    DigSite,
    Plane,
    within_reach,
)
from terravane.game.digging import (
    BEST_BEFORE_HARDMODE,
    SECONDS_TO_DIG,
    SECONDS_TO_PLACE,
    blast_proof,
)
from terravane.game.ids import Block, Liquid, id_table
from terravane.game.pickaxes import pickaxe_needed
from terravane.spread.cells import EDGE, Trait
from terravane.world.area import Box
from terravane.world.tile import Records
from terravane.world.tiles import TileView

Prices = NDArray[np.float32]

FORBIDDEN = 1e7  # Any detour at all is better.
TURN = 40  # Each one is another step to read and to find.
TO_PLACE = SECONDS_TO_PLACE / SECONDS_TO_DIG[BEST_BEFORE_HARDMODE]

_OF_LENGTH = 0.03  # For each tile, dug or not.
_UNDER_SAND = TO_PLACE + TURN / 8  # Its ceiling is a step of its own, and about so many tiles long.
_BY_A_THING, THROUGH_A_BUILD = 1, 10


class Ground(IntEnum):
    """The low bits of a tile's marks. The high ones are the `site`'s."""

    FREE = 0
    STANDING = auto()
    WATER = auto()
    LAVA = auto()
    ROCK = 8  # This and all that follow must be dug. None of the above has this bit.
    SAND = auto()
    HIVE = auto()  # Or a giant tree or a cloud, which are better left whole.
    TOO_HARD = auto()
    OUT_OF_REACH = NEAR_A_THING - 1


# In a shaft and in a tunnel. A flooded cave needs no digging, but a wall on each side.
_PRICES = {
    Ground.STANDING: (0.5, 0.5),
    Ground.WATER: (TO_PLACE, 1),
    Ground.LAVA: (4, 6),
    Ground.ROCK: (1, 1),
    Ground.SAND: (1, 1),
    Ground.HIVE: (10, 10),
    Ground.TOO_HARD: (4 * TURN, 4 * TURN),
    Ground.OUT_OF_REACH: (25, 25),
}
_GROUND_BITS = int(Ground.OUT_OF_REACH)


def marks_over(site: DigSite, tiles: TileView, window: Box) -> Plane:
    """For each tile, its `Ground` and what it is near. `tiles` are the site's, or dug from them."""
    plane = site.mark(tiles.look_up(_kinds_of_ground(site, tiles.palette), window), window)
    for rim in _frame(window, within_reach(tiles)):
        part = plane[rim]
        part[part & Ground.ROCK > 0] |= _GROUND_BITS
    for rim in _frame(window, tiles.box.grown(-EDGE)):
        plane[rim] = Ground.FREE
    return plane


@cache
def of_a_barrier() -> Prices:
    """By a tile's marks: in a shaft, in a tunnel, and right above a tunnel."""
    marks = np.arange(256)
    kinds = marks & _GROUND_BITS
    prices = np.array([_PRICES.get(kind, (0, 0)) for kind in kinds.tolist()], np.float32).T.copy()
    prices += _OF_LENGTH + _BY_A_THING * (marks & NEAR_A_THING > 0)
    prices += THROUGH_A_BUILD * (marks & NEAR_A_BUILD > 0)
    spoils = (marks >= NEAR_A_THING) & (kinds >= Ground.ROCK)
    prices[:, spoils | (marks >= NEAR_SHIMMER)] = FORBIDDEN
    return np.vstack([prices, np.float32(_UNDER_SAND) * (kinds == Ground.SAND)])


def of_a_way_down() -> Prices:
    """A wall is as good as a barrier, but it is no way. It may also be some barrier's lining."""
    marks = np.arange(256)
    walled = (marks & _GROUND_BITS == Ground.STANDING) | (marks >= NEAR_A_BUILD)
    return np.where(walled, np.float32(FORBIDDEN), of_a_barrier()[:2])


def _kinds_of_ground(site: DigSite, records: Records) -> Plane:
    world, rules = site.world, site.rules
    blocks, solid = records["block"], ~rules.each(records, Trait.OPEN)
    hard = [block for block, tool in pickaxe_needed().items() if tool.power > BEST_BEFORE_HARDMODE]
    hard += blast_proof(hardmode=world.hardmode) if site.blast else ()
    kinds = {
        Ground.FREE: id_table(map(Block.id, ("Ash", "AshGrass", "Hellstone")))[blocks],
        Ground.LAVA: ~solid & (records["liquid"] == Liquid.LAVA),
        Ground.WATER: ~solid & (records["liquid_amount"] > 0),
        Ground.STANDING: solid & ~materials.is_diggable(rules, records),
        Ground.TOO_HARD: id_table(hard)[blocks],
        Ground.HIVE: (blocks == Block.id("Hive")) | materials.among(records, "wild_ground"),
        Ground.SAND: materials.among(records, "falling"),
        Ground.ROCK: solid,
    }
    return np.asarray(np.select([*kinds.values()], [*kinds], Ground.FREE), np.uint8)


def _frame(window: Box, inner: Box) -> list[tuple[slice, slice]]:
    """The parts of a window's plane that lie outside a box."""
    columns, rows = inner.within(window).slices_in(window)
    ends = [(slice(0, part.start), slice(part.stop, None)) for part in (columns, rows)]
    return [*((end, slice(None)) for end in ends[0]), *((slice(None), end) for end in ends[1])]
