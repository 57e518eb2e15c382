"""Everything that a biome could ever take, found a square of 4 x 4 tiles at a time."""

import cython

if not cython.compiled:
    raise ImportError("Terravane's kernels are not compiled. Install it with pip.")

from typing import Any

import numpy as np
from cython.cimports.terravane.defence.reach.squares_kernel import first_square

from terravane.defence.reach import squares
from terravane.defence.reach.closure import Reached
from terravane.spread import cells as cell_format
from terravane.spread.cells import Trait

LONGEST_VINE = cython.declare(cython.int, cell_format.LONGEST_VINE)
TOP = cython.declare(cython.uint, 0x1111)
BOTTOM = cython.declare(cython.uint, 0x8888)
# Of four squares under each other, in one word.
TALL_BOTTOMS = cython.declare(cython.ulonglong, 0x8888_8888_8888_8888)

_BESIDE = squares.in_reach(1)
_ENVELOPES = squares.by_halves(squares.stencil(cell_format.THORN_ENVELOPE, 1, 2))


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _sides(tiles: cython.uint) -> cython.uint:
    """The tiles of the same square that share a side with these."""
    return (tiles << 4 | tiles >> 4 | (tiles & ~BOTTOM) << 1 | (tiles & ~TOP) >> 1) & 0xFFFF


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _lowered(tall: cython.ulonglong) -> cython.ulonglong:
    return (tall & ~TALL_BOTTOMS) << 1 | (tall & TALL_BOTTOMS) << 13


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _tall(bits: cython.p_ushort) -> cython.ulonglong:
    """A square and the three under it."""
    tall: cython.ulonglong = bits[3]
    return ((tall << 16 | bits[2]) << 16 | bits[1]) << 16 | bits[0]


