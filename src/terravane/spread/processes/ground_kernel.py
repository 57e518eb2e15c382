"""The tiles that the spread works on, and the clock of the processes that change them.

The game updates tiles drawn at random, so each tile's updates are a Poisson process. A `Process`
therefore draws only among the tiles that it has queued, at the same rate for each.

Drawn across a whole world, those tiles are seldom in the processor's cache. So time passes in one
plot of ground after another, in rounds too short for anything to get far across a plot's border.
"""

import cython

if not cython.compiled:
    raise ImportError("Terravane's kernels are not compiled. Install it with pip.")

from typing import Any

import numpy as np
from cython.cimports.libc.math import ceil
from cython.cimports.libc.stdlib import calloc, free, realloc
from cython.cimports.terravane.spread.processes.tile_set_kernel import Spot, TileSet
from cython.cimports.terravane.world.bits import lowest_bit

from terravane.cores import in_halves, on_both_cores
from terravane.spread import cells as cell_format
from terravane.spread.cells import Trait

CLEANSING_REACH = cython.declare(cython.int, cell_format.CLEANSING_REACH)
SUNFLOWER = cython.declare(cython.int, Trait.SUNFLOWER)
CHLOROPHYTE = cython.declare(cython.int, Trait.CHLOROPHYTE)

# In the time between two updates of a tile, the processes take turns this often in its plot,
_TURNS_PER_UPDATE = cython.declare(cython.int, 32)
# and the plots this often, going by the slow band.
_ROUNDS_PER_UPDATE = cython.declare(cython.int, 4)
_PLOT_SHIFT = cython.declare(cython.int, 8)  # A plot is 256 columns wide.
_AGES = cython.declare(cython.double, 1e15)  # Updates.


def _exponential_waits(count: int) -> list[float]:
    """The mean of each of so many equally likely parts of the exponential distribution."""
    survival = np.arange(1, count + 1) / count
    return list(count * np.diff(survival * (1 - np.log(survival)), prepend=0))


# To pick one is much faster than a logarithm. As floats they are the same on every machine.
_WAITS = cython.declare(cython.float[1024], _exponential_waits(1024))


@cython.cfunc
@cython.nogil
def _resized(memory: cython.p_void, size: cython.size_t) -> cython.p_void:
    memory = realloc(memory, size)
    if not memory:
        raise MemoryError
    return memory


@cython.final
@cython.cclass
class Dice:
    """SplitMix64. Each process has its own, so that leaving one out does not disturb the others."""

    def __init__(self, seed: int) -> None:
        self.state = seed
        self.state = self.roll()


