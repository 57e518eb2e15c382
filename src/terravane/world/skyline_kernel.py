"""Where the sky ends and the ground begins, column by column."""

import cython

if not cython.compiled:
    raise ImportError("Terravane's kernels are not compiled. Install it with pip.")

_EARTH = cython.declare(cython.uchar, 0)
_CLOUD = cython.declare(cython.uchar, 3)
# What a tile can be. Only earth is ground. Cover is what stands on it: a tree, or a house's wall.
EARTH, SKY, COVER, CLOUD = _EARTH, 1, 2, _CLOUD


def find_ground(
    kinds: cython.const[cython.uchar][:, ::1],
    open_sky: cython.int,
    thickest_deck: cython.int,
    headroom: cython.int,
    rows: cython.int[::1],
) -> None:
    """For each column, the row under its lowest stretch of `open_sky` rows without earth.

    A deck with `headroom` beneath it does not end a stretch. Whatever is under a cloud is sky.
    """
    x: cython.Py_ssize_t
    y: cython.int
    for x in range(kinds.shape[0]):
        stretch: cython.int = open_sky
        thickness: cython.int = 0
        clear: cython.int = headroom
        rows[x] = 0
        for y in range(kinds.shape[1]):
            if kinds[x, y] == _EARTH:
                clear = 0
                thickness += 1
                if thickness > thickest_deck:
                    stretch = 0
                continue
            clear += 1
            stretch = open_sky if kinds[x, y] == _CLOUD else stretch + 1
            if clear >= headroom:
                thickness = 0
                if stretch >= open_sky:
                    rows[x] = y + 1
