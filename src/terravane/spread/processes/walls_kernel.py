"""Walls catch the infection from the blocks near them. They never pass it back.

As with blocks, the draws are made from the victim's end: a wall that can be taken picks one of the
tiles around it, and changes if that is a trigger with a block to support it.
"""

import cython

if not cython.compiled:
    raise ImportError("Terravane's kernels are not compiled. Install it with pip.")

from typing import Any

import numpy as np
from cython.cimports.terravane.spread.processes.ground_kernel import CellGrid, Done, Process
from cython.cimports.terravane.spread.processes.tile_set_kernel import Spot, TileSet

from terravane.spread.cells import Trait, UpdateZone

NEITHER = cython.declare(cython.int, UpdateZone.NEITHER)
RULES = cython.declare(cython.int, 2)


@cython.final
@cython.cclass
class Walls(Process):
    """Changes `walls` in place: strips of each tile's place in `Rules.wall_spread`'s list."""

    def __init__(self, ground: CellGrid, seed: int, rules: Any, walls: Any) -> None:
        Process.__init__(self, ground, seed, Trait.INFECTED, Trait.INFECTED)
        self.walls = walls
        self.any_wall = np.zeros(walls.shape[:2], np.uint8)
        _, triggers, results, self.supports = rules.wall_spread
        self.triggers, self.is_trigger = triggers, triggers.max(axis=0)
        self.results, self.is_target = results, results.max(axis=(0, 1))
        self.reach = rules.tables.wall_spread.reach
        self.first, self.last = rules.tables.wall_spread.support_window
        self.seen = TileSet(ground.width, ground.height, -self.reach, self.reach)
        self.unsupported = TileSet(ground.width, ground.height, -self.last, -self.first)
        self.changed = TileSet(ground.width, ground.height)

    def survey(self) -> Done:
        strip: cython.int
        x: cython.int
        row: cython.int
        for strip in range(self.walls.shape[0]):
            for x in range(self.walls.shape[1]):
                walls: cython.p_uchar = cython.address(self.walls[strip, x, 0])
                any_wall: cython.uchar = 0
                for row in range(32):
                    any_wall |= walls[row]
                self.any_wall[strip, x] = any_wall
                if any_wall or self.ground.summary[strip, x] & self.meets:
                    cells: cython.p_ushort = cython.address(self.ground.strips[strip, x, 0])
                    for row in range(32):
                        if self.is_trigger[walls[row], cells[row] & 255]:
                            self.meet(x, 32 * strip + row)

    def meet(self, x: cython.int, y: cython.int) -> Done:
        rule: cython.int
        for rule in range(RULES):
            biome: cython.int = self._biome(rule, x, y)
            if biome < 0 or not self.ground.is_updated(x, y):
                continue
            if self._is_supported(rule, biome, x, y):
                self._queue_victims(x, y)
            else:
                self.unsupported.add(x, y)

    def notice(self, x: cython.int, y: cython.int, old: cython.int, kind: cython.int) -> Done:
        number: cython.int
        for number in range(self.unsupported.set_around(x, y, False)):
            self.meet(self.unsupported.listed[number].x, self.unsupported.listed[number].y)
        if self.is_trigger[self._wall(x, y) if self.any_wall[y >> 5, x] else 0, kind]:
            self.meet(x, y)

    def act(self, x: cython.int, y: cython.int, band: cython.int) -> cython.bint:
        trigger: Spot = self.dice.near(x, y, self.reach)
        rule: cython.int
        if not self.ground.is_updated(trigger.x, trigger.y):
            return True
        for rule in range(RULES):
            biome: cython.int = self._biome(rule, trigger.x, trigger.y)
            new: cython.int = self.results[rule, biome, self._wall(x, y)] if biome >= 0 else 0
            if (
                new
                and self.ground.draw_zone(self.dice, band, trigger.y) != NEITHER
                and self._is_supported(rule, biome, trigger.x, trigger.y)
            ):
                self.walls[y >> 5, x, y & 31] = new
                self.changed.add(x, y)
                self.meet(x, y)
                return False
        return True

    def _queue_victims(self, x: cython.int, y: cython.int) -> Done:
        number: cython.int
        for number in range(self.seen.set_around(x, y, True)):
            tile: Spot = self.seen.listed[number]
            if self.is_target[self._wall(tile.x, tile.y)]:
                self.queue_anywhere(tile.x, tile.y)

    def _wall(self, x: cython.int, y: cython.int) -> cython.int:
        return self.walls[y >> 5, x, y & 31]

    def _biome(self, rule: cython.int, x: cython.int, y: cython.int) -> cython.int:
        """The one that a tile spreads, or -1."""
        return self.triggers[rule, self._wall(x, y), self.ground.kind(x, y)] - 1

    def _is_supported(
        self, rule: cython.int, biome: cython.int, x: cython.int, y: cython.int
    ) -> cython.bint:
        supports: cython.p_uchar = cython.address(self.supports[rule, biome, 0])
        column: cython.int
        row: cython.int
        if supports[self.ground.kind(x, y)]:
            return True
        for column in range(x + self.first, x + self.last + 1):
            for row in range(y + self.first, y + self.last + 1):
                if supports[self.ground.kind(column, row)]:
                    return True
        return False
