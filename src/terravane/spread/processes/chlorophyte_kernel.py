"""Chlorophyte: it appears in the deep jungle, creeps through mud, and cleanses around it."""

import cython

if not cython.compiled:
    raise ImportError("Terravane's kernels are not compiled. Install it with pip.")

from typing import Any

import numpy as np
from cython.cimports.terravane.spread.processes.ground_kernel import CellGrid, Process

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

    cleansing: cython.uchar[::1]
    repeats: cython.bint
    first_row: cython.int
    rock: cython.double
    ore: cython.int
    mud: cython.int
    # Two limits above the rock layer and two below: a reach in squares of 8 x 8, and the most ore.
    limits: cython.int[:, ::1]
    crowding: cython.int[:, :, ::1]  # The ore within each limit's reach of each square.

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
        self.crowding = np.zeros((4, ground.width // 8 + 1, ground.height // 8 + 1), np.int32)

    @cython.cfunc
    def meet(self, x: cython.int, y: cython.int) -> cython.void:
        limit: cython.int
        reach: cython.int
        column: cython.int
        row: cython.Py_ssize_t
        self._wake(x, y)
        if self.ground.cell(x, y) & 255 != self.ore:
            return
        x, y = x >> 3, y >> 3
        for limit in range(4):
            reach = self.limits[limit, 0]
            top: cython.int = max(y - reach, 0)
            rows: cython.Py_ssize_t = min(y + reach + 1, self.crowding.shape[2]) - top
            for column in range(max(x - reach, 0), min(x + reach + 1, self.crowding.shape[1])):
                counts: cython.p_int = cython.address(self.crowding[limit, column, top])
                for row in range(rows):
                    counts[row] += 1

    @cython.cfunc
    def notice(self, x: cython.int, y: cython.int, old: cython.int) -> cython.void:
        kind: cython.int = self.ground.cell(x, y) & 255
        column: cython.int
        row: cython.int
        if kind == self.ore:
            self.meet(x, y)
        elif self.cleansing[kind] != kind and self.ground.guarded[x >> 3, y >> 3]:
            for column in range(x - CLEANSING_REACH, x + CLEANSING_REACH + 1):
                for row in range(y - CLEANSING_REACH, y + CLEANSING_REACH + 1):
                    if self.ground.has(column, row, CHLOROPHYTE):
                        self._wake(column, row)

    @cython.cfunc
    def _wake(self, x: cython.int, y: cython.int) -> cython.void:
        if y >= self.first_row and not self.ground.cell(x, y) & ACTUATED:
            self.queue(x, y)

    @cython.cfunc
    def act(self, x: cython.int, y: cython.int, band: cython.int) -> cython.bint:
        ground: CellGrid = self.ground
        to_x: cython.int
        to_y: cython.int
        kind: cython.int
        if self.draw_zone(band, y) == NEITHER:
            return True
        while True:
            to_x = x + self.dice.between(-CLEANSING_REACH, CLEANSING_REACH + 1)
            to_y = y + self.dice.between(-CLEANSING_REACH, CLEANSING_REACH + 1)
            kind = ground.cell(to_x, to_y) & 255
            if self.cleansing[kind] == kind:
                break
            ground.change(to_x, to_y, self.cleansing[kind], -1)
            if not self.repeats:
                break
        if self.dice.fraction() < CREEPING_CHANCE:
            side: cython.int = self.dice.below(4)
            to_x, to_y = x + (side == 0) - (side == 1), y + (side == 2) - (side == 3)
            if self._can_creep_to(to_x, to_y):
                ground.change(to_x, to_y, self.ore, -1)
        # Looking around costs more than a few idle draws.
        return self.dice.below(4) > 0 or self._has_work(x, y)

    @cython.cfunc
    def _has_work(self, x: cython.int, y: cython.int) -> cython.bint:
        column: cython.int
        row: cython.int
        kind: cython.int
        for column in range(x - CLEANSING_REACH, x + CLEANSING_REACH + 1):
            for row in range(y - CLEANSING_REACH, y + CLEANSING_REACH + 1):
                kind = self.ground.cell(column, row) & 255
                if self.cleansing[kind] != kind:
                    return True
        return (
            self._can_creep_to(x - 1, y)
            or self._can_creep_to(x + 1, y)
            or self._can_creep_to(x, y - 1)
            or self._can_creep_to(x, y + 1)
        )

    @cython.cfunc
    def _can_creep_to(self, x: cython.int, y: cython.int) -> cython.bint:
        muddy: cython.bint = self.ground.cell(x, y) & 255 == self.mud
        return (muddy or self.ground.has(x, y, JUNGLE_GRASS)) and self.has_room(x, y)

    @cython.cfunc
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

    veins: Ore

    def __init__(self, ground: CellGrid, seed: int, veins: Ore) -> None:
        Process.__init__(self, ground, seed, JUNGLE_GRASS, JUNGLE_GRASS)
        self.pace = _SEEDING_CHANCE
        self.veins = veins

    @cython.cfunc
    def act(self, x: cython.int, y: cython.int, band: cython.int) -> cython.bint:
        ground: CellGrid = self.ground
        if y < self.veins.first_row or ground.cell(x, y) & ACTUATED:
            return False
        if not ground.has(x, y, JUNGLE_GRASS):
            return False
        if self.draw_zone(band, y) != NEITHER:
            x += self.dice.between(-SEEDING_REACH, SEEDING_REACH + 1)
            y += self.dice.between(-SEEDING_REACH, SEEDING_REACH + 1)
            muddy: cython.bint = ground.cell(x, y) & 255 == self.veins.mud
            if muddy and not ground.has(x, y - 1, ROOTED) and self.veins.has_room(x, y):
                ground.change(x, y, self.veins.ore, -1)
        return True
