"""The narrowest place between some squares and others: a minimum cut, found by maximum flow."""

import cython

if not cython.compiled:
    raise ImportError("Terravane's kernels are not compiled. Install it with pip.")

from typing import Any

import numpy as np
from cython.cimports.terravane.defence.reach.squares_kernel import first_square

from terravane.defence.reach import squares

UNREACHED = cython.declare(cython.int, 2**30)
CUT_OFF = cython.declare(cython.int, -1)


def _without_rim(grid: Any) -> Any:
    inner = grid.copy()
    inner[[0, -1]] = inner[:, [0, -1]] = 0
    return inner


@cython.final
@cython.cclass
class Network:
    """Squares are linked where their `tiles` are within reach; the lesser `widths` limits a link.

    The outermost squares count as empty. A square goes by its index in the flattened grid.
    """

    held: tuple[Any, ...]
    shape: tuple[int, int]
    tiles: cython.p_ushort
    in_reach: cython.p_ushort
    widths: cython.const[cython.short][::1]
    steps: cython.int[9]  # Step 4 stays in place, and `8 - n` is the reverse of step `n`.
    distances: cython.int[::1]
    flows: cython.short[:, ::1]  # Along the first four steps. The rest are some other square's.
    visits: cython.int[::1]  # The last search that came by, or CUT_OFF.
    path: cython.int[::1]
    turns: cython.uchar[::1]
    searches: cython.int
    effort: cython.longlong

    def __init__(self, tiles: Any, reach: int) -> None:
        self.shape, self.held = tiles.shape, (_without_rim(tiles), squares.in_reach(reach))
        self.tiles = first_square(self.held[0], self.shape)
        self.in_reach = first_square(self.held[1], (512, 9))
        self.steps = [x * tiles.shape[1] + y for x in (-1, 0, 1) for y in (-1, 0, 1)]
        self.distances = np.full(tiles.size, UNREACHED, np.int32)
        self.path = np.empty(tiles.size, np.int32)

    def near_side(
        self, starts: Any, ends: Any, widths: Any, effort: int, worth: int | None = None
    ) -> Any:
        """Which squares are on the side of `starts`; None if it takes over `effort` steps.

        With a `worth`, a start is given up where keeping it would widen the cut by more than that.
        """
        start: cython.int
        left: cython.int
        self.widths, self.effort = widths.ravel(), effort
        self.flows = np.zeros((widths.size, 4), np.int16)
        self.visits = np.zeros(widths.size, np.int32)
        self.turns = np.empty(widths.size, np.uint8)
        self._measure_from(ends)
        for start in np.flatnonzero(starts & (self.held[0] > 0)).tolist():
            left = worth or UNREACHED
            while left and self.visits[start] != CUT_OFF:
                left -= self._send(start, left)
                if self.effort < 0:
                    return None
        return np.reshape(self.visits, self.shape) == CUT_OFF

    def joined_to(self, ends: Any) -> Any:
        """Which squares have any way to one of `ends`."""
        self._measure_from(ends)
        return np.reshape(self.distances, self.shape) < UNREACHED

    @cython.cfunc
    @cython.inline
    @cython.exceptval(check=False)
    def _linked(self, square: cython.int, step: cython.int) -> cython.int:
        tiles: cython.int = self.tiles[square]
        in_reach: cython.int = self.in_reach[9 * (tiles & 255) + step]
        in_reach |= self.in_reach[9 * (256 + (tiles >> 8)) + step]
        return in_reach & self.tiles[square + self.steps[step]]

    @cython.cfunc
    @cython.inline
    @cython.exceptval(-1)
    def _room(self, square: cython.int, step: cython.int) -> cython.int:
        other: cython.int = square + self.steps[step]
        flow: cython.int = self.flows[square, step] if step < 4 else -self.flows[other, 8 - step]
        return min(self.widths[square], self.widths[other]) - flow

    @cython.cfunc
    def _measure_from(self, ends: Any) -> cython.void:
        if ends.shape != self.shape:
            raise ValueError("The ends must cover the same window.")
        firsts = np.flatnonzero(_without_rim(ends))
        if not len(firsts):
            return
        np.asarray(self.path)[: len(firsts)] = firsts
        np.asarray(self.distances)[firsts] = 0
        queue: cython.p_int = cython.address(self.path[0])
        distances: cython.p_int = cython.address(self.distances[0])
        count: cython.Py_ssize_t = len(firsts)
        done: cython.Py_ssize_t = 0
        square: cython.int
        other: cython.int
        step: cython.int
        while done < count:
            square = queue[done]
            done += 1
            for step in range(9):
                other = square + self.steps[step]
                if (distances[other] == UNREACHED) & (self._linked(square, step) != 0):
                    queue[count], distances[other] = other, distances[square] + 1
                    count += 1

    @cython.cfunc
    def _send(self, start: cython.int, amount: cython.int) -> cython.int:
        """Sends what fits along one path, always trying the square nearest to an end first.

        Where there is no path, no later flow can open one: all that was searched is cut off.
        """
        depth: cython.int = 0
        square: cython.int
        following: cython.int
        step: cython.int
        best: cython.int
        nearest: cython.int
        self.searches += 1
        self.path[0], self.visits[start] = start, self.searches
        while self.distances[self.path[depth]] > 0:
            square, best, nearest = self.path[depth], -1, UNREACHED + 1
            self.effort -= 1
            for step in range(9):
                following = square + self.steps[step]
                if (
                    self.distances[following] < nearest
                    and CUT_OFF < self.visits[following] < self.searches
                    and self._linked(square, step)
                    and self._room(square, step) > 0
                ):
                    best, nearest = step, self.distances[following]
            if best >= 0:
                self.turns[depth] = best
                depth += 1
                self.path[depth] = square + self.steps[best]
                self.visits[self.path[depth]] = self.searches
            elif depth > 0:
                depth -= 1
            else:
                self._cut_off(start)
                return 0

        for step in range(depth):
            amount = min(amount, self._room(self.path[step], self.turns[step]))
        for step in range(depth):
            if self.turns[step] < 4:
                self.flows[self.path[step], self.turns[step]] += amount
            else:
                self.flows[self.path[step + 1], 8 - self.turns[step]] -= amount
        return amount

    @cython.cfunc
    def _cut_off(self, start: cython.int) -> cython.void:
        stacked: cython.int = 1
        square: cython.int
        step: cython.int
        self.path[0], self.visits[start] = start, CUT_OFF
        while stacked:
            stacked -= 1
            square = self.path[stacked]
            for step in range(9):
                if self.visits[square + self.steps[step]] == self.searches:
                    self.path[stacked] = square + self.steps[step]
                    self.visits[self.path[stacked]] = CUT_OFF
                    stacked += 1
