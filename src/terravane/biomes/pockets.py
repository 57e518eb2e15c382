"""Where a world's infection is."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from terravane.game.biomes import Biome, biome_tables
from terravane.game.ids import Block, id_table
from terravane.game.versions import Era, GameVersion
from terravane.world.area import Box, Mask
from terravane.world.clusters import clusters
from terravane.world.world import World

_CELL = 8  # Tiles in touching squares of this size are one pocket.


@dataclass(frozen=True)
class Pocket:
    biome: Biome
    x: int  # An infected tile near its middle.
    y: int
    box: Box
    blocks: dict[str, int]  # By name, commonest first.
    dryad_counts_it: bool

    @property
    def size(self) -> int:
        return sum(self.blocks.values())

    def to_json(self) -> dict[str, Any]:
        return vars(self) | {"size": self.size, "box": self.box._asdict()}


def infected_ids(*biomes: Biome) -> set[int]:
    """The blocks that spread these biomes, or that the Dryad counts for them, in any version."""
    tables = [biome_tables(era) for era in (Era.V1_4_4, Era.V1_4_5)]
    lists = [by_biome for t in tables for by_biome in (t.spread.sources, t.dryad.counted)]
    return {id_ for by_biome in lists for biome in biomes for id_ in by_biome[biome]}


def infected_mask(world: World, *biomes: Biome | str) -> Mask:
    """For each tile `[x, y]`, whether its block is infected: by any biome, or by one of these."""
    ids = infected_ids(*map(Biome, biomes or Biome))
    return world.tiles.look_up(id_table(ids)[world.tiles.palette["block"]])


def infected_walls(world: World) -> int:
    """How many tiles have an infected wall. The Dryad ignores them, and they infect no block."""
    families = biome_tables(Era.V1_4_4).wall_families.values()
    walls = id_table(family.infected[biome] for family in families for biome in Biome)
    return int(world.tiles.census[walls[world.tiles.palette["wall"]]].sum())


def find_pockets(
    world: World, *, game: str | GameVersion | None = None, most: int | None = None
) -> list[Pocket]:
    """Every place with infected blocks, leaving out a biome that has over `most` of them.

    The largest come first, and of equal ones the nearest to the spawn.
    """
    tiles = world.tiles
    counted = biome_tables(world.played_in(game).era).dryad.counted
    pockets = []
    for biome in Biome:
        infected = id_table(infected_ids(biome))[tiles.palette["block"]]
        if not infected.any():
            continue
        xs, ys = tiles.find(infected)
        if most is not None and len(xs) > most:
            continue
        ids = tiles.palette["block"][tiles.grid[xs, ys]]
        for members, box, (x, y) in clusters(xs, ys, _CELL):
            sizes = np.bincount(ids[members])
            present = sorted(np.flatnonzero(sizes).tolist(), key=lambda id_: -sizes[id_])
            blocks = {Block.name(id_): int(sizes[id_]) for id_ in present}
            is_counted = not set(present).isdisjoint(counted[biome])
            pockets.append(Pocket(biome, x, y, box, blocks, is_counted))
    spawn = world.header["spawn_x"], world.header["spawn_y"]
    return sorted(pockets, key=lambda p: (-p.size, math.dist((p.x, p.y), spawn)))
