"""Walls catch the infection from the blocks near them. They never pass it back."""

import cython

if not cython.compiled:
    raise ImportError("Terravane's kernels are not compiled. Install it with pip.")

from typing import Any

from cython.cimports.terravane.game.random_kernel import draw_below
from cython.cimports.terravane.spread.processes.ground_kernel import CellGrid, Process

from terravane.spread.cells import Trait, UpdateZone

NEITHER = cython.declare(cython.int, UpdateZone.NEITHER)
RULES = cython.declare(cython.int, 2)


@cython.final
@cython.cclass
class Walls(Process):
    """Changes `walls` in place: strips of each tile's place in `Rules.wall_spread`'s list."""

    walls: cython.uchar[:, :, ::1]
    triggers: cython.uchar[:, :, ::1]
    results: cython.uchar[:, :, ::1]
    supports: cython.uchar[:, :, ::1]
    reach: cython.int
    first: cython.int
    last: cython.int

    def __init__(self, ground: CellGrid, seed: int, rules: Any, walls: Any) -> None:
        Process.__init__(self, ground, seed, Trait.INFECTED, Trait.INFECTED)
        self.walls = walls
        _, self.triggers, self.results, self.supports = rules.wall_spread()
        self.reach = rules.tables.wall_spread.reach
        self.first, self.last = rules.tables.wall_spread.support_window
        x: cython.int
        y: cython.int
        strip: cython.int
        for strip in range(self.walls.shape[0]):
            for x in range(self.walls.shape[1]):
                column: cython.p_uchar = cython.address(self.walls[strip, x, 0])
                for y in range(32):
                    if column[y]:
                        self.meet(x, 32 * strip + y)

    @cython.cfunc
    def meet(self, x: cython.int, y: cython.int) -> cython.void:
        if self._has_targets(x, y):
            self.queue(x, y)

    @cython.cfunc
    def notice(self, x: cython.int, y: cython.int, old: cython.int) -> cython.void:
        self.meet(x, y)

    @cython.cfunc
    @cython.cdivision(True)
    def act(self, x: cython.int, y: cython.int, band: cython.int) -> cython.bint:
        rule: cython.int
        biome: cython.int
        span: cython.int = 2 * self.reach + 1
        pick: cython.int
        new: cython.int
        to_x: cython.int
        to_y: cython.int
        if self.draw_zone(band, y) == NEITHER:
            return True
        for rule in range(RULES):
            biome = self._biome(rule, x, y)
            if biome >= 0:
                pick = draw_below(self.dice, span * span)
                to_x, to_y = x + pick // span - self.reach, y + pick % span - self.reach
                new = self.results[rule, biome, self.walls[to_y >> 5, to_x, to_y & 31]]
                if new and self._is_supported(rule, biome, x, y):
                    self.walls[to_y >> 5, to_x, to_y & 31] = new
                    self.meet(to_x, to_y)
        # Looking for targets costs more than a few idle draws.
        return draw_below(self.dice, 3) > 0 or self._has_targets(x, y)

    @cython.cfunc
    def _biome(self, rule: cython.int, x: cython.int, y: cython.int) -> cython.int:
        return self.triggers[rule, self.walls[y >> 5, x, y & 31], self.ground.cell(x, y) & 255] - 1

    @cython.cfunc
    def _has_targets(self, x: cython.int, y: cython.int) -> cython.bint:
        rule: cython.int
        biome: cython.int
        column: cython.int
        row: cython.int
        for rule in range(RULES):
            biome = self._biome(rule, x, y)
            if biome >= 0 and self.ground.is_updated(x, y):
                # A tile that is updated is further from the world's edge than a wall reaches.
                results: cython.p_uchar = cython.address(self.results[rule, biome, 0])
                for row in range(y - self.reach, y + self.reach + 1):
                    walls: cython.p_uchar = cython.address(self.walls[row >> 5, x, row & 31])
                    for column in range(-self.reach, self.reach + 1):
                        if results[walls[32 * column]]:
                            return True
        return False

    @cython.cfunc
    def _is_supported(
        self, rule: cython.int, biome: cython.int, x: cython.int, y: cython.int
    ) -> cython.bint:
        column: cython.int
        row: cython.int
        for column in range(x + self.first, x + self.last + 1):
            for row in range(y + self.first, y + self.last + 1):
                if self.supports[rule, biome, self.ground.cell(column, row) & 255]:
                    return True
        return False
