"""Everything that a biome could ever take, found a square of 4 x 4 tiles at a time."""

import cython

if not cython.compiled:
    raise ImportError("Terravane's kernels are not compiled. Install it with pip.")

from typing import Any

import numpy as np
from cython.cimports.terravane.spread.processes.ground_kernel import CellGrid

from terravane.defence.reach import squares
from terravane.spread import cells as cell_format
from terravane.spread.cells import Flag, Trait

ACTUATED = cython.declare(cython.int, Flag.ACTUATED)
OPEN = cython.declare(cython.int, Trait.OPEN)
FRAGILE = cython.declare(cython.int, Trait.FRAGILE)
GRASSY = cython.declare(cython.int, Trait.GRASS | Trait.SOIL)
MUDDY = cython.declare(cython.int, Trait.MUDDY)
THORN = cython.declare(cython.int, Trait.THORN)
VINE = cython.declare(cython.int, Trait.VINE)
SUNFLOWER = cython.declare(cython.int, Trait.SUNFLOWER)
LONGEST_VINE = cython.declare(cython.int, cell_format.LONGEST_VINE)

# In the order of `squares.NEIGHBOURS`.
STEP_X = cython.declare(cython.int[8], [-1, -1, -1, 0, 0, 1, 1, 1])
STEP_Y = cython.declare(cython.int[8], [-1, 0, 1, -1, 1, -1, 0, 1])


def pack(
    strips: cython.const[cython.ushort][:, :, ::1],
    lanes: cython.const[cython.ulonglong][::1],
    packed: cython.ulonglong[:, ::1],
) -> None:
    """Fills four sets of squares at once. A kind's `lanes` has the low bit of each it is in."""
    strip: cython.Py_ssize_t
    x: cython.Py_ssize_t
    y: cython.Py_ssize_t
    column: cython.ulonglong
    cells: cython.pointer[cython.const[cython.ushort]]
    if strips.shape[2] != 32 or lanes.shape[0] != 256:
        raise ValueError("A strip has 32 rows, and there are 256 kinds.")
    by_kind: cython.pointer[cython.const[cython.ulonglong]] = cython.address(lanes[0])
    for strip in range(strips.shape[0]):
        for x in range(strips.shape[1]):
            cells = cython.address(strips[strip, x, 0])
            for y in range(0, 32, 4):
                column = by_kind[cells[y] & 255]
                column |= by_kind[cells[y + 1] & 255] << 1
                column |= by_kind[cells[y + 2] & 255] << 2
                column |= by_kind[cells[y + 3] & 255] << 3
                packed[x >> 2, 8 * strip + (y >> 2)] |= column << (x & 3) * 4


def spare_the_guarded(
    ground: CellGrid, takeable: cython.ushort[:, ::1], guards: cython.int
) -> None:
    """Clears the tiles that a sunflower shields, or (unless 0) so many `guards` of Chlorophyte."""
    column: cython.int
    row: cython.int
    bit: cython.int
    x: cython.int
    y: cython.int
    for column in range(takeable.shape[0]):
        for row in range(takeable.shape[1]):
            if not ground.guarded[column >> 1, row >> 1]:
                continue
            for bit in range(16):
                x, y = 4 * column + (bit >> 2), 4 * row + (bit & 3)
                if takeable[column, row] >> bit & 1 and (
                    ground.under_sunflower(x, y) or 0 < guards <= ground.chlorophyte_near(x, y)
                ):
                    takeable[column, row] &= ~(1 << bit)


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _bit(x: cython.int, y: cython.int) -> cython.int:
    return 1 << ((x & 3) * 4 + (y & 3))


