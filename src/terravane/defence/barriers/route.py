"""Where a barrier runs: which cells of a lattice it takes in, and their outline.

The inside grows a region at a time. A region has a spine through what is wanted, and on each side
of that the cheapest way down. The sky, the ash and the world's edge cost nothing, so a side that
nothing threatens drifts out to them and needs no work. That is done on a rough lattice, and
again on one whose lines crowd around the rough route.
"""

from collections.abc import Iterator
from contextlib import suppress
from itertools import chain, pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from terravane.cores import beside
from terravane.defence.barriers.lattice import Lattice, Point, PricedGround
from terravane.defence.barriers.prices import FORBIDDEN, TURN, Prices
from terravane.defence.barriers.route_kernel import east_side
from terravane.defence.barriers.stakes import Stakes
from terravane.defence.barriers.trenches import trench_box
from terravane.world.area import Area, Box, Coordinates, Mask, dilate
from terravane.world.flood import regions

Piece = tuple[Coordinates, Coordinates]  # Rows and columns of cells.

_LEAST_DETOUR, _TO_THE_WORLDS_EDGE = 60, 700  # Cells. A jungle is nearer to one than that.
_DETOUR_BY_HEIGHT = 1.5
_OF_A_RING = 1.5  # For each tile around, as a guess.
_EASILY_PURIFIED = 40  # Squares.
_TURN_IN_CONTAINING = 2 * TURN  # A V has four long slopes, and stairs down them save only land.
_LEAST_WORTH = 4 * TURN
_ON_SECOND_THOUGHTS = 0.5  # A region that was chosen on the rough lattice need gain only this much.


class BlockedError(Exception):
    """No way leads around a place. Its arguments are a tile that is in the way."""


class Route(NamedTuple):
    inside: Area  # Without the trenches.
    rings: list[tuple[Point, ...]]  # The corners of each, with the inside on the right hand.


class _Strand(NamedTuple):
    """In each row from `top` on, the lines to the west and the east of one run of a piece."""

    top: int
    wests: Coordinates
    easts: Coordinates


def detour(height: int, least: int = _LEAST_DETOUR) -> int:
    """How far a barrier may go out of its way around something of this height."""
    return max(least, int(_DETOUR_BY_HEIGHT * height))


def best_route(terrain: PricedGround, stakes: Stakes) -> Route:
    lattice = terrain.rough_lattice(_TURN_IN_CONTAINING if stakes.contains else TURN)
    cells = _choose_inside(lattice, stakes, 1)
    if not cells.any():
        return Route(Area.union([]), [])
    fine = terrain.fine_lattice(lattice, [*chain(*_outlines(lattice, cells))])
    with suppress(BlockedError):  # Its regions can grow in another order, and so get stuck.
        if (better := _choose_inside(fine, stakes, _ON_SECOND_THOUGHTS)).any():
            lattice, cells = fine, better
    inside, rings = lattice.area_of(cells), list(_outlines(lattice, cells))
    for ring in rings:
        for ends in pairwise([*ring, ring[0]]):
            inside.mask[trench_box(ends).within(inside.box).slices_in(inside.box)] = False
    return Route(inside, rings)


def _choose_inside(lattice: Lattice, stakes: Stakes, strictness: float) -> Mask:
    """All the cells that are needed, and of the others what is worth it."""
    needed, untried = map(lattice.cells_touching, (stakes.needed, stakes.hoped_for))
    prices = stakes.prices_on(lattice)
    inside = np.zeros(lattice.shape, np.bool_)
    while pieces := sorted(regions(needed & ~inside), key=lambda piece: -len(piece[0])):
        # Taking in another piece spares it a ring of its own.
        with_credit = prices.copy()
        for rows, columns in pieces:
            around = 2 * int(np.ptp(lattice.xs[columns]) + np.ptp(lattice.ys[rows]))
            with_credit[rows, columns] -= (_OF_A_RING * around + 3 * TURN) / len(rows)
        price, region = _region(lattice, inside, with_credit, _strand(pieces[0]), whole=True)
        inside |= region
        if price >= FORBIDDEN / 2:
            raise BlockedError(*_dearest_point(lattice, inside))
    if needed.any() and not stakes.contains:
        # To get round a build, it may have gone round the infection too. That is no barrier.
        infection = stakes.pressing & ~stakes.needed
        shut_in = lattice.summed(infection.astype(np.float32))[inside & ~needed].sum()
        if shut_in > max(np.count_nonzero(infection) / 2, _EASILY_PURIFIED):
            raise BlockedError(*_dearest_point(lattice, needed))

    gains = np.maximum(-prices, 0)
    while pieces := regions(untried & ~inside):
        worths = [float(gains[piece].sum()) for piece in pieces]
        if max(worths) < _LEAST_WORTH:
            break
        piece = pieces[int(np.argmax(worths))]
        price, region = _region(lattice, inside, prices, _strand(piece), whole=False)
        region &= ~inside
        # The more is safe already, the better a bargain a further barrier has to be.
        safe = float(gains[inside].sum() / gains.sum())
        if pays := price < strictness * safe**2 * float(prices[region].sum()):
            inside |= region
        if not (pays and region[piece].any()):
            untried[piece] = False
    return inside


