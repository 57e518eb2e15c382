"""The tiles that the spread works on, and the clock of the processes that change them.

The game updates tiles drawn at random, so each tile's updates are a Poisson process. A `Process`
therefore draws only among the tiles that it has queued, at the same rate for each.

Drawn across a whole world, those tiles are seldom in the processor's cache. So time passes in one
plot of ground after another, in rounds too short for anything to get far across a plot's border.
"""

import cython

if not cython.compiled:
    raise ImportError("Terravane's kernels are not compiled. Install it with pip.")

import math
from typing import Any

import numpy as np
from cython.cimports.libc.math import INFINITY, ceil
from cython.cimports.libc.math import log as logarithm
from cython.cimports.terravane.game.random_kernel import GameRandom, draw_below, draw_fraction

from terravane.spread import cells as cell_format
from terravane.spread.cells import Flag, Trait, UpdateZone

CLEANSING_REACH = cython.declare(cython.int, cell_format.CLEANSING_REACH)
ONE = cython.declare(cython.uint, 1)
UPPER = cython.declare(cython.int, UpdateZone.UPPER)
LOWER = cython.declare(cython.int, UpdateZone.LOWER)
NEITHER = cython.declare(cython.int, UpdateZone.NEITHER)
ACTUATED = cython.declare(cython.int, Flag.ACTUATED)
OPEN = cython.declare(cython.int, Trait.OPEN)
FALLS = cython.declare(cython.uint, Trait.FALLS)
SUNFLOWER = cython.declare(cython.int, Trait.SUNFLOWER)
CHLOROPHYTE = cython.declare(cython.int, Trait.CHLOROPHYTE)

# In the time between two updates of a tile, the processes take turns this often in its plot,
_TURNS_PER_UPDATE = cython.declare(cython.int, 32)
# and the plots this often, going by the slow band.
_ROUNDS_PER_UPDATE = 4
_PLOT_SHIFT = cython.declare(cython.int, 8)  # A plot is 256 columns wide.


