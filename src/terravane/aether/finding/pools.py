"""Bodies of shimmer."""

from dataclasses import dataclass

import numpy as np

from terravane.game.biomes import SHIMMER_NEEDED
from terravane.game.ids import Liquid
from terravane.world.area import Box, Mask
from terravane.world.flood import regions
from terravane.world.tile import Records
from terravane.world.tiles import Tiles

_POOL_WIDTHS, _POOL_ROWS = range(50, 81), range(10, 23)
_POOL_FULLNESS = 0.62, 0.92  # Of its box. A half ellipse has 0.79, and a player's tank 1.


@dataclass(frozen=True)
class Pool:
    box: Box
    tiles: int

    @property
    def center(self) -> tuple[int, int]:
        """The middle of its surface."""
        return (self.box.left + self.box.right) // 2, self.box.top

    @property
    def aether_shaped(self) -> bool:
        least, most = (share * self.box.width * self.box.height for share in _POOL_FULLNESS)
        return (
            self.box.width in _POOL_WIDTHS
            and self.box.height in _POOL_ROWS
            and max(least, SHIMMER_NEEDED) <= self.tiles <= most
        )


def shimmer_pools(tiles: Tiles) -> list[Pool]:
    """Every connected body of shimmer, largest first."""
    xs, ys = tiles.find(tiles.palette["liquid"] == Liquid.SHIMMER)
    if not len(xs):
        return []
    # Pools can be a world apart. Closing the gaps between them keeps the mask small.
    packed = np.minimum(np.diff(xs, prepend=xs[0]), 2).cumsum()
    column_at = np.zeros(packed[-1] + 1, np.int32)
    column_at[packed] = xs
    mask = np.zeros((len(column_at), ys.max() + 1), np.bool_)
    mask[packed, ys] = True
    pools = [Pool(Box.of_cells(column_at[at], rows), len(rows)) for at, rows in regions(mask)]
    return sorted(pools, key=lambda pool: -pool.tiles)


def holds_other_liquid(records: Records) -> Mask:
    other: Mask = (records["liquid"] != Liquid.NONE) & (records["liquid"] != Liquid.SHIMMER)
    return other
