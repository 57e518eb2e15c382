"""Short pieces of ground that lie across a long straight cut."""

import cython

if not cython.compiled:
    raise ImportError("Terravane's kernels are not compiled. Install it with pip.")

from typing import Any

THICKEST = cython.declare(cython.int, 8)
LOOKED_ALONG = cython.declare(cython.int, 60)
# Tiles of ground that touch the cut: on each side, and on both together. Few caves are so straight.
LEAST_ON_A_SIDE = cython.declare(cython.int, 3)
LEAST_FLANKS = cython.declare(cython.int, 18)


@cython.final
@cython.cclass
class Lines:
    """Cuts three tiles wide that run down, or east if `turned`. All sets are of squares.

    `barred` has each tile that is `ground`, or has some beside it across the cut.
    """

    ground: cython.const[cython.ushort][:, ::1]
    barred: cython.const[cython.ushort][:, ::1]
    turned: cython.bint

    def __init__(self, ground: Any, barred: Any, turned: bool) -> None:
        self.ground, self.barred, self.turned = ground, barred, turned

    def bridges(self, starts: cython.const[cython.ushort][:, ::1]) -> list[tuple[int, ...]]:
        """Of the middle tiles at which a cut is barred, those after which it soon goes on.

        Each is a tile, the tiles of flank, and whether the ground goes right across.
        """
        column: cython.int
        row: cython.int
        bit: cython.int
        x: cython.int
        y: cython.int
        found: list[tuple[int, ...]] = []
        for column in range(starts.shape[0]):
            for row in range(starts.shape[1]):
                for bit in range(16 if starts[column, row] else 0):
                    if starts[column, row] >> bit & 1:
                        x, y = 4 * column + (bit >> 2), 4 * row + (bit & 3)
                        self._look(y if self.turned else x, x if self.turned else y, found)
        return found

    @cython.cfunc
    def _look(self, across: cython.int, first: cython.int, found: Any) -> cython.void:
        end: cython.int = first + 1
        while self._has(True, across, end):
            end += 1
            if end - first > THICKEST:
                return
        along: cython.int
        step: cython.int
        before: cython.int = 0
        after: cython.int = 0
        for step in range(-1, 2, 2):
            along = end if step > 0 else first - 1
            while abs(along - first) < LOOKED_ALONG and not self._has(True, across, along):
                before += self._has(False, across - 2, along)
                after += self._has(False, across + 2, along)
                along += step
        if min(before, after) < LEAST_ON_A_SIDE or before + after < LEAST_FLANKS:
            return
        middle: cython.int = first
        layers: cython.int = 0  # A bit for each of the three that has ground.
        for along in range(end - 1, first - 1, -1):
            for step in range(3):
                layers |= self._has(False, across + step - 1, along) << step
            if self._has(False, across, along):
                middle = along
        spot = (middle, across) if self.turned else (across, middle)
        found.append((*spot, before + after, layers == 7))

    @cython.cfunc
    @cython.inline
    @cython.exceptval(-1)
    def _has(self, barred: cython.bint, across: cython.int, along: cython.int) -> cython.int:
        x: cython.int = along if self.turned else across
        y: cython.int = across if self.turned else along
        if x < 0 or y < 0 or x >> 2 >= self.ground.shape[0] or y >> 2 >= self.ground.shape[1]:
            return 0
        bits: cython.int = self.barred[x >> 2, y >> 2] if barred else self.ground[x >> 2, y >> 2]
        return bits >> ((x & 3) * 4 + (y & 3)) & 1
