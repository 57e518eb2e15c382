"""Scattered tiles, gathered into the places that a player would call one."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from terravane.world.area import Area, Box, Coordinates
from terravane.world.flood import regions


class Cluster(NamedTuple):
    members: NDArray[np.intp]  # Indices into the tiles that were given.
    box: Box
    middle: tuple[int, int]  # The member nearest to the box's middle.


def clusters(xs: Coordinates, ys: Coordinates, cell: int) -> list[Cluster]:
    """Tiles belong together if they lie in touching squares of `cell` tiles a side."""
    if not len(xs):
        return []
    of_tile = cluster_numbers(xs, ys, cell)
    ends = np.bincount(of_tile).cumsum()[:-1]
    return [_cluster(xs, ys, members) for members in np.split(of_tile.argsort(kind="stable"), ends)]


def cluster_numbers(xs: Coordinates, ys: Coordinates, cell: int) -> NDArray[np.unsignedinteger]:
    """For each tile, which of the `clusters` it is in."""
    columns, rows = xs // cell, ys // cell
    squares = Area.of_cells(columns, rows)
    groups = regions(squares.mask, diagonal=True)
    labels = np.zeros(squares.box.shape, np.min_scalar_type(len(groups)))  # Small ones sort fast.
    for label, group in enumerate(groups):
        labels[group] = label
    return labels[columns - squares.box.left, rows - squares.box.top]


def _cluster(xs: Coordinates, ys: Coordinates, members: NDArray[np.intp]) -> Cluster:
    xs, ys = xs[members], ys[members]
    box = Box.of_cells(xs, ys)
    nearest = (abs(xs - box.center[0]) + abs(ys - box.center[1])).argmin()
    return Cluster(members, box, (int(xs[nearest]), int(ys[nearest])))
