"""The cheapest way to share out strips of columns among shafts, from west to east."""

from typing import Any

import cython

if not cython.compiled:
    raise ImportError("Terravane's kernels are not compiled. Install it with pip.")

import numpy as np

NOT_NEEDED = cython.declare(cython.int, 255)
NEVER = cython.declare(cython.longlong, 1 << 60)


@cython.cdivision(True)
def mark_needs(
    wanted: cython.const[cython.uchar][:, ::1],
    early: cython.const[cython.int][::1],
    late: cython.const[cython.int][::1],
    band_rows: cython.int,
    nearest: cython.uchar[:, :, ::1],
) -> None:
    """Fills `nearest[side, line, band]`: how many strips out is the first that needs the band."""
    strip: cython.int
    y: cython.int = 0
    top: cython.int
    bottom: cython.int
    out: cython.int
    side: cython.int
    line: cython.int
    band: cython.int
    rows: cython.int = wanted.shape[1]
    last: cython.int = nearest.shape[2] - 1
    nearest[:, :, :] = NOT_NEEDED
    for strip in range(wanted.shape[0]):
        y = 0
        while y < rows:
            if not wanted[strip, y]:
                y += 1
                continue
            top = bottom = y
            while y < rows and y <= bottom + band_rows:
                if wanted[strip, y]:
                    bottom = y
                y += 1
            for out in range(early.shape[0]):
                for side in range(2):
                    line = strip - out if side else strip + out + 1
                    if 0 <= line < nearest.shape[1]:
                        for band in range(
                            min(max(top - early[out], 0) // band_rows, last),
                            min((bottom + late[out]) // band_rows, last) + 1,
                        ):
                            nearest[side, line, band] = min(nearest[side, line, band], out + 1)


@cython.cclass
class Sharing:
    """`best[n]` is the price of serving every strip west of line n.

    `choice[n]` is the column of the last shaft for that, or -1, and the line where its share began.
    `digging[x, band]` and `spraying[side, line, band]` are prices, and `surface[x]` is a band.
    `prices` are of a shaft, of a tunnel to one, and of a band that is needed but forbidden.
    """

    nearest: cython.const[cython.uchar][:, :, ::1]
    occupied: cython.const[cython.uchar][::1]
    digging: cython.const[cython.ushort][:, ::1]
    spraying: cython.const[cython.ushort][:, :, ::1]
    surface: cython.const[cython.int][::1]
    strip: cython.int
    reach: cython.int
    shaft: cython.int
    tunnel: cython.int
    miss: cython.int

    best: cython.longlong[::1]
    choice: cython.int[:, ::1]
    # Of the line in hand: what its shafts cost down to each band, what each side costs by the
    # strips that it serves, and its stretches of bands with the same needs.
    dug: cython.int[:, ::1]
    sprayed: cython.int[:, ::1]
    stretches: cython.int[:, ::1]
    edges: cython.int[::1]

    def __init__(
        self,
        nearest: Any,
        occupied: Any,
        digging: Any,
        spraying: Any,
        surface: Any,
        strip: int,
        reach: int,
        prices: tuple[int, int, int],
    ) -> None:
        self.nearest, self.occupied, self.surface = nearest, occupied, surface
        self.digging, self.spraying = digging, spraying
        self.strip, self.reach = strip, reach
        self.shaft, self.tunnel, self.miss = prices
        _, lines, bands = nearest.shape
        self.best = np.full(lines, NEVER, np.longlong)
        self.choice = np.full((lines, 2), -1, np.intc)
        self.dug = np.zeros((strip, bands + 1), np.intc)
        self.sprayed = np.zeros((2, NOT_NEEDED + 1), np.intc)
        self.stretches = np.zeros((bands + 1, 3), np.intc)
        self.edges = np.zeros(bands + 2, np.intc)

    def shares(self) -> list[tuple[int, int, int]]:
        """Each shaft's column, and the lines between which it serves."""
        line: cython.int
        self.best[0] = 0
        for line in range(self.best.shape[0]):
            if line and not self.occupied[line - 1] and self.best[line - 1] <= self.best[line]:
                self.best[line] = self.best[line - 1]
                self.choice[line, 0], self.choice[line, 1] = -1, line - 1
            self._try_shafts_at(line)
        found = []
        line = self.best.shape[0] - 1
        while line > 0:
            if self.choice[line, 0] >= 0:
                found.append((self.choice[line, 0], self.choice[line, 1], line))
            line = self.choice[line, 1]
        return found[::-1]

    @cython.cfunc
    def _try_shafts_at(self, line: cython.int) -> cython.void:
        west: cython.int
        east: cython.int
        place: cython.int
        x: cython.int
        edges: cython.int
        before: cython.longlong
        price: cython.longlong
        first: cython.int = self.strip * line - self.strip // 2 - 1
        most: cython.int = (self.reach + self.strip // 2) // self.strip
        stretches: cython.int = self._prepare(line, first, most)
        if not stretches:
            return
        # A share that ends in an empty strip is no better than a narrower one.
        for west in range(min(most, line) + 1):
            if west and not self.occupied[line - west]:
                continue
            for east in range(0 if west else 1, min(most, self.occupied.shape[0] - line) + 1):
                if east and not self.occupied[line + east - 1]:
                    continue
                before = self.best[line - west] + self.sprayed[0, west] + self.sprayed[1, east]
                if before + self.shaft >= self.best[line + east]:
                    continue
                edges = self._find_edges(stretches, west, east)
                for place in range(self.strip):
                    x = first + place
                    if (
                        0 <= x < self.digging.shape[0]
                        and x + 1 - self.strip * (line - west) <= self.reach
                        and self.strip * (line + east) - x - 1 <= self.reach
                    ):
                        price = before + self._price_of_digging(place, self.surface[x], edges)
                        if price < self.best[line + east]:
                            self.best[line + east] = price
                            self.choice[line + east, 0] = x
                            self.choice[line + east, 1] = line - west

    @cython.cfunc
    def _prepare(self, line: cython.int, first: cython.int, most: cython.int) -> cython.int:
        """Returns the number of stretches, of which the last is an empty one after the end."""
        band: cython.int
        place: cython.int
        side: cython.int
        west: cython.int = NOT_NEEDED
        east: cython.int = NOT_NEEDED
        count: cython.int = 0
        bands: cython.int = self.nearest.shape[2]
        for band in range(bands):
            if self.nearest[0, line, band] != west or self.nearest[1, line, band] != east:
                west, east = self.nearest[0, line, band], self.nearest[1, line, band]
                self._set_stretch(count, band, west, east)
                count += 1
        if not count:
            return 0
        self._set_stretch(count, bands, NOT_NEEDED, NOT_NEEDED)
        for side in range(2):
            self.sprayed[side, :] = 0
            for band in range(bands):
                place = self.nearest[side, line, band]
                self.sprayed[side, place] += min(self.spraying[side, line, band], self.miss)
            for place in range(most):
                self.sprayed[side, place + 1] += self.sprayed[side, place]
        for place in range(max(-first, 0), min(self.strip, self.digging.shape[0] - first)):
            for band in range(bands):
                self.dug[place, band + 1] = self.dug[place, band] + min(
                    self.digging[first + place, band], self.miss
                )
        return count + 1

    @cython.cfunc
    def _set_stretch(
        self, number: cython.int, band: cython.int, west: cython.int, east: cython.int
    ) -> cython.void:
        self.stretches[number, 0] = band
        self.stretches[number, 1], self.stretches[number, 2] = west, east

    @cython.cfunc
    def _find_edges(self, stretches: cython.int, west: cython.int, east: cython.int) -> cython.int:
        """Lists the bands at which a share starts and stops needing a shaft, in turn."""
        number: cython.int
        needed: cython.int
        count: cython.int = 0
        for number in range(stretches):
            needed = (self.stretches[number, 1] <= west) | (self.stretches[number, 2] <= east)
            if needed != count & 1:
                self.edges[count] = self.stretches[number, 0]
                count += 1
        return count

    @cython.cfunc
    def _price_of_digging(
        self, place: cython.int, surface: cython.int, edges: cython.int
    ) -> cython.int:
        """Each stretch is reached from above, or else is a shaft of its own with a tunnel to it."""
        number: cython.int
        top: cython.int
        price: cython.int = self.shaft
        reached: cython.int = self.dug[place, surface]
        limit: cython.int = self.tunnel
        for number in range(0, edges, 2):
            top = self.dug[place, self.edges[number]]
            price += min(max(top - reached, 0), limit)
            reached = self.dug[place, self.edges[number + 1]]
            price += reached - top
            limit = self.tunnel + self.shaft
        return price