def _strand(piece: Piece) -> _Strand:
    """From the piece's longest run up and down, each time on to the longest run that touches."""
    rows, columns = piece
    top, left = int(rows.min()), int(columns.min())
    mask = np.zeros((int(rows.max()) - top + 1, int(columns.max()) - left + 3), np.int8)
    mask[rows - top, columns - left + 1] = 1
    run_rows, ends = np.nonzero(np.diff(mask))
    runs: list[list[tuple[int, int]]] = [[] for _ in mask]
    for row, (west, east) in zip(run_rows[::2], (ends + left).reshape(-1, 2).tolist(), strict=True):
        runs[row].append((west, east))

    def length(run: tuple[int, int]) -> int:
        return run[1] - run[0]

    start = max(range(len(runs)), key=lambda row: max(map(length, runs[row])))
    chosen = {start: max(runs[start], key=length)}
    for step, end in ((-1, -1), (1, len(runs))):
        for row in range(start + step, end, step):
            west, east = chosen[row - step]
            if not (touching := [run for run in runs[row] if run[0] < east and west < run[1]]):
                break
            chosen[row] = max(touching, key=length)
    wests, easts = np.array([chosen[row] for row in sorted(chosen)], np.int32).T
    return _Strand(top + min(chosen), wests, easts)


def _region(
    lattice: Lattice, inside: Mask, prices: Prices, strand: _Strand, *, whole: bool
) -> tuple[float, Mask]:
    """The best one to add around the `whole` of a strand or some of it, after its price."""
    bounds = Box(0, 0, *lattice.shape[::-1])
    own = Box(int(strand.wests.min()), strand.top, int(strand.easts.max()), strand.top)
    own = own._replace(bottom=strand.top + len(strand.wests))
    near = own.grown(detour(own.height, _LEAST_DETOUR if whole else _TO_THE_WORLDS_EDGE))
    for window in (near.within(bounds), bounds):
        search = _Search(lattice, inside, prices, strand, window, whole=whole)
        price, top, wests, easts = search.best_region()
        if price < FORBIDDEN / 2 or not whole:
            break
    columns = np.arange(window.width)
    region = np.zeros_like(inside)
    rows = slice(window.top + top, window.top + top + len(wests))
    region[rows, window.left : window.right] = (wests[:, None] <= columns) & (
        columns < easts[:, None]
    )
    return price, region


