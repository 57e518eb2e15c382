"""Passes over sets of squares, which `squares` describes."""

import cython

if not cython.compiled:
    raise ImportError("Terravane's kernels are not compiled. Install it with pip.")

from typing import Any

import numpy as np
from cython.cimports.terravane.world.palette_kernel import Index

LOW_NIBBLES = cython.declare(cython.ulonglong, 0x0F0F_0F0F_0F0F_0F0F)
LOW_BYTES = cython.declare(cython.ulonglong, 0x00FF_00FF_00FF_00FF)


def sort_into(
    grid: cython.const[Index][:, ::1], members: cython.const[cython.ulonglong][::1], sets: list[Any]
) -> None:
    """Fills up to 16 sets. Bit `4 * n` of a record's `members` puts it in set n."""
    width: cython.Py_ssize_t = grid.shape[0]
    height: cython.Py_ssize_t = grid.shape[1]
    columns: cython.Py_ssize_t = (width + 3) >> 2
    rows: cython.Py_ssize_t = (height + 3) >> 2
    count: cython.Py_ssize_t = len(sets)
    if count > 16:
        raise ValueError("There can be 16 sets.")
    targets = cython.declare(cython.p_ushort[16])
    n: cython.Py_ssize_t
    for n in range(count):
        targets[n] = first_square(sets[n], (columns, rows))  # noqa: F821
    if not rows:
        return

    buffer: cython.ulonglong[:, ::1] = np.empty((4, rows), np.uint64)
    words: cython.p_ulonglong = cython.address(buffer[0, 0])
    word: cython.ulonglong
    source: cython.p_ulonglong
    target: cython.p_ushort
    tiles: cython.pointer[cython.const[Index]]
    column: cython.Py_ssize_t
    row: cython.Py_ssize_t
    y: cython.Py_ssize_t
    with cython.nogil:
        for column in range(columns):
            # A word has a nibble for each set: four tiles of one column.
            for n in range(4):
                source, row = words + n * rows, 0
                if 4 * column + n < width:
                    tiles = cython.address(grid[4 * column + n, 0])
                    for y in range(height >> 2):
                        word = members[tiles[4 * y]] | members[tiles[4 * y + 1]] << 1
                        word |= members[tiles[4 * y + 2]] << 2 | members[tiles[4 * y + 3]] << 3
                        source[y] = word
                    row = height >> 2
                    if height & 3:
                        source[row] = 0
                        for y in range(4 * row, height):
                            source[row] |= members[tiles[y]] << (y & 3)
                        row += 1
                for y in range(row, rows):
                    source[y] = 0
            # After this, a word has a whole square of every fourth set.
            _interleave(words, words + rows, rows, LOW_NIBBLES, 4)
            _interleave(words + 2 * rows, words + 3 * rows, rows, LOW_NIBBLES, 4)
            _interleave(words, words + 2 * rows, 2 * rows, LOW_BYTES, 8)
            for n in range(count):
                source, target = words + (n & 3) * rows, targets[n] + column * rows
                for row in range(rows):
                    target[row] = cython.cast(cython.ushort, source[row] >> (n >> 2 << 4))


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _interleave(
    even: cython.p_ulonglong,
    odd: cython.p_ulonglong,
    count: cython.Py_ssize_t,
    low: cython.ulonglong,
    width: cython.int,
) -> cython.void:
    """Swaps the high fields of each word of `even` with the `low` ones of `odd`."""
    n: cython.Py_ssize_t
    differing: cython.ulonglong
    for n in range(count):
        differing = (even[n] >> width ^ odd[n]) & low
        even[n] ^= differing << width
        odd[n] ^= differing


def shifted(bits: cython.const[cython.ushort][:, ::1], dx: cython.int, dy: cython.int) -> Any:
    """Every tile moved one step, along one axis."""
    columns: cython.Py_ssize_t = bits.shape[0]
    rows: cython.Py_ssize_t = bits.shape[1]
    result = np.empty((columns, rows), np.uint16)
    moved: cython.ushort[:, ::1] = result
    old: cython.pointer[cython.const[cython.ushort]]
    new: cython.p_ushort
    column: cython.Py_ssize_t
    row: cython.Py_ssize_t
    for column in range(columns if rows else 0):
        old, new = cython.address(bits[column, 0]), cython.address(moved[column, 0])
        if dy > 0:
            new[0] = old[0] << 1 & 0xEEEE
            for row in range(1, rows):
                new[row] = old[row] << 1 & 0xEEEE | old[row - 1] >> 3 & 0x1111
        elif dy < 0:
            new[rows - 1] = old[rows - 1] >> 1 & 0x7777
            for row in range(rows - 1):
                new[row] = old[row] >> 1 & 0x7777 | old[row + 1] << 3 & 0x8888
        else:
            for row in range(rows):
                new[row] = old[row] << 4 if dx > 0 else old[row] >> 4
            if 0 <= column - dx < columns:
                old = cython.address(bits[column - dx, 0])
                for row in range(rows):
                    new[row] |= old[row] >> 12 if dx > 0 else old[row] << 12
    return result


def fill_columns(
    bits: cython.ushort[:, ::1], through: cython.const[cython.ushort][:, ::1], down: cython.bint
) -> None:
    """Extends each tile of `bits` up, or `down`, for as long as the tiles are in `through`."""
    column: cython.Py_ssize_t
    row: cython.Py_ssize_t
    n: cython.Py_ssize_t
    tiles: cython.int
    for column in range(bits.shape[0]):
        tiles = 0
        for n in range(bits.shape[1]):
            row = n if down else bits.shape[1] - 1 - n
            if tiles | bits[column, row]:
                tiles = tiles >> 3 & 0x1111 if down else tiles << 3 & 0x8888
                tiles = tiles & through[column, row] | bits[column, row]
                for _ in range(3):
                    tiles |= through[column, row] & (
                        tiles << 1 & 0xEEEE if down else tiles >> 1 & 0x7777
                    )
                bits[column, row] = tiles


def stamp(
    xs: cython.const[cython.int][::1],
    ys: cython.const[cython.int][::1],
    stencil: cython.const[cython.ushort][:, :, ::1],
    layers: cython.ushort[:, :, ::1],
) -> None:
    """Stamps a stencil around each tile. Layer n gets the tiles stamped over n times."""
    n: cython.Py_ssize_t
    layer: cython.Py_ssize_t
    column: cython.Py_ssize_t
    row: cython.Py_ssize_t
    left: cython.Py_ssize_t
    top: cython.Py_ssize_t
    tiles: cython.int
    stamped: cython.int
    for n in range(xs.shape[0]):
        left, top = (xs[n] >> 2) - (stencil.shape[1] >> 1), (ys[n] >> 2) - (stencil.shape[2] >> 1)
        for column in range(max(left, 0), min(left + stencil.shape[1], layers.shape[1])):
            for row in range(max(top, 0), min(top + stencil.shape[2], layers.shape[2])):
                tiles = stencil[(xs[n] & 3) * 4 + (ys[n] & 3), column - left, row - top]
                layer = 0
                while tiles and layer < layers.shape[0]:
                    stamped = layers[layer, column, row]
                    layers[layer, column, row] |= tiles
                    tiles &= stamped
                    layer += 1
