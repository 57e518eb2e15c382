"""What has to be sprayed: the infection as it will be by the time the player gets there."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from terravane.biomes.pockets import infected_ids
from terravane.defence.ahead import spread_ahead
from terravane.defence.spraying.passes import STRIP, runs
from terravane.game.biomes import Biome
from terravane.game.ids import id_table
from terravane.game.versions import GameVersion
from terravane.spread.rules import Rules, taken_by
from terravane.world.area import Area, Box, Coordinates, Mask, dilate
from terravane.world.world import World

_JUMPS = 2


class TileList(NamedTuple):
    xs: Coordinates
    ys: Coordinates

    def where(self, chosen: Mask) -> "TileList":
        return TileList(self.xs[chosen], self.ys[chosen])


def infected_cells(world: World, biome: Biome) -> TileList:
    """From west to east."""
    return TileList(*world.tiles.find(id_table(infected_ids(biome))[world.tiles.palette["block"]]))


def is_chosen(cells: TileList, area: Area | None, kept: Sequence[Area]) -> Mask:
    inside = area.holds_each(*cells) if area else np.ones(len(cells.xs), np.bool_)
    for spared in kept:
        inside &= ~spared.holds_each(*cells)
    return inside


def chosen(cells: TileList, area: Area | None, kept: Sequence[Area]) -> TileList:
    return cells.where(is_chosen(cells, area, kept)) if area or kept else cells


def wanted_strips(
    world: World,
    game: GameVersion,
    targets: Mapping[Biome, TileList],
    area: Area | None,
    kept: Sequence[Area],
) -> Mask:
    """`[strip, y]`: where the targets are, and all that they may take in a day.

    The game rolls other dice than ours. So this is what a longer simulation takes, which finds
    the long ways (along grass, down a vine, in falling sand), and every short way besides.
    """
    rules = Rules(world, game)
    events = spread_ahead(world, rules)
    taken = id_table(infected_ids(*targets))[rules.kinds.blocks[events.new]]
    wanted = _by_strip(world, chosen(TileList(events.xs, events.ys).where(taken), area, kept))
    for biome, cells in targets.items():
        strips = _by_strip(world, cells)
        if rules.reaches and len(cells.xs):
            _add_jumps(strips, world, rules, biome, area, kept)
        wanted |= strips
    return wanted


def _by_strip(world: World, cells: TileList) -> Mask:
    strips = np.zeros((-(-world.width // STRIP), world.height), np.bool_)
    strips[cells.xs // STRIP, cells.ys] = True
    return strips


def _add_jumps(
    strips: Mask,
    world: World,
    rules: Rules,
    biome: Biome,
    area: Area | None,
    kept: Sequence[Area],
) -> None:
    """Adds the blocks that are a few jumps of the spread away."""
    takeable = rules.each(world.tiles.palette, taken_by(biome))
    reach = rules.tables.spread.reach
    occupied = dilate(strips.max(axis=1), _JUMPS)[: world.width // STRIP]
    for first, end in runs(occupied):
        part = Box(STRIP * first, 0, STRIP * end, world.height)
        ground = world.tiles.look_up(takeable, part)
        if area:
            ground &= area.mask_over(part)
        for spared in kept:
            ground &= ~spared.mask_over(part)
        ground = ground.reshape(end - first, STRIP, -1).max(axis=1)
        reached = strips[first:end]
        for _ in range(_JUMPS):
            reached |= dilate(dilate(reached, reach, axis=1), 1, axis=0) & ground
