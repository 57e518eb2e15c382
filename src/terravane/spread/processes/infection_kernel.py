"""The Hardmode spread: a source converts a tile within its reach.

Most of a source's picks hit nothing, so the draws are made from the other end: each tile that can
be taken picks one of those around it, and is attacked if that is a source. Every pair of tiles
meets exactly as often as in the game, and a tile leaves the queue as soon as it is converted.
"""

import cython

if not cython.compiled:
    raise ImportError("Terravane's kernels are not compiled. Install it with pip.")

from typing import Any

from cython.cimports.terravane.spread.processes.ground_kernel import CellGrid, Done, Process
from cython.cimports.terravane.spread.processes.tile_set_kernel import Spot, TileSet

from terravane.spread.cells import Flag, Trait, UpdateZone

UPPER = cython.declare(cython.int, UpdateZone.UPPER)
NEITHER = cython.declare(cython.int, UpdateZone.NEITHER)
ACTUATED = cython.declare(cython.int, Flag.ACTUATED)
SOAKED = cython.declare(cython.int, Flag.SOAKED)
SOURCE = cython.declare(cython.int, Trait.SOURCE)
HALLOW = cython.declare(cython.int, Trait.SPREADS_HALLOW)
EVIL = cython.declare(cython.int, Trait.EVIL)
TAKEN = cython.declare(cython.int, Trait.TAKEN)
CHLOROPHYTE = cython.declare(cython.int, Trait.CHLOROPHYTE)


