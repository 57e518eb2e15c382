"""The cheapest ring of a few straight runs around an area."""

import math
from functools import partial
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from terravane.defence.barriers.route_kernel import improve
from terravane.defence.reach.squares import extent
from terravane.world.area import Area, Box, Mask, dilate

Point = tuple[int, int]

CLEARANCE = 2  # From the area to the middle of a barrier that touches it.
IMPOSSIBLE = 20_000  # As a tile's cost: any detour at all is better.

_MOST_POINTS = 160_000
_COST_OF_LENGTH = 0.15
_DEARER_THAN_ANY_DETOUR = 10**8
_BLOCKED = 1e15


def hull(area: Area) -> Area:
    """The area in one piece, with no hollow that opens up or down: a ring can go around that."""
    box, mask = area.box, area.mask
    rows = np.flatnonzero(mask.any(axis=0))
    lefts = mask.argmax(axis=0)[rows]
    rights = box.width - 1 - mask[::-1].argmax(axis=0)[rows]
    all_rows = np.arange(rows[0], rows[-1] + 1)
    lefts, rights = (np.interp(all_rows, rows, ends).astype(int) for ends in (lefts, rights))
    # Each row is made to reach the next.
    lefts[:-1], rights[:-1] = np.minimum(lefts[:-1], rights[1:]), np.maximum(rights[:-1], lefts[1:])
    columns = np.arange(lefts.min(), rights.max() + 1)[:, None]
    tight = Box(int(lefts.min()), int(rows[0]), int(rights.max()) + 1, int(rows[-1]) + 1)
    return Area(tight.moved(box.left, box.top), (lefts <= columns) & (columns <= rights), area.name)


def trimmed(area: Area) -> Area:
    """The same tiles in the smallest box."""
    return area.within(extent(area.mask).moved(area.box.left, area.box.top))


def ways_out(boxes: list[Box], core: Area, window: Box) -> Mask:
    """For each box, a straight line to the window's edge that misses the core, if there is one."""
    lines = np.zeros(window.shape, np.bool_)
    for x, y in (box.center for box in boxes if window.holds(*box.center)):
        up, down = Box(x, window.top, x + 1, y + 1), Box(x, y, x + 1, window.bottom)
        west, east = Box(window.left, y, x + 1, y + 1), Box(x, y, window.right, y + 1)
        for line in (up, down, west, east):
            if not core.within(line).mask.any():
                lines[line.slices_in(window)] = True
                break
    return lines


def shadows(obstacles: Mask, core: Area, window: Box) -> NDArray[np.uint16]:
    """How many obstacles lie in a straight line between each tile and a hull."""
    rows = slice(core.box.top - window.top, core.box.bottom - window.top)
    columns = np.arange(window.width)[:, None]
    west = columns < core.mask.argmax(axis=0) + core.box.left - window.left
    beside = obstacles[:, rows] & ~core.mask_over(window)[:, rows]
    spread = partial(np.cumsum, axis=0, dtype=np.uint16)
    return np.concatenate(
        [
            spread(obstacles[:, : rows.start][:, ::-1], axis=1)[:, ::-1],
            spread((beside & west)[::-1])[::-1] + spread(beside & ~west),
            spread(obstacles[:, rows.stop :], axis=1),
        ],
        axis=1,
    )


