"""One run of the spread: its processes on one world."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from terravane.game.ids import id_map
from terravane.spread.aftermath import Touched, world_after
from terravane.spread.cells import CHANGE, Changes, Kinds, to_strips
from terravane.spread.processes.chlorophyte_kernel import Ore, Seeding
from terravane.spread.processes.ground_kernel import CellGrid
from terravane.spread.processes.growth_kernel import Growth
from terravane.spread.processes.infection_kernel import Conversion
from terravane.spread.processes.sand_kernel import Sandfall
from terravane.spread.processes.tile_set_kernel import low_bytes
from terravane.spread.processes.walls_kernel import Walls
from terravane.spread.rules import Rules
from terravane.world.area import Box, Coordinates
from terravane.world.tiles import Tiles
from terravane.world.world import World

_DICE_IN_A_RUN = 5


class Events(NamedTuple):
    """Changes of block, in the order in which they happened. `old` and `new` are kinds."""

    xs: Coordinates
    ys: Coordinates
    old: NDArray[np.int32]
    new: NDArray[np.int32]


class Run:
    """Walls never affect blocks, so a run gives the same blocks with `walls` as without.

    With the tiles from `before_the_v`, the hanging sand that the V converted falls at the start.
    """

    def __init__(
        self,
        world: World,
        rules: Rules,
        seed: int,
        *,
        walls: bool = True,
        before_the_v: Tiles | None = None,
    ) -> None:
        self.world, self.rules, self.has_walls = world, rules, walls
        self.before_the_v, self._seed = before_the_v, seed
        self._overgrown: list[Changes] = [np.empty(0, CHANGE)]
        self._ended: tuple[Touched, Touched | None] | None = None
        tiles = world.tiles
        self._cells = to_strips(tiles, rules.kinds.cell_of_each(tiles.palette), Kinds.OTHER_SOLID)
        self._ground = ground = CellGrid(self._cells, world.height, rules)

        seeds = range(_DICE_IN_A_RUN * seed, _DICE_IN_A_RUN * (seed + 1))
        growth = Growth(ground, seeds[0], rules)
        processes = [growth]
        if rules.reaches:
            processes.append(Conversion(ground, seeds[1], rules))
        if rules.hardmode:
            veins = Ore(ground, seeds[2], rules)
            processes += [veins, Seeding(ground, seeds[3], veins)]
        self._walls: tuple[Any, NDArray[np.uint8]] | None = None  # Those changed, and all.
        if walls and not rules.frozen:
            places = {wall: place for place, wall in enumerate(rules.wall_spread[0].tolist())}
            table = id_map(places, 0)[tiles.palette["wall"]].astype(np.uint8)
            strips = to_strips(tiles, table, 0)
            processes.append(Walls(ground, seeds[4], rules, strips))
            self._walls = processes[-1].changed, strips
        # It has the last turn, so that no sand is in the air when the time is up.
        sandfall = Sandfall(ground, growth)
        ground.start([*processes, sandfall])
        if before_the_v:
            xs, ys = sandfall.overhangs.tiles()
            struck = before_the_v.at_each(xs, ys)["block"] != tiles.at_each(xs, ys)["block"]
            sandfall.disturb(xs[struck], ys[struck])

    def advance(self, days: float) -> Events:
        changes = self.advance_in_steps(days, 1)
        return Events(*(changes[name].astype(np.int32) for name in ("x", "y", "old", "kind")))

    def advance_in_steps(self, days: float, steps: int) -> Changes:
        """The same as `advance(days)` so many times, up to 255, with the GIL released only once."""
        changes: Changes = self._ground.advance(days, steps)
        if self.has_walls:
            self._overgrown.append(changes[changes["parent"] >= 0])
        return changes

    def stop(self) -> None:
        """Frees all but the blocks and walls that changed. Time cannot pass after this."""
        if not self._ended:
            self._ground.stop()
            self._ended = self._touched()
            del self._ground, self._cells, self._walls

    def blocks(self, box: Box) -> NDArray[np.int16]:
        """The block ids in a box now. Blocks that no biome table names are not told apart."""
        tiles, kinds = self.world.tiles, self.rules.kinds
        box = box.within(tiles.box)
        blocks = tiles.look_up(kinds.blocks[kinds.of_block[tiles.palette["block"]]], box)
        where, new = self._touched()[0]
        xs, ys = where.tiles()
        inside = box.holds_each(xs, ys)
        blocks[xs[inside] - box.left, ys[inside] - box.top] = kinds.blocks[new[inside]]
        return blocks

    def result(self) -> World:
        """The world that a run with `walls` ends with. Time cannot pass after this."""
        self.stop()
        overgrown = np.concatenate(self._overgrown)
        return world_after(self.world, self.rules, *self._touched(), overgrown, self._seed)

    def _touched(self) -> tuple[Touched, Touched | None]:
        if self._ended:
            return self._ended
        blocks = Touched(self._ground.changed, low_bytes(self._ground.changed, self._cells))
        return blocks, self._walls and Touched(self._walls[0], low_bytes(*self._walls))
