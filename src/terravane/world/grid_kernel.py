"""Single passes over a grid of palette indices, or over a window of one."""

import cython

if not cython.compiled:
    raise ImportError("Terravane's kernels are not compiled. Install it with pip.")

from cython.cimports.libc.string import memcmp
from cython.cimports.terravane.world.palette_kernel import Index, Palette

Value = cython.fused_type(cython.uchar, cython.ushort, cython.uint)


def look_up(
    window: cython.const[Index][:, :], table: cython.const[Value][::1], out: Value[:, ::1]
) -> None:
    x: cython.Py_ssize_t
    y: cython.Py_ssize_t
    with cython.nogil:
        for x in range(window.shape[0]):
            for y in range(window.shape[1]):
                out[x, y] = table[window[x, y]]


def count(window: cython.const[Index][:, :], counts: cython.longlong[:, ::1]) -> None:
    """Adds each index to one of its four counters: a run would otherwise queue up on one."""
    x: cython.Py_ssize_t
    y: cython.Py_ssize_t
    with cython.nogil:
        for x in range(window.shape[0]):
            for y in range(window.shape[1]):
                counts[window[x, y], y & 3] += 1


def count_in_cells(
    window: cython.const[Index][:, :],
    wanted: cython.const[cython.uchar][::1],
    side: cython.Py_ssize_t,
    counts: cython.int[:, ::1],
) -> None:
    """Adds up the wanted tiles of each square of `side` x `side`."""
    x: cython.Py_ssize_t
    y: cython.Py_ssize_t
    row: cython.Py_ssize_t
    with cython.nogil:
        for x in range(side * counts.shape[0]):
            for row in range(counts.shape[1]):
                total: cython.int = 0
                for y in range(side * row, side * (row + 1)):
                    total += wanted[window[x, y]]
                counts[x // side, row] += total


def find(
    window: cython.const[Index][:, :],
    wanted: cython.const[cython.uchar][::1],
    x: cython.Py_ssize_t,
    cells: cython.int[:, ::1],
) -> tuple[int, int]:
    """Lists wanted tiles from column `x` on, while a whole column still fits in `cells`.

    Returns the next column and the number of tiles.
    """
    y: cython.Py_ssize_t
    found: cython.Py_ssize_t = 0
    with cython.nogil:
        while x < window.shape[0] and found + window.shape[1] <= cells.shape[1]:
            for y in range(window.shape[1]):
                if wanted[window[x, y]]:
                    cells[0, found] = x
                    cells[1, found] = y
                    found += 1
            x += 1
    return x, found


def rewrite(
    window: Index[:, :],
    mask: cython.const[cython.uchar][:, :],
    moves: cython.int[::1],
    wanted: cython.const[cython.ulonglong][:, ::1],
    palette: Palette,
) -> None:
    """Replaces each masked index with `moves[index]`.

    Where that is negative the tile becomes `wanted[index]`, which thus joins the palette only if
    some tile needs it.
    """
    x: cython.Py_ssize_t
    y: cython.Py_ssize_t
    index: Index
    with cython.nogil:
        for x in range(window.shape[0]):
            for y in range(window.shape[1]):
                if mask[x, y]:
                    index = window[x, y]
                    if moves[index] < 0:
                        moves[index] = palette.index_of(cython.address(wanted[index, 0]))
                    window[x, y] = moves[index]


def find_changes(
    before: cython.const[Index][:, ::1],
    after: cython.const[Index][:, ::1],
    x: cython.Py_ssize_t,
    cells: cython.int[:, ::1],
) -> tuple[int, int]:
    """As `find`, for the tiles that differ."""
    y: cython.Py_ssize_t
    top: cython.Py_ssize_t
    found: cython.Py_ssize_t = 0
    height: cython.Py_ssize_t = min(before.shape[1], after.shape[1])
    with cython.nogil:
        while x < before.shape[0] and found + height <= cells.shape[1]:
            for top in range(0, height, 64):  # Most stretches are the same.
                rows: cython.Py_ssize_t = min(64, height - top)
                length: cython.Py_ssize_t = rows * before.strides[1]
                if memcmp(cython.address(before[x, top]), cython.address(after[x, top]), length):
                    for y in range(top, top + rows):
                        cells[0, found] = x
                        cells[1, found] = y
                        found += before[x, y] != after[x, y]
            x += 1
    return x, found


def mark_differing_columns(
    before: cython.const[cython.uchar][:, ::1],
    after: cython.const[cython.uchar][:, ::1],
    differs: cython.uchar[::1],
) -> None:
    x: cython.Py_ssize_t
    length: cython.Py_ssize_t = min(before.shape[1], after.shape[1])
    with cython.nogil:
        for x in range(differs.shape[0]):
            differs[x] = (
                memcmp(cython.address(before[x, 0]), cython.address(after[x, 0]), length) != 0
            )
