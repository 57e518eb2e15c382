"""Of a million changed tiles a few hundred differ. Those are edited, and the rest copy them."""

import cython

if not cython.compiled:
    raise ImportError("Terravane's kernels are not compiled. Install it with pip.")

from typing import Any

import numpy as np
from cython.cimports.terravane.world.palette_kernel import Index


def find_leaders(
    grid: cython.const[Index][:, ::1],
    palette_size: int,
    tiles: cython.const[cython.int][:, ::1],
    values: cython.const[cython.uchar][::1],
) -> tuple[Any, Any]:
    """Groups the tiles by record and value. Returns each group's first, and each tile's group."""
    leaders, groups = np.empty((2, values.shape[0]), np.int32)
    leader_of: cython.int[::1] = leaders
    group_of: cython.int[::1] = groups
    # The groups that share a record are chained together.
    latest: cython.int[::1] = np.full(palette_size, -1, np.int32)
    earlier: cython.int[::1] = np.empty(values.shape[0], np.int32)
    count: cython.int = 0
    number: cython.int
    with cython.nogil:
        for number in range(values.shape[0]):
            index: Index = grid[tiles[0, number], tiles[1, number]]
            group: cython.int = latest[index]
            while group >= 0 and values[leader_of[group]] != values[number]:
                group = earlier[group]
            if group < 0:
                group, count = count, count + 1
                leader_of[group], earlier[group] = number, latest[index]
                latest[index] = group
            group_of[number] = group
    return leaders[:count], groups


def follow(
    grid: Index[:, ::1],
    tiles: cython.const[cython.int][:, ::1],
    groups: cython.const[cython.int][::1],
    indices: cython.const[Index][::1],
) -> None:
    """Gives each tile the index of its group."""
    number: cython.Py_ssize_t
    with cython.nogil:
        for number in range(groups.shape[0]):
            grid[tiles[0, number], tiles[1, number]] = indices[groups[number]]
