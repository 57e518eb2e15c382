"""The narrowest place between some squares and others: a minimum cut, found by maximum flow."""

import cython

if not cython.compiled:
    raise ImportError("Terravane's kernels are not compiled. Install it with pip.")

from typing import Any

import numpy as np
from cython.cimports.terravane.defence.reach.squares_kernel import first_square

from terravane.defence.reach import squares

# A square's rank is its distance from the nearest end, above three bits that leave room for a step.
ONE_FURTHER = cython.declare(cython.uint, 8)
UNREACHED = cython.declare(cython.uint, 2**30)
TRIED = cython.declare(cython.uint, 2**31)  # By the search under way, or by one that failed.


def _without_rim(grid: Any) -> Any:
    inner = grid.copy()
    inner[[0, -1]] = inner[:, [0, -1]] = 0
    return inner


@cython.final
@cython.cclass
class Network:
    """Squares are linked where their `tiles` are within reach. It answers one question only.

    A square goes by its index in the flattened grid. The outermost ones count as empty, so no step
    leaves the grid.
    """

    filled: Any
    steps: cython.int[8]  # Step `7 - n` is the reverse of step `n`.
    exits: cython.uchar[::1]  # A bit for each step along a link that is not full.
    ranks: cython.uint[::1]
    widths: cython.const[cython.short][::1]
    flows: cython.short[:, ::1]  # Along the first four steps. The rest are some other square's.
    tried: cython.int[::1]
    turns: cython.uchar[::1]  # The steps of the path that is being tried.
    effort: cython.longlong

    def __init__(self, tiles: Any, reach: int) -> None:
        tiles = _without_rim(tiles)
        self.filled = tiles > 0
        self.steps = [x * tiles.shape[1] + y for x in (-1, 0, 1) for y in (-1, 0, 1) if x or y]
        self.exits = np.zeros(tiles.size, np.uint8)
        self.ranks = np.full(tiles.size, UNREACHED, np.uint32)
        self.tried = np.empty(tiles.size, np.int32)
        self._link(tiles, np.delete(squares.in_reach(reach), 4, axis=1).copy())

    def near_side(
        self, starts: Any, ends: Any, widths: Any, effort: int, worth: int | None = None
    ) -> Any:
        """Which squares are on the side of `starts`; None if it takes over `effort` steps.

        The lesser of its squares' `widths` limits a link. With a `worth`, a start is given up where
        keeping it would widen the cut by more than that.
        """
        start: cython.int
        left: cython.int
        self.widths, self.effort = widths.ravel(), effort
        self.flows = np.zeros((self.filled.size, 4), np.int16)
        self.turns = np.empty(self.filled.size, np.uint8)
        self._measure_from(ends)
        for start in np.flatnonzero(starts & self.filled).tolist():
            left = worth or UNREACHED
            while left and self.ranks[start] < TRIED:
                left -= self._send(start, left)
                if self.effort < 0:
                    return None
        return np.reshape(self.ranks, self.filled.shape) >= TRIED

    def joined_to(self, ends: Any) -> Any:
        """Which squares have any way to one of `ends`."""
        self._measure_from(ends)
        return np.reshape(self.ranks, self.filled.shape) < UNREACHED

    @cython.cfunc
    def _link(self, bits: Any, stencil: Any) -> cython.void:
        tiles: cython.p_ushort = first_square(bits, self.filled.shape)
        in_reach: cython.p_ushort = first_square(stencil, (512, 8))
        low: cython.p_ushort
        high: cython.p_ushort
        square: cython.Py_ssize_t
        step: cython.int
        exits: cython.int
        near: cython.int
        for square in range(self.exits.shape[0]):
            if tiles[square]:
                low = in_reach + 8 * (tiles[square] & 255)
                high = in_reach + 8 * (256 + (tiles[square] >> 8))
                exits = 0
                for step in range(8):
                    near = (low[step] | high[step]) & tiles[square + self.steps[step]]
                    exits |= (near != 0) << step
                self.exits[square] = exits

    @cython.cfunc
    def _measure_from(self, ends: Any) -> cython.void:
        firsts = np.flatnonzero(_without_rim(ends.reshape(self.filled.shape)))
        np.asarray(self.tried)[: len(firsts)] = firsts
        np.asarray(self.ranks)[firsts] = 0
        queue: cython.p_int = cython.address(self.tried[0])
        ranks: cython.p_uint = cython.address(self.ranks[0])
        count: cython.Py_ssize_t = len(firsts)
        done: cython.Py_ssize_t = 0
        square: cython.int
        other: cython.int
        step: cython.int
        exits: cython.int
        while done < count:
            square = queue[done]
            exits = self.exits[square]
            done += 1
            for step in range(8):
                other = square + self.steps[step]
                if (ranks[other] == UNREACHED) & exits >> step:
                    queue[count], ranks[other] = other, ranks[square] + ONE_FURTHER
                    count += 1

    @cython.cfunc
    def _send(self, start: cython.int, amount: cython.int) -> cython.int:
        """Sends what fits along one path, always trying the square nearest to an end first.

        Where there is no path, no later flow can open one: all that was tried is cut off.
        """
        ranks: cython.p_uint = cython.address(self.ranks[0])
        exits: cython.p_uchar = cython.address(self.exits[0])
        turns: cython.p_uchar = cython.address(self.turns[0])
        tried: cython.p_int = cython.address(self.tried[0])
        steps: cython.p_int = self.steps
        square: cython.int = start
        depth: cython.int = 0
        count: cython.int = 1
        step: cython.int
        shut: cython.uint
        rank: cython.uint
        best: cython.uint
        ranks[start] |= TRIED
        tried[0] = start
        while ranks[square] != TRIED:
            self.effort -= 1
            best, shut = TRIED, ~exits[square]
            for step in range(8):  # Without branches, which the processor could not foresee.
                rank = ranks[square + steps[step]] | step | shut >> step << 31
                best = min(best, rank)
            if best < TRIED:
                turns[depth] = best & 7
                square += steps[best & 7]
                ranks[square] |= TRIED
                tried[count] = square
                depth, count = depth + 1, count + 1
            elif depth:
                depth -= 1
                square -= steps[turns[depth]]
            else:
                return 0
        for step in range(count):
            ranks[tried[step]] &= ~TRIED
        return self._fill(start, depth, amount)

    @cython.cfunc
    def _fill(self, start: cython.int, length: cython.int, amount: cython.int) -> cython.int:
        """Adds as much flow as fits to the path that was found."""
        square: cython.int = start
        n: cython.int
        step: cython.int
        for n in range(length):
            amount = min(amount, self._room(square, self.turns[n]))
            square += self.steps[self.turns[n]]
        square = start
        for n in range(length):
            step = self.turns[n]
            if self._room(square, step) == amount:
                self.exits[square] &= ~(1 << step)
            if step < 4:
                self.flows[square, step] += amount
            else:
                self.flows[square + self.steps[step], 7 - step] -= amount
            square += self.steps[step]
            self.exits[square] |= 1 << 7 - step
        return amount

    @cython.cfunc
    @cython.inline
    @cython.exceptval(-1)
    def _room(self, square: cython.int, step: cython.int) -> cython.int:
        other: cython.int = square + self.steps[step]
        flow: cython.int = self.flows[square, step] if step < 4 else -self.flows[other, 7 - step]
        return min(self.widths[square], self.widths[other]) - flow
