"""The pass that lays a world out in strips."""

import cython

if not cython.compiled:
    raise ImportError("Terravane's kernels are not compiled. Install it with pip.")

from cython.cimports.terravane.world.palette_kernel import Index

Value = cython.fused_type(cython.uchar, cython.ushort)

_COLUMNS_AT_ONCE = cython.declare(cython.Py_ssize_t, 16)  # So that both arrays stay in the cache.


def look_up(
    grid: cython.const[Index][:, ::1],
    table: cython.const[Value][::1],
    strips: Value[:, :, ::1],
    columns: slice,
) -> None:
    """In some columns, sets `strips[y // 32, x, y % 32]` to `table[grid[x, y]]`."""
    left: cython.Py_ssize_t = columns.start
    right: cython.Py_ssize_t = columns.stop
    strip: cython.Py_ssize_t
    x: cython.Py_ssize_t
    row: cython.Py_ssize_t
    height: cython.Py_ssize_t = grid.shape[1]
    if strips.shape[2] != 32:
        raise ValueError("A strip must have 32 rows.")
    with cython.nogil:
        while left < right:
            for strip in range((height + 31) >> 5):
                y: cython.Py_ssize_t = 32 * strip
                for x in range(left, min(left + _COLUMNS_AT_ONCE, right)):
                    indices: cython.pointer[cython.const[Index]] = cython.address(grid[x, y])
                    cells: cython.pointer[Value] = cython.address(strips[strip, x, 0])
                    for row in range(min(height - y, 32)):
                        cells[row] = table[indices[row]]
            left += _COLUMNS_AT_ONCE
