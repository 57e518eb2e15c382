"""The narrowest place between some squares and others: a minimum cut, found by maximum flow."""

import cython

if not cython.compiled:
    raise ImportError("Terravane's kernels are not compiled. Install it with pip.")

from typing import Any

import numpy as np

from terravane.defence.reach import squares

UNREACHED = cython.declare(cython.int, 2**30)
CUT_OFF = cython.declare(cython.int, -1)


@cython.final
@cython.cclass
class Network:
    """Squares are linked where their `tiles` are within reach; the lesser `widths` limits a link.

    The outermost squares must be empty. A square goes by its index in the flattened grid.
    """

    tiles: cython.const[cython.ushort][::1]
    widths: cython.const[cython.short][::1]
    in_reach: cython.ushort[:, :, ::1]
    steps: cython.int[8]  # Step `7 - n` is the reverse of step `n`.
    distances: cython.int[::1]
    flows: cython.short[:, ::1]
    visits: cython.int[::1]  # The last search that came by, or CUT_OFF.
    path: cython.int[::1]
    turns: cython.uchar[::1]
    searches: cython.int
    effort: cython.longlong

    def __init__(self, tiles: Any, widths: Any, reach: int) -> None:
        self.tiles, self.widths = tiles.ravel(), widths.ravel()
        self.in_reach = squares.in_reach(reach)
        self.steps = (squares.NEIGHBOURS @ (tiles.shape[1], 1)).tolist()
        self.distances = np.full(tiles.size, UNREACHED, np.int32)
        self.flows = np.zeros((tiles.size, 8), np.int16)
        self.visits = np.zeros(tiles.size, np.int32)
        self.path = np.empty(tiles.size, np.int32)
        self.turns = np.empty(tiles.size, np.uint8)

    def near_side(self, starts: Any, ends: Any, effort: int, worth: int | None = None) -> Any:
        """Which squares are on the side of `starts`; None if it takes over `effort` steps.

        With a `worth`, a start is given up where keeping it would widen the cut by more than that.
        """
        start: cython.int
        left: cython.int
        self.effort = effort
        self._measure_from(ends.astype(np.int32))
        for start in starts.tolist():
            left = worth or UNREACHED
            while left and self.visits[start] != CUT_OFF:
                left -= self._send(start, left)
                if self.effort < 0:
                    return None
        return np.asarray(self.visits) == CUT_OFF

    def joined_to(self, ends: Any) -> Any:
        """Which squares have any way to one of `ends`."""
        self._measure_from(ends.astype(np.int32))
        return np.asarray(self.distances) < UNREACHED

    @cython.cfunc
    @cython.inline
    @cython.exceptval(-1)
    def _linked(self, square: cython.int, step: cython.int) -> cython.int:
        tiles: cython.int = self.tiles[square]
        in_reach: cython.int = self.in_reach[0, tiles & 255, step]
        return (in_reach | self.in_reach[1, tiles >> 8, step]) & self.tiles[
            square + self.steps[step]
        ]

    @cython.cfunc
    @cython.inline
    @cython.exceptval(-1)
    def _room(self, square: cython.int, step: cython.int) -> cython.int:
        width: cython.int = min(self.widths[square], self.widths[square + self.steps[step]])
        return width - self.flows[square, step]

    @cython.cfunc
    def _measure_from(self, ends: cython.int[::1]) -> cython.void:
        done: cython.Py_ssize_t = 0
        count: cython.Py_ssize_t
        square: cython.int
        step: cython.int
        for count in range(ends.shape[0]):
            self.path[count] = ends[count]
            self.distances[ends[count]] = 0
        count = ends.shape[0]
        while done < count:
            square = self.path[done]
            done += 1
            for step in range(8):
                if self.distances[square + self.steps[step]] == UNREACHED and self._linked(
                    square, step
                ):
                    self.path[count] = square + self.steps[step]
                    self.distances[self.path[count]] = self.distances[square] + 1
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
            for step in range(8):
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
            self.flows[self.path[step], self.turns[step]] += amount
            self.flows[self.path[step + 1], 7 - self.turns[step]] -= amount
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
            for step in range(8):
                if self.visits[square + self.steps[step]] == self.searches:
                    self.path[stacked] = square + self.steps[step]
                    self.visits[self.path[stacked]] = CUT_OFF
                    stacked += 1
