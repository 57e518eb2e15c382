"""The cheapest side of a barrier: a way down a lattice that never climbs, found row by row."""

import cython

if not cython.compiled:
    raise ImportError("Terravane's kernels are not compiled. Install it with pip.")

from typing import Any

import numpy as np

BARRED = cython.declare(cython.double, 1e30)


def east_side(
    down: cython.const[cython.float][:, :],
    across: cython.const[cython.float][:, :],
    turns: cython.const[cython.float][:, :],
    cells: cython.const[cython.float][:, :],
    spine: cython.const[cython.int][:],
    firsts: cython.const[cython.int][:],
    starts_at_the_spine: cython.bint,
) -> tuple[Any, Any, Any]:
    """It pays for its edges and turns, and for the `cells` between it and the `spine`.

    In each row of cells it keeps to the lines from `firsts` on. The west side, and a way up, are
    the same on mirrored arrays. Returns for each row the price of going back to the spine under
    it, the line that this is done from, and `[row, line]` the line that was left in the row above.
    """
    rows: cython.Py_ssize_t = down.shape[0]
    lines: cython.Py_ssize_t = down.shape[1]
    closings: cython.double[::1] = np.empty(rows)
    closed_from: cython.int[::1] = np.zeros(rows, np.int32)
    came_from: cython.int[:, ::1] = np.empty((rows, lines), np.int32)
    arrived: cython.double[::1] = np.full(lines, BARRED)
    leaving: cython.double[::1] = np.empty(lines)
    row: cython.Py_ssize_t
    line: cython.Py_ssize_t
    first: cython.Py_ssize_t
    start: cython.Py_ssize_t = 0
    price: cython.double
    enclosed: cython.double
    way_back: cython.double
    if not starts_at_the_spine:
        arrived[spine[0] :] = 0
    with cython.nogil:
        for row in range(rows):
            first = min(spine[row], spine[max(row - 1, 0)])
            for line in range(first, lines):
                leaving[line], came_from[row, line] = arrived[line], line

            price = BARRED
            for line in range(first, lines):
                if row == 0 and line == spine[0] and starts_at_the_spine:
                    price = 0
                if price + turns[row, line] < leaving[line]:
                    leaving[line], came_from[row, line] = price + turns[row, line], start
                elif arrived[line] + turns[row, line] < price:
                    price, start = arrived[line] + turns[row, line], line
                if line + 1 < lines:
                    price += across[row, line]
            price = BARRED
            for line in range(lines - 1, first - 1, -1):
                if price + turns[row, line] < leaving[line]:
                    leaving[line], came_from[row, line] = price + turns[row, line], start
                elif arrived[line] + turns[row, line] < price:
                    price, start = arrived[line] + turns[row, line], line
                if line:
                    price += across[row, line - 1]

            for line in range(first, spine[row]):
                arrived[line] = BARRED
            closings[row] = BARRED
            enclosed = way_back = 0
            for line in range(spine[row], lines):
                arrived[line] = BARRED
                if line >= firsts[row]:
                    arrived[line] = leaving[line] + down[row, line] + enclosed
                price = arrived[line] + turns[row + 1, line] + way_back
                if price < closings[row]:
                    closings[row], closed_from[row] = price, line
                if line + 1 < lines:
                    enclosed += cells[row, line]
                    way_back += across[row + 1, line]
    return np.asarray(closings), np.asarray(closed_from), np.asarray(came_from)
