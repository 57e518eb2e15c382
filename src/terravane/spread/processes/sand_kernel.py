"""Sand that hangs over a gap. It stays until it or a neighbour is converted, and then it falls."""

import cython

if not cython.compiled:
    raise ImportError("Terravane's kernels are not compiled. Install it with pip.")

from typing import Any

import numpy as np
from cython.cimports.terravane.spread.processes.ground_kernel import CellGrid, Process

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
@cython.inline
@cython.exceptval(-1)
def _is_gap(ground: CellGrid, x: cython.int, y: cython.int, gone: cython.int) -> cython.int:
    cell: cython.int = ground.cell(x, y)
    return cell & 255 == EMPTY or cell & ACTUATED != 0 or ground.traits[cell & 255] & gone != 0


@cython.cfunc
@cython.inline
@cython.exceptval(-1)
def _can_fall(ground: CellGrid, x: cython.int, y: cython.int) -> cython.int:
    return ground.has(x, y, FALLS) and not ground.has(x, y - 1, HOLDS_SAND)


@cython.cfunc
@cython.inline
@cython.exceptval(-1)
def _hangs(ground: CellGrid, x: cython.int, y: cython.int, gone: cython.int) -> cython.int:
    """Whether nothing holds a block up, once the things with a trait in `gone` are."""
    return (
        _is_gap(ground, x, y + 1, gone | GIVES_WAY)
        or (ground.has(x, y + 1, OPEN) and _is_gap(ground, x, y + 2, gone))
    ) and _can_fall(ground, x, y)


@cython.cfunc
@cython.exceptval(-2)
def _top_of_stack(ground: CellGrid, x: cython.int, y: cython.int) -> cython.int:
    """The last row of what falls when this block does."""
    while _can_fall(ground, x, y - 1):
        y -= 1
    return y


@cython.cfunc
@cython.exceptval(-1)
def _has_sand(ground: CellGrid, x: cython.int, top: cython.int, bottom: cython.int) -> cython.int:
    """Silt and slush matter to the infection only for the sand that falls with them."""
    y: cython.int
    for y in range(top, bottom + 1):  # noqa: SIM110 (a generator would not be compiled to C)
        if ground.has(x, y, INFECTIBLE):
            return True
    return False


@cython.cclass
class Overhangs(Process):
    """Lists the lowest block of each stack that hangs, or will when what is fragile has gone."""

    found: list[tuple[int, int]]
    near: cython.uchar[:, ::1]  # For each 8 x 8 tiles, whether one is in or beside it.

    def __init__(self, ground: CellGrid) -> None:
        Process.__init__(self, ground, 0, FALLS, 0)
        self.found = []
        self.near = np.zeros_like(ground.guarded)

    @cython.cfunc
    def meet(self, x: cython.int, y: cython.int) -> cython.void:
        column: cython.int
        row: cython.int
        if _hangs(self.ground, x, y, FRAGILE):
            self.found.append((x, y))
            for column in range(max(x - 1, 0), x + 2):
                for row in range(max(y - 1, 0), y + 2):
                    self.near[column >> 3, row >> 3] = True

    def cells(self) -> Any:
        return np.array(self.found, np.int32).reshape(-1, 2).T

    def mark(self, loose: cython.ushort[:, ::1], sandy: cython.ushort[:, ::1]) -> None:
        """Sets the tiles of all stacks in one set of squares, and those with sand in the other."""
        x: cython.int
        y: cython.int
        top: cython.int
        bottom: cython.int
        has_sand: cython.int
        for x, bottom in self.found:
            top = _top_of_stack(self.ground, x, bottom)
            has_sand = _has_sand(self.ground, x, top, bottom)
            for y in range(top, bottom + 1):
                loose[x >> 2, y >> 2] |= 1 << ((x & 3) * 4 + (y & 3))
                sandy[x >> 2, y >> 2] |= has_sand << ((x & 3) * 4 + (y & 3))


@cython.final
@cython.cclass
class Sandfall(Overhangs):
    """Lets them fall. `growth` hears of the room that they leave."""

    growth: Process

    def __init__(self, ground: CellGrid, growth: Process) -> None:
        Overhangs.__init__(self, ground)
        self.notices, self.at_once = INFECTED, True
        self.growth = growth

    def disturb(self, xs: Any, ys: Any) -> None:
        for x, y in zip(xs.tolist(), ys.tolist(), strict=True):
            self.queue(x, y)

    @cython.cfunc
    def notice(self, x: cython.int, y: cython.int, old: cython.int) -> cython.void:
        column: cython.int
        row: cython.int
        if not self.near[x >> 3, y >> 3]:
            return
        for column in range(x - 1, x + 2):
            for row in range(y - 1, y + 2):
                if self.ground.has(column, row, FALLS) and _hangs(self.ground, column, row, 0):
                    self.queue(column, row)

    @cython.cfunc
    def act(self, x: cython.int, y: cython.int, band: cython.int) -> cython.bint:
        top: cython.int = _top_of_stack(self.ground, x, y)
        row: cython.int
        if _hangs(self.ground, x, y, 0) and _has_sand(self.ground, x, top, y):
            for row in range(y, top - 1, -1):
                self._drop(x, row)
        return False

    @cython.cfunc
    def _drop(self, x: cython.int, y: cython.int) -> cython.void:
        ground: CellGrid = self.ground
        kind: cython.int = ground.cell(x, y) & 255
        column: cython.int
        row: cython.int
        ground.strips[y >> 5, x, y & 31] &= ~OF_THE_BLOCK
        ground.change(x, y, EMPTY, -1)
        # There is room to grow here now, and the soil beside it is bare.
        for column in range(x - 2, x + 3):
            for row in range(y - 2, y + 3):
                if ground.has(column, row, GROWERS):
                    self.growth.queue(column, row)

        while _is_gap(ground, x, y + 1, OPEN):
            y += 1
        # Where an object is in its way, it ends as an item.
        if ground.cell(x, y) & 255 == EMPTY or ground.has(x, y, BURIED):
            ground.strips[y >> 5, x, y & 31] &= ~OF_THE_LIQUID
            ground.change(x, y, kind, -1)
