"""Marking tiles, and adding up their prices along the lines that a barrier may follow."""

import cython

if not cython.compiled:
    raise ImportError("Terravane's kernels are not compiled. Install it with pip.")


def stamp(
    plane: cython.uchar[:, ::1],
    xs: cython.const[cython.int][::1],
    ys: cython.const[cython.int][::1],
    reach: cython.int,
    mark: cython.uchar,
) -> None:
    """Adds a mark to all within `reach` of some tiles, which come column by column from the top."""
    n: cython.Py_ssize_t
    x: cython.Py_ssize_t
    y: cython.Py_ssize_t
    top: cython.Py_ssize_t
    for n in range(xs.shape[0]):
        top = ys[n] - reach
        if n and xs[n] == xs[n - 1]:
            top = max(top, ys[n - 1] + reach + 1)
        for x in range(max(xs[n] - reach, 0), min(xs[n] + reach + 1, plane.shape[0])):
            for y in range(max(top, 0), min(ys[n] + reach + 1, plane.shape[1])):
                plane[x, y] |= mark


def price_lines(
    plane: cython.const[cython.uchar][:, :],
    prices: cython.const[cython.float][::1],
    lines: cython.const[cython.int][::1],
    stops: cython.const[cython.int][::1],
    steps: cython.float[:, :],
    across_first: cython.bint,
) -> None:
    """`steps[line, n]`: the price of three tiles' width along a line, from stop `n` to the next.

    With `across_first` it walks the lines side by side, which suits a transposed plane.
    """
    line: cython.Py_ssize_t
    n: cython.Py_ssize_t
    outer: cython.Py_ssize_t
    inner: cython.Py_ssize_t
    x: cython.Py_ssize_t
    y: cython.Py_ssize_t
    total: cython.float
    if prices.shape[0] != 256:
        raise ValueError("There are 256 prices.")
    price: cython.pointer[cython.const[cython.float]] = cython.address(prices[0])
    for outer in range(steps.shape[across_first]):
        for inner in range(steps.shape[1 - across_first]):
            line, n = (inner, outer) if across_first else (outer, inner)
            x, total = lines[line], 0
            for y in range(stops[n], stops[n + 1]):
                total += price[plane[x - 1, y]] + price[plane[x, y]] + price[plane[x + 1, y]]
            steps[line, n] = total
