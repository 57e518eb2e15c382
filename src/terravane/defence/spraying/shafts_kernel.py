"""A local search for shafts: take out a few, cover the hole anew, and keep that if it is cheaper.

Each band between two shafts is sprayed from whichever of them does it most cheaply. So only the
shafts are stored, and what one is worth depends on nothing but its neighbours in each band.
"""

from typing import Any

import cython

if not cython.compiled:
    raise ImportError("Terravane's kernels are not compiled. Install it with pip.")

import numpy as np
from cython.cimports.terravane.defence.spraying.pricing import (
    Cell,
    Prices,
    Side,
    ending,
    price_between,
    starting,
)

# It serves the bands from `top` to before `end`, and the strips from `west` to before `east`.
Shaft = cython.struct(
    x=cython.int, top=cython.int, end=cython.int, west=cython.int, line=cython.int, east=cython.int
)
Hole = cython.struct(west=cython.int, east=cython.int, top=cython.int, end=cython.int)

MOST_TAKEN_OUT = cython.declare(cython.int, 4)
NEAR = cython.declare(cython.int, 12)  # Bands or strips between things that bear on each other.
NEVER = cython.declare(cython.int, 1 << 30)
DICE = cython.declare(cython.ulonglong, 6364136223846793005)


@cython.final
@cython.cclass
class ShaftSearch:
    """`cells[line, band]` counts the wanted strips west of a line, and prices a pass to each side.

    `dug[x, band]` is the price of digging from the sky down to a band, and `surface[x]` is a band.
    `reach[x]` is a shaft's west, line and east. It is dug `margin` bands beyond those it serves.
    """

    cells: Cell[:, ::1]
    dug: cython.const[cython.int][:, ::1]
    surface: cython.const[cython.int][::1]
    reach: cython.const[cython.int][:, ::1]
    margin: cython.int
    prices: Prices
    bands: cython.int
    span: cython.int  # Twice the most strips that a shaft cleans on one side.
    strip: cython.int
    dice: cython.ulonglong

    shafts: Shaft[::1]  # From west to east.
    count: cython.int
    price: cython.longlong  # Of these shafts, less that of having none.
    # For each band: the neighbours and the gain of the shaft in hand, and the gap in hand.
    to_the_west: Side[::1]
    to_the_east: Side[::1]
    gains: cython.int[::1]
    gaps: cython.int[:, ::1]

    def __init__(
        self, cells: Any, dug: Any, surface: Any, reach: Any, margin: int, prices: dict[str, int]
    ) -> None:
        lines, self.bands = cells.shape
        if reach.min() < 0 or reach.max() >= lines or dug.shape[1] <= self.bands:
            raise ValueError("The arrays do not fit each other.")  # Pointers rely on that.
        self.cells, self.dug, self.surface, self.reach = cells, dug, surface, reach
        self.margin, self.prices = margin, prices
        self.span, self.strip = 2 * np.diff(reach).max(), -(-len(dug) // (lines - 1))
        self.shafts = np.zeros(cells.size // self.span + lines, 6 * "i,")
        self.to_the_west, self.to_the_east = np.zeros((2, self.bands), "i,i")
        self.gains = np.zeros(self.bands, np.intc)
        self.gaps = np.zeros((self.bands, 2), np.intc)

    def run(self, tries_per_shaft: cython.int, tolerance: cython.int) -> None:
        """A change for the worse is kept too if it is within a tolerance, which shrinks to none."""
        saved: Shaft[::1] = np.empty_like(self.shafts)
        number: cython.int
        left: cython.int
        with cython.nogil:
            for number in range(self.cells.shape[0] // self.span + 1):
                self._cover(Hole(number * self.span, (number + 2) * self.span, 0, self.bands))
            tries: cython.int = tries_per_shaft * self.count
            for left in range(tries, 0, -1):
                count: cython.int = self.count
                price: cython.longlong = self.price
                for number in range(count):
                    saved[number] = self.shafts[number]
                hole: Hole = Hole(NEVER, 0, NEVER, 0)
                self._make_a_hole(cython.address(hole))
                self._cover(hole)
                self._refit(hole)
                allowed: cython.longlong = self._roll(tolerance) * left // tries * left // tries
                if self.price - price > allowed or not self.count:
                    self.count, self.price = count, price
                    for number in range(count):
                        self.shafts[number] = saved[number]

    def found(self) -> list[tuple[int, Any]]:
        """Each shaft's column, and `[side, band]` where it sprays, or could as cheaply."""
        band: cython.int
        found = []
        for number in range(self.count):
            shaft: Shaft = self.shafts[number]
            self._take_out(number)
            self._find_neighbours(shaft, shaft.top, shaft.end)
            sides: cython.int[:, ::1] = np.zeros((2, self.bands), np.intc)
            for band in range(shaft.top, shaft.end):
                sides[0, band] = self._sprays(shaft, self.to_the_west[band], band, False)
                sides[1, band] = self._sprays(shaft, self.to_the_east[band], band, True)
            self._insert(shaft)
            found.append((shaft.x, np.asarray(sides) > 0))
        return found

    @cython.cfunc
    def _sprays(
        self, shaft: Shaft, other: Side, band: cython.int, east: cython.bint
    ) -> cython.bint:
        """Whether it has work on one side that its neighbour cannot do for less."""
        own: Cell = self.cells[shaft.line, band]
        theirs: Cell = self.cells[other.line, band]
        price: cython.int = own.east if east else own.west
        rival: cython.int = theirs.west if east else theirs.east
        limit: cython.int = min(shaft.east, other.line) if east else max(shaft.west, other.line)
        # A neighbour that sprays this way anyhow, or more cheaply, does all that it can.
        if self._allows(rival) and (
            rival < price
            or self._is_wanted(band, limit if east else other.line, other.line if east else limit)
        ):
            limit = min(limit, other.limit) if east else max(limit, other.limit)
        west: cython.int = shaft.line if east else limit
        return self._allows(price) and self._is_wanted(band, west, limit if east else shaft.line)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def _make_a_hole(self, hole: cython.pointer[Hole]) -> cython.int:
        """Takes out any shaft, and a few that touch it or each other."""
        number: cython.int
        _: cython.int
        chosen: cython.int = self._roll(self.count)
        for _ in range(1 + self._roll(MOST_TAKEN_OUT)):
            shaft: Shaft = self.shafts[chosen]
            self._take_out(chosen)
            self._find_gains(shaft, shaft.top, shaft.end)
            self.price += self._worth(shaft)
            hole.west, hole.east = min(hole.west, shaft.west), max(hole.east, shaft.east)
            hole.top, hole.end = min(hole.top, shaft.top), max(hole.end, shaft.end)
            seen: cython.int = 0
            for number in range(self._first_beside(hole.west - NEAR), self.count):
                shaft = self.shafts[number]
                if shaft.west > hole.east + NEAR:
                    break
                if shaft.top < hole.end + NEAR and shaft.end > hole.top - NEAR:
                    seen += 1
                    chosen = chosen if self._roll(seen) else number
            if not seen:
                break
        return 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def _cover(self, hole: Hole) -> cython.int:
        """Adds shafts, each for the westmost strip that is missed, until none in the hole is."""
        band: cython.int
        hole.east = min(hole.east, self.cells.shape[0] - 1)
        while hole.west < hole.east and self.count < self.shafts.shape[0]:
            self._find_gaps(hole)
            first: cython.int = hole.east
            at: cython.int = -1
            for band in range(hole.top, hole.end):
                while self._is_wanted(band, self.gaps[band, 0], min(self.gaps[band, 1], first)):
                    first, at = min(self.gaps[band, 1], first) - 1, band
            if at < 0:
                break
            x: cython.int = self._column_for(first, at, hole)
            if x < 0 or not self._fit(
                Shaft(x, at, at, self.reach[x, 0], self.reach[x, 1], self.reach[x, 2]), hole
            ):
                hole.west = first + 1
        return 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def _find_gaps(self, hole: Hole) -> cython.int:
        """In each band, the first gap between shafts with something wanted, or else the last."""
        number: cython.int
        band: cython.int
        for band in range(hole.top, hole.end):
            self.gaps[band, 0], self.gaps[band, 1] = hole.west, hole.east
        for number in range(self._first_beside(hole.west), self.count):
            shaft: Shaft = self.shafts[number]
            if shaft.west >= hole.east:
                break
            for band in range(max(shaft.top, hole.top), min(shaft.end, hole.end)):
                if self.gaps[band, 1] == hole.east:
                    cell: Cell = self.cells[shaft.line, band]
                    west: cython.int = shaft.west if self._allows(cell.west) else shaft.line
                    east: cython.int = shaft.east if self._allows(cell.east) else shaft.line
                    if self._is_wanted(band, self.gaps[band, 0], min(west, hole.east)):
                        self.gaps[band, 1] = min(west, hole.east)
                    else:
                        self.gaps[band, 0] = max(self.gaps[band, 0], east)
        return 0

    @cython.cfunc
    @cython.nogil
    @cython.cdivision(True)
    @cython.exceptval(-2)
    def _column_for(self, first: cython.int, at: cython.int, hole: Hole) -> cython.int:
        """A column that cleans the strip `first` in the band `at`, or -1.

        It should be cheap to dig beside all that is missed there, and far to the east, unless it
        closes the gap. The dice say how much each of those counts.
        """
        x: cython.int
        missed: Hole = Hole(first, first, at, at + 1)
        self._widen(cython.address(missed), hole)
        top: cython.int = max(missed.top - self.margin, 0)
        end: cython.int = min(missed.end + self.margin, self.bands)
        usual: cython.int = self.prices.shaft + self.prices.band * (end - top)
        eastwards: cython.int = (self._roll(usual * 3 // 2) - usual // 10) // self.span
        noise: cython.int = self._roll(usual // 6) + 1
        best: cython.int = NEVER
        chosen: cython.int = -1
        west: cython.int = self.strip * (first - self.span // 2 - 1)
        for x in range(max(west, 0), min(west + self.strip * (self.span + 3), self.dug.shape[0])):
            if self.reach[x, 0] <= first < self.reach[x, 2] and self._has_room(x, at):
                cell: Cell = self.cells[self.reach[x, 1], at]
                price: cython.int = self.dug[x, end] - self.dug[x, top]
                if price >= self.prices.forbidden:  # It would be cut short.
                    price = price % self.prices.forbidden + usual // 3
                if self.reach[x, 2] < missed.east:
                    price += self.prices.shaft + (missed.east - self.reach[x, 2]) * eastwards
                price += self._roll(noise)
                if price < best and self._allows(
                    cell.west if first < self.reach[x, 1] else cell.east
                ):
                    best, chosen = price, x
        return chosen

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def _widen(self, missed: cython.pointer[Hole], hole: Hole) -> cython.int:
        """From one band to those by it where the same shaft has work, and to their gaps' end."""
        step: cython.int
        at: cython.int = missed.top
        for step in range(-1, 2, 2):
            band: cython.int = at
            while max(hole.top, missed.top - 3) <= band < min(hole.end, missed.end + 3):
                stop: cython.int = self.gaps[band, 1]
                if self._is_wanted(band, self.gaps[band, 0], min(stop, missed.west + self.span)):
                    missed.top, missed.end = min(missed.top, band), max(missed.end, band + 1)
                    while self._is_wanted(band, missed.east, stop):
                        missed.east += 1
                band += step
        return 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def _refit(self, hole: Hole) -> cython.int:
        """Lengthens, shortens or drops each shaft that reaches into a hole, from either end."""
        start: cython.int = self._first_beside(hole.west)
        stop: cython.int = self._first_from(hole.east + self.span // 2)
        backwards: cython.bint = self._roll(2)
        while start < stop:
            number: cython.int = stop - 1 if backwards else start
            stays: cython.bint = True
            shaft: Shaft = self.shafts[number]
            if shaft.top <= hole.end and shaft.end >= hole.top:
                self._take_out(number)
                stays = self._fit(shaft, hole)
            if backwards or not stays:
                stop -= 1
            else:
                start += 1
        return 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def _fit(self, shaft: Shaft, hole: Hole) -> cython.int:
        """Puts in a shaft over the bands where it is worth most. Returns whether there are any.

        It comes with the bands for which `price` counts it so far.
        """
        band: cython.int
        top: cython.int = min(shaft.top, hole.top)
        end: cython.int = max(shaft.end, hole.end)
        self._find_gains(shaft, top, end)
        if shaft.top < shaft.end:
            self.price += self._worth(shaft)
        best: cython.int = 0
        running: cython.int = -NEVER
        since: cython.int = top
        margin: cython.int = self.margin
        dug: cython.p_const_int = cython.address(self.dug[shaft.x, 0])
        surface: cython.int = self.dug[shaft.x, self.surface[shaft.x]]
        for band in range(max(top, margin), min(end, self.bands - margin)):
            if dug[band + margin + 1] - dug[band - margin] >= self.prices.forbidden:
                running = -NEVER
            elif self.gains[band]:
                fresh: cython.int = starting(self.prices, dug[band - margin], surface)
                if fresh >= running:
                    running, since = fresh, band
                running += self.gains[band]
                worth: cython.int = running + ending(
                    self.prices, dug[since - margin], dug[band + margin + 1], surface
                )
                if worth > best:
                    best, shaft.top, shaft.end = worth, since, band + 1
        if best:
            self.price -= best
            self._insert(shaft)
        return best > 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=True)
    def _worth(self, shaft: Shaft) -> cython.int:
        """Its `gains`, less its price."""
        band: cython.int
        above: cython.int = self.dug[shaft.x, shaft.top - self.margin]
        surface: cython.int = self.dug[shaft.x, self.surface[shaft.x]]
        worth: cython.int = starting(self.prices, above, surface)
        for band in range(shaft.top, shaft.end):
            worth += self.gains[band]
        return worth + ending(
            self.prices, above, self.dug[shaft.x, shaft.end + self.margin], surface
        )

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def _find_gains(self, shaft: Shaft, top: cython.int, end: cython.int) -> cython.int:
        """What a shaft saves in misses and in solution, in each band."""
        band: cython.int
        self._find_neighbours(shaft, top, end)
        bands: cython.int = self.bands
        prices: Prices = self.prices
        for band in range(top, end):
            cells: cython.pointer[Cell] = cython.address(self.cells[0, band])
            gain: cython.int = 0
            if cells[shaft.west * bands].wanted != cells[shaft.east * bands].wanted:
                west: Side = self.to_the_west[band]
                east: Side = self.to_the_east[band]
                gain = price_between(cells, bands, west, east, prices)
                gain -= price_between(cells, bands, west, Side(shaft.line, shaft.west), prices)
                gain -= price_between(cells, bands, Side(shaft.line, shaft.east), east, prices)
            self.gains[band] = gain
        return 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def _find_neighbours(self, shaft: Shaft, top: cython.int, end: cython.int) -> cython.int:
        """Where a band has none, it gets one at the shaft's full reach that cleans nothing."""
        number: cython.int
        band: cython.int
        if top < 0 or end > self.bands:
            raise IndexError(top)
        west: cython.pointer[Side] = cython.address(self.to_the_west[0])
        east: cython.pointer[Side] = cython.address(self.to_the_east[0])
        for band in range(top, end):
            west[band], east[band] = Side(shaft.west, shaft.west), Side(shaft.east, shaft.east)
        place: cython.int = self._place_of(shaft)
        for number in range(self._first_from(shaft.line - self.span), place):
            other: Shaft = self.shafts[number]
            for band in range(max(other.top, top), min(other.end, end)):
                west[band] = Side(other.line, other.east)
        for number in range(self._first_from(shaft.line + self.span + 1) - 1, place - 1, -1):
            other = self.shafts[number]
            for band in range(max(other.top, top), min(other.end, end)):
                east[band] = Side(other.line, other.west)
        return 0

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(-1)
    def _is_wanted(self, band: cython.int, west: cython.int, east: cython.int) -> cython.bint:
        return west < east and self.cells[west, band].wanted != self.cells[east, band].wanted

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(-1)
    def _has_room(self, x: cython.int, band: cython.int) -> cython.bint:
        return self.margin <= band < self.bands - self.margin and self._allows(
            self.dug[x, band + self.margin + 1] - self.dug[x, band - self.margin]
        )

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def _allows(self, price: cython.int) -> cython.bint:
        return price < self.prices.forbidden

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def _first_beside(self, line: cython.int) -> cython.int:
        """The first shaft that may reach east of a line."""
        return self._first_from(line - self.span // 2)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def _first_from(self, line: cython.int) -> cython.int:
        low: cython.int = 0
        high: cython.int = self.count
        while low < high:
            middle: cython.int = (low + high) >> 1
            if self.shafts[middle].line < line:
                low = middle + 1
            else:
                high = middle
        return low

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def _place_of(self, shaft: Shaft) -> cython.int:
        place: cython.int = self._first_from(shaft.line)
        while place < self.count and (
            self.shafts[place].x < shaft.x
            or (self.shafts[place].x == shaft.x and self.shafts[place].top < shaft.top)
        ):
            place += 1
        return place

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def _insert(self, shaft: Shaft) -> cython.int:
        number: cython.int
        place: cython.int = self._place_of(shaft)
        for number in range(self.count, place, -1):
            self.shafts[number] = self.shafts[number - 1]
        self.shafts[place] = shaft
        self.count += 1
        return 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def _take_out(self, place: cython.int) -> cython.int:
        number: cython.int
        self.count -= 1
        for number in range(place, self.count):
            self.shafts[number] = self.shafts[number + 1]
        return 0

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def _roll(self, sides: cython.longlong) -> cython.longlong:
        """From 0 to below `sides`, the same on every machine."""
        self.dice = self.dice * DICE + 1
        return (self.dice >> 32) * sides >> 32
