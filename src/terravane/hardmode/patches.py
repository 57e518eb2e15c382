"""The patches of biome wall that the game paints into small caves after the V."""

from collections.abc import Sequence
from random import Random

import numpy as np

from terravane.game.biome_records import Patches
from terravane.game.biomes import Biome, biome_tables
from terravane.game.hardmode_rules import SMALL_WORLD
from terravane.game.ids import AIR, id_map, id_table
from terravane.game.versions import Era, GameVersion
from terravane.hardmode.odds import random_seeds
from terravane.world.area import Area, Box, Coordinates, Mask
from terravane.world.flood import flood
from terravane.world.tile import Records, is_solid
from terravane.world.tiles import Draft
from terravane.world.world import World

ATTEMPTS_PER_PATCH = 15_000  # After so many, a patch is given up.
CAVE_SIZES = range(51, 1000)
_USUAL_CAVE = 48  # Tiles from the spot that is tried.
_PATCHES_IN_A_SMALL_WORLD = 25
_ABOVE_SURFACE, _ABOVE_BOTTOM, _TOP_ROW = 100, 190, 20


def paint_patches(
    draft: Draft,
    world: World,
    game: GameVersion,
    dice: Random,
    biomes: Sequence[Biome],
    spared: Sequence[Area],
) -> int:
    """Paints patches over the blocks of these biomes, and returns how many."""
    tables = biome_tables(game.era)
    # The 1.3 tables have no families for these walls, though 1.3 has the walls.
    families = biome_tables(Era.V1_4_4).wall_families
    walls = [
        [families[name].infected[biome] for name in tables.patches.families] for biome in biomes
    ]
    blocks = [tables.sets.blocks[biome] for biome in biomes]
    biome_of = id_map({id_: number for number, ids in enumerate(blocks) for id_ in ids}, -1)

    top = int(world.layout.surface) - _ABOVE_SURFACE
    rows = range(top if top > 0 else _TOP_ROW, world.height - _ABOVE_BOTTOM)
    if not rows or world.width < 3 or np.max(walls) >= GameVersion(world.format).wall_count:
        return 0
    is_open = _open_records(draft.palette, tables.patches)
    budget = _PATCHES_IN_A_SMALL_WORLD * world.width // SMALL_WORLD
    painted = 0
    while budget > 0:
        xs = 1 + random_seeds(dice, ATTEMPTS_PER_PATCH) % (world.width - 2)
        ys = rows.start + random_seeds(dice, ATTEMPTS_PER_PATCH) % len(rows)
        found = biome_of[draft.palette["block"]][draft.grid[xs, ys]]
        floors = (found >= 0) & (draft.palette["block"][draft.grid[xs, ys - 1]] == AIR)
        floors &= ys > 1  # The world's rim is never painted.
        for x, y, biome in zip(xs[floors], ys[floors], found[floors], strict=True):
            cave_xs, cave_ys = _cave_at(draft, is_open, int(x), int(y) - 1)
            if len(cave_xs) not in CAVE_SIZES:
                continue
            patch = Area.of_cells(cave_xs, cave_ys + 1).grown(1, draft.box).without(*spared)
            draft.set_each(*patch.cells, wall=dice.choice(walls[biome]))
            added = draft.palette[len(is_open) :]
            is_open = np.append(is_open, _open_records(added, tables.patches))
            painted += 1
            budget -= 1
            if budget == 0:
                break
        budget -= 1
    return painted


def _open_records(palette: Records, rules: Patches) -> Mask:
    """Those that a patch can fill."""
    solid = is_solid(palette) & (rules.slopes_are_solid | (palette["shape"] == 0))
    is_open: Mask = ~solid & id_table(rules.open_walls)[palette["wall"]]
    return is_open


def _cave_at(draft: Draft, is_open: Mask, x: int, y: int) -> tuple[Coordinates, Coordinates]:
    """Its tiles, as far as it takes to tell that it is too large."""
    reach = _USUAL_CAVE
    while True:
        box = Box.around(x, y, reach).within(draft.box.grown(-1))
        near = draft.look_up(is_open, box)
        xs, ys = flood(near, x - box.left, y - box.top, limit=CAVE_SIZES.stop)
        xs, ys = xs + box.left, ys + box.top
        if len(xs) == CAVE_SIZES.stop or Box.around(x, y, reach - 1).holds_each(xs, ys).all():
            return xs, ys
        reach *= 2
