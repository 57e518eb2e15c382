"""How many days the infection needs to get to a place, from anywhere around it.

The spread crosses ground about as fast one way as the other. So a single small run, outwards from
the place, tells for every V at once how soon its spread would come the other way.
"""

import math
from dataclasses import replace
from functools import cache, partial

import numpy as np
from numpy.typing import NDArray

from terravane.biomes.pockets import infected_ids
from terravane.biomes.swaps import purifying_swaps
from terravane.game.biomes import EVILS, Biome
from terravane.game.ids import AIR, Block, id_map
from terravane.game.versions import Era, GameVersion
from terravane.spread.cells import EDGE, Trait
from terravane.spread.rules import Rules
from terravane.spread.run import Run
from terravane.world.area import Area, Box
from terravane.world.tile import RECORD, Tile, with_fields
from terravane.world.tiles import Tiles
from terravane.world.world import World

DAYS = (0, 3, 10)  # After the kill.
LATER = len(DAYS)

_TILES_PER_UPDATE = 2.6  # A front seldom advances faster.

Stages = NDArray[np.uint8]  # `[x, y]`: an index into DAYS, or LATER.


class _RulesFrom(Rules):
    """For tiles that are cut out of a world, from the row `top` down."""

    def __init__(self, rules: Rules, top: int) -> None:
        vars(self).update(vars(rules))
        self._top = top
        self.chlorophyte_from_row = max(rules.chlorophyte_from_row - top, 0)

    def rates(self, *, raining: bool = False) -> NDArray[np.float64]:
        return np.ascontiguousarray(super().rates(raining=raining)[:, self._top :])


class Approaches:
    def __init__(self, world: World, game: GameVersion, random_seed: int) -> None:
        self.world, self._seed = world, random_seed
        self.rules = rules = Rules(world.with_header(hardmode=True), game)
        self._rates = rules.rates(raining=rules.days_of_rain > 0).sum(axis=0)
        self.fast_rows = int(np.flatnonzero(self._rates == self._rates.max()).max()) + 1
        self._is_infected = rules.having(Trait.INFECTED)
        # To the spread most records are alike, and a run's set-up goes by the size of its palette.
        cells = rules.kinds.cell_of_each(world.tiles.palette)
        _, first, alike = np.unique(cells, return_index=True, return_inverse=True)
        self._records, self._alike = world.tiles.palette[first], alike.astype(np.uint16)
        self._palette = cache(self._make_palette)
        self._rules_from = cache(partial(_RulesFrom, rules))

    def reach(self, y: int) -> int:
        """The tiles that the infection can cover in a row, by the last of the DAYS."""
        rate = float(self._rates[min(max(y, EDGE), len(self._rates) - 1)])
        return math.ceil(_TILES_PER_UPDATE * rate * DAYS[-1]) + EDGE

    def window(self, box: Box) -> Box:
        """All from where it can get to a box in time."""
        slow, fast = self.reach(self.fast_rows), self.reach(self.fast_rows - 1)
        if box.top - slow > self.fast_rows:
            return box.grown(slow).within(self.world.tiles.box)
        bottom = min(max(box.bottom, self.fast_rows), box.bottom + fast) + slow
        return box.grown(fast)._replace(bottom=bottom).within(self.world.tiles.box)

    def stages(
        self, target: Area, biome: Biome, window: Box, run: int, barrier: Box | None = None
    ) -> Stages:
        """By when infection in each tile of the window would be at the target."""
        palette, kinds = self._palette(biome), len(self._records)
        grid = self.world.tiles.look_up(self._alike, window)
        at_target = target.mask_over(window)
        np.add(grid, kinds, out=grid, where=at_target)
        if barrier:
            grid[barrier.within(window).slices_in(window)] = 2 * kinds
        header = {**self.world.header, "width": window.width, "height": window.height}
        cropped = replace(self.world, header=header, tiles=Tiles(grid, palette))

        stages = np.where(at_target, np.uint8(0), np.uint8(LATER))
        spread = Run(cropped, self._rules_from(window.top), self._seed + run, walls=False)
        for stage in range(1, LATER):
            xs, ys, _, new = spread.advance(DAYS[stage] - DAYS[stage - 1])
            taken = self._is_infected[new] & (stages[xs, ys] == LATER)
            stages[xs[taken], ys[taken]] = stage
        spread.stop()
        return stages

    def _make_palette(self, biome: Biome) -> NDArray[np.void]:
        """Each record made pure, then each made infected, then a block that nothing can take.

        What the other side holds is such a block too.
        """
        own = EVILS if biome in EVILS else (biome,)
        cleaned = dict.fromkeys(infected_ids(*Biome), AIR)
        for each in Biome:
            pure = purifying_swaps(each, Era.V1_4_4).blocks
            cleaned |= (
                pure if each in own else {old: Block.GRAY_BRICK for old in pure if pure[old] != AIR}
            )
        blocks = id_map(cleaned)[self._records["block"]]
        spread = self.rules.tables.spread
        targets = spread.targets[biome]
        taken = {**targets, **dict.fromkeys(spread.taken_like_stone, targets[Block.STONE])}
        return np.concatenate(
            [
                with_fields(self._records, block=blocks),
                with_fields(self._records, block=id_map(taken)[blocks]),
                np.array([Tile(Block.GRAY_BRICK)], RECORD),
            ]
        )
