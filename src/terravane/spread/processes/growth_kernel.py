"""What grows: grass onto its neighbours, and the plants, thorns and vines on grass."""

import cython

if not cython.compiled:
    raise ImportError("Terravane's kernels are not compiled. Install it with pip.")

from typing import Any

from cython.cimports.terravane.spread.processes.ground_kernel import CellGrid, Done, Process

from terravane.spread import cells as cell_format
from terravane.spread.cells import Flag, Trait, UpdateZone

UPPER = cython.declare(cython.int, UpdateZone.UPPER)
NEITHER = cython.declare(cython.int, UpdateZone.NEITHER)
ACTUATED = cython.declare(cython.int, Flag.ACTUATED)
DAMP = cython.declare(cython.int, Flag.DAMP)
SOAKED = cython.declare(cython.int, Flag.SOAKED)
LAVA = cython.declare(cython.int, Flag.LAVA)
ROUGH_TOP = cython.declare(cython.int, Flag.ROUGH_TOP)
ROUGH_BOTTOM = cython.declare(cython.int, Flag.ROUGH_BOTTOM)
SHADED = cython.declare(cython.int, Flag.SHADED)
SOURCE = cython.declare(cython.int, Trait.SOURCE)
OPEN = cython.declare(cython.int, Trait.OPEN)
GRASS = cython.declare(cython.int, Trait.GRASS)
SOIL = cython.declare(cython.int, Trait.SOIL)
PLANT = cython.declare(cython.int, Trait.PLANT)
THORN = cython.declare(cython.int, Trait.THORN)
VINE = cython.declare(cython.int, Trait.VINE)
SUNFLOWER = cython.declare(cython.int, Trait.SUNFLOWER)
MOWED = cython.declare(cython.int, Trait.MOWED)
LONGEST_VINE = cython.declare(cython.int, cell_format.LONGEST_VINE)

# The first three rows of the first three columns, among bits for 5 x 5 tiles.
THREE_BY_THREE = cython.declare(cython.int, 0b00111_00111_00111)
SIDE_X = cython.declare(cython.int[4], [0, 0, -1, 1])
SIDE_Y = cython.declare(cython.int[4], [-1, 1, 0, 0])


