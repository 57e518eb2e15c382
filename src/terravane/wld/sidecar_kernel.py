"""The cell arrays of a .twld."""

import cython

if not cython.compiled:
    raise ImportError("Terravane's kernels are not compiled. Install it with pip.")


def mark_modded(
    data: cython.const[cython.uchar][::1],
    payload_lengths: cython.const[cython.uchar][::1],
    modded: cython.uchar[::1],
) -> bool:
    """Marks the cells whose 16-bit value is not 0. Returns whether `data` fits exactly."""
    cell: cython.Py_ssize_t
    at: cython.Py_ssize_t = 0
    for cell in range(modded.shape[0]):
        if at + 2 > data.shape[0]:
            return False
        value: cython.uint = data[at] | data[at + 1] << 8
        at += 2
        if value:
            modded[cell] = True
            at += payload_lengths[value]
    return at == data.shape[0]
