"""Chlorophyte: it appears in the deep jungle, creeps through mud, and cleanses around it."""

import cython

if not cython.compiled:
    raise ImportError("Terravane's kernels are not compiled. Install it with pip.")

from typing import Any

import numpy as np
from cython.cimports.terravane.spread.processes.ground_kernel import (
    NEAR_CHLOROPHYTE,
    CellGrid,
    Done,
    Process,
)
from cython.cimports.terravane.spread.processes.tile_set_kernel import Spot

from terravane.game.ids import Block
from terravane.spread import cells as cell_format
from terravane.spread.cells import Flag, Trait, UpdateZone

NEITHER = cython.declare(cython.int, UpdateZone.NEITHER)
ACTUATED = cython.declare(cython.int, Flag.ACTUATED)
CHLOROPHYTE = cython.declare(cython.int, Trait.CHLOROPHYTE)
JUNGLE_GRASS = cython.declare(cython.int, Trait.JUNGLE_GRASS)
ROOTED = cython.declare(cython.int, Trait.ROOTED)

_SEEDING_CHANCE = 1 / 300
CREEPING_CHANCE = cython.declare(cython.double, 2 / 3)
SEEDING_REACH = cython.declare(cython.int, 10)
CLEANSING_REACH = cython.declare(cython.int, cell_format.CLEANSING_REACH)


@cython.final
@cython.cclass
class Ore(Process):
    """What ore and bricks do when they are updated."""

    def __init__(self, ground: CellGrid, seed: int, rules: Any) -> None:
        Process.__init__(
            self, ground, seed, CHLOROPHYTE, CHLOROPHYTE | Trait.INFECTED | Trait.GRASS | Trait.SOIL
        )
        rule = rules.tables.chlorophyte_growth
        self.cleansing = rules.cleansing
        self.repeats = rule.cleaning_repeats
        self.first_row = rules.chlorophyte_from_row
        self.rock = rules.layout.rock
        self.ore, self.mud = rules.kinds.of_block[[Block.CHLOROPHYTE, Block.MUD]]
        limits = []
        for depth in ("above_rock", "below_rock"):
            for reach, most in rule.most_ore_within[depth].items():
                limits.append((reach // 8, most))
        self.limits = np.array(limits, np.int32)
        self.crowding = np.zeros((4, ground.width // 8 + 1, ground.height // 8 + 1), np.uint16)

    def meet(self, x: cython.int, y: cython.int) -> Done:
        self._wake(x, y)
        if self.ground.kind(x, y) == self.ore:
            self._crowd(x >> 3, y >> 3)

    def _crowd(self, x: cython.int, y: cython.int) -> Done:
        """Counts one more ore, in this square, against the squares around it."""
        limit: cython.int
        column: cython.int
        row: cython.Py_ssize_t
        for limit in range(4):
            reach: cython.int = self.limits[limit, 0]
            top: cython.int = max(y - reach, 0)
            if limit < 2 and 8 * top >= self.rock:
                continue
            rows: cython.Py_ssize_t = min(y + reach + 1, self.crowding.shape[2]) - top
            for column in range(max(x - reach, 0), min(x + reach + 1, self.crowding.shape[1])):
                counts: cython.p_ushort = cython.address(self.crowding[limit, column, top])
                for row in range(rows):
                    counts[row] += 1

    def notice(self, x: cython.int, y: cython.int, old: cython.int, kind: cython.int) -> Done:
        column: cython.int
        row: cython.int
        if kind == self.ore:
            self.meet(x, y)
        elif (
            self.ground.guarded[x >> 3, y >> 3] & NEAR_CHLOROPHYTE and self.cleansing[kind] != kind
        ):
            for column in range(x - CLEANSING_REACH, x + CLEANSING_REACH + 1):
                for row in range(y - CLEANSING_REACH, y + CLEANSING_REACH + 1):
                    if self.ground.has(column, row, CHLOROPHYTE):
                        self._wake(column, row)

    def _wake(self, x: cython.int, y: cython.int) -> Done:
        if y >= self.first_row and not self.ground.cell(x, y) & ACTUATED:
            self.queue(x, y)

    def act(self, x: cython.int, y: cython.int, band: cython.int) -> cython.bint:
        if self.ground.draw_zone(self.dice, band, y) == NEITHER:
            return True
        while self._cleanse(self.dice.near(x, y, CLEANSING_REACH)) and self.repeats:
            pass
        if self.dice.fraction() < CREEPING_CHANCE:
            side: cython.int = self.dice.below(4)
            to_x: cython.int = x + (side == 0) - (side == 1)
            to_y: cython.int = y + (side == 2) - (side == 3)
            if self._can_creep_to(to_x, to_y):
                self.ground.change(to_x, to_y, self.ore, -1)
        # Looking around costs more than a few idle draws.
        return self.dice.below(8) > 0 or self._has_work(x, y)

    def _cleanse(self, tile: Spot) -> cython.bint:
        kind: cython.int = self.ground.kind(tile.x, tile.y)
        if self.cleansing[kind] == kind:
            return False
        self.ground.change(tile.x, tile.y, self.cleansing[kind], -1)
        return True

    def _has_work(self, x: cython.int, y: cython.int) -> cython.bint:
        column: cython.int
        row: cython.int
        kind: cython.int
        for column in range(x - CLEANSING_REACH, x + CLEANSING_REACH + 1):
            for row in range(y - CLEANSING_REACH, y + CLEANSING_REACH + 1):
                kind = self.ground.kind(column, row)
                if self.cleansing[kind] != kind:
                    return True
        return (
            self._can_creep_to(x - 1, y)
            or self._can_creep_to(x + 1, y)
            or self._can_creep_to(x, y - 1)
            or self._can_creep_to(x, y + 1)
        )

    def _can_creep_to(self, x: cython.int, y: cython.int) -> cython.bint:
        muddy: cython.bint = self.ground.kind(x, y) == self.mud
        return self.has_room(x, y) and (muddy or self.ground.has(x, y, JUNGLE_GRASS))

    def has_room(self, x: cython.int, y: cython.int) -> cython.bint:
        """Whether there is little enough ore around a tile for more to grow."""
        first: cython.int = 0 if y < self.rock else 2
        limit: cython.int
        for limit in range(first, first + 2):
            if self.crowding[limit, x >> 3, y >> 3] > self.limits[limit, 1]:
                return False
        return True


@cython.final
@cython.cclass
class Seeding(Process):
    """Deep jungle grass starts new veins."""

    def __init__(self, ground: CellGrid, seed: int, veins: Ore) -> None:
        Process.__init__(self, ground, seed, JUNGLE_GRASS, JUNGLE_GRASS)
        self.pace = _SEEDING_CHANCE
        self.veins = veins

    def meet(self, x: cython.int, y: cython.int) -> Done:
        if y >= self.veins.first_row and not self.ground.cell(x, y) & ACTUATED:
            self.queue(x, y)

    def act(self, x: cython.int, y: cython.int, band: cython.int) -> cython.bint:
        # The cells are seldom in the cache, so they are looked at last.
        vein: Spot = self.dice.near(x, y, SEEDING_REACH)
        if self.ground.draw_zone(self.dice, band, y) == NEITHER or not self.veins.has_room(
            vein.x, vein.y
        ):
            return True
        if not self.ground.has(x, y, JUNGLE_GRASS):
            return False
        muddy: cython.bint = self.ground.kind(vein.x, vein.y) == self.veins.mud
        if muddy and not self.ground.has(vein.x, vein.y - 1, ROOTED):
            self.ground.change(vein.x, vein.y, self.veins.ore, -1)
        return True
