"""What has to be sprayed: the infection as it will be by the time the player gets there."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from terravane.biomes.pockets import infected_ids
from terravane.defence.ahead import spread_ahead
from terravane.defence.spraying.passes import STRIP, runs
from terravane.game.biomes import EVILS, Biome
from terravane.game.ids import id_table
from terravane.game.versions import GameVersion
from terravane.spread.rules import Rules, taken_by
from terravane.world.area import Area, Box, Coordinates, Mask, dilate
from terravane.world.world import World

_JUMPS = 3
_FIRST_HOURS = 1 / 6  # As a share of what the simulation takes.
_THORNS_IN_A_DAY = 5  # Rows.


class TileList(NamedTuple):
    xs: Coordinates
    ys: Coordinates

    def where(self, chosen: Mask | slice) -> "TileList":
        return TileList(self.xs[chosen], self.ys[chosen])

    def columns_of(self, box: Box) -> slice:
        """Of cells that go from west to east."""
        return slice(*self.xs.searchsorted(np.array([box.left, box.right], self.xs.dtype)))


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
    the long ways (along grass, down a vine, in falling sand), and every short way on from its
    first hours besides.
    """
    rules = Rules(world, game)
    events = spread_ahead(world, rules)
    changed, blocks = TileList(events.xs, events.ys), rules.kinds.blocks[events.new]
    taken = changed.where(id_table(infected_ids(*targets))[blocks])
    wanted = np.zeros((-(-world.width // STRIP), world.height), np.bool_)
    soon = slice(int(_FIRST_HOURS * len(blocks)))
    for biome, cells in targets.items():
        if len(cells.xs):
            early = changed.where(soon).where(id_table(infected_ids(biome))[blocks[soon]])
            strips = np.zeros_like(wanted)
            _mark(strips, cells, chosen(early, area, kept))
            if rules.reaches:
                _add_jumps(strips, world, rules, biome, area, kept)
            if biome in EVILS and not world.frozen:
                _add_thorns(strips[:, : int(world.layout.surface)])
            wanted |= strips
    _mark(wanted, chosen(taken, area, kept))
    return wanted


def _mark(strips: Mask, *lists: TileList) -> None:
    for xs, ys in lists:
        strips[xs // STRIP, ys] = True


def _add_thorns(strips: Mask) -> None:
    """They grow into the air, where no jump goes."""
    for _ in range(_THORNS_IN_A_DAY):
        strips[:, :-1] |= strips[:, 1:]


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
    across = -(-reach // STRIP)
    occupied = dilate(strips.max(axis=1), _JUMPS * across)[: world.width // STRIP]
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
            reached |= dilate(dilate(reached, reach, axis=1), across, axis=0) & ground