@cython.final
@cython.cclass
class Closure:
    """Grows `seeds` by the rules in `ways` until nothing is added. `stops` lead nowhere.

    A square goes by its index in the flattened grid. Nothing leads on from the two outermost
    rings of squares, so no rule looks beyond the grid.
    """

    held: list[Any]
    rows: cython.Py_ssize_t
    size: cython.Py_ssize_t
    infects: cython.bint
    around: cython.Py_ssize_t[9]
    in_envelope: cython.Py_ssize_t[15]
    in_reach: cython.p_ushort
    beside: cython.p_ushort
    envelopes: cython.p_ushort

    takeable: cython.p_ushort
    creeps_upper: cython.p_ushort
    creeps_lower: cython.p_ushort
    upper_rows: cython.p_ushort
    thorn_rows: cython.p_ushort
    grass: cython.p_ushort
    soil: cython.p_ushort
    muddy: cython.p_ushort
    fragile: cython.p_ushort
    open: cython.p_ushort
    actuated: cython.p_ushort
    loose: cython.p_ushort
    grown_thorns: cython.p_ushort
    grown_vines: cython.p_ushort
    leads_on: cython.p_ushort

    found: tuple[Any, ...]
    reached: cython.p_ushort
    vines: cython.p_ushort
    thorns: cython.p_ushort
    falls: cython.p_ushort
    room_for_thorns: cython.p_ushort
    pending: cython.p_ushort  # The tiles still to follow up.
    # One sweep passes all squares. Those behind it that have something pending are on a stack.
    swept: cython.Py_ssize_t
    stack: cython.int[::1]
    stacked: cython.Py_ssize_t

    def __init__(self, survey: Any, ways: Any, seeds: Any, stops: Any) -> None:
        shape = survey.inner.shape
        self.held, self.rows, self.size = [], shape[1], survey.inner.size
        self.infects = ways.infects
        self.around = [x * shape[1] + y for x in (-1, 0, 1) for y in (-1, 0, 1)]
        self.in_envelope = [x * shape[1] + y for x in (-1, 0, 1) for y in range(-2, 3)]
        self.in_reach = self._hold(squares.in_reach(survey.rules.tables.spread.reach), (512, 9))
        self.beside = self._hold(_BESIDE, (512, 9))
        self.envelopes = self._hold(_ENVELOPES, (512, 15))

        self.takeable = self._hold(ways.takeable, shape)
        self.creeps_upper = self._hold(ways.creeps_upper, shape)
        self.creeps_lower = self._hold(ways.creeps_lower, shape)
        self.upper_rows = self._hold(ways.upper_rows, (1, shape[1]))
        self.thorn_rows = self._hold(ways.thorn_rows, (1, shape[1]))
        self.grass = self._hold(survey[Trait.GRASS], shape)
        self.soil = self._hold(survey[Trait.SOIL], shape)
        self.muddy = self._hold(survey[Trait.MUDDY], shape)
        self.fragile = self._hold(survey[Trait.FRAGILE], shape)
        self.open = self._hold(survey[Trait.OPEN], shape)
        self.grown_thorns = self._hold(survey[Trait.THORN], shape)
        self.grown_vines = self._hold(survey[Trait.VINE], shape)
        self.actuated = self._hold(survey.actuated, shape)
        self.loose = self._hold(survey.loose, shape)
        leads_on = np.zeros(shape, np.uint16)
        within_the_rings = np.s_[2 : shape[0] - 2, 2 : shape[1] - 2]
        leads_on[within_the_rings] = ~stops[within_the_rings]
        leads_on &= survey.inner
        self.leads_on = self._hold(leads_on, shape)

        self.found = seeds & survey.inner, *[np.zeros(shape, np.uint16) for _ in range(3)]
        self.reached = self._hold(self.found[0], shape)
        self.vines = self._hold(self.found[1], shape)
        self.thorns = self._hold(self.found[2], shape)
        self.falls = self._hold(self.found[3], shape)
        self.room_for_thorns = self._hold(np.zeros(shape, np.uint16), shape)
        self.pending = self._hold(seeds & leads_on, shape)
        self.stack = np.empty(self.size, np.int32)

    @cython.cfunc
    def _hold(self, bits: Any, shape: Any) -> cython.p_ushort:
        self.held.append(bits)
        return first_square(bits, shape)

    def grow(self) -> Reached:
        square: cython.Py_ssize_t
        with cython.nogil:
            for square in range(self.size):
                if self.pending[square]:
                    self.swept = square
                    self._follow(square)
                    while self.stacked:
                        self.stacked -= 1
                        self._follow(self.stack[self.stacked])
        return Reached(*self.found)

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def _queue(self, square: cython.Py_ssize_t, tiles: cython.uint) -> cython.void:
        """Adds tiles, and follows them up even if they were reached before."""
        self.reached[square] |= tiles
        tiles &= self.leads_on[square]
        if tiles and square <= self.swept and not self.pending[square]:
            self.stack[self.stacked] = square
            self.stacked += 1
        self.pending[square] |= tiles

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def _add(self, square: cython.Py_ssize_t, tiles: cython.uint) -> cython.void:
        tiles &= ~self.reached[square]
        if tiles:
            self._queue(square, tiles)

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def _add_near(
        self,
        square: cython.Py_ssize_t,
        tiles: cython.uint,
        stencil: cython.p_ushort,
        wanted: cython.p_ushort,
    ) -> cython.void:
        low: cython.p_ushort = stencil + 9 * (tiles & 255)
        high: cython.p_ushort = stencil + 9 * (256 + (tiles >> 8))
        n: cython.int
        for n in range(9):
            self._add(square + self.around[n], wanted[square + self.around[n]] & (low[n] | high[n]))

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def _follow(self, square: cython.Py_ssize_t) -> cython.void:
        self._add(square, self.takeable[square])
        new: cython.uint = self.pending[square]
        self.pending[square] = 0
        grass: cython.uint = new & (self.grass[square] | self.soil[square])
        if grass:
            self._follow_grass(square, grass)
        if self.infects:
            self._add_near(square, new, self.in_reach, self.takeable)
            if new & self.loose[square]:
                self._fall(square, new & self.loose[square])
            if new & self.fragile[square]:
                self._follow_plants(square, new & self.fragile[square])
        if new & self.thorns[square]:
            self._follow_thorns(square, new & self.thorns[square])

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def _follow_grass(self, square: cython.Py_ssize_t, grass: cython.uint) -> cython.void:
        row: cython.Py_ssize_t = square % self.rows
        upper: cython.uint = grass & self.upper_rows[row]
        if upper:
            self._add_near(square, upper, self.beside, self.creeps_upper)
        if grass != upper:
            self._add_near(square, grass & ~upper, self.beside, self.creeps_lower)

        bare: cython.uint = grass & (
            (self.fragile[square] & ~BOTTOM) << 1 | (self.fragile[square - 1] & BOTTOM) >> 3
        )
        if self.infects:
            self._add(square, (bare & ~TOP) >> 1)
            self._add(square - 1, (bare & TOP) << 3)
            self._hang_vines(square, grass, upper | grass & self.muddy[square])
        bare &= self.thorn_rows[row]
        self._add_thorns(square, (bare & ~TOP) >> 1)
        self._add_thorns(square - 1, (bare & TOP) << 3)
        grass &= self.thorn_rows[row] if self.infects else bare
        if grass:
            self._envelop(square, grass)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def _follow_plants(self, square: cython.Py_ssize_t, plants: cython.uint) -> cython.void:
        thorns: cython.uint = plants & (self.takeable[square] | self.grown_thorns[square])
        self._add_thorns(square, thorns)
        if plants & ~thorns & self.grown_vines[square]:
            self._hang_vines(square, plants & ~thorns & self.grown_vines[square], 0)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def _envelop(self, square: cython.Py_ssize_t, grass: cython.uint) -> cython.void:
        """Makes room for the thorns of some grass, and lets in those that wait beside it."""
        low: cython.p_ushort = self.envelopes + 15 * (grass & 255)
        high: cython.p_ushort = self.envelopes + 15 * (256 + (grass >> 8))
        n: cython.int
        to: cython.Py_ssize_t
        room: cython.uint
        waiting: cython.uint
        for n in range(15):
            to = square + self.in_envelope[n]
            room = (self.fragile[to] | self.loose[to]) & ~self.room_for_thorns[to]
            room &= low[n] | high[n]
            if room:
                self.room_for_thorns[to] |= room
                waiting = _sides(self._growing(to))
                waiting |= self._growing(to - self.rows) >> 12 | self._growing(to + self.rows) << 12
                waiting |= (self._growing(to - 1) & BOTTOM) >> 3
                waiting |= (self._growing(to + 1) & TOP) << 3
                self._add_thorns(to, room & waiting)

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def _growing(self, square: cython.Py_ssize_t) -> cython.uint:
        return self.thorns[square] & self.leads_on[square]

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def _follow_thorns(self, square: cython.Py_ssize_t, thorns: cython.uint) -> cython.void:
        upper: cython.uint = thorns & self.upper_rows[square % self.rows] if self.infects else 0
        if upper:
            self._add_near(square, upper, self.beside, self.creeps_upper)
        room: cython.p_ushort = self.room_for_thorns
        self._add_thorns(square, _sides(thorns) & room[square])
        self._add_thorns(square - 1, (thorns & TOP) << 3 & room[square - 1])
        self._add_thorns(square + 1, (thorns & BOTTOM) >> 3 & room[square + 1])
        self._add_thorns(square - self.rows, thorns << 12 & room[square - self.rows])
        self._add_thorns(square + self.rows, thorns >> 12 & room[square + self.rows])

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def _add_thorns(self, square: cython.Py_ssize_t, tiles: cython.uint) -> cython.void:
        tiles &= ~self.thorns[square]
        if not tiles:
            return
        more: cython.uint = tiles
        while more:  # They fill their own square at once, which spares most visits to it.
            more = _sides(more & self.leads_on[square]) & self.room_for_thorns[square]
            more &= ~(tiles | self.thorns[square])
            tiles |= more
        self.thorns[square] |= tiles
        self._queue(square, tiles)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def _hang_vines(
        self, square: cython.Py_ssize_t, anchors: cython.uint, growing: cython.uint
    ) -> cython.void:
        """Adds the vines under some tiles, and under those that are `growing` the room for one."""
        room: cython.ulonglong = _tall(self.fragile + square)
        hanging: cython.ulonglong = _lowered(anchors) & _tall(self.grown_vines + square)
        tips: cython.ulonglong = growing
        for _ in range(LONGEST_VINE if _lowered(tips) & room else 0):
            tips = _lowered(tips) & room
            hanging |= tips
        vines: cython.uint
        more: cython.uint
        while hanging:
            vines, more = 0, hanging & 0xFFFF & ~self.vines[square]
            hanging >>= 16
            while more:  # A vine that is there may be of any length.
                vines |= more
                more &= self.grown_vines[square]
                if more & BOTTOM and (square + 1) % self.rows:
                    hanging |= (more & BOTTOM) >> 3 & self.grown_vines[square + 1]
                more = (more & ~BOTTOM) << 1 & self.grown_vines[square] & ~vines
            self.vines[square] |= vines
            self._add(square, vines)
            square += 1

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def _fall(self, start: cython.Py_ssize_t, sand: cython.uint) -> cython.void:
        """Adds hanging stacks and all of their way down, since they may pile up to any height."""
        sand &= ~self.falls[start]
        square: cython.Py_ssize_t = start
        tiles: cython.uint = sand
        more: cython.uint
        while tiles:
            for _ in range(3):
                tiles |= (tiles & self.leads_on[square] & ~TOP) >> 1 & self.loose[square]
            more = self._add_falling(square, tiles)
            square -= 1
            tiles = (more & TOP) << 3 & self.loose[square]
        square, tiles = start, sand
        while tiles:
            for _ in range(3):
                tiles |= (tiles & self.leads_on[square] & ~BOTTOM) << 1 & self._lets_fall(square)
            more = self._add_falling(square, tiles)
            square += 1
            tiles = (more & BOTTOM) >> 3 & self._lets_fall(square)

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def _lets_fall(self, square: cython.Py_ssize_t) -> cython.uint:
        return self.loose[square] | self.open[square] | self.actuated[square]

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def _add_falling(self, square: cython.Py_ssize_t, tiles: cython.uint) -> cython.uint:
        """Returns those from which the way leads on."""
        self.falls[square] |= tiles
        self._add(square, tiles)
        return tiles & self.leads_on[square]