@cython.final
@cython.cclass
class Conversion(Process):
    def __init__(self, ground: CellGrid, seed: int, rules: Any) -> None:
        Process.__init__(self, ground, seed, SOURCE | CHLOROPHYTE, SOURCE | CHLOROPHYTE | TAKEN)
        self.pace = rules.pace
        self.conversions = rules.conversions
        self.cleansing = rules.cleansing
        self.stopped = rules.stopped_by_chlorophyte
        self.repeat_chance = rules.tables.spread.repeat_chance
        self.stops_cleanse = rules.remix
        self.seen_by_hallow = TileSet(ground.width, ground.height, -ground.reach, ground.reach)
        self.seen_by_evil = TileSet(ground.width, ground.height, -ground.reach, ground.reach)

    def meet_column(self, strip: cython.int, x: cython.int) -> Done:
        rows: cython.uint = self._outline(strip, x, HALLOW) | self._outline(strip, x, EVIL)
        if self.stops_cleanse:
            rows |= self.ground.rows_with(strip, x, CHLOROPHYTE)
        self.meet_rows(strip, x, rows)

    def _outline(self, strip: cython.int, x: cython.int, side: cython.int) -> cython.uint:
        """The rows with a source, less those among four others, which reach all that it does."""
        rows: cython.uint = self.ground.rows_with(strip, x, side)
        inner: cython.uint = rows & rows << 1 & rows >> 1
        if inner:
            inner &= self.ground.rows_with(strip, x - 1, side)
            inner &= self.ground.rows_with(strip, x + 1, side)
        return rows & ~inner

    def meet(self, x: cython.int, y: cython.int) -> Done:
        if self.ground.has(x, y, HALLOW):
            self._queue_victims(x, y, HALLOW, self.seen_by_hallow)
        elif self.ground.has(x, y, EVIL):
            self._queue_victims(x, y, EVIL, self.seen_by_evil)
        elif self.stops_cleanse and self.ground.has(x, y, CHLOROPHYTE):
            self._queue_cleansable(x, y, -self.ground.chlorophyte_first)

    def notice(self, x: cython.int, y: cython.int, old: cython.int, kind: cython.int) -> Done:
        takers: cython.int = (self.ground.traits[kind] & TAKEN) >> 3
        if takers:
            self.seen_by_hallow.discard(x, y)
            self.seen_by_evil.discard(x, y)
            if self._is_in_reach(x, y, takers):
                self.queue(x, y)
        else:
            self.meet(x, y)
            if self._is_cleansable(x, y):
                self.queue(x, y)

    def act(self, x: cython.int, y: cython.int, band: cython.int) -> cython.bint:
        if not self._is_at_stake(x, y):
            return False
        source: Spot = self.dice.near(x, y, self.ground.reach)
        cell: cython.int = self.ground.cell(source.x, source.y)
        side: cython.int = self.ground.traits[cell & 255] & SOURCE
        if not side or cell & ACTUATED or not self.ground.is_updated(source.x, source.y):
            return True
        zone: cython.int = self.ground.draw_zone(self.dice, band, source.y)
        if zone == NEITHER or (zone == UPPER and cell & SOAKED):
            return True

        if not self._attack(x, y, side):
            return self._is_cleansable(x, y) or not self._is_out_of_danger(x, y)
        while self.dice.fraction() < self.repeat_chance:
            target: Spot = self.dice.near(source.x, source.y, self.ground.reach)
            if not self._attack(target.x, target.y, side):
                break
        return self._is_at_stake(x, y)

    def _attack(self, x: cython.int, y: cython.int, side: cython.int) -> cython.bint:
        """Whether the biome whose trait is `side` converts a tile."""
        kind: cython.int = self.ground.kind(x, y)
        new: cython.int = self.conversions[side >> 1, kind]
        if not (new or self.stops_cleanse) or not self.ground.is_updated(x, y):
            return False
        if self.ground.guarded[x >> 3, y >> 3]:
            if side & EVIL and self.dice.fraction() < self._chance_of_a_stop(x, y):
                if self._is_cleansable(x, y):
                    self.ground.change(x, y, self.cleansing[kind], -1)
                return False
            if self.ground.under_sunflower(x, y):
                return False
        if new:
            self.ground.change(x, y, new, -1)
        return new != 0

    def _chance_of_a_stop(self, x: cython.int, y: cython.int) -> cython.double:
        return self.stopped[min(self.ground.chlorophyte_near(x, y), self.stopped.shape[0] - 1)]

    def _is_out_of_danger(self, x: cython.int, y: cython.int) -> cython.bint:
        """Sunflowers and Chlorophyte never go. If the Hallow comes, it will see the tile anew."""
        if self.ground.under_sunflower(x, y):
            return True
        if self._chance_of_a_stop(x, y) < 1 or self._is_in_reach(x, y, HALLOW):
            return False
        self.seen_by_hallow.discard(x, y)
        return True

    def _is_in_reach(self, x: cython.int, y: cython.int, sides: cython.int) -> cython.bint:
        return self.ground.count(x, y, -self.ground.reach, self.ground.reach, sides) > 0

    def _is_at_stake(self, x: cython.int, y: cython.int) -> cython.bint:
        return self.ground.has(x, y, TAKEN) or self._is_cleansable(x, y)

    def _is_cleansable(self, x: cython.int, y: cython.int) -> cython.bint:
        """In a remix world, an attack that Chlorophyte stops cleanses its target."""
        if not self.stops_cleanse or not self.ground.has(x, y, EVIL):
            return False
        kind: cython.int = self.ground.kind(x, y)
        return self.cleansing[kind] != kind and self.ground.chlorophyte_near(x, y) > 0

    def _queue_cleansable(self, x: cython.int, y: cython.int, reach: cython.int) -> Done:
        column: cython.int
        row: cython.int
        for column in range(x - reach, x + reach + 1):
            for row in range(y - reach, y + reach + 1):
                if self._is_cleansable(column, row):
                    self.queue(column, row)

    def _queue_victims(self, x: cython.int, y: cython.int, side: cython.int, seen: TileSet) -> Done:
        number: cython.int
        for number in range(seen.set_around(x, y, True)):
            tile: Spot = seen.listed[number]
            if self.ground.has(tile.x, tile.y, side << 3):
                self.queue(tile.x, tile.y)