@cython.final
@cython.cclass
class Closure:
    """Grows a set of tiles by the rules in `ways` (a `reach.Ways`) until nothing is added."""

    ground: CellGrid
    takeable: cython.const[cython.ushort][:, ::1]
    creeps_upper: cython.const[cython.ushort][:, ::1]
    creeps_lower: cython.const[cython.ushort][:, ::1]
    living: cython.const[cython.ushort][:, ::1]
    loose: cython.const[cython.ushort][:, ::1]
    stops: cython.const[cython.ushort][:, ::1]
    upper_rows: cython.const[cython.uchar][::1]
    thorn_rows: cython.const[cython.uchar][::1]
    infects: cython.bint
    under_sunflowers: cython.int
    in_reach: cython.ushort[:, :, ::1]
    envelopes: cython.ushort[:, :, ::1]

    reached: cython.ushort[:, ::1]
    vines: cython.ushort[:, ::1]
    thorns: cython.ushort[:, ::1]
    falls: cython.ushort[:, ::1]
    enveloped: cython.ushort[:, ::1]
    # The tiles still to follow up in each square: new ones in the low half, new thorns in the high.
    pending: cython.uint[:, ::1]
    stack: cython.int[:, ::1]
    stacked: cython.Py_ssize_t

    def __init__(self, ground: CellGrid, ways: Any, loose: Any, stops: Any) -> None:
        self.ground = ground
        self.takeable, self.living, self.stops = ways.takeable, ways.living, stops
        self.creeps_upper, self.creeps_lower = ways.creeps_upper, ways.creeps_lower
        self.upper_rows = ways.upper_rows.view(np.uint8)
        self.thorn_rows = ways.thorn_rows.view(np.uint8)
        self.infects, self.under_sunflowers = ways.infects, ways.under_sunflowers
        self.loose = loose
        self.in_reach = squares.in_reach(ground.reach)
        self.envelopes = squares.ENVELOPES
        self.reached, self.vines, self.thorns, self.falls, self.enveloped = [
            np.zeros(stops.shape, np.uint16) for _ in range(5)
        ]
        self.pending = np.zeros(stops.shape, np.uint32)
        self.stack = np.empty((stops.size, 2), np.int32)

    def grow(self, seeds: cython.const[cython.ushort][:, ::1]) -> tuple[Any, ...]:
        """Returns all that is reached, and the parts that are vines, thorns and falling sand."""
        column: cython.int
        row: cython.int
        for column in range(seeds.shape[0]):
            for row in range(seeds.shape[1]):
                if seeds[column, row] & ~self.reached[column, row]:
                    self._add(column, row, seeds[column, row])
                while self.stacked:
                    self.stacked -= 1
                    self._follow(self.stack[self.stacked, 0], self.stack[self.stacked, 1])
        return tuple(map(np.asarray, (self.reached, self.vines, self.thorns, self.falls)))

    @cython.cfunc
    @cython.exceptval(-1)
    def _add(self, column: cython.int, row: cython.int, bits: cython.uint) -> cython.int:
        """Adds tiles to a square; those in the high half of `bits` are to be followed as thorns."""
        bits &= ~cython.cast(cython.uint, self.reached[column, row])
        self.reached[column, row] |= bits & 0xFFFF
        bits &= ~(cython.cast(cython.uint, self.stops[column, row]) * 0x10001)
        if bits and not self.pending[column, row]:
            self.stack[self.stacked, 0], self.stack[self.stacked, 1] = column, row
            self.stacked += 1
        self.pending[column, row] |= bits
        return 0

    @cython.cfunc
    @cython.exceptval(-1)
    def _follow(self, column: cython.int, row: cython.int) -> cython.int:
        if self.pending[column, row] & 0xFFFF:
            self._add(column, row, self.takeable[column, row])
        new: cython.uint = self.pending[column, row] & 0xFFFF
        thorns: cython.uint = self.pending[column, row] >> 16
        self.pending[column, row] = 0

        step: cython.int
        to_column: cython.int
        to_row: cython.int
        hit: cython.uint
        for step in range(8 if self.infects else 0):
            to_column, to_row = column + STEP_X[step], row + STEP_Y[step]
            if 0 <= to_column < self.stops.shape[0] and 0 <= to_row < self.stops.shape[1]:
                hit = self.takeable[to_column, to_row] & ~self.reached[to_column, to_row]
                if hit:
                    hit &= self.in_reach[0, new & 255, step] | self.in_reach[1, new >> 8, step]
                    if hit:
                        self._add(to_column, to_row, hit)

        bit: cython.int
        x: cython.int
        y: cython.int
        loose: cython.uint = new & self.loose[column, row]
        for bit in range(16 if loose and self.infects else 0):
            if (loose & ~self.falls[column, row]) >> bit & 1:
                self._fall(4 * column + (bit >> 2), 4 * row + (bit & 3))

        new &= self.living[column, row]
        for bit in range(16 if new | thorns else 0):
            x, y = 4 * column + (bit >> 2), 4 * row + (bit & 3)
            if thorns >> bit & 1:
                self._follow_thorn(x, y)
            if not new >> bit & 1:
                continue
            if self.ground.has(x, y, GRASSY):
                self._follow_grass(x, y)
            elif self.takeable[column, row] >> bit & 1 or self.ground.has(x, y, THORN):
                self._add_thorn(x, y)
            elif self.ground.has(x, y, VINE):
                self._hang_vine(x, y, 0)
        return 0

    @cython.cfunc
    @cython.exceptval(-1)
    def _fall(self, x: cython.int, y: cython.int) -> cython.int:
        """Adds a hanging stack and all of its way down, since it may pile up to any height."""
        row: cython.int = y
        while self._is_loose(x, row) and self._add_falling(x, row):
            row -= 1
        row = y + 1
        while (
            self._is_loose(x, row)
            or self.ground.has(x, row, OPEN)
            or self.ground.cell(x, row) & ACTUATED
        ) and self._add_falling(x, row):
            row += 1
        return 0

    @cython.cfunc
    @cython.exceptval(-1)
    def _add_falling(self, x: cython.int, y: cython.int) -> cython.int:
        """Says whether the way leads on from there."""
        self.falls[x >> 2, y >> 2] |= _bit(x, y)
        self._add(x >> 2, y >> 2, _bit(x, y))
        return not self.stops[x >> 2, y >> 2] & _bit(x, y)

    @cython.cfunc
    @cython.inline
    @cython.exceptval(-1)
    def _is_loose(self, x: cython.int, y: cython.int) -> cython.int:
        return self.loose[x >> 2, y >> 2] & _bit(x, y)

    @cython.cfunc
    @cython.inline
    @cython.exceptval(-1)
    def _may_be_empty(self, x: cython.int, y: cython.int) -> cython.int:
        return self.ground.has(x, y, FRAGILE) or self._is_loose(x, y)

    @cython.cfunc
    @cython.exceptval(-1)
    def _follow_grass(self, x: cython.int, y: cython.int) -> cython.int:
        ground: CellGrid = self.ground
        self._creep(x, y)
        bare: cython.bint = ground.has(x, y - 1, FRAGILE)
        if self.infects:
            if bare:
                self._add(x >> 2, (y - 1) >> 2, _bit(x, y - 1))
            grows: cython.bint = self.upper_rows[y] or ground.has(x, y, MUDDY)
            self._hang_vine(x, y, LONGEST_VINE if grows else 0)
        if not self.thorn_rows[y] or not (bare or self.infects):
            return 0
        if bare:
            self._add_thorn(x, y - 1)
        place: cython.int = (x & 3) * 4 + (y & 3)
        across: cython.int
        down: cython.int
        new: cython.int
        for across in range(3):
            for down in range(5):
                new = self.envelopes[place, across, down]
                new &= ~self.enveloped[(x >> 2) + across - 1, (y >> 2) + down - 2]
                if new:
                    self._envelop((x >> 2) + across - 1, (y >> 2) + down - 2, new)
        return 0

    @cython.cfunc
    @cython.exceptval(-1)
    def _envelop(self, column: cython.int, row: cython.int, new: cython.int) -> cython.int:
        """Opens tiles to thorns, and lets in those that wait beside them."""
        self.enveloped[column, row] |= new
        bit: cython.int
        x: cython.int
        y: cython.int
        for bit in range(16):
            x, y = 4 * column + (bit >> 2), 4 * row + (bit & 3)
            if not new >> bit & 1 or not self._may_be_empty(x, y):
                continue
            if (
                self._is_growing_thorn(x - 1, y)
                or self._is_growing_thorn(x + 1, y)
                or self._is_growing_thorn(x, y - 1)
                or self._is_growing_thorn(x, y + 1)
            ):
                self._add_thorn(x, y)
        return 0

    @cython.cfunc
    @cython.exceptval(-1)
    def _creep(self, x: cython.int, y: cython.int) -> cython.int:
        to_x: cython.int
        to_y: cython.int
        open_to: cython.int
        for to_x in range(x - 1, x + 2):
            for to_y in range(y - 1, y + 2):
                open_to = self.creeps_lower[to_x >> 2, to_y >> 2]
                if self.upper_rows[y]:
                    open_to = self.creeps_upper[to_x >> 2, to_y >> 2]
                open_to &= _bit(to_x, to_y) & ~self.reached[to_x >> 2, to_y >> 2]
                if open_to and (
                    not self.ground.has(to_x, to_y - 1, SUNFLOWER)
                    or self.ground.has(to_x, to_y, self.under_sunflowers)
                ):
                    self._add(to_x >> 2, to_y >> 2, open_to)
        return 0

    @cython.cfunc
    @cython.exceptval(-1)
    def _hang_vine(self, x: cython.int, y: cython.int, length: cython.int) -> cython.int:
        """Adds the vine under a tile, and the room for one of this length."""
        row: cython.int = y + 1
        while self.ground.has(x, row, FRAGILE if row - y <= length else VINE):
            if row - y > length and not self.ground.has(x, row - 1, VINE | GRASSY):
                break
            self.vines[x >> 2, row >> 2] |= _bit(x, row)
            self._add(x >> 2, row >> 2, _bit(x, row))
            row += 1
        return 0

    @cython.cfunc
    @cython.exceptval(-1)
    def _follow_thorn(self, x: cython.int, y: cython.int) -> cython.int:
        if self.infects and self.upper_rows[y]:
            self._creep(x, y)
        side: cython.int
        to_x: cython.int
        to_y: cython.int
        for side in range(4):
            to_x, to_y = x + (side == 0) - (side == 1), y + (side == 2) - (side == 3)
            if self.enveloped[to_x >> 2, to_y >> 2] & _bit(to_x, to_y) and self._may_be_empty(
                to_x, to_y
            ):
                self._add_thorn(to_x, to_y)
        return 0

    @cython.cfunc
    @cython.exceptval(-1)
    def _add_thorn(self, x: cython.int, y: cython.int) -> cython.int:
        if not self.thorns[x >> 2, y >> 2] & _bit(x, y):
            self.thorns[x >> 2, y >> 2] |= _bit(x, y)
            self._add(x >> 2, y >> 2, cython.cast(cython.uint, _bit(x, y)) * 0x10001)
        return 0

    @cython.cfunc
    @cython.exceptval(-1)
    def _is_growing_thorn(self, x: cython.int, y: cython.int) -> cython.int:
        return self.thorns[x >> 2, y >> 2] & ~self.stops[x >> 2, y >> 2] & _bit(x, y)
