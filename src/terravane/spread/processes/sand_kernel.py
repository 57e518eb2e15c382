"""Sand that hangs over a gap. It stays until it or a neighbour is converted, and then it falls."""

import cython

if not cython.compiled:
    raise ImportError("Terravane's kernels are not compiled. Install it with pip.")

from typing import Any

import numpy as np
from cython.cimports.terravane.spread.processes.ground_kernel import CellGrid, Done, Process
from cython.cimports.terravane.spread.processes.tile_set_kernel import TileSet

from terravane.spread.cells import Flag, Kinds, Trait

EMPTY = cython.declare(cython.int, Kinds.EMPTY)
ACTUATED = cython.declare(cython.int, Flag.ACTUATED)
OF_THE_BLOCK = cython.declare(cython.int, Flag.ACTUATED | Flag.ROUGH_TOP | Flag.ROUGH_BOTTOM)
OF_THE_LIQUID = cython.declare(cython.int, Flag.DAMP | Flag.SOAKED | Flag.LAVA)
OPEN = cython.declare(cython.int, Trait.OPEN)
FRAGILE = cython.declare(cython.int, Trait.FRAGILE)
FALLS = cython.declare(cython.int, Trait.FALLS)
HOLDS_SAND = cython.declare(cython.int, Trait.HOLDS_SAND)
GIVES_WAY = cython.declare(cython.int, Trait.GIVES_WAY)
INFECTED = cython.declare(cython.int, Trait.INFECTED)
INFECTIBLE = cython.declare(cython.int, Trait.SOURCE | Trait.TAKEN)
BURIED = cython.declare(cython.int, Trait.PLANT | Trait.THORN | Trait.VINE)
GROWERS = cython.declare(cython.int, Trait.GRASS | Trait.THORN | Trait.VINE)


@cython.cfunc
@cython.nogil
@cython.inline
def _is_gap(ground: CellGrid, x: cython.int, y: cython.int, gone: cython.int) -> cython.int:
    cell: cython.int = ground.cell(x, y)
    return cell & 255 == EMPTY or cell & ACTUATED != 0 or ground.traits[cell & 255] & gone != 0


@cython.cfunc
@cython.nogil
@cython.inline
def _can_fall(ground: CellGrid, x: cython.int, y: cython.int) -> cython.int:
    return ground.has(x, y, FALLS) and not ground.has(x, y - 1, HOLDS_SAND)


@cython.cfunc
@cython.nogil
@cython.inline
def _hangs(ground: CellGrid, x: cython.int, y: cython.int, gone: cython.int) -> cython.int:
    """Whether nothing holds a block up, once the things with a trait in `gone` are."""
    return (
        _is_gap(ground, x, y + 1, gone | GIVES_WAY)
        or (ground.has(x, y + 1, OPEN) and _is_gap(ground, x, y + 2, gone))
    ) and _can_fall(ground, x, y)


@cython.cfunc
@cython.nogil
def _top_of_stack(ground: CellGrid, x: cython.int, y: cython.int) -> cython.int:
    """The last row of what falls when this block does."""
    while _can_fall(ground, x, y - 1):
        y -= 1
    return y


@cython.cfunc
@cython.nogil
def _has_sand(ground: CellGrid, x: cython.int, top: cython.int, bottom: cython.int) -> cython.int:
    """Silt and slush matter to the infection only for the sand that falls with them."""
    y: cython.int
    for y in range(top, bottom + 1):  # noqa: SIM110 (a generator would not be compiled to C)
        if ground.has(x, y, INFECTIBLE):
            return True
    return False


@cython.final
@cython.cclass
class Sandfall(Process):
    """`growth` hears of the room that the sand leaves."""

    def __init__(self, ground: CellGrid, growth: Process) -> None:
        Process.__init__(self, ground, 0, FALLS, INFECTED)
        self.at_once = True
        self.growth = growth
        self.overhangs = TileSet(ground.width, ground.height)
        self.near = np.zeros_like(ground.guarded)

    def meet_column(self, strip: cython.int, x: cython.int) -> Done:
        cells: cython.p_ushort = cython.address(self.ground.strips[strip, x, 0])
        row: cython.int
        for row in range(32):
            # Nearly all sand lies on a block, where it is of no more interest than stone.
            if self.ground.traits[cells[row] & 255] & FALLS and (
                row == 31 or _is_gap(self.ground, x, 32 * strip + row + 1, OPEN)
            ):
                self.meet(x, 32 * strip + row)

    def meet(self, x: cython.int, y: cython.int) -> Done:
        column: cython.int
        row: cython.int
        if _hangs(self.ground, x, y, FRAGILE):
            self.overhangs.add(x, y)
            for column in range(max(x - 1, 0), x + 2):
                for row in range(max(y - 1, 0), y + 2):
                    self.near[column >> 3, row >> 3] = True

    def disturb(self, xs: Any, ys: Any) -> None:
        for x, y in zip(xs.tolist(), ys.tolist(), strict=True):
            self.queue(x, y)

    def notice(self, x: cython.int, y: cython.int, old: cython.int, kind: cython.int) -> Done:
        column: cython.int
        row: cython.int
        if self.near[x >> 3, y >> 3]:
            for column in range(x - 1, x + 2):
                for row in range(y - 1, y + 2):
                    if self.ground.has(column, row, FALLS) and _hangs(self.ground, column, row, 0):
                        self.queue(column, row)

    def act(self, x: cython.int, y: cython.int, band: cython.int) -> cython.bint:
        top: cython.int = _top_of_stack(self.ground, x, y)
        row: cython.int
        if _hangs(self.ground, x, y, 0) and _has_sand(self.ground, x, top, y):
            for row in range(y, top - 1, -1):
                self._drop(x, row)
        return False

    def _drop(self, x: cython.int, y: cython.int) -> Done:
        kind: cython.int = self.ground.kind(x, y)
        column: cython.int
        row: cython.int
        self.ground.strips[y >> 5, x, y & 31] &= ~OF_THE_BLOCK
        self.ground.change(x, y, EMPTY, -1)
        # There is room to grow here now, and the soil beside it is bare.
        for column in range(x - 2, x + 3):
            for row in range(y - 2, y + 3):
                if self.ground.has(column, row, GROWERS):
                    self.growth.queue(column, row)

        while _is_gap(self.ground, x, y + 1, OPEN):
            y += 1
        # Where an object is in its way, it ends as an item.
        if self.ground.kind(x, y) == EMPTY or self.ground.has(x, y, BURIED):
            self.ground.strips[y >> 5, x, y & 31] &= ~OF_THE_LIQUID
            self.ground.change(x, y, kind, -1)
