"""Removing infection, and nothing else."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from terravane.areas.parsing import Areas, parse_area
from terravane.biomes.growth import settle_growth
from terravane.biomes.pockets import infected_ids
from terravane.biomes.swaps import Swaps, purifying_swaps
from terravane.errors import InputError
from terravane.game.biomes import BIOMES_BY_NAME, Biome, biome_tables
from terravane.game.ids import AIR, id_table
from terravane.game.versions import Era, GameVersion
from terravane.world.area import Area, Box
from terravane.world.changes import Changes
from terravane.world.world import World


@dataclass(frozen=True, eq=False)
class PurifyPlan:
    before: World
    world: World
    biomes: tuple[Biome, ...]

    @cached_property
    def changes(self) -> Changes:
        return Changes(self.before.tiles, self.world.tiles)

    @property
    def uprooted(self) -> dict[int, int]:
        """Tiles, by block id, of what was not infected but cannot grow on pure ground."""
        infected = infected_ids(*Biome)
        return {
            old: tiles
            for (old, new), tiles in self.changes.blocks.most_common()
            if new == AIR and old not in infected
        }

    @cached_property
    def wiped_out(self) -> tuple[Biome, ...]:
        """The biomes that had blocks enough to count as one, and no longer have."""
        rules = biome_tables(self.before.played_in().era)["biome"]
        counts = [(w.tiles.palette["block"], w.tiles.count()) for w in (self.before, self.world)]

        def exists(biome: Biome) -> list[bool]:
            own = id_table(rules["ids"][biome.key])
            return [count[own[ids]].sum() >= rules["threshold"][biome.key] for ids, count in counts]

        return tuple(biome for biome in self.biomes if exists(biome) == [True, False])


def purify(
    world: World,
    *,
    area: Areas | None = None,
    only: str | Iterable[str] = (),
) -> World:
    """A new world without infection: everywhere or in an area, all of it or `only` some biomes."""
    return plan_purify(world, area=area, only=only).world


def plan_purify(
    world: World,
    *,
    area: Areas | None = None,
    only: str | Iterable[str] = (),
) -> PurifyPlan:
    """The same, with an account of what it does."""
    names = [only.lower()] if isinstance(only, str) else [name.lower() for name in only]
    if unknown := [name for name in names if name not in BIOMES_BY_NAME]:
        raise InputError(f'Choose from {", ".join(BIOMES_BY_NAME)}, not "{unknown[0]}".')
    biomes = tuple(
        b for b in Biome if not names or any(b in BIOMES_BY_NAME[name] for name in names)
    )
    where = Area.of_box(world.tiles.box) if area is None else parse_area(world, area)
    # The older tables leave out walls that those games have but cannot convert.
    era = max(world.played_in().era, Era.V1_4_4)
    each = [purifying_swaps(biome, era).storable_in(world.format) for biome in biomes]
    blocks = {old: new for swaps in each for old, new in swaps.blocks.items()}
    walls = {old: new for swaps in each for old, new in swaps.walls.items()}
    grass = biome_tables(era)["purity_walls"]["infected_grass"]
    deep_walls = walls | {old: grass["below"] for old in grass["from"] if old in walls}

    draft = world.tiles.draft()
    surface = int(np.ceil(world.layout.surface))
    Swaps(blocks, walls).apply(draft, where.within(Box(0, 0, world.width, surface)))
    Swaps(blocks, deep_walls).apply(
        draft, where.within(Box(0, surface, world.width, max(world.height, surface)))
    )
    game = GameVersion(world.format)
    settle_growth(draft, game)
    # What is still infected grows on nothing that changed: it was stale, or hangs in from outside.
    infected = id_table(infected_ids(*biomes))
    xs, ys = draft.find(infected[draft.palette["block"]], where.box)
    if (inside := where.holds_each(xs, ys)).any():
        draft.set_each(xs[inside], ys[inside], block=AIR)
        settle_growth(draft, game)
    return PurifyPlan(world, world.with_tiles(draft.finish()), biomes)
