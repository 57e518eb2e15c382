"""Sets of tiles as 16 bits for each square of 4 x 4.

All the tiles of a square are within the spread's reach of each other, and none is within reach of a
square that does not touch it. So the spread can be followed a square at a time, with nothing lost.
"""

from functools import cache

import numpy as np
from numpy.typing import NDArray

from terravane.spread.cells import THORN_ENVELOPE
from terravane.world.area import Area, Box, Coordinates, Mask

# `[x // 4, y // 4]`, with the bit `x % 4 * 4 + y % 4` for a tile.
Bits = NDArray[np.uint16]

SIDE = 4
ALL = np.uint16(0xFFFF)
NEIGHBOURS = np.array([step for step in np.ndindex(3, 3) if step != (1, 1)], np.int32) - 1

_TOP_ROW, _BOTTOM_ROW = np.uint16(0x1111), np.uint16(0x8888)


@cache
def in_reach(reach: int) -> NDArray[np.uint16]:
    """`[half, byte, neighbour]`: the tiles of a neighbour within reach of half a square."""
    xs, ys = np.divmod(np.arange(16), SIDE)
    dx = xs + SIDE * NEIGHBOURS[:, :1] - xs[:, None, None]
    dy = ys + SIDE * NEIGHBOURS[:, 1:] - ys[:, None, None]
    is_near = np.maximum(abs(dx), abs(dy)) <= reach
    by_tile = (is_near << np.arange(16)).sum(axis=2).reshape(2, 1, 8, 8)
    is_set = np.arange(256)[:, None, None] >> np.arange(8)[:, None] & 1
    table: NDArray[np.uint16] = np.bitwise_or.reduce(by_tile * is_set, axis=2).astype(np.uint16)
    return table


def _envelopes() -> NDArray[np.uint16]:
    """`[bit, 3, 5]`: where thorns can grow in the squares around, from grass on a square's tile."""
    table = np.zeros((16, 3, 5), np.uint16)
    for bit in range(16):
        columns, xs = np.divmod(SIDE + bit // SIDE + THORN_ENVELOPE[:, 0], SIDE)
        rows, ys = np.divmod(2 * SIDE + bit % SIDE + THORN_ENVELOPE[:, 1], SIDE)
        np.bitwise_or.at(table[bit], (columns, rows), (1 << SIDE * xs + ys).astype(np.uint16))
    return table


ENVELOPES = _envelopes()


def covering(box: Box) -> Box:
    """The squares that a box of tiles touches."""
    return Box(box.left // SIDE, box.top // SIDE, -(-box.right // SIDE), -(-box.bottom // SIDE))


def tiles_of(squares: Box) -> Box:
    return Box(*(SIDE * edge for edge in squares))


def pack(area: Area, window: Box) -> Bits:
    """The tiles of an area, over a window whose corner is a square's."""
    outer = covering(window)
    bits = np.zeros(outer.shape, np.uint16)
    shared = area.box.within(window)
    if shared.is_empty:
        return bits
    inner = covering(shared)
    pairs = np.packbits(area.within(window).mask_over(tiles_of(inner)), axis=1, bitorder="little")
    nibbles = np.stack([pairs & 15, pairs >> 4], axis=2).reshape(len(pairs), -1)[:, : inner.height]
    for column in range(SIDE):
        bits[inner.slices_in(outer)] |= nibbles[column::SIDE].astype(np.uint16) << SIDE * column
    return bits


def of_cells(xs: Coordinates, ys: Coordinates, window: Box) -> Bits:
    """Some tiles of a window, each listed once."""
    bits = np.zeros(covering(window).shape, np.uint16)
    (columns, xs), (rows, ys) = np.divmod(xs - window.left, SIDE), np.divmod(ys - window.top, SIDE)
    np.add.at(bits.ravel(), columns * bits.shape[1] + rows, (1 << SIDE * xs + ys).astype(np.uint16))
    return bits


def count(bits: Bits) -> int:
    return int(np.bitwise_count(bits).sum())


def unpack(bits: Bits, window: Box, box: Box) -> Mask:
    """The part of a window's bits that lies in `box`, as a mask over that box."""
    squares = covering(box)
    part = np.ascontiguousarray(bits[squares.slices_in(covering(window))], "<u2")
    tiles = np.unpackbits(part.view(np.uint8), bitorder="little").view(np.bool_)
    whole = tiles.reshape(*part.shape, SIDE, SIDE).swapaxes(1, 2).reshape(tiles_of(squares).shape)
    return whole[box.slices_in(tiles_of(squares))]


def cells_of(bits: Bits, window: Box) -> tuple[Coordinates, Coordinates]:
    columns, rows = np.nonzero(bits)
    return tiles_in(bits[columns, rows], columns, rows, window)


def tiles_in(
    bits: Bits, columns: NDArray[np.integer], rows: NDArray[np.integer], window: Box
) -> tuple[Coordinates, Coordinates]:
    """The tiles of a list of squares."""
    square, bit = np.nonzero(bits[:, None] >> np.arange(16, dtype=np.uint16) & 1)
    xs = window.left + SIDE * columns[square] + bit // SIDE
    ys = window.top + SIDE * rows[square] + bit % SIDE
    return xs.astype(np.int32), ys.astype(np.int32)


def extent(wanted: Mask) -> Box:
    """The box around what is set in a mask that is not empty."""
    (left, right), (top, bottom) = (np.flatnonzero(wanted.any(axis))[[0, -1]] for axis in (1, 0))
    return Box(int(left), int(top), int(right) + 1, int(bottom) + 1)


def of_rows(wanted: Mask) -> Bits:
    """One column of squares, which broadcasts: every tile of the wanted rows."""
    return pack(
        Area(Box(0, 0, SIDE, len(wanted)), np.tile(wanted, (SIDE, 1))), Box(0, 0, SIDE, len(wanted))
    )


def whole(squares: Mask) -> Bits:
    return squares * ALL


def shifted(bits: Bits, dx: int, dy: int) -> Bits:
    """Every tile moved one step, along one axis."""
    if dx:
        moved = bits << 4 if dx > 0 else bits >> 4
        if dx > 0:
            moved[1:] |= bits[:-1] >> 12
        else:
            moved[:-1] |= bits[1:] << 12
    elif dy > 0:
        moved = (bits & ~_BOTTOM_ROW) << 1
        moved[:, 1:] |= (bits[:, :-1] & _BOTTOM_ROW) >> 3
    else:
        moved = (bits & ~_TOP_ROW) >> 1
        moved[:, :-1] |= (bits[:, 1:] & _TOP_ROW) << 3
    return np.asarray(moved, np.uint16)


def with_neighbours(bits: Bits) -> Bits:
    wide = bits | shifted(bits, 1, 0) | shifted(bits, -1, 0)
    return wide | shifted(wide, 0, 1) | shifted(wide, 0, -1)


def full_columns(bits: Bits) -> Bits:
    """A bit for each column of a square that has all four tiles."""
    return np.asarray(bits & bits >> 1 & bits >> 2 & bits >> 3 & _TOP_ROW, np.uint16)


def full_rows(bits: Bits) -> Bits:
    return np.asarray(bits & bits >> 4 & bits >> 8 & bits >> 12, np.uint16)
