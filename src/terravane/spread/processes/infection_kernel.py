"""The Hardmode spread: a source converts a tile within its reach.

Most of a source's picks hit nothing, so the draws are made from the other end: each tile that can
be taken picks one of those around it, and is attacked if that is a source. Every pair of tiles
meets exactly as often as in the game, and a tile leaves the queue as soon as it is converted.
"""

import cython

if not cython.compiled:
    raise ImportError("Terravane's kernels are not compiled. Install it with pip.")

from typing import Any

from cython.cimports.terravane.game.random_kernel import draw_below, draw_fraction
from cython.cimports.terravane.spread.processes.ground_kernel import CellGrid, Process

from terravane.spread.cells import Flag, Trait, UpdateZone

UPPER = cython.declare(cython.int, UpdateZone.UPPER)
NEITHER = cython.declare(cython.int, UpdateZone.NEITHER)
ACTUATED = cython.declare(cython.int, Flag.ACTUATED)
SOAKED = cython.declare(cython.int, Flag.SOAKED)
SOURCE = cython.declare(cython.int, Trait.SOURCE)
EVIL = cython.declare(cython.int, Trait.EVIL)
TAKEN = cython.declare(cython.int, Trait.TAKEN)
CHLOROPHYTE = cython.declare(cython.int, Trait.CHLOROPHYTE)


@cython.final
@cython.cclass
class Conversion(Process):
    conversions: cython.uchar[:, ::1]
    cleansing: cython.uchar[::1]
    stopped: cython.double[::1]
    repeat_chance: cython.double
    stops_cleanse: cython.bint

    def __init__(self, ground: CellGrid, seed: int, rules: Any) -> None:
        Process.__init__(self, ground, seed, SOURCE | CHLOROPHYTE, SOURCE | CHLOROPHYTE | TAKEN)
        self.pace = rules.pace
        self.conversions = rules.conversions
        self.cleansing = rules.cleansing
        self.stopped = rules.stopped_by_chlorophyte
        self.repeat_chance = rules.tables.spread.repeat_chance
        self.stops_cleanse = rules.remix

    @cython.cfunc
    def meet(self, x: cython.int, y: cython.int) -> cython.void:
        traits: cython.uint = self.ground.traits[self.ground.cell(x, y) & 255]
        if traits & SOURCE:
            self._queue_victims(x, y, traits & SOURCE, False)
        elif traits & CHLOROPHYTE:
            self._queue_cleansable(x, y, -self.ground.chlorophyte_first)

    @cython.cfunc
    def notice(self, x: cython.int, y: cython.int, old: cython.int) -> cython.void:
        traits: cython.uint = self.ground.traits[self.ground.cell(x, y) & 255]
        reach: cython.int = self.ground.reach
        if traits & SOURCE:
            self._queue_victims(x, y, traits & SOURCE, True)
            self._queue_cleansable(x, y, 0)
        elif traits & CHLOROPHYTE:
            self._queue_cleansable(x, y, -self.ground.chlorophyte_first)
        elif traits & TAKEN and self.ground.count(x, y, -reach, reach, (traits & TAKEN) >> 3):
            self.queue(x, y)

    @cython.cfunc
    @cython.cdivision(True)
    def act(self, x: cython.int, y: cython.int, band: cython.int) -> cython.bint:
        if not self._is_at_stake(x, y):
            return False
        reach: cython.int = self.ground.reach
        span: cython.int = 2 * reach + 1
        pick: cython.int = draw_below(self.dice, span * span)
        from_x: cython.int = x + pick // span - reach
        from_y: cython.int = y + pick % span - reach
        cell: cython.int = self.ground.cell(from_x, from_y)
        side: cython.int = self.ground.traits[cell & 255] & SOURCE
        if not side or cell & ACTUATED or not self.ground.is_updated(from_x, from_y):
            return True
        zone: cython.int = self.draw_zone(band, from_y)
        if zone == NEITHER or (zone == UPPER and cell & SOAKED):
            return True

        to_x: cython.int = x
        to_y: cython.int = y
        while self._attack(to_x, to_y, side) and draw_fraction(self.dice) < self.repeat_chance:
            pick = draw_below(self.dice, span * span)
            to_x, to_y = from_x + pick // span - reach, from_y + pick % span - reach
        return self._is_at_stake(x, y)

    @cython.cfunc
    def _attack(self, x: cython.int, y: cython.int, side: cython.int) -> cython.bint:
        """Whether the biome whose trait is `side` converts a tile."""
        kind: cython.int = self.ground.cell(x, y) & 255
        new: cython.int = self.conversions[side >> 1, kind]
        guards: cython.int
        if not (new or self.stops_cleanse) or not self.ground.is_updated(x, y):
            return False
        if side & EVIL:
            guards = min(self.ground.chlorophyte_near(x, y), self.stopped.shape[0] - 1)
            if guards and draw_fraction(self.dice) < self.stopped[guards]:
                if self._is_cleansable(x, y):
                    self.ground.change(x, y, self.cleansing[kind], -1)
                return False
        if not new or self.ground.under_sunflower(x, y):
            return False
        self.ground.change(x, y, new, -1)
        return True

    @cython.cfunc
    def _is_at_stake(self, x: cython.int, y: cython.int) -> cython.bint:
        return self.ground.traits[self.ground.cell(x, y) & 255] & TAKEN or self._is_cleansable(x, y)

    @cython.cfunc
    def _is_cleansable(self, x: cython.int, y: cython.int) -> cython.bint:
        """In a remix world, an attack that Chlorophyte stops cleanses its target."""
        if not self.stops_cleanse or not self.ground.has(x, y, EVIL):
            return False
        kind: cython.int = self.ground.cell(x, y) & 255
        return self.cleansing[kind] != kind and self.ground.chlorophyte_near(x, y) > 0

    @cython.cfunc
    def _queue_cleansable(self, x: cython.int, y: cython.int, reach: cython.int) -> cython.void:
        column: cython.int
        row: cython.int
        if self.stops_cleanse:
            for column in range(x - reach, x + reach + 1):
                for row in range(y - reach, y + reach + 1):
                    if self._is_cleansable(column, row):
                        self.queue(column, row)

    @cython.cfunc
    def _queue_victims(
        self, x: cython.int, y: cython.int, side: cython.int, all_met: cython.bint
    ) -> cython.void:
        """Queues what a source can take, less what a source beside it has queued already."""
        ground: CellGrid = self.ground
        reach: cython.int = ground.reach
        left: cython.int = x + reach if ground.has(x - 1, y, side) else x - reach
        top: cython.int = y + reach if ground.has(x, y - 1, side) else y - reach
        right: cython.int = x - reach if all_met and ground.has(x + 1, y, side) else x + reach
        bottom: cython.int = y - reach if all_met and ground.has(x, y + 1, side) else y + reach
        column: cython.int
        row: cython.int
        for column in range(max(left, 0), min(right + 1, ground.width)):
            for row in range(max(top, 0), min(bottom + 1, ground.height)):
                if ground.has(column, row, side << 3):
                    self.queue(column, row)
