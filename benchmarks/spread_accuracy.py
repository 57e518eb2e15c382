"""How fast the infection grew between two saves of one world, against the simulation."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
from markdown import table

import terravane
from terravane import Biome, World
from terravane.game.biomes import biome_tables
from terravane.game.ids import id_table
from terravane.game.versions import Era
from terravane.spread.rules import Rules
from terravane.spread.run import Run
from terravane.world.history import days_between

RUNS = 20
_TABLES = biome_tables(Era.V1_4_4)
_FAMILIES = [
    _TABLES.block_families[name] for name in ("stone", "sand", "ice", "sandstone", "hardened_sand")
]


class Growth(NamedTuple):
    days: float
    real: int  # New blocks.
    simulated: list[int]  # In each run.

    @property
    def share(self) -> float:
        return self.real / float(np.mean(self.simulated))


def pairs(folder: Path) -> Iterator[tuple[str, World, World]]:
    for path in sorted(folder.glob("*.earlier.wld")):
        name = path.name.removesuffix(".earlier.wld")
        yield name, terravane.load(path), terravane.load(folder / f"{name}.later.wld")


def growth(earlier: World, later: World, runs: int = RUNS) -> Growth:
    pure = id_table(family.pure for family in _FAMILIES)[earlier.tiles.block]
    infected = id_table(family.infected[biome] for family in _FAMILIES for biome in Biome)
    days, rules = days_between(earlier, later), Rules(earlier, earlier.played_in())
    simulated = []
    for seed in range(runs):
        run = Run(earlier, rules, seed, walls=False)
        run.advance(days)
        run.stop()
        simulated.append(int(infected[run.blocks(earlier.tiles.box)[pure]].sum()))
    return Growth(days, int(infected[later.tiles.block[pure]].sum()), simulated)


def rate_table(folder: Path) -> str:
    rows = []
    for name, earlier, later in pairs(folder):
        found = growth(earlier, later)
        runs = found.simulated
        simulated = f"{np.mean(runs):,.0f} ({min(runs):,} to {max(runs):,})"
        game = earlier.played_in()
        rows.append(
            [name, game, f"{found.days:.3f}", f"{found.real:,}", simulated, f"{found.share:.2f}"]
        )
    if not rows:
        raise SystemExit(f"{folder} has no pair of NAME.earlier.wld and NAME.later.wld.")
    heads = ["Pair", "Terraria", "Days apart", "New blocks", "Simulated", "Real / simulated"]
    return table(heads, rows)