class _Search:
    """The prices within a window, given what is inside already."""

    def __init__(
        self,
        lattice: Lattice,
        inside: Mask,
        prices: Prices,
        strand: _Strand,
        window: Box,
        *,
        whole: bool,
    ) -> None:
        left, top, right, bottom = window
        cells = prices[top:bottom, left:right].copy()
        down = lattice.down[top:bottom, left : right + 1].copy()
        across = lattice.across[top : bottom + 1, left:right].copy()
        turns = lattice.turns[top : bottom + 1, left : right + 1].copy()
        held = np.pad(inside, 1)[top : bottom + 2, left : right + 2]
        # A wall that ends up between two inside cells need not be dug after all.
        cells -= down[:, :-1] * held[1:-1, :-2] + down[:, 1:] * held[1:-1, 2:]
        cells -= across[:-1] * held[:-2, 1:-1] + across[1:] * held[2:, 1:-1]
        cells[held[1:-1, 1:-1]] = 0
        down[held[1:-1, :-1] | held[1:-1, 1:]] = 0
        across[held[:-1, 1:-1] | held[1:, 1:-1]] = 0
        turns[held[:-1, :-1] & held[:-1, 1:] & held[1:, :-1] & held[1:, 1:]] = 0
        self._prices = down, across, turns, cells

        first, last = strand.top - top, strand.top - top + len(strand.wests) - 1
        rows = np.clip(np.arange(window.height), first, last) - first
        self._spine = ((strand.wests + strand.easts) // 2 - left)[rows]
        self._wests, self._easts = self._spine.copy(), self._spine + 1
        if whole:
            self._wests[first : last + 1] = strand.wests - left
            self._easts[first : last + 1] = strand.easts - left
        else:
            first = last = first + int((strand.easts - strand.wests).argmax())
        # Each row has to touch the next.
        for here, there in ((np.s_[:-1], np.s_[1:]), (np.s_[1:], np.s_[:-1])):
            meeting = np.clip(self._spine[here], self._wests[there], self._easts[there] - 1)
            self._wests[here] = np.minimum(self._wests[here], meeting)
            self._easts[here] = np.maximum(self._easts[here], meeting + 1)
        self._first, self._last, self._whole = first, last, whole

    def best_region(self) -> tuple[float, int, Coordinates, Coordinates]:
        """Its price, its first row, and from there on the lines of its west and east sides."""
        # The roof is found first, going up from open sides, and from a floor if one is likely.
        upwards, least = np.s_[self._last :: -1], self._last - self._first
        heights = {len(self._sides(upwards, least, floor)[1][0]) for floor in {False, self._whole}}
        found = []
        for top in sorted(self._last + 1 - height for height in heights):
            price, (wests, easts) = self._sides(np.s_[top:], self._last - top, True)
            found.append((price, top, wests, easts))
        return min(found, key=lambda region: region[0])

    def _sides(self, rows: slice, least: int, closed: bool) -> tuple[float, list[Coordinates]]:
        down, across, turns, cells = self._prices
        lines = np.s_[rows.start + 1 :: -1] if rows.step else rows
        arrays = down[rows], across[lines], turns[lines], cells[rows]
        spine, last = self._spine[rows], cells.shape[1]
        mirrored = down[rows, ::-1], across[lines, ::-1], turns[lines, ::-1], cells[rows, ::-1]
        westwards = beside(
            lambda: east_side(*mirrored, last - spine, last - self._wests[rows], closed)
        )
        east, west = east_side(*arrays, spine, self._easts[rows], closed), westwards()
        closings = west[0] + east[0]
        end = least + int(closings[least:].argmin())
        return float(closings[end]), [last - _traced(*west[1:], end), _traced(*east[1:], end)]


def _traced(closed_from: Coordinates, came_from: NDArray[np.int32], end: int) -> Coordinates:
    lines = [closed_from[end]]
    for row in range(end, 0, -1):
        lines.append(came_from[row, lines[-1]])
    return np.array(lines[::-1], np.int32)


def _dearest_point(lattice: Lattice, inside: Mask) -> Point:
    held = np.pad(inside, 1)
    prices = lattice.turns * (dilate(held, 1) & dilate(~held, 1))[1:, 1:] / FORBIDDEN
    prices[:-1] += lattice.down * (held[1:-1, :-1] != held[1:-1, 1:])
    prices[:, :-1] += lattice.across * (held[:-1, 1:-1] != held[1:, 1:-1])
    row, line = np.unravel_index(prices.argmax(), prices.shape)
    return int(lattice.xs[line]), int(lattice.ys[row])


def _outlines(lattice: Lattice, inside: Mask) -> Iterator[tuple[Point, ...]]:
    held = np.pad(inside, 1)
    ways: dict[Point, list[Point]] = {}
    for beyond, (from_x, from_y), heading in (
        (held[:-2, 1:-1], (0, 0), (1, 0)),
        (held[1:-1, 2:], (1, 0), (0, 1)),
        (held[2:, 1:-1], (1, 1), (-1, 0)),
        (held[1:-1, :-2], (0, 1), (0, -1)),
    ):
        for cell in np.flatnonzero(inside & ~beyond).tolist():
            row, column = divmod(cell, inside.shape[1])
            ways.setdefault((column + from_x, row + from_y), []).append(heading)
    while ways:
        point, walked = min(ways), []
        while headings := ways.get(point):
            walked.append((point, heading := headings.pop()))
            if not headings:
                del ways[point]
            point = point[0] + heading[0], point[1] + heading[1]
        yield tuple(
            (int(lattice.xs[x]), int(lattice.ys[y]))
            for (_, before), ((x, y), after) in pairwise([walked[-1], *walked])
            if before != after
        )
