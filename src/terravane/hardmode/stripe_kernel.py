"""One stripe of the V: a head that wanders down the world, stamping a ragged diamond at each step.

The conversion and the forecast both come from here. A stripe's path depends only on its seed.
"""

import cython

if not cython.compiled:
    raise ImportError("Terravane's kernels are not compiled. Install it with pip.")

import numpy as np
from cython.cimports.libc.math import ceil, fabs, floor
from cython.cimports.terravane.game.random_kernel import GameRandom

Edge = cython.fused_type(cython.short, cython.int)
Value = cython.fused_type(cython.uchar, cython.int)

_ROWS = cython.declare(cython.int, 5)
_COLUMNS = cython.declare(cython.int, 3)
_MOST_JITTER = cython.declare(cython.int, 10)
ROWS_PER_STEP, COLUMNS_PER_STEP = _ROWS, _COLUMNS


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _jitter(dice: GameRandom) -> cython.int:
    return dice.between(-_MOST_JITTER, _MOST_JITTER + 1)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _radius(width: cython.int, jitter: cython.int) -> cython.double:
    """How far a stamp reaches, along x and y together. The game draws the jitter for every tile."""
    return width * 0.5 * (1 + 0.015 * jitter)


@cython.cfunc
@cython.nogil
@cython.exceptval(-1)
def _roll(dice: GameRandom, jitters: cython.int[::1]) -> cython.int:
    dice.fill_between(-_MOST_JITTER, _MOST_JITTER + 1, cython.address(jitters[0]), len(jitters))
    return 0


@cython.cfunc
@cython.nogil
@cython.exceptval(-1)
def _wander(jitters: cython.int[::1], lean: cython.int, heads: cython.double[::1]) -> cython.int:
    """The head's x at each step, counted from its start."""
    step: cython.Py_ssize_t
    x: cython.double = 0
    straight: cython.double = _COLUMNS * lean
    speed: cython.double = straight
    for step in range(heads.shape[0]):
        heads[step] = x
        x += speed
        speed = min(max(speed + 0.05 * jitters[step], straight - 1), straight + 1)
    return 0


def _steps(rows: int, width: int) -> int:
    """The head stops once it is a width below the world."""
    return (rows + width) // ROWS_PER_STEP + 1


