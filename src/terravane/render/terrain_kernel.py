"""Tiles to pixels."""

import cython

if not cython.compiled:
    raise ImportError("Terravane's kernels are not compiled. Install it with pip.")

from cython.cimports.terravane.world.palette_kernel import Index


def average_colours(
    window: cython.const[Index][:, :],
    colours: cython.const[cython.ulonglong][::1],
    backgrounds: cython.const[cython.ulonglong][::1],
    step: cython.int,
    pixels: cython.uint[:, ::1],
) -> None:
    """Makes each pixel `[x, y]` the mean of `step` x `step` tiles, where `step` is at most 16.

    A colour is four 16-bit lanes, so that one addition sums them all: red, green, blue, and 1 for a
    tile that shows the background of its row of pixels.
    """
    x: cython.Py_ssize_t
    y: cython.Py_ssize_t
    column: cython.Py_ssize_t
    row: cython.Py_ssize_t
    with cython.nogil:
        for x in range(pixels.shape[0]):
            right: cython.Py_ssize_t = min((x + 1) * step, window.shape[0])
            for y in range(pixels.shape[1]):
                bottom: cython.Py_ssize_t = min((y + 1) * step, window.shape[1])
                total: cython.ulonglong = 0
                for column in range(x * step, right):
                    for row in range(y * step, bottom):
                        total += colours[window[column, row]]
                total += (total >> 48) * backgrounds[y]
                tiles: cython.uint = (right - x * step) * (bottom - y * step)
                red: cython.uint = total & 0xFFFF
                green: cython.uint = total >> 16 & 0xFFFF
                blue: cython.uint = total >> 32 & 0xFFFF
                if tiles > 1:
                    red, green, blue = red // tiles, green // tiles, blue // tiles
                pixels[x, y] = red | green << 8 | blue << 16
