"""Connected tiles in a mask `[x, y]`. Coordinates are those of the mask."""

from itertools import pairwise

import numpy as np

from terravane.world import flood_kernel
from terravane.world.area import Coordinates, Mask


def flood(
    open_tiles: Mask,
    x: int,
    y: int,
    *,
    limit: int | None = None,
    diagonal: bool = False,
    rising: bool = False,
) -> tuple[Coordinates, Coordinates]:
    """The open tiles connected to (x, y), nearest first, and at most `limit` of them.

    A `rising` flood never steps down. The mask must be contiguous and writable, and is left as
    it was.
    """
    if limit is None:
        limit = int(np.count_nonzero(open_tiles))
    cells = np.empty((2, limit), np.int32)
    found = flood_kernel.flood(
        open_tiles.view(np.uint8), x, y, 8 if diagonal else 4, cells, 0, rising
    )
    xs, ys = cells[:, :found]
    open_tiles[xs, ys] = True
    return xs, ys


def regions(mask: Mask, *, diagonal: bool = False) -> list[tuple[Coordinates, Coordinates]]:
    """Every connected region of the mask, from left to right."""
    cells = np.empty((2, np.count_nonzero(mask)), np.int32)
    ends = flood_kernel.flood_all(mask.astype(np.uint8, order="C"), 8 if diagonal else 4, cells)
    return [(cells[0, start:end], cells[1, start:end]) for start, end in pairwise([0, *ends])]