def cheapest_ring(
    costs: NDArray[np.uint16], window: Box, core: Area, run_cost: float
) -> list[Point]:
    """The corners of a ring three tiles wide around `core`, clockwise, by each tile's cost.

    The core must be in one piece and fill its box. The ring is cut open along a line from its top
    straight up, which makes the ring a shortest path.
    """
    step = math.ceil(math.sqrt(window.width * window.height / _MOST_POINTS))
    tight = core.box.grown(CLEARANCE).moved(-window.left, -window.top)
    cut = core.box.left + int(core.mask[:, 0].argmax()) - window.left
    xs = _lines(window.width, step, tight.left, tight.right - 1, cut, cut + 1)
    ys = _lines(window.height, step, tight.top, tight.bottom - 1)
    blocked = dilate(core.mask_over(window), CLEARANCE - 1)
    across = _step_costs(costs.T, blocked.T, ys, xs)
    down = _step_costs(costs, blocked, xs, ys)

    last = int(np.searchsorted(xs, cut))
    above = np.flatnonzero(ys <= tight.top)
    closing = across[above, last].copy()
    across[above, last] = _BLOCKED
    numbers = np.arange(len(xs) * len(ys), dtype=np.int32).reshape(len(xs), len(ys))

    def from_rows(rows: NDArray[np.intp]) -> tuple[NDArray[np.float64], NDArray[np.int32]]:
        totals = np.full(numbers.shape, _BLOCKED)
        run_starts = np.full(numbers.shape, -1, np.int32)
        totals[last + 1, rows] = 0
        improve(across, totals.T, numbers.T, run_starts.T, run_cost)
        while improve(down, totals, numbers, run_starts, run_cost) | improve(
            across, totals.T, numbers.T, run_starts.T, run_cost
        ):
            pass
        return totals, run_starts

    # The row where the best open path ends is a good place to close the ring.
    row = above[(from_rows(above)[0][last, above] + closing).argmin()]
    run_starts = from_rows(np.array([row]))[1].ravel()
    path = [int(numbers[last, row])]
    while run_starts[path[-1]] >= 0:
        path.append(int(run_starts[path[-1]]))
    points = [divmod(number, len(ys)) for number in reversed(path)]
    return _corners([(window.left + int(xs[i]), window.top + int(ys[j])) for i, j in points])


def _lines(size: int, step: int, *wanted: int) -> NDArray[np.int64]:
    lines: NDArray[np.int64] = np.unique([*range(1, size - 1, step), size - 2, *wanted])
    return lines


def _step_costs(
    costs: NDArray[np.uint16], blocked: Mask, lines: NDArray[np.int64], stops: NDArray[np.int64]
) -> NDArray[np.float64]:
    """`[line, n]`: the cost of a band along a line, from stop `n` to the next."""
    band = costs[lines - 1].astype(np.int32) + costs[lines] + costs[lines + 1]
    band[band >= IMPOSSIBLE] = _DEARER_THAN_ANY_DETOUR
    # The band runs on for a tile past a corner, so a dear tile counts from a tile away.
    band[:, 1:-1] = np.maximum(np.maximum(band[:, 2:], band[:, :-2]) // 2, band[:, 1:-1])
    steps = np.add.reduceat(band, stops, axis=1, dtype=np.float64)[:, :-1]
    # Half of each end, so that a step is the same both ways and misses nothing at a corner.
    steps += _COST_OF_LENGTH * np.diff(stops) + np.diff(band[:, stops]) / 2
    closed = blocked[lines]
    steps[np.logical_or.reduceat(closed, stops, axis=1)[:, :-1] | closed[:, stops[1:]]] = _BLOCKED
    return steps


def _corners(ring: list[Point]) -> list[Point]:
    """Without the points that lie on a straight line, or at the end of a way out and back."""
    for place, (x, y) in enumerate(ring):
        before, after = ring[place - 1], ring[(place + 1) % len(ring)]
        if before[0] == x == after[0] or before[1] == y == after[1]:
            return _corners(ring[:place] + ring[place + 1 :])
    return ring


def sides(corners: list[Point]) -> list[tuple[Point, Point]]:
    return list(pairwise([*corners, corners[0]]))


def enclosed(corners: list[Point]) -> Area:
    """The tiles within a ring's band."""
    box = Box.enclosing(Box.around(*corner) for corner in corners)
    crossings = np.zeros(box.shape, np.bool_)
    for x, y in corners:
        crossings[x - box.left, y - box.top] ^= True
    inside = np.logical_xor.accumulate(np.logical_xor.accumulate(crossings), axis=1)
    for side in sides(corners):
        inside[band(*side).within(box).slices_in(box)] = False
    return Area(box, inside)


def band(start: Point, end: Point) -> Box:
    return Box.enclosing([Box.around(*start, 1), Box.around(*end, 1)])
