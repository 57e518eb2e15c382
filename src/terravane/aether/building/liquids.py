"""Keeping shimmer apart from other liquids, which would turn it to Aetherium and use it up."""

import numpy as np
from numpy.typing import NDArray

from terravane.aether.finding.pools import holds_other_liquid
from terravane.game.ids import Block
from terravane.world.area import Box, Coordinates, Mask
from terravane.world.flood import flood
from terravane.world.tile import FULL, Records, is_solid
from terravane.world.tiles import TileView

_SURFACE_AMOUNT = 127
_NEARBY = 400  # Tiles. Few caves run further, and the rest of the world takes long to look up.


def holds_liquid_back(records: Records) -> Mask:
    """A mod's or a newer game's block may be anything, so it is not relied on."""
    tight: Mask = is_solid(records) & ~Block.foreign[records["block"]]
    return tight


def pool_amounts(ys: Coordinates, surface: int) -> NDArray[np.uint8]:
    return np.where(ys == surface, _SURFACE_AMOUNT, FULL).astype(np.uint8)


def beside_or_under(mask: Mask) -> Mask:
    """Where liquid in `mask` could flow next."""
    next_to = np.zeros_like(mask)
    next_to[1:] |= mask[:-1]
    next_to[:-1] |= mask[1:]
    next_to[:, 1:] |= mask[:, :-1]
    return next_to


def inflow(tiles: TileView, x: int, y: int) -> tuple[int, int] | None:
    """The nearest tile of water, lava or honey that could run down or sideways to (x, y)."""
    open_, other = ~holds_liquid_back(tiles.palette), holds_other_liquid(tiles.palette)
    above = Box(0, 0, tiles.width, y + 1)
    for box in (Box.around(x, y, _NEARBY).within(above), above):
        xs, ys = flood(tiles.look_up(open_, box), x - box.left, y - box.top, rising=True)
        xs, ys = xs + box.left, ys + box.top
        if len(wet := np.flatnonzero(other[tiles.grid[xs, ys]])):
            return int(xs[wet[0]]), int(ys[wet[0]])
        if Box.around(x, y, _NEARBY - 1).holds_each(xs, ys).all():
            break
    return None
