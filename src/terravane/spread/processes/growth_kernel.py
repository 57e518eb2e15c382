"""What grows: grass onto its neighbours, and the plants, thorns and vines on grass."""

import cython

if not cython.compiled:
    raise ImportError("Terravane's kernels are not compiled. Install it with pip.")

from typing import Any

from cython.cimports.terravane.spread.processes.ground_kernel import CellGrid, Process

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

SIDE_X = cython.declare(cython.int[4], [0, 0, -1, 1])
SIDE_Y = cython.declare(cython.int[4], [-1, 1, 0, 0])


@cython.final
@cython.cclass
class Growth(Process):
    """Each rule says whether it could act. Only with `roll` does it roll its dice and act."""

    overgrowth: cython.uchar[:, :, ::1]
    plant_of: cython.uchar[::1]
    thorn_of: cython.uchar[::1]
    vine_of: cython.uchar[::1]
    minds_walls: cython.uchar[::1]
    sprout_chance: cython.double[:, ::1]
    thorn_share: cython.double[::1]
    thorn_chance: cython.double[:, ::1]
    vine_chance: cython.double[:, ::1]
    tip_chance: cython.double[:, ::1]
    envelope: cython.int[:, ::1]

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

    @cython.cfunc
    def meet(self, x: cython.int, y: cython.int) -> cython.void:
        if self.ground.is_updated(x, y) and self._is_alive(x, y, NEITHER):
            self.queue(x, y)

    @cython.cfunc
    def notice(self, x: cython.int, y: cython.int, old: cython.int) -> cython.void:
        ground: CellGrid = self.ground
        kind: cython.int = ground.cell(x, y) & 255
        place: cython.int
        if (ground.traits[old] | ground.traits[kind]) & GRASS:
            self._carry_along(x, y, kind)
        for place in range(9):
            self._wake(x + place // 3 - 1, y + place % 3 - 1)
        # A thorn and the grass under it make a root, which lets thorns far around it grow on.
        if (ground.traits[old] | ground.traits[kind]) & THORN or ground.has(x, y - 1, THORN):
            for place in range(11 * 19):
                if ground.has(x + place // 19 - 5, y + place % 19 - 8, THORN):
                    self.queue(x + place // 19 - 5, y + place % 19 - 8)

    @cython.cfunc
    def act(self, x: cython.int, y: cython.int, band: cython.int) -> cython.bint:
        zone: cython.int = self.draw_zone(band, y)
        if zone != NEITHER and self._update(x, y, zone, True):
            return True
        return self._is_alive(x, y, zone)

    @cython.cfunc
    def _is_alive(self, x: cython.int, y: cython.int, zone: cython.int) -> cython.bint:
        """Whether an update could do anything, other than one of `zone`."""
        other: cython.int
        for other in range(NEITHER):
            if (
                other != zone
                and self.ground.rates[other, y] > 0
                and self._update(x, y, other, False)
            ):
                return True
        return False

    @cython.cfunc
    def _wake(self, x: cython.int, y: cython.int) -> cython.void:
        if self.ground.has(x, y, GRASS | THORN | VINE):
            self.queue(x, y)

    @cython.cfunc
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

    @cython.cfunc
    def _overgrow(
        self, x: cython.int, y: cython.int, zone: cython.int, roll: cython.bint
    ) -> cython.bint:
        ground: CellGrid = self.ground
        kind: cython.int = ground.cell(x, y) & 255
        place: cython.int
        new: cython.int
        to_x: cython.int
        to_y: cython.int
        for place in range(9):
            to_x, to_y = x + place // 3 - 1, y + place % 3 - 1
            new = self.overgrowth[zone, kind, ground.cell(to_x, to_y) & 255]
            if not new or not self._is_bare(to_x, to_y):
                continue
            shunned: cython.bint = ground.traits[new] & SOURCE and not ground.traits[new] & MOWED
            if shunned and ground.has(to_x, to_y - 1, SUNFLOWER):
                continue
            if not roll:
                return True
            ground.change(to_x, to_y, new, 8 - place)
        return False

    @cython.cfunc
    def _is_bare(self, x: cython.int, y: cython.int) -> cython.bint:
        """Exposed, with no lava in or right of the last column that exposes it."""
        bare: cython.bint = False
        lava: cython.bint
        column: cython.int
        row: cython.int
        for column in range(x - 1, x + 2):
            lava = False
            for row in range(y - 1, y + 2):
                bare |= self.ground.has(column, row, OPEN)
                lava |= self.ground.cell(column, row) & LAVA != 0
            bare = bare and not lava
        return bare

    @cython.cfunc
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

    @cython.cfunc
    def _branch(
        self, x: cython.int, y: cython.int, zone: cython.int, roll: cython.bint
    ) -> cython.bint:
        kind: cython.int = self.ground.cell(x, y) & 255
        side: cython.int
        if self.thorn_chance[zone, kind] == 0 or self._thorns_beside(x, y) > 2:
            return False
        if roll and self.dice.fraction() < self.thorn_chance[zone, kind]:
            side = self.dice.below(4)
            if self._has_room_for(kind, x + SIDE_X[side], y + SIDE_Y[side]):
                self.ground.change(x + SIDE_X[side], y + SIDE_Y[side], kind, -1)
        for side in range(4):
            if self._has_room_for(kind, x + SIDE_X[side], y + SIDE_Y[side]):
                return True
        return False

    @cython.cfunc
    def _thorns_beside(self, x: cython.int, y: cython.int) -> cython.int:
        thorns: cython.int = 0
        side: cython.int
        for side in range(4):
            thorns += self.ground.has(x + SIDE_X[side], y + SIDE_Y[side], THORN)
        return thorns

    @cython.cfunc
    def _has_room_for(self, thorn: cython.int, x: cython.int, y: cython.int) -> cython.bint:
        ground: CellGrid = self.ground
        place: cython.int
        root_x: cython.int
        root_y: cython.int
        if ground.cell(x, y) & 255 or self._thorns_beside(x, y) > 1:
            return False
        for place in range(self.envelope.shape[0]):
            root_x, root_y = x - self.envelope[place, 0], y - self.envelope[place, 1]
            if (
                self.thorn_of[ground.cell(root_x, root_y) & 255] == thorn
                and ground.cell(root_x, root_y - 1) & (255 | DAMP) == thorn
            ):
                return True
        return False

    @cython.cfunc
    def _dangle(
        self, x: cython.int, y: cython.int, zone: cython.int, roll: cython.bint
    ) -> cython.bint:
        ground: CellGrid = self.ground
        length: cython.int = 0
        if ground.cell(x, y + 1) & (255 | LAVA):
            return False
        while ground.has(x, y - length, VINE):
            length += 1
        anchor: cython.int = ground.cell(x, y - length)
        kind: cython.int = anchor & 255
        chance: cython.double = (
            self.tip_chance[zone, kind] if length else self.vine_chance[zone, kind]
        )
        if chance == 0 or length >= LONGEST_VINE or anchor & ROUGH_BOTTOM or not self.vine_of[kind]:
            return False
        if roll and self.dice.fraction() < chance:
            ground.change(x, y + 1, self.vine_of[kind], -1)
        return True

    @cython.cfunc
    def _carry_along(self, x: cython.int, y: cython.int, grass: cython.int) -> cython.void:
        """The plant on a block and the vine under it change with it, or die."""
        ground: CellGrid = self.ground
        plant: cython.int = self.plant_of[grass]
        if ground.cell(x, y) & (ROUGH_TOP | ACTUATED):
            plant = 0
        if ground.has(x, y - 1, PLANT) and ground.cell(x, y - 1) & 255 != plant:
            ground.change(x, y - 1, plant, -1)
        y += 1
        while ground.has(x, y, VINE):
            if ground.cell(x, y) & 255 != self.vine_of[grass]:
                ground.change(x, y, self.vine_of[grass], -1)
            self.queue(x, y)
            y += 1