def stamp(
    seed: cython.int,
    lean: cython.int,
    width: cython.int,
    start: cython.int,
    mask: cython.uchar[:, ::1],
) -> None:
    """Marks the tiles `[x, y]` that a stripe converts, where it starts at `mask[start, 0]`."""
    dice: GameRandom = GameRandom(seed)
    heads: cython.double[::1] = np.empty(_steps(mask.shape[1], width))
    jitters: cython.int[::1] = np.empty(len(heads), np.int32)
    _roll(dice, jitters)
    _wander(jitters, lean, heads)
    half: cython.double = width * 0.5
    surely: cython.double = _radius(width, -_MOST_JITTER)
    at_most: cython.double = _radius(width, _MOST_JITTER)
    row: cython.int
    column: cython.int
    step: cython.int
    with cython.nogil:
        for row in range(mask.shape[1]):
            first: cython.int = max(cython.cast(cython.int, floor((row - half) / _ROWS)), 0)
            last: cython.int = min(
                cython.cast(cython.int, ceil((row + half) / _ROWS)) + 1, heads.shape[0]
            )
            # The stamps overlap so much that only the ends of a row need dice.
            middle: cython.double = start + heads[row // _ROWS]
            reach: cython.double = surely - _ROWS
            sure_from: cython.int = max(cython.cast(cython.int, ceil(middle - reach)), 0)
            sure_to: cython.int = min(cython.cast(cython.int, floor(middle + reach)), mask.shape[0])
            for column in range(sure_from, sure_to):
                mask[column, row] = True
            for step in range(first, last):
                if not floor(_ROWS * step - half) <= row < floor(_ROWS * step + half):
                    continue
                x: cython.double = start + heads[step]
                rows_away: cython.int = abs(row - _ROWS * step)
                left: cython.int = cython.cast(
                    cython.int, floor(x - min(half, at_most - rows_away))
                )
                right: cython.int = cython.cast(
                    cython.int, floor(x + min(half, at_most - rows_away + 1))
                )
                column = max(left, 0)
                while column < min(right, mask.shape[0]):
                    if sure_from <= column < sure_to:
                        column = sure_to
                        continue
                    if not mask[column, row]:
                        mask[column, row] = fabs(column - x) + rows_away < _radius(
                            width, _jitter(dice)
                        )
                    column += 1
                while 0 < sure_from < sure_to and mask[sure_from - 1, row]:
                    sure_from -= 1
                while sure_from < sure_to < mask.shape[0] and mask[sure_to, row]:
                    sure_to += 1


def edges(
    seeds: cython.const[cython.int][::1],
    lean: cython.int,
    widths: cython.const[cython.int][::1],
    most_width: cython.int,
    widest: cython.bint,
    lefts: Edge[:, ::1],
    rights: Edge[:, ::1],
) -> None:
    """For many stripes, the columns `[left, right)` in the middle row of each step, from the start.

    A tile is converted if any stamp reaches it. With one jitter for each stamp, and not for each
    tile, a row becomes an interval while every tile keeps exactly its chance. With `widest`, the
    interval holds all that the stripe could convert, to within a rounding error of one tile.
    """
    dice: GameRandom = GameRandom(0)
    steps: cython.Py_ssize_t = lefts.shape[1]
    heads: cython.double[::1] = np.empty(_steps(_ROWS * steps, most_width))
    jitters: cython.int[::1] = np.empty(len(heads), np.int32)
    # Columns count from the straight line here, so that 16 bits hold them: that is twice as fast.
    bounds: cython.short[:, ::1] = np.empty((6, heads.shape[0]), np.int16)
    tip_left: cython.p_short = cython.address(bounds[0, 0])
    tip_right: cython.p_short = cython.address(bounds[1, 0])
    box_left: cython.p_short = cython.address(bounds[2, 0])
    box_right: cython.p_short = cython.address(bounds[3, 0])
    left: cython.p_short = cython.address(bounds[4, 0])
    right: cython.p_short = cython.address(bounds[5, 0])
    head_at: cython.p_double = cython.address(heads[0])
    jitter_at: cython.p_int = cython.address(jitters[0])
    stripe: cython.Py_ssize_t
    step: cython.Py_ssize_t
    head: cython.int
    away: cython.int
    tip: cython.short
    edge: cython.short
    with cython.nogil:
        for stripe in range(seeds.shape[0]):
            width: cython.int = widths[stripe]
            dice.reseed(seeds[stripe])
            _roll(dice, jitters)
            _wander(jitters, lean, heads)
            if widest:
                jitters[:] = _MOST_JITTER
            else:
                _roll(dice, jitters)
            # In two loops, of which the compiler can run each on several steps at once.
            for head in range(cython.cast(cython.int, heads.shape[0])):
                radius: cython.double = _radius(width, jitter_at[head])
                x: cython.double = head_at[head] - _COLUMNS * lean * head
                tip_left[head] = cython.cast(cython.short, floor(x - radius) + 1)
                tip_right[head] = cython.cast(cython.short, ceil(x + radius))
            for head in range(cython.cast(cython.int, heads.shape[0])):
                x = head_at[head] - _COLUMNS * lean * head
                box_left[head] = cython.cast(cython.short, floor(x - width * 0.5))
                box_right[head] = cython.cast(cython.short, floor(x + width * 0.5))
                left[head] = right[head] = cython.cast(cython.short, x)

            # An edge is made by nearby stamps, mostly those that the lean has moved toward it.
            toward: cython.int = width // 16 + 2
            against: cython.int = width // 48 + 2
            for away in range(-toward, toward + 1 if width else -toward):
                rows_away: cython.short = abs(_ROWS * away - _ROWS // 2)
                moved: cython.short = _COLUMNS * lean * away
                first: cython.Py_ssize_t = max(0, -away)
                last: cython.Py_ssize_t = min(steps, heads.shape[0] - away)
                if away * lean <= against:
                    for step in range(first, last):
                        tip = tip_left[step + away] + rows_away
                        edge = max(box_left[step + away], tip) + moved
                        left[step] = min(left[step], edge)
                if away * lean >= -against:
                    for step in range(first, last):
                        tip = tip_right[step + away] - rows_away
                        edge = min(box_right[step + away], tip) + moved
                        right[step] = max(right[step], edge)
            for step in range(steps):
                lefts[stripe, step] = left[step] + _COLUMNS * lean * step
                rights[stripe, step] = right[step] + _COLUMNS * lean * step


def tally_edges(
    edges: cython.const[Edge][:, :],
    starts: cython.const[cython.int][::1],
    firsts: cython.const[cython.int][::1],
    weight: cython.short,
    table: cython.short[:, ::1],
) -> None:
    """Adds `weight` to `table[step, column - firsts[step]]` for every edge."""
    stripe: cython.Py_ssize_t
    step: cython.Py_ssize_t
    block: cython.Py_ssize_t
    with cython.nogil:
        for block in range(0, edges.shape[1], 16):  # So that the rows in hand stay in the cache.
            for stripe in range(edges.shape[0]):
                for step in range(block, min(block + 16, edges.shape[1])):
                    table[step, edges[stripe, step] + starts[stripe] - firsts[step]] += weight


def run_sums(
    values: cython.const[Value][:, :],
    tops: cython.const[cython.int][::1],
    rows: cython.int,
    sums: cython.int[:, ::1],
) -> None:
    """Makes `sums[step, x]` the total of the columns before x, in `rows` from `tops[step]`."""
    block: cython.Py_ssize_t
    step: cython.Py_ssize_t
    x: cython.Py_ssize_t
    y: cython.Py_ssize_t
    with cython.nogil:
        for block in range(0, tops.shape[0], 16):  # So that the rows in hand stay in the cache.
            for x in range(values.shape[0]):
                for step in range(block, min(block + 16, tops.shape[0])):
                    total: cython.int = sums[step, x]
                    for y in range(max(tops[step], 0), min(tops[step] + rows, values.shape[1])):
                        total += values[x, y]
                    sums[step, x + 1] = total


def sum_between(
    sums: cython.const[cython.int][:, ::1],
    shifts: cython.const[cython.int][::1],
    lefts: cython.const[Edge][:, :],
    rights: cython.const[Edge][:, :],
    totals: cython.int[::1],
) -> None:
    """For each stripe, the total between its shifted edges of what `sums[step]` runs over."""
    stripe: cython.Py_ssize_t
    step: cython.Py_ssize_t
    block: cython.Py_ssize_t
    last: cython.int = sums.shape[1] - 1
    with cython.nogil:
        for block in range(0, sums.shape[0], 16):  # So that the rows in hand stay in the cache.
            for stripe in range(lefts.shape[0]):
                total: cython.int = 0
                for step in range(block, min(block + 16, sums.shape[0])):
                    left: cython.int = min(max(lefts[stripe, step] + shifts[stripe], 0), last)
                    right: cython.int = min(max(rights[stripe, step] + shifts[stripe], left), last)
                    total += sums[step, right] - sums[step, left]
                totals[stripe] += total


def add_chances(
    xs: cython.const[cython.int][:, :],
    ys: cython.const[cython.int][:, :],
    hallow_table: cython.const[cython.short][:, ::1],
    hallow_firsts: cython.const[cython.int][::1],
    evil_table: cython.const[cython.short][:, ::1],
    evil_firsts: cython.const[cython.int][::1],
    probability: cython.float,
    samples: cython.int,
    hallow: cython.float[:, ::1],
    evil: cython.float[:, ::1],
) -> None:
    """Adds one scenario's chances at the tiles `xs, ys`. The evil runs second, over the Hallow."""
    share: cython.double = 1.0 / samples
    i: cython.Py_ssize_t
    j: cython.Py_ssize_t
    with cython.nogil:
        for i in range(xs.shape[0]):
            for j in range(xs.shape[1]):
                y: cython.uint = ys[i, j]
                if y >= evil_firsts.shape[0]:
                    continue
                evil_chance: cython.float = 0
                column: cython.uint = xs[i, j] - evil_firsts[y]
                if column < evil_table.shape[1]:
                    evil_chance = share * evil_table[y // _ROWS, column]
                    evil[i, j] += probability * evil_chance
                column = xs[i, j] - hallow_firsts[y]
                if column < hallow_table.shape[1]:
                    chance: cython.float = share * hallow_table[y // _ROWS, column]
                    hallow[i, j] += probability * chance * (1 - evil_chance)
