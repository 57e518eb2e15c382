"""Taking a V back: on real pairs of saves, and against simulated worlds that never had one."""

from collections.abc import Iterable

import numpy as np
from hardmode_accuracy import Pair
from markdown import table

import terravane
from terravane import Biome, World
from terravane.game.biomes import EVILS
from terravane.game.ids import Block

DAYS = (1, 10, 40)
SIMULATED = ("v194-small-crimson-a", "v279-small-corruption-c")


def _infected(world: World, *biomes: Biome) -> np.ndarray:
    """Solid blocks only: where a plant stands is chance."""
    return terravane.infected_mask(world, *biomes) & Block.having("solid")[world.tiles.block]


def _share(part: np.ndarray, whole: np.ndarray) -> str:
    return f"{(part & whole).sum() / whole.sum():.2%}"


def real_table(pairs: Iterable[Pair]) -> str:
    rows = []
    for name, pre, post in pairs:
        taken = terravane.take_back_v(post, pre)
        back = taken.world
        undone = _infected(post) & ~_infected(pre) & ~_infected(back)
        # Some of it has been mined since, and some hallowed.
        own_evil = _infected(pre, *EVILS) & _infected(post)
        walls = (back.tiles.wall != post.tiles.wall) & (back.tiles.wall != pre.tiles.wall)
        rows.append(
            [
                name,
                f"{sum(taken.blocks.values()):,}",
                _share(back.tiles.block == pre.tiles.block, undone),
                f"{walls.sum():,}",
                _share(_infected(back, *EVILS), own_evil),
                f"{taken.kept[Biome.HALLOW]:,}",
                f"{sum(taken.kept[evil] for evil in EVILS):,}",
            ]
        )
    heads = ["Pair", "Blocks taken back", "Of them, as before the fight", "Walls that differ"]
    return table([*heads, "First evil kept", "Hallow left", "Newer evil left"], rows)


def simulated_table(pairs: Iterable[Pair]) -> str:
    rows = []
    for name, pre, _ in (pair for pair in pairs if pair.name in SIMULATED):
        struck = terravane.start_hardmode(pre, allow_modded=True, random_seed=1)
        for days in DAYS:
            post, without = (
                terravane.simulate_spread(start, days, walls=True, random_seed=1).world
                for start in (struck, pre.with_header(hardmode=True))
            )
            back = terravane.take_back_v(post, pre).world
            of_the_v = _infected(post) & ~_infected(without)
            own_spread = _infected(without) & ~_infected(pre) & _infected(post, *EVILS)
            gone, kept = _share(~_infected(back), of_the_v), _share(_infected(back), own_spread)
            rows.append([name, days, f"{of_the_v.sum():,}", gone, f"{own_spread.sum():,}", kept])
    heads = ["World", "Days", "The V's blocks", "Taken back", "The first evil's spread", "Kept"]
    return table(heads, rows)
