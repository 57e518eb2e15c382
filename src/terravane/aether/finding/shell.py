"""The egg of stone around an Aether, which outlasts whatever a player does inside it.

Only stone counts here. Air, shimmer, wood and houses are all alike: not stone.
"""

from collections.abc import Iterator
from itertools import product
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from terravane.aether.finding.sites import Site
from terravane.game.biomes import biome_tables
from terravane.game.ids import id_table
from terravane.game.versions import Era
from terravane.world.area import Box, Mask
from terravane.world.tile import Records
from terravane.world.tiles import Tiles

SHELL_SQUASH_ABOVE, SHELL_SQUASH_BELOW, POOL_SQUASH = 1.4, 1.2, 2.0


class _Part(NamedTuple):
    """Tiles east of the centre, with their mirror image, and their share of stone."""

    box: Box
    least: float = 0
    most: float = 1


# What every Aether has, whatever its radii. The limits leave room for shafts and stone houses.
_PARTS = (
    _Part(Box(44, -4, 100, 0), most=0.3),  # The corridor,
    _Part(Box(80, -24, 96, -12), least=0.8),  # its roof,
    _Part(Box(44, 8, 88, 24), least=0.8),  # its floor,
    _Part(Box(0, 28, 64, 60), least=0.8),  # the rock under the pool,
    _Part(Box(0, -20, 32, -12), most=0.6),  # the dome over it,
    _Part(Box(64, -48, 80, -40), least=0.8),  # and the dome's shoulders
    _Part(Box(0, -68, 32, -60), least=0.7),  # and crown.
)
_REACH = Box(-100, -68, 101, 60)  # Of the parts together.
_STEP = 4  # The parts are sampled, and their edges are multiples of this.
_BANK = 64  # This far from the centre, every Aether has the corridor's level floor.
_LEEWAY = 32  # How far from the centre the parts can still fit.
_MIRRORED = Box(-84, -40, 85, 20)  # The dome and the basin, which are alike on both sides.
_RIM = 2  # The dome and the pool are this ragged.


class ShellLikeness(NamedTuple):
    """Shares from 0 to 1."""

    shell: float  # Of stone, in the roof or under the pool: the lesser.
    hollow: float  # Of anything else, in the dome and the basin.


def distances(box: Box, x: int, y: int, squash: float, step: int = 1) -> NDArray[np.float32]:
    """How far each tile of `box` is from (x, y), with rows counting `squash` times."""
    across = np.arange(box.left - x, box.right - x, step, dtype=np.float32)
    down = np.arange(box.top - y, box.bottom - y, step, dtype=np.float32) * np.float32(squash)
    return np.sqrt(across[:, None] ** 2 + down**2)


def is_stone(records: Records) -> Mask:
    """Stone, also where it has since been infected or grown moss."""
    family = biome_tables(Era.V1_4_4).block_families["stone"]
    stone: Mask = id_table(family.members)[records["block"]]
    return stone


def shell_likeness(tiles: Tiles, site: Site) -> ShellLikeness:
    """How well the world's stone agrees with the shape of one of the seed's tries."""
    box, step = site.square, 2
    if box.within(tiles.box) != box:
        return ShellLikeness(0, 0)
    rows = np.arange(box.top, box.bottom, step)
    below = rows >= site.y
    pool, dome, floor, roof = (
        distances(box, site.x, site.y, squash, step)
        for squash in (POOL_SQUASH, site.dome_squash, SHELL_SQUASH_BELOW, SHELL_SQUASH_ABOVE)
    )
    shell_radius = 0.95 * site.radius
    in_hollow = np.where(below, pool < site.pool_radius - _RIM, dome < site.dome_radius - _RIM)
    in_floor = below & (floor < shell_radius) & (pool > site.pool_radius + _RIM)
    in_roof = (rows < site.y - site.corridor_height) & (roof < shell_radius)
    in_roof &= dome > site.dome_radius + _RIM
    stone = tiles.look_up(is_stone(tiles.palette), box, step)
    return ShellLikeness(
        float(min(stone[in_floor].mean(), stone[in_roof].mean())),
        float(1 - stone[in_hollow].mean()),
    )


def shell_centers(tiles: Tiles, near: tuple[int, int] | None = None) -> Iterator[tuple[int, int]]:
    """The centres of the shells in a world, or `near` a tile, found without the seed."""
    box = _REACH.moved(*near).grown(_LEEWAY).within(tiles.box) if near else tiles.box
    stony = is_stone(tiles.palette)
    stone = tiles.look_up(stony, box, _STEP)
    columns, rows = _between_level_banks(stone)
    for part, least, most in _PARTS:
        if not len(columns):
            return
        left, top, right, bottom = (edge // _STEP for edge in part)
        offsets = list(product((-1, 1), range(left, right), range(top, bottom)))
        share = np.zeros(len(columns))
        for side, across, down in offsets:
            share += stone[columns + side * across, rows + down]
        share /= len(offsets)
        fits = (least <= share) & (share <= most)
        columns, rows = columns[fits], rows[fits]

    xs, ys = np.array([box.left + _STEP * columns, box.top + _STEP * rows], np.int32)
    while len(xs):
        same = Box.around(int(xs[0]), int(ys[0]), _REACH.right).holds_each(xs, ys)
        yield _exact_center(tiles, stony, int(xs[same].mean()), int(ys[same].mean()))
        xs, ys = xs[~same], ys[~same]


def _between_level_banks(stone: Mask) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """A first sieve: the samples with a floor of stone to both sides, and room for the parts."""
    left, top, right, bottom = (edge // _STEP for edge in _REACH)
    width, height = stone.shape[0] + left - right, stone.shape[1] + top - bottom
    found = np.ones((max(width, 0), max(height, 0)), np.bool_)
    if found.size:
        for across in (-_BANK // _STEP, _BANK // _STEP):
            bank = stone[across - left :][:width]
            found &= ~bank[:, -1 - top :][:, :height] & bank[:, 2 - top :][:, :height]
    columns, rows = np.divmod(np.flatnonzero(found), max(height, 1))
    return columns - left, rows - top


def _exact_center(tiles: Tiles, stony: Mask, x: int, y: int) -> tuple[int, int]:
    """The row where the banks begin, and the column about which the hollow is symmetrical."""
    box = _MIRRORED.moved(x, y).grown(_LEEWAY).within(tiles.box)
    stone = tiles.look_up(stony, box)
    x, y = x - box.left, y - box.top
    off_center = abs(np.arange(box.width) - x)
    by_row = stone[abs(off_center - _BANK) < _BANK // 4].mean(axis=0)
    # The row over the banks is half stone.
    y = max(range(y - 2 * _STEP, y + 2 * _STEP), key=lambda row: by_row[row] - by_row[row - 2])

    def symmetry(column: int) -> float:
        part = stone[_MIRRORED.moved(column, y).within(Box(0, 0, *box.shape)).slices]
        return float((part == part[::-1]).mean())

    x = max(range(x - _LEEWAY, x + _LEEWAY + 1), key=symmetry)
    return box.left + x, box.top + y
