"""Blocks and walls as two planes of bytes, which are quicker to paint than tile records."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from terravane.game.ids import AIR, NO_WALL, Liquid
from terravane.world.area import Box, Mask
from terravane.world.tile import FULL, RECORD, Tile
from terravane.world.tiles import Tiles

# Liquids are painted as if they were blocks.
WATER, LAVA, HONEY = -10, -11, -12
_LIQUIDS = {WATER: Liquid.WATER, LAVA: Liquid.LAVA, HONEY: Liquid.HONEY}


class Canvas:
    def __init__(self, width: int, height: int) -> None:
        self.box = Box(0, 0, width, height)
        self._blocks = np.zeros((width, height), np.uint8)
        self._walls = np.zeros((width, height), np.uint8)
        self._block_codes = {AIR: 0}
        self._wall_codes = {NO_WALL: 0}

    def paint(
        self, box: Box, where: Mask | None = None, block: int | None = None, wall: int | None = None
    ) -> None:
        if block is not None:
            _fill(self._blocks[box.slices], where, _code(self._block_codes, block))
        if wall is not None:
            _fill(self._walls[box.slices], where, _code(self._wall_codes, wall))

    def swap(self, box: Box, where: Mask, blocks: dict[int, int]) -> None:
        for old, new in blocks.items():
            self.paint(box, where & self.holds(box, old), new)

    def holds(self, box: Box, *blocks: int) -> Mask:
        window = self._blocks[box.slices]
        held: Mask = window == _code(self._block_codes, blocks[0])
        for block in blocks[1:]:
            held |= window == _code(self._block_codes, block)
        return held

    def has_wall(self, box: Box) -> Mask:
        walled: Mask = self._walls[box.slices] != 0
        return walled

    def tiles(self) -> Tiles:
        grid = self._walls * np.uint16(len(self._block_codes))
        grid += self._blocks
        every = Tiles(grid, np.array(list(self._every_pairing()), RECORD))
        used = every.count() > 0
        return Tiles(every.look_up((used.cumsum() - 1).astype(np.uint16)), every.palette[used])

    def _every_pairing(self) -> Iterable[Tile]:
        for wall in self._wall_codes:
            for block in self._block_codes:
                if block in _LIQUIDS:
                    yield Tile(AIR, wall, liquid=_LIQUIDS[block], liquid_amount=FULL)
                else:
                    yield Tile(block, wall)


def rows_of(box: Box) -> NDArray[np.int16]:
    """Row numbers that broadcast over `box`."""
    return np.arange(box.top, box.bottom, dtype=np.int16)


def columns_of(box: Box) -> NDArray[np.int16]:
    """Column numbers that broadcast over `box`."""
    return np.arange(box.left, box.right, dtype=np.int16)[:, None]


def _code(codes: dict[int, int], id_: int) -> np.uint8:
    return np.uint8(codes.setdefault(id_, len(codes)))


def _fill(window: NDArray[np.uint8], where: Mask | None, code: np.uint8) -> None:
    if where is None:
        window[...] = code
    else:  # Several times faster than a masked assignment, which branches on every tile.
        window ^= (window ^ code) * where.view(np.uint8)
