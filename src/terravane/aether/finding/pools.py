"""Bodies of shimmer, and the stone basin that holds the Aether's."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from terravane.aether.finding.sites import Site
from terravane.game.biomes import SHIMMER_NEEDED, biome_tables
from terravane.game.ids import NO_WALL, Liquid, id_table
from terravane.game.versions import Era
from terravane.world.area import Box, Mask
from terravane.world.flood import regions
from terravane.world.tile import Records, is_solid
from terravane.world.tiles import Tiles

SHELL_SQUASH_ABOVE, SHELL_SQUASH_BELOW, POOL_SQUASH = 1.4, 1.2, 2.0

_POOL_WIDTHS, _POOL_ROWS = range(50, 81), range(10, 23)
_POOL_FULLNESS = 0.62, 0.92  # Of its box. A half ellipse has 0.79, and a player's tank 1.
_BANK = 32  # Columns on each side that are level with the pool's top.
_CORRIDOR = Box(-90, -7, 91, -1)
_SAMPLING = 8
_SLAB = 15, 4  # In samples: wall-less stone this wide and thick lies under every Aether.
_MOST_PROBES = 400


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


def distances(box: Box, x: int, y: int, squash: float, step: int = 1) -> NDArray[np.float32]:
    """How far each tile of `box` is from (x, y), with rows counting `squash` times."""
    across = np.arange(box.left - x, box.right - x, step, dtype=np.float32)
    down = np.arange(box.top - y, box.bottom - y, step, dtype=np.float32) * np.float32(squash)
    return np.sqrt(across[:, None] ** 2 + down**2)


def is_stone(records: Records) -> Mask:
    """Stone, also where it has since been infected or grown moss."""
    family = dict(biome_tables(Era.V1_4_4)["block_families"]["stone"])
    stone: Mask = id_table([*family.pop("also"), *family.values()])[records["block"]]
    return stone


def holds_other_liquid(records: Records) -> Mask:
    other: Mask = (records["liquid"] != Liquid.NONE) & (records["liquid"] != Liquid.SHIMMER)
    return other


class RockProbe:
    """A world's rock, asked whether an Aether was ever built in it."""

    def __init__(self, tiles: Tiles) -> None:
        self._tiles = tiles
        self._solid = is_solid(tiles.palette)
        self._bare_stone = is_stone(tiles.palette) & (tiles.palette["wall"] == NO_WALL)

    def likeness(self, site: Site) -> float:
        """From 0 to 1: the least of how stony its roof and floor are and how empty its hollow."""
        box = site.square
        if box.within(self._tiles.box) != box:
            return 0.0
        step = 2
        rows = np.arange(box.top, box.bottom, step)
        below = rows >= site.y
        pool = distances(box, site.x, site.y, POOL_SQUASH, step)
        dome = distances(box, site.x, site.y, site.dome_squash, step)
        hollow = np.where(below, pool < site.pool_radius - 2, dome < site.dome_radius - 2)
        bedrock = distances(box, site.x, site.y, SHELL_SQUASH_BELOW, step) < 0.85 * site.radius
        bedrock &= below & (pool > site.pool_radius + 2)
        roof = distances(box, site.x, site.y, SHELL_SQUASH_ABOVE, step) < 0.85 * site.radius
        roof &= (rows < site.y - site.corridor_height) & (dome > site.dome_radius + 2)
        stone = self._tiles.look_up(self._bare_stone, box, step)
        blocked = self._tiles.look_up(self._solid, box, step)[hollow].mean()
        return float(min(stone[bedrock].mean(), stone[roof].mean(), 1 - blocked))

    def basin_over(self, x: int, y: int) -> Pool | None:
        """The Aether's basin, full or dry, whose floor is at most 60 rows over (x, y)."""
        box = Box(x - 120, y - 90, x + 121, y + 1).within(self._tiles.box)
        solid = self._tiles.look_up(self._solid, box)
        column = x - box.left
        openings = np.flatnonzero(~solid[column])
        if not len(openings):
            return None
        start = row = int(openings[-1])
        top = None
        while row >= 0 and not solid[column, row]:
            walls = np.flatnonzero(solid[:, row])
            banks = np.concatenate([walls[walls < column][-_BANK:], walls[walls > column][:_BANK]])
            gaps = np.diff(banks) - 1
            if len(banks) < 2 * _BANK or gaps.sum() - gaps[_BANK - 1] > _BANK // 4:
                break
            top, row = row, row - 1
        if top is None:
            return None
        for xs, ys in regions(~solid[:, top:]):
            if ((xs == column) & (ys == start - top)).any():
                basin = Pool(Box.of_cells(xs, ys).moved(box.left, box.top + top), len(xs))
                return basin if basin.aether_shaped else None
        return None

    def basins(self) -> Iterator[Pool]:
        """The basins in the whole world, found by the slab of stone under each."""
        slab = self._tiles.look_up(self._bare_stone, step=_SAMPLING)
        for _ in range(_SLAB[0] - 1):
            slab = slab[1:] & slab[:-1]
        for _ in range(_SLAB[1] - 1):
            slab = slab[:, 1:] & slab[:, :-1]
        for column, row in np.argwhere(slab[:, 1:] & ~slab[:, :-1])[:_MOST_PROBES].tolist():
            basin = self.basin_over((column + _SLAB[0] // 2) * _SAMPLING, (row + 1) * _SAMPLING)
            # A cave can have a basin's shape, but not the long, level corridor over it as well.
            if (
                basin
                and self._tiles.look_up(self._solid, _CORRIDOR.moved(*basin.center)).mean() < 0.2
            ):
                yield basin
