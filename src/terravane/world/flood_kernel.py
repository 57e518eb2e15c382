"""The one flood fill, for wall patches, pools, rooms and pockets."""

import cython

if not cython.compiled:
    raise ImportError("Terravane's kernels are not compiled. Install it with pip.")

# The four sides come first, then the corners.
STEP_X = cython.declare(cython.int[8], [0, 0, -1, 1, -1, -1, 1, 1])
STEP_Y = cython.declare(cython.int[8], [-1, 1, 0, 0, -1, 1, -1, 1])


@cython.ccall
def flood(
    open_tiles: cython.uchar[:, ::1],
    x: cython.int,
    y: cython.int,
    directions: cython.int,
    cells: cython.int[:, ::1],
    end: cython.Py_ssize_t,
    rising: cython.bint = False,
) -> cython.Py_ssize_t:
    """Appends the tiles connected to (x, y) to `cells[:, :end]`, until it is full, and closes them.

    Returns the new end. `cells` doubles as the queue.
    """
    visited: cython.Py_ssize_t = end
    direction: cython.int
    if not open_tiles[x, y]:
        return end
    open_tiles[x, y] = False
    cells[0, end], cells[1, end] = x, y
    end += 1
    while visited < end:
        for direction in range(min(directions, 8)):
            if rising and STEP_Y[direction] > 0:
                continue
            x = cells[0, visited] + STEP_X[direction]
            y = cells[1, visited] + STEP_Y[direction]
            if 0 <= x < open_tiles.shape[0] and 0 <= y < open_tiles.shape[1] and open_tiles[x, y]:
                if end == cells.shape[1]:
                    return end
                open_tiles[x, y] = False
                cells[0, end], cells[1, end] = x, y
                end += 1
        visited += 1
    return end


def flood_all(
    open_tiles: cython.uchar[:, ::1], directions: cython.int, cells: cython.int[:, ::1]
) -> list[int]:
    """Floods every region in turn, and returns where each ends in `cells`."""
    x: cython.int
    y: cython.int
    end: cython.Py_ssize_t = 0
    ends = []
    for x in range(open_tiles.shape[0]):
        for y in range(open_tiles.shape[1]):
            if open_tiles[x, y]:
                end = flood(open_tiles, x, y, directions, cells, end)
                ends.append(end)
    return ends