@cython.final
@cython.cclass
class CellGrid:
    """Cells and the questions that the rules ask about them. Changes `strips` in place."""

    def __init__(self, strips: Any, height: int, rules: Any) -> None:
        self.strips = strips
        self.width, self.height = strips.shape[1], height
        self.edge, self.outside = cell_format.EDGE, cell_format.Kinds.OTHER_SOLID
        self.traits = rules.traits
        if strips.shape[2] != 32 or 32 * len(strips) < height or len(rules.traits) != 256:
            raise ValueError("The strips must hold every row, 32 each, and the traits 256 kinds.")
        # `cell` and `has` are most of the work, and check their own bounds.
        self.cells = cython.address(self.strips[0, 0, 0]) if strips.size else cython.NULL
        self.by_kind = cython.address(self.traits[0])
        self.reach = rules.tables.spread.reach
        self.sunflower_reach = rules.sunflower_reach
        self.chlorophyte_first, self.chlorophyte_last = rules.chlorophyte_window
        # For each 8 x 8 tiles, whether a sunflower or Chlorophyte is near enough to look for.
        self.guarded = np.zeros((self.width // 8 + 1, self.height // 8 + 1), np.uint8)
        self.log = np.empty((1024, 5), np.int32)
        self.plots = 2 + (self.width >> _PLOT_SHIFT)

    def set_rates(self, rates: Any) -> None:
        """Takes the updates a day by `[zone, y]`. The rows form a fast band and a slow one."""
        self.rates = rates
        totals = rates.sum(axis=0)
        if not self.band_split:  # Queued tiles stay in their band.
            self.band_split = int(np.flatnonzero(totals == totals.max()).max()) + 1 + self.reach
        self.band_rates[0] = totals.max()
        self.band_rates[1] = totals[self.band_split - self.reach :].max(initial=0)

    def start(self, processes: list[Any]) -> None:
        """Surveys the cells, and shows each process those that it takes an interest in."""
        process: Process
        interests: cython.uint = SUNFLOWER | CHLOROPHYTE
        traits: cython.uint
        below: cython.int
        strip: cython.int
        x: cython.int
        y: cython.int
        for process in processes:
            process.following, self.first_process = self.first_process, process
            interests |= process.meets
        strips: cython.ushort[:, :, ::1] = self.strips
        by_kind: cython.p_uint = self.by_kind
        cells: cython.p_ushort
        for strip in range(strips.shape[0]):
            for x in range(strips.shape[1]):
                cells = cython.address(strips[strip, x, 0])
                for y in range(32):
                    traits = by_kind[cells[y] & 255]
                    if not traits & interests:
                        continue
                    # Nearly all sand lies on a block, where it is of no more interest than stone.
                    if traits & FALLS and y < 31:
                        below = cells[y + 1]
                        if not (by_kind[below & 255] & OPEN or below & ACTUATED):
                            traits &= ~FALLS
                    if traits & interests:
                        self._introduce(x, 32 * strip + y, traits)

    def _introduce(self, x: cython.int, y: cython.int, traits: cython.uint) -> cython.void:
        if traits & (SUNFLOWER | CHLOROPHYTE):
            self._guard(x, y)
        process: Process = self.first_process
        while process is not None:
            if traits & process.meets:
                process.meet(x, y)
            process = process.following

    def advance(self, days: float) -> Any:
        """Lets time pass. Returns a row for each change: x, y, old kind, new kind, parent."""
        rounds: cython.int = max(math.ceil(days * self.band_rates[1] * _ROUNDS_PER_UPDATE), 1)
        plot: cython.int
        self.logged = 0
        for _ in range(rounds):
            for plot in range(self.plots):
                self._advance_plot(plot, days / rounds * self.band_rates[plot > 0])
        return np.array(self.log[: self.logged])

    def _advance_plot(self, plot: cython.int, updates: cython.double) -> cython.void:
        process: Process
        turns: cython.int = cython.cast(cython.int, ceil(updates * _TURNS_PER_UPDATE))
        for _ in range(turns):
            process = self.first_process
            while process is not None:
                process.run(plot, updates / turns)
                process = process.following

    def plot_of(self, x: cython.int, y: cython.int) -> cython.int:
        """The fast band is thin, and is one plot. The slow one is cut into upright slices."""
        return 0 if y < self.band_split else 1 + (x >> _PLOT_SHIFT)

    def stop(self) -> None:
        """Lets go of the processes, which hold on to the ground and to each other."""
        process: Process
        while self.first_process is not None:
            process = self.first_process
            self.first_process, process.following = process.following, None

    def count(
        self, x: cython.int, y: cython.int, first: cython.int, last: cython.int, traits: cython.int
    ) -> cython.int:
        """The cells with any of these traits, from `first` to `last` away in both directions."""
        found: cython.int = 0
        column: cython.int
        row: cython.int
        for column in range(max(x + first, 0), min(x + last + 1, self.width)):
            for row in range(max(y + first, 0), min(y + last + 1, self.height)):
                found += self.has(column, row, traits)
        return found

    def under_sunflower(self, x: cython.int, y: cython.int) -> cython.bint:
        """Whether a sunflower keeps the Hardmode spread off a tile."""
        if not self.guarded[x >> 3, y >> 3] & 1:
            return False
        if self.sunflower_reach == 0:
            return self.has(x, y - 1, SUNFLOWER)
        return self.count(x, y, -self.sunflower_reach, self.sunflower_reach, SUNFLOWER) > 0

    def chlorophyte_near(self, x: cython.int, y: cython.int) -> cython.int:
        if not self.guarded[x >> 3, y >> 3] & 2:
            return 0
        return self.count(x, y, self.chlorophyte_first, self.chlorophyte_last, CHLOROPHYTE)

    def change(
        self, x: cython.int, y: cython.int, kind: cython.int, parent: cython.int
    ) -> cython.void:
        """`parent` is which of the 3 x 3 tiles grew onto this one, column by column, or -1."""
        old: cython.int = self.cell(x, y) & 255
        self.strips[y >> 5, x, y & 31] += kind - old
        if self.logged == self.log.shape[0]:
            self.log = np.concatenate([self.log, self.log])
        self.log[self.logged, 0], self.log[self.logged, 1] = x, y
        self.log[self.logged, 2], self.log[self.logged, 3] = old, kind
        self.log[self.logged, 4] = parent
        self.logged += 1
        if self.traits[kind] & CHLOROPHYTE:
            self._guard(x, y)
        traits: cython.uint = self.traits[old] | self.traits[kind]
        process: Process = self.first_process
        while process is not None:
            if traits & process.notices:
                process.notice(x, y, old)
            process = process.following

    def _guard(self, x: cython.int, y: cython.int) -> cython.void:
        guard: cython.int = 1 if self.has(x, y, SUNFLOWER) else 2
        reach: cython.int = self.sunflower_reach + 1
        if guard == 2:
            reach = max(-self.chlorophyte_first, CLEANSING_REACH)
        column: cython.int
        row: cython.int
        for column in range(max(x - reach, 0) >> 3, (min(x + reach, self.width) >> 3) + 1):
            for row in range(max(y - reach, 0) >> 3, (min(y + reach, self.height) >> 3) + 1):
                self.guarded[column, row] |= guard


@cython.cclass
class Process:
    """One of the things that an update does, and the tiles where it may still do it.

    It hears of cells with one of the traits in `meets` at the start, and in `notices` on a change.
    """

    def __init__(self, ground: CellGrid, seed: int, meets: int, notices: int) -> None:
        self.ground = ground
        self.dice = GameRandom(seed)
        self.meets, self.notices = meets, notices
        self.pace = 1.0  # The share of a tile's updates that it gets.
        self.at_once = False  # Whether all that is queued, in any plot, happens in its next turn.
        self.waiting = np.empty((ground.plots, 256, 2), np.int32)  # [plot, place in queue, x or y]
        self.sizes = np.zeros(ground.plots, np.int32)
        self.queued = np.zeros((ground.strips.shape[0], ground.width), np.uint32)  # A bit a tile.

    def queue(self, x: cython.int, y: cython.int) -> cython.bint:
        """Whether the tile was added: one that waits already, or is never updated, is not."""
        if not self.ground.is_updated(x, y) or self.queued[y >> 5, x] >> (y & 31) & 1:
            return False
        self.queued[y >> 5, x] |= ONE << (y & 31)
        plot: cython.int = 0 if self.at_once else self.ground.plot_of(x, y)
        size: cython.int = self.sizes[plot]
        if size == self.waiting.shape[1]:
            self.waiting = np.concatenate([self.waiting, self.waiting], axis=1)
        self.waiting[plot, size, 0], self.waiting[plot, size, 1] = x, y
        self.sizes[plot] += 1
        return True

    def draw_zone(self, band: cython.int, y: cython.int) -> cython.int:
        """Which update a draw in this band is for a tile in row `y`: none, if its row is slower."""
        drawn: cython.double = draw_fraction(self.dice) * self.ground.band_rates[band]
        drawn -= self.ground.rates[UPPER, y]
        if drawn < 0:
            return UPPER
        return LOWER if drawn < self.ground.rates[LOWER, y] else NEITHER

    @cython.cdivision(True)
    def run(self, plot: cython.int, updates: cython.double) -> cython.void:
        """Lets the time pass in which each tile of a plot is updated so often."""
        place: cython.int
        x: cython.int
        y: cython.int
        left: cython.double = updates * self.pace
        if self.at_once:
            plot, left = 0, INFINITY
        size: cython.p_int = cython.address(self.sizes[plot])
        while size[0] > 0:
            left += logarithm(1.0 - draw_fraction(self.dice)) / size[0]
            if left <= 0:
                break
            place = draw_below(self.dice, size[0])
            x, y = self.waiting[plot, place, 0], self.waiting[plot, place, 1]
            if not self.act(x, y, plot > 0):
                self.queued[y >> 5, x] &= ~(ONE << (y & 31))
                size[0] -= 1
                self.waiting[plot, place, 0] = self.waiting[plot, size[0], 0]
                self.waiting[plot, place, 1] = self.waiting[plot, size[0], 1]

    def meet(self, x: cython.int, y: cython.int) -> cython.void:
        """Hears of a cell at the start. Those above it and left of it have been met."""
        self.queue(x, y)

    def notice(self, x: cython.int, y: cython.int, old: cython.int) -> cython.void:
        """Hears that a cell was of the kind `old` until now."""
        self.queue(x, y)

    def act(self, x: cython.int, y: cython.int, band: cython.int) -> cython.bint:
        """Handles a draw of a queued tile, and says whether it stays in the queue."""
        raise NotImplementedError