@cython.final
@cython.cclass
class Growth(Process):
    """Each rule says whether it could act. Only with `roll` does it roll its dice and act."""

    def __init__(self, ground: CellGrid, seed: int, rules: Any) -> None:
        growers = GRASS | THORN | VINE
        Process.__init__(self, ground, seed, growers, growers | SOIL | PLANT)
        self.overgrowth = rules.overgrowth
        self.plant_of, self.thorn_of, self.vine_of = rules.borne_by_grass()
        self.sprout_chance, self.thorn_share, self.minds_walls = rules.sprouting()
        carriers = rules.tables.carriers
        self.thorn_chance = rules.chances(carriers.thorns_grow_one_in)
        self.vine_chance = rules.chances(carriers.vines_start_one_in)
        self.tip_chance = rules.chances(carriers.vines_extend_one_in)
        self.envelope = cell_format.THORN_ENVELOPE

    def meet(self, x: cython.int, y: cython.int) -> Done:
        if self.ground.is_updated(x, y) and self._is_alive(x, y, NEITHER):
            self.queue(x, y)

    def notice(self, x: cython.int, y: cython.int, old: cython.int, kind: cython.int) -> Done:
        traits: cython.uint = self.ground.traits[old] | self.ground.traits[kind]
        if traits & GRASS:
            self._carry_along(x, y, kind)
        self._wake(x, y, 1, 1, GRASS | THORN | VINE)
        if self._is_root(x, y) or self._is_root(x, y + 1):
            self._wake(x, y + 1, 5, 8, THORN)  # Those in its envelope, or beside it.
        elif self.ground.traits[old] & THORN:
            self._wake(x, y, 2, 2, THORN)  # They may have been too crowded to grow.

    def act(self, x: cython.int, y: cython.int, band: cython.int) -> cython.bint:
        zone: cython.int = self.ground.draw_zone(self.dice, band, y)
        if zone != NEITHER and self._update(x, y, zone, True):
            return True
        return self._is_alive(x, y, zone)

    def _is_alive(self, x: cython.int, y: cython.int, zone: cython.int) -> cython.bint:
        """Whether an update could do anything, other than one of `zone`."""
        other: cython.int
        for other in range(NEITHER):
            if (
                other != zone
                and self.ground.rates[0, other, y] > 0
                and self._update(x, y, other, False)
            ):
                return True
        return False

    def _wake(
        self, x: cython.int, y: cython.int, across: cython.int, down: cython.int, traits: cython.int
    ) -> Done:
        column: cython.int
        row: cython.int
        for column in range(x - across, x + across + 1):
            for row in range(y - down, y + down + 1):
                if self.ground.has(column, row, traits):
                    self.queue(column, row)

    def _update(
        self, x: cython.int, y: cython.int, zone: cython.int, roll: cython.bint
    ) -> cython.bint:
        cell: cython.int = self.ground.cell(x, y)
        traits: cython.uint = self.ground.traits[cell & 255]
        soaked: cython.bint = zone == UPPER and cell & SOAKED
        alive: cython.bint = False
        if cell & ACTUATED:
            return False
        if traits & (GRASS | THORN) and not soaked:
            alive |= self._overgrow(x, y, zone, roll)
        if traits & THORN and not soaked:
            alive |= self._branch(x, y, zone, roll)
        if traits & GRASS:
            alive |= self._sprout(x, y, zone, roll)
        if traits & (GRASS | VINE):
            alive |= self._dangle(x, y, zone, roll)
        return alive

    @cython.cdivision(True)
    def _overgrow(
        self, x: cython.int, y: cython.int, zone: cython.int, roll: cython.bint
    ) -> cython.bint:
        takes: cython.p_uchar = cython.address(self.overgrowth[zone, self.ground.kind(x, y), 0])
        gaps: cython.int = self._gaps_around(x, y)
        place: cython.int
        for place in range(9):
            to_x: cython.int = x + place // 3 - 1
            to_y: cython.int = y + place % 3 - 1
            new: cython.int = takes[self.ground.kind(to_x, to_y)]
            exposed: cython.bint = gaps & (THREE_BY_THREE << (place // 3 * 5 + place % 3)) != 0
            # One branch, since each of the two alone is hard to predict.
            if not (exposed & (new != 0)) or self._is_scorched(to_x, to_y):
                continue
            shunned: cython.bint = (
                self.ground.traits[new] & SOURCE and not self.ground.traits[new] & MOWED
            )
            if shunned and self.ground.has(to_x, to_y - 1, SUNFLOWER):
                continue
            if not roll:
                return True
            self.ground.change(to_x, to_y, new, 8 - place)
        return False

    def _gaps_around(self, x: cython.int, y: cython.int) -> cython.int:
        """A bit for each open tile of the 5 x 5, column by column. They are all in the world."""
        gaps: cython.int = 0
        column: cython.int
        row: cython.int
        for row in range(5):
            cells: cython.p_ushort = self.ground.cells + self.ground.place_of(x - 2, y - 2 + row)
            for column in range(5):
                is_open: cython.bint = self.ground.traits[cells[32 * column] & 255] & OPEN != 0
                gaps |= is_open << (5 * column + row)
        return gaps

    def _is_scorched(self, x: cython.int, y: cython.int) -> cython.bint:
        """Whether there is lava in or right of the last column that exposes a tile."""
        column: cython.int
        row: cython.int
        for column in range(x + 1, x - 2, -1):
            exposes: cython.bint = False
            for row in range(y - 1, y + 2):
                if self.ground.cell(column, row) & LAVA:
                    return True
                exposes |= self.ground.has(column, row, OPEN)
            if exposes:
                break
        return False

    def _sprout(
        self, x: cython.int, y: cython.int, zone: cython.int, roll: cython.bint
    ) -> cython.bint:
        cell: cython.int = self.ground.cell(x, y)
        above: cython.int = self.ground.cell(x, y - 1)
        kind: cython.int = cell & 255
        if above & 255 or cell & ROUGH_TOP or (zone == UPPER and above & DAMP):
            return False
        shaded: cython.bint = self.minds_walls[kind] and (cell | above) & SHADED
        if self.sprout_chance[zone, kind] == 0 or (shaded and self.thorn_share[kind] == 0):
            return False
        if roll and self.dice.fraction() < self.sprout_chance[zone, kind]:
            if self.dice.fraction() < self.thorn_share[kind]:
                self.ground.change(x, y - 1, self.thorn_of[kind], -1)
            elif not shaded:
                self.ground.change(x, y - 1, self.plant_of[kind], -1)
        return True

    def _branch(
        self, x: cython.int, y: cython.int, zone: cython.int, roll: cython.bint
    ) -> cython.bint:
        kind: cython.int = self.ground.kind(x, y)
        side: cython.int
        if self.thorn_chance[zone, kind] == 0 or self._thorns_beside(x, y) > 2:
            return False
        if roll and self.dice.fraction() < self.thorn_chance[zone, kind]:
            side = self.dice.below(4)
            if self._has_room_for(kind, x + SIDE_X[side], y + SIDE_Y[side]):
                self.ground.change(x + SIDE_X[side], y + SIDE_Y[side], kind, -1)
                return True
        for side in range(4):
            if self._has_room_for(kind, x + SIDE_X[side], y + SIDE_Y[side]):
                return True
        return False

    def _thorns_beside(self, x: cython.int, y: cython.int) -> cython.int:
        thorns: cython.int = 0
        side: cython.int
        for side in range(4):
            thorns += self.ground.has(x + SIDE_X[side], y + SIDE_Y[side], THORN)
        return thorns

    def _has_room_for(self, thorn: cython.int, x: cython.int, y: cython.int) -> cython.bint:
        place: cython.int
        if self.ground.kind(x, y) or self._thorns_beside(x, y) > 1:
            return False
        for place in range(self.envelope.shape[0]):
            root_x: cython.int = x - self.envelope[place, 0]
            root_y: cython.int = y - self.envelope[place, 1]
            if self.ground.kind(root_x, root_y - 1) == thorn and self._is_root(root_x, root_y):
                return True
        return False

    def _is_root(self, x: cython.int, y: cython.int) -> cython.bint:
        """Grass with a dry thorn of its own on top."""
        thorn: cython.int = self.thorn_of[self.ground.kind(x, y)]
        return thorn != 0 and self.ground.cell(x, y - 1) & (255 | DAMP) == thorn

    def _dangle(
        self, x: cython.int, y: cython.int, zone: cython.int, roll: cython.bint
    ) -> cython.bint:
        length: cython.int = 0
        if self.ground.cell(x, y + 1) & (255 | LAVA):
            return False
        while self.ground.has(x, y - length, VINE):
            length += 1
        anchor: cython.int = self.ground.cell(x, y - length)
        kind: cython.int = anchor & 255
        chance: cython.double = (
            self.tip_chance[zone, kind] if length else self.vine_chance[zone, kind]
        )
        if chance == 0 or length >= LONGEST_VINE or anchor & ROUGH_BOTTOM or not self.vine_of[kind]:
            return False
        if roll and self.dice.fraction() < chance:
            self.ground.change(x, y + 1, self.vine_of[kind], -1)
        return True

    def _carry_along(self, x: cython.int, y: cython.int, grass: cython.int) -> Done:
        """The plant on a block and the vine under it change with it, or die."""
        plant: cython.int = self.plant_of[grass]
        if self.ground.cell(x, y) & (ROUGH_TOP | ACTUATED):
            plant = 0
        if self.ground.has(x, y - 1, PLANT) and self.ground.kind(x, y - 1) != plant:
            self.ground.change(x, y - 1, plant, -1)
        y += 1
        while self.ground.has(x, y, VINE):
            if self.ground.kind(x, y) != self.vine_of[grass]:
                self.ground.change(x, y, self.vine_of[grass], -1)
            self.queue(x, y)
            y += 1
