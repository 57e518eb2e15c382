"""The Hallow that a Don't dig up world gets in place of a V."""

from random import Random

import numpy as np

from terravane.biomes.swaps import Swaps, solution_swaps
from terravane.game.biomes import EVILS, Biome, biome_tables
from terravane.game.hardmode_rules import HARDMODE_RULES
from terravane.game.ids import Block, id_table
from terravane.game.versions import GameVersion
from terravane.world.area import Area, Box
from terravane.world.tiles import Draft
from terravane.world.world import World

_ZONE_ABOVE_BOTTOM = 10
_OUTER_PARTS, _INNER_PARTS = 7, 14  # The world's width is this many times that of each band.


def zone_swaps(game: GameVersion) -> Swaps:
    return solution_swaps(Biome.HALLOW, game.era)


def zone_area(world: World, game: GameVersion, dice: Random) -> Area:
    """The world's edge away from the dungeon, and the evil in the columns next to it."""
    width, surface = world.width, int(world.layout.surface)
    outer, inner = width // _OUTER_PARTS, width // _INNER_PARTS
    left, right = (width - outer - inner, width) if world.dungeon_on_left else (0, outer + inner)
    box = Box(left, surface - 1, right, world.height - _ZONE_ABOVE_BOTTOM).within(world.tiles.box)
    columns, rows = np.ogrid[box.slices]

    sets = biome_tables(game.era).sets.blocks
    is_evil = id_table(id_ for evil in EVILS for id_ in sets[evil])
    picked = world.tiles.look_up(is_evil[world.tiles.palette["block"]], box)
    picked |= (columns < outer) | (columns > width - outer)
    picked &= rows >= np.array([surface + dice.randrange(-1, 2) for _ in columns], int)[:, None]
    reach = HARDMODE_RULES[game.era].zone_reach
    return Area(box, picked, "Hallow").grown(reach, world.tiles.box.grown(-1))


def hallow_the_zone(draft: Draft, zone: Area, game: GameVersion) -> None:
    zone_swaps(game).apply(draft, zone)
    grass = biome_tables(game.era).hallow_dries_mud_beside
    xs, ys = draft.find(draft.palette["block"] == grass, zone.box.grown(1))
    xs, ys = np.concatenate([xs - 1, xs + 1, xs, xs]), np.concatenate([ys, ys, ys - 1, ys + 1])
    is_mud = zone.holds_each(xs, ys) & (draft.at_each(xs, ys)["block"] == Block.MUD)
    draft.set_each(xs[is_mud], ys[is_mud], block=Block.DIRT)
