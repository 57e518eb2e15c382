"""A set of tiles, as 64 bits for each square of 8 x 8. A small window lies in four squares."""

import cython

if not cython.compiled:
    raise ImportError("Terravane's kernels are not compiled. Install it with pip.")

from typing import Any

import numpy as np
from cython.cimports.terravane.world.bits import count_bits

Value = cython.fused_type(cython.uchar, cython.ushort)


@cython.final
@cython.cclass
class TileSet:
    """The window of `set_around` runs from `first` to `last` tiles away, in both directions."""

    def __init__(self, width: int, height: int, first: int = 0, last: int = 0) -> None:
        if not last - 8 < first <= 0 <= last:
            raise ValueError("A window must hold its own tile, and be at most 8 wide.")
        self.first, self.span = first, last - first + 1
        # With a square to spare all round, for the windows at the world's edge.
        self.squares = np.zeros((width // 8 + 3, height // 8 + 3), np.uint64)
        self.origin, self.stride = cython.address(self.squares[1, 1]), self.squares.shape[1]

    def __len__(self) -> int:
        count: cython.Py_ssize_t = 0
        column: cython.Py_ssize_t
        row: cython.Py_ssize_t
        for column in range(self.squares.shape[0]):
            for row in range(self.squares.shape[1]):
                count += count_bits(self.squares[column, row])
        return count

    def tiles(self) -> Any:
        """The xs and the ys, square by square."""
        tiles = np.empty((2, len(self)), np.int32)
        out: cython.int[:, ::1] = tiles
        count: cython.Py_ssize_t = 0
        column: cython.int
        row: cython.int
        number: cython.int
        with cython.nogil:
            for column in range(self.squares.shape[0]):
                for row in range(self.squares.shape[1]):
                    for number in range(self._list_square(column, row)):
                        out[0, count], out[1, count] = self.listed[number].x, self.listed[number].y
                        count += 1
        return tiles


def low_bytes(tiles: TileSet, strips: Value[:, :, ::1]) -> Any:
    """What some strips hold at each tile of a set, in the order of `tiles()`."""
    values = np.empty(len(tiles), np.uint8)
    out: cython.uchar[::1] = values
    count: cython.Py_ssize_t = 0
    column: cython.int
    row: cython.int
    number: cython.int
    with cython.nogil:
        for column in range(tiles.squares.shape[0]):
            for row in range(tiles.squares.shape[1]):
                for number in range(tiles._list_square(column, row)):
                    tile: Spot = tiles.listed[number]
                    out[count] = strips[tile.y >> 5, tile.x, tile.y & 31] & 255
                    count += 1
    return values
