"""Marking tiles, and adding up their prices along the lines of a lattice and in its cells."""

import cython

if not cython.compiled:
    raise ImportError("Terravane's kernels are not compiled. Install it with pip.")

from typing import Any

import numpy as np


def stamp(
    plane: cython.uchar[:, ::1],
    xs: cython.const[cython.int][::1],
    ys: cython.const[cython.int][::1],
    reach: cython.int,
    mark: cython.uchar,
) -> None:
    """Adds a mark to all within `reach` of some tiles, which come column by column from the top."""
    first: cython.Py_ssize_t = 0
    last: cython.Py_ssize_t
    x: cython.Py_ssize_t
    y: cython.Py_ssize_t
    with cython.nogil:
        for last in range(xs.shape[0]):
            if last + 1 < xs.shape[0] and xs[last + 1] == xs[last] and ys[last + 1] == ys[last] + 1:
                continue
            for x in range(max(xs[last] - reach, 0), min(xs[last] + reach + 1, plane.shape[0])):
                for y in range(
                    max(ys[first] - reach, 0), min(ys[last] + reach + 1, plane.shape[1])
                ):
                    plane[x, y] |= mark
            first = last + 1


def price_lines(
    plane: cython.const[cython.uchar][:, ::1],
    prices: cython.const[cython.float][:, ::1],
    xs: cython.const[cython.int][::1],
    ys: cython.const[cython.int][::1],
) -> tuple[Any, Any, Any]:
    """Three tiles' width from each point to the next down, and across; and all marks around it.

    `prices` are by a tile's marks: in a shaft, in a tunnel, and right above a tunnel.
    """
    if prices.shape[0] != 3 or prices.shape[1] != 256:
        raise ValueError("There are three rows of 256 prices.")
    if np.min(ys) < 2 or np.max(ys) > plane.shape[1] - 2:
        raise ValueError("A line lies outside the plane.")
    # Columns first, as the plane is.
    down: cython.float[:, ::1] = np.empty((xs.shape[0], ys.shape[0] - 1), np.float32)
    across: cython.float[:, ::1] = np.zeros((xs.shape[0] - 1, ys.shape[0]), np.float32)
    corners: cython.uchar[:, ::1] = np.zeros((xs.shape[0], ys.shape[0]), np.uint8)
    line: cython.Py_ssize_t
    row: cython.Py_ssize_t
    x: cython.Py_ssize_t
    y: cython.Py_ssize_t
    total: cython.float
    price: cython.pointer[cython.const[cython.float]]
    roof: cython.pointer[cython.const[cython.float]]
    west: cython.pointer[cython.const[cython.uchar]]
    here: cython.pointer[cython.const[cython.uchar]]
    east: cython.pointer[cython.const[cython.uchar]]
    with cython.nogil:
        price = cython.address(prices[0, 0])
        for line in range(xs.shape[0]):
            west = cython.address(plane[xs[line] - 1, 0])
            here = cython.address(plane[xs[line], 0])
            east = cython.address(plane[xs[line] + 1, 0])
            for row in range(ys.shape[0] - 1):
                total = 0
                for y in range(ys[row], ys[row + 1]):
                    total += price[west[y]] + price[here[y]] + price[east[y]]
                down[line, row] = total
            for row in range(ys.shape[0]):
                marks: cython.uchar = 0
                for y in range(ys[row] - 1, ys[row] + 2):
                    marks |= west[y] | here[y] | east[y]
                corners[line, row] = marks
        price = cython.address(prices[1, 0])
        roof = cython.address(prices[2, 0])
        for line in range(xs.shape[0] - 1):
            for x in range(xs[line], xs[line + 1]):
                here = cython.address(plane[x, 0])
                for row in range(ys.shape[0]):
                    y = ys[row]
                    total = price[here[y - 1]] + price[here[y]] + price[here[y + 1]]
                    across[line, row] += total + roof[here[y - 2]]
    return np.asarray(down).T.copy(), np.asarray(across).T.copy(), np.asarray(corners).T.copy()


def cover(
    xs: cython.const[cython.int][::1],
    ys: cython.const[cython.int][::1],
    columns: cython.const[cython.int][:, ::1],
    rows: cython.const[cython.int][:, ::1],
    cells: cython.uchar[:, ::1],
) -> None:
    """For each place, sets the cells in the range `columns[x]` of the range `rows[y]`."""
    n: cython.Py_ssize_t
    row: cython.Py_ssize_t
    column: cython.Py_ssize_t
    top: cython.Py_ssize_t
    with cython.nogil:
        for n in range(xs.shape[0]):
            top = rows[ys[n], 0]
            if n and xs[n] == xs[n - 1] and ys[n] > ys[n - 1]:
                top = max(top, rows[ys[n - 1], 1])
            for row in range(top, rows[ys[n], 1]):
                for column in range(columns[xs[n], 0], columns[xs[n], 1]):
                    cells[row, column] = 1


def add_up(
    values: cython.const[cython.float][:, ::1],
    columns: cython.const[cython.int][::1],
    rows: cython.const[cython.int][::1],
    cells: cython.float[:, ::1],
) -> None:
    """Adds `values[x, y]` to `cells[rows[y], columns[x]]`, where there is such a cell."""
    x: cython.Py_ssize_t
    y: cython.Py_ssize_t
    with cython.nogil:
        for x in range(values.shape[0]):
            if 0 <= columns[x] < cells.shape[1]:
                for y in range(values.shape[1]):
                    if values[x, y] != 0 and 0 <= rows[y] < cells.shape[0]:
                        cells[rows[y], columns[x]] += values[x, y]