@cython.final
@cython.cclass
class CellGrid:
    """Cells and the questions that the rules ask about them. Changes `strips` in place."""

    def __init__(self, strips: Any, height: int, rules: Any) -> None:
        if strips.shape[2] != 32 or 32 * len(strips) < height:
            raise ValueError("The strips must hold every row, 32 each.")
        self.strips = strips
        # `cell` and `has` are most of the work, and check their own bounds.
        self.cells = cython.address(self.strips[0, 0, 0]) if strips.size else cython.NULL
        self.width, self.height = strips.shape[1], height
        self.edge, self.outside = cell_format.EDGE, cell_format.Kinds.OTHER_SOLID
        self.traits = rules.traits.tolist()
        self.reach = rules.tables.spread.reach
        self.sunflower_reach = rules.sunflower_reach
        self.chlorophyte_first, self.chlorophyte_last = rules.chlorophyte_window
        self.summary = np.zeros(strips.shape[:2], np.uint32)  # Every trait that was in a column.
        self.guarded = np.zeros((self.width // 8 + 1, self.height // 8 + 1), np.uint8)
        self.changed = TileSet(self.width, self.height)

        # The rows form a fast band, which is thin and is plot 0, and a slow one in upright slices.
        self.rates = rates = np.array([rules.rates(), rules.rates(raining=True)])
        self.days_of_rain = rules.days_of_rain
        totals = rates.sum(axis=1)
        slow_from = int(np.flatnonzero(totals[0] == totals[0].max()).max()) + 1
        self.band_split = slow_from + self.reach
        self.band_rates = [[each.max(), each[slow_from:].max(initial=0)] for each in totals]
        self.plots = 2 + (self.width >> _PLOT_SHIFT)

    def __dealloc__(self) -> None:
        free(self.log)

    def start(self, processes: list[Any]) -> None:
        """Shows each process the cells that it takes an interest in. They take turns in order."""
        if len(processes) > 8:
            raise ValueError("The ground has room for 8 processes.")
        self.processes = processes
        for process in processes:
            self.listeners[self.listening] = cython.cast(cython.p_void, process)
            self.listening += 1
        in_halves(self._summarise, self.width, self.height)
        self._find_guards()
        on_both_cores(Process.look_around, processes)

    def _summarise(self, columns: slice) -> None:
        left: cython.int = columns.start
        right: cython.int = columns.stop
        strip: cython.int
        x: cython.int
        row: cython.int
        with cython.nogil:
            for strip in range(self.strips.shape[0]):
                for x in range(left, right):
                    cells: cython.p_ushort = cython.address(self.strips[strip, x, 0])
                    traits: cython.uint = 0
                    for row in range(32):
                        traits |= self.traits[cells[row] & 255]
                    self.summary[strip, x] = traits

    def _find_guards(self) -> None:
        strip: cython.int
        x: cython.int
        y: cython.int
        with cython.nogil:
            for strip in range(self.summary.shape[0]):
                for x in range(self.width):
                    if self.summary[strip, x] & (SUNFLOWER | CHLOROPHYTE):
                        for y in range(32 * strip, 32 * strip + 32):
                            if self.has(x, y, SUNFLOWER | CHLOROPHYTE):
                                self._guard(x, y)

    def advance(self, days: cython.double, steps: cython.uchar) -> Any:
        """Lets so many days pass, `steps` times over. Returns the changes, as `cells.CHANGE`."""
        rainy: cython.double
        step: cython.int
        self.logged = 0
        with cython.nogil:
            for step in range(steps):
                self.step = step
                rainy = min(days, self.days_of_rain)
                self.days_of_rain -= rainy
                self.raining = True
                self._pass(rainy)
                self.raining = False
                self._pass(days - rainy)
        log: bytes = cython.cast(cython.p_char, self.log)[: self.logged * cython.sizeof(Change)]
        return np.frombuffer(log, cell_format.CHANGE)

    @cython.cdivision(True)
    def _pass(self, days: cython.double) -> Done:
        rates: cython.p_double = self.band_rates[self.raining]
        rounds: cython.int = max(
            cython.cast(cython.int, ceil(days * rates[1] * _ROUNDS_PER_UPDATE)), 1
        )
        _round: cython.int
        plot: cython.int
        _turn: cython.int
        number: cython.int
        for _round in range(rounds):
            for plot in range(self.plots):
                updates: cython.double = days / rounds * rates[plot > 0]
                turns: cython.int = cython.cast(cython.int, ceil(updates * _TURNS_PER_UPDATE))
                for _turn in range(turns):
                    for number in range(self.listening):
                        cython.cast(Process, self.listeners[number]).run(plot, updates / turns)

    def stop(self) -> None:
        """Lets go of the processes, which hold on to the ground."""
        self.listening, self.processes = 0, []

    def rows_with(self, strip: cython.int, x: cython.int, traits: cython.uint) -> cython.uint:
        """A bit for each row of a strip, set where a column has any of these traits."""
        rows: cython.uint = 0
        row: cython.int
        if self.holds(x, 32 * strip):
            cells: cython.p_ushort = self.cells + self.place_of(x, 32 * strip)
            for row in range(32):
                rows |= cython.cast(cython.uint, self.traits[cells[row] & 255] & traits != 0) << row
        return rows

    def count(
        self, x: cython.int, y: cython.int, first: cython.int, last: cython.int, traits: cython.int
    ) -> cython.int:
        """The cells with any of these traits, from `first` to `last` away in both directions."""
        found: cython.int = 0
        column: cython.int
        row: cython.int
        for row in range(max(y + first, 0), min(y + last + 1, self.height)):
            for column in range(max(x + first, 0), min(x + last + 1, self.width)):
                found += self.traits[self.cells[self.place_of(column, row)] & 255] & traits != 0
        return found

    def under_sunflower(self, x: cython.int, y: cython.int) -> cython.bint:
        """Whether a sunflower keeps the Hardmode spread off a tile."""
        if not self.guarded[x >> 3, y >> 3] & NEAR_SUNFLOWER:
            return False
        if self.sunflower_reach == 0:
            return self.has(x, y - 1, SUNFLOWER)
        return self.count(x, y, -self.sunflower_reach, self.sunflower_reach, SUNFLOWER) > 0

    def chlorophyte_near(self, x: cython.int, y: cython.int) -> cython.int:
        if not self.guarded[x >> 3, y >> 3] & NEAR_CHLOROPHYTE:
            return 0
        return self.count(x, y, self.chlorophyte_first, self.chlorophyte_last, CHLOROPHYTE)

    def change(self, x: cython.int, y: cython.int, kind: cython.int, parent: cython.int) -> Done:
        """`parent` is which of the 3 x 3 tiles grew onto this one, column by column, or -1."""
        if not self.holds(x, y):
            raise IndexError("The spread has left the world.")
        old: cython.int = self.kind(x, y)
        self.cells[self.place_of(x, y)] += kind - old
        self.changed.add(x, y)
        if self.logged == self.log_room:
            room: cython.Py_ssize_t = 2 * self.logged + 1024
            log: cython.p_void = _resized(self.log, room * cython.sizeof(Change))
            self.log, self.log_room = cython.cast(cython.pointer[Change], log), room
        self.log[self.logged] = Change(x, y, old, kind, parent, self.step)
        self.logged += 1
        if self.traits[kind] & CHLOROPHYTE:
            self._guard(x, y)
        traits: cython.uint = self.traits[old] | self.traits[kind]
        number: cython.int
        for number in range(self.listening):
            if traits & cython.cast(Process, self.listeners[number]).notices:
                cython.cast(Process, self.listeners[number]).notice(x, y, old, kind)

    def _guard(self, x: cython.int, y: cython.int) -> Done:
        guard: cython.int = NEAR_CHLOROPHYTE
        reach: cython.int = max(-self.chlorophyte_first, CLEANSING_REACH)
        column: cython.int
        row: cython.int
        if self.has(x, y, SUNFLOWER):
            guard, reach = NEAR_SUNFLOWER, self.sunflower_reach + 1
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
        self.dice = Dice(seed)
        self.meets, self.notices = meets, notices
        self.pace = 1.0  # The share of a tile's updates that it gets.
        self.at_once = False  # Whether all that is queued, in any plot, happens in its next turn.
        self.queued = TileSet(ground.width, ground.height)
        self.queues = cython.cast(cython.pointer[Queue], calloc(ground.plots, cython.sizeof(Queue)))
        if not self.queues:
            raise MemoryError
        self.plots = ground.plots
        for plot in range(self.plots):
            self.queues[plot].wait = _WAITS[self.dice.below(1024)]

    def __dealloc__(self) -> None:
        for plot in range(self.plots):
            free(self.queues[plot].tiles)
        free(self.queues)

    def queue(self, x: cython.int, y: cython.int) -> Done:
        """Adds a tile, unless it waits already or is never updated."""
        if self.ground.is_updated(x, y):
            self.queue_anywhere(x, y)

    def queue_anywhere(self, x: cython.int, y: cython.int) -> Done:
        if self.ground.holds(x, y) and self.queued.add(x, y):
            self._append(x, y)

    def _append(self, x: cython.int, y: cython.int) -> Done:
        queue: cython.pointer[Queue] = self.queues
        if y >= self.ground.band_split and not self.at_once:
            queue += 1 + (x >> _PLOT_SHIFT)
        if queue.size == queue.room:
            room: cython.Py_ssize_t = 2 * queue.size + 64
            tiles: cython.p_void = _resized(queue.tiles, room * cython.sizeof(Spot))
            queue.tiles, queue.room = cython.cast(cython.pointer[Spot], tiles), room
        queue.tiles[queue.size] = Spot(x, y)
        queue.size += 1

    @cython.cdivision(True)
    def run(self, plot: cython.int, updates: cython.double) -> Done:
        """Lets the time pass in which each tile of a plot is updated so often."""
        queue: cython.pointer[Queue] = self.queues + (0 if self.at_once else plot)
        left: cython.double = _AGES if self.at_once else updates * self.pace
        while queue.wait < left * queue.size:
            left -= queue.wait / queue.size
            bits: cython.ulonglong = self.dice.roll()
            queue.wait = _WAITS[bits & 1023]
            place: cython.Py_ssize_t = (bits >> 32) * queue.size >> 32
            tile: Spot = queue.tiles[place]
            if not self.act(tile.x, tile.y, plot > 0):
                self.queued.discard(tile.x, tile.y)
                queue.size -= 1
                queue.tiles[place] = queue.tiles[queue.size]
        queue.wait -= left * queue.size

    def look_around(self) -> None:
        """Meets the cells at the start. It changes none, so processes can do this together."""
        with cython.nogil:
            self.survey()

    def survey(self) -> Done:
        strip: cython.int
        x: cython.int
        for strip in range(self.ground.summary.shape[0]):
            for x in range(self.ground.width):
                if self.ground.summary[strip, x] & self.meets:
                    self.meet_column(strip, x)

    def meet_column(self, strip: cython.int, x: cython.int) -> Done:
        self.meet_rows(strip, x, self.ground.rows_with(strip, x, self.meets))

    def meet_rows(self, strip: cython.int, x: cython.int, rows: cython.uint) -> Done:
        while rows:
            self.meet(x, 32 * strip + lowest_bit(rows))
            rows &= rows - 1

    def meet(self, x: cython.int, y: cython.int) -> Done:
        """Hears of a cell at the start."""
        self.queue(x, y)

    def notice(self, x: cython.int, y: cython.int, old: cython.int, kind: cython.int) -> Done:
        """Hears that a cell has changed from one kind to another."""
        self.meet(x, y)

    def act(self, x: cython.int, y: cython.int, band: cython.int) -> cython.bint:
        """Handles a draw of a queued tile, and says whether it stays in the queue."""
        raise NotImplementedError
