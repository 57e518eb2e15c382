"""Sets of tiles as 16 bits for each square of 4 x 4.

All the tiles of a square are within the spread's reach of each other, and none is within reach of a
square that does not touch it. So the spread can be followed a square at a time, with nothing lost.
"""

from collections.abc import Sequence
from functools import cache, partial

import numpy as np
from numpy.typing import NDArray

from terravane.cores import in_halves
from terravane.defence.reach import squares_kernel
from terravane.world.area import Area, Box, Coordinates, Mask
from terravane.world.tiles import TileView

# `[x // 4, y // 4]`, with the bit `x % 4 * 4 + y % 4` for a tile.
Bits = NDArray[np.uint16]

SIDE = 4
ALL = np.uint16(0xFFFF)

_TOP_ROW = np.uint16(0x1111)
_SETS_AT_ONCE = 16
_COLUMNS_AT_ONCE = 64  # Of squares.


def steps_in(box: Box) -> Coordinates:
    """Each tile of a box, as a row of dx, dy."""
    return np.argwhere(np.ones(box.shape)).astype(np.int32) + np.array(box[:2], np.int32)


def stencil(steps: Coordinates, across: int, down: int) -> Bits:
    """`[bit, column, row]`: where steps lead from a square's tile, so many squares to each side."""
    table = np.zeros((16, 2 * across + 1, 2 * down + 1), np.uint16)
    bits = np.arange(16)[:, None]
    columns, xs = np.divmod(SIDE * across + bits // SIDE + steps[:, 0], SIDE)
    rows, ys = np.divmod(SIDE * down + bits % SIDE + steps[:, 1], SIDE)
    np.bitwise_or.at(table, (bits, columns, rows), (1 << SIDE * xs + ys).astype(np.uint16))
    return table


def by_halves(table: Bits) -> Bits:
    """A stencil for any tiles of a square: a row for each low byte, then one for each high byte."""
    is_set = (np.arange(256)[:, None, None] >> np.arange(8)[:, None] & 1).astype(np.uint16)
    rows: Bits = np.bitwise_or.reduce(table.reshape(2, 1, 8, -1) * is_set, axis=2)
    return rows.reshape(512, -1)


@cache
def in_reach(reach: int) -> Bits:
    """`by_halves`, the tiles within reach in the 3 x 3 squares around."""
    return by_halves(stencil(steps_in(Box.around(0, 0, reach)), 1, 1))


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


def nothing(window: Box) -> Bits:
    """No tiles. It is read-only, so that it can be shared."""
    bits = np.zeros(covering(window).shape, np.uint16)
    bits.flags.writeable = False
    return bits


def of_box(box: Box, window: Box) -> Bits:
    xs = np.arange(window.left, tiles_of(covering(window)).right).reshape(-1, SIDE)
    is_in = (box.left <= xs) & (xs < min(box.right, window.right))
    columns = is_in @ np.array([0xF, 0xF0, 0xF00, 0xF000], np.uint16)
    ys = np.arange(window.top, window.bottom)
    bits: Bits = columns[:, None] & of_rows((box.top <= ys) & (ys < box.bottom))
    return bits


def of_rows(wanted: Mask) -> Bits:
    """One column of squares, which broadcasts: every tile of the wanted rows."""
    rows = np.zeros(-(-len(wanted) // SIDE) * SIDE, np.uint16)
    rows[: len(wanted)] = wanted
    return rows.reshape(1, -1, SIDE) @ (_TOP_ROW << np.arange(SIDE, dtype=np.uint16))


def of_records(tiles: TileView, window: Box, choices: Sequence[Mask]) -> list[Bits]:
    """For each choice among the palette's records, the tiles that hold one."""
    sets = [nothing(window)] * len(choices)
    present = [number for number, chosen in enumerate(choices) if chosen.any()]
    for first in range(0, len(present), _SETS_AT_ONCE):
        members, filled = np.zeros(len(tiles.palette), np.uint64), []
        for nibble, number in enumerate(present[first : first + _SETS_AT_ONCE]):
            members[choices[number]] |= np.uint64(1 << 4 * nibble)
            sets[number] = np.empty_like(sets[number])
            filled.append(sets[number])
        job = partial(_sort_columns, tiles, window, members, filled)
        in_halves(job, covering(window).width, SIDE * window.height)
    return sets


def _sort_columns(
    tiles: TileView, window: Box, members: NDArray[np.uint64], sets: list[Bits], columns: slice
) -> None:
    """A strip at a time, so that a folded edit need not make its whole grid."""
    for first in range(columns.start, columns.stop, _COLUMNS_AT_ONCE):
        end = min(first + _COLUMNS_AT_ONCE, columns.stop)
        strip = Box(SIDE * first, 0, SIDE * end, window.height).moved(window.left, window.top)
        grid = np.ascontiguousarray(tiles.indices_in(strip.within(window)))
        squares_kernel.sort_into(grid, members, [bits[first:end] for bits in sets])


def stamped(xs: Coordinates, ys: Coordinates, around: Box, window: Box, times: int = 1) -> Bits:
    """The tiles that lie in a box `around` at least so many of the listed ones."""
    layers = np.zeros((times, *covering(window).shape), np.uint16)
    reach = max(map(abs, around)) // SIDE + 1
    pattern = stencil(steps_in(around), reach, reach)
    squares_kernel.stamp(xs - window.left, ys - window.top, pattern, layers)
    bits: Bits = layers[-1]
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


def occupied(bits: Bits | Mask) -> tuple[Coordinates, Coordinates]:
    """`np.nonzero`, in a fraction of the time."""
    places, rows = np.flatnonzero(bits != 0).astype(np.int32), max(bits.shape[1], 1)
    columns = places // rows
    return columns, places - columns * rows


def cells_of(bits: Bits, window: Box) -> tuple[Coordinates, Coordinates]:
    columns, rows = occupied(bits)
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


def whole(squares: Mask) -> Bits:
    return squares * ALL


def shifted(bits: Bits, dx: int, dy: int) -> Bits:
    """Every tile moved one step, along one axis."""
    moved: Bits = squares_kernel.shifted(bits, dx, dy)
    return moved


def with_neighbours(bits: Bits) -> Bits:
    wide = bits | shifted(bits, 1, 0) | shifted(bits, -1, 0)
    return wide | shifted(wide, 0, 1) | shifted(wide, 0, -1)


def full_columns(bits: Bits) -> Bits:
    """A bit for each column of a square that has all four tiles."""
    return np.asarray(bits & bits >> 1 & bits >> 2 & bits >> 3 & _TOP_ROW, np.uint16)


def full_rows(bits: Bits) -> Bits:
    return np.asarray(bits & bits >> 4 & bits >> 8 & bits >> 12, np.uint16)
