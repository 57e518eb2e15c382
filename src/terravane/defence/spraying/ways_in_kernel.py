"""The cheapest way to a shaft from the open air: down beside it, then along a tunnel."""

import cython

if not cython.compiled:
    raise ImportError("Terravane's kernels are not compiled. Install it with pip.")

import numpy as np


def cheapest_bend(
    digging: cython.const[cython.ushort][:, ::1],
    tunnelling: cython.const[cython.ushort][:, ::1],
    outside: cython.const[cython.uchar][:, ::1],
    own: cython.const[cython.double][::1],
    x: cython.int,
    nearest: cython.int,
    farthest: cython.int,
    share: cython.double,
    walking: cython.double,
    forbidden: cython.int,
    best: cython.double,
) -> tuple[float, int, int] | None:
    """Its price, column and band, if it is cheaper than `best`.

    `own[band]` is the price of taking the shaft there. A tunnel costs a `share` of `tunnelling`,
    and `walking` for each column.
    """
    step: cython.int
    distance: cython.int
    band: cython.int
    barred: cython.double = best
    across: cython.double[::1]
    found = None
    for step in range(-1, 2, 2):
        across = np.array(own)
        for distance in range(1, min(farthest, x if step < 0 else digging.shape[0] - 1 - x) + 1):
            column: cython.int = x + step * distance
            down: cython.double = barred
            cheapest: cython.double = barred
            for band in range(own.shape[0]):
                price: cython.int = tunnelling[column, band]
                across[band] += share * price + walking if price < forbidden else barred
                price = digging[column, band]
                down = (
                    0 if outside[column, band] else down + (price if price < forbidden else barred)
                )
                if down + across[band] < best and distance >= nearest:
                    best = down + across[band]
                    found = best, column, band
                cheapest = min(cheapest, across[band])
            if cheapest >= best:  # A longer tunnel only costs more.
                break
    return found
