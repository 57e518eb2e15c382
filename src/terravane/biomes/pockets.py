"""Where a world's infection is."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from terravane.game.biomes import Biome, biome_tables
from terravane.game.ids import Block, id_table
from terravane.game.versions import Era, GameVersion
from terravane.world.area import Box, Coordinates, Mask
from terravane.world.clusters import cluster_numbers, clusters
from terravane.world.tiles import TileView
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


def infected_records(tiles: TileView, *biomes: Biome) -> Mask:
    """Which records of the palette hold a block of these biomes."""
    infected: Mask = id_table(infected_ids(*biomes))[tiles.palette["block"]]
    return infected


def newly_infected(old: TileView, new: TileView, biome: Biome) -> tuple[Coordinates, Coordinates]:
    """The tiles whose block is of a biome in one save of a world, and not in an `old` one."""
    xs, ys = new.find(infected_records(new, biome))
    fresh = ~infected_records(old, biome)[old.grid[xs, ys]]
    return xs[fresh], ys[fresh]


def infected_mask(world: World, *biomes: Biome | str) -> Mask:
    """For each tile `[x, y]`, whether its block is infected: by any biome, or by one of these."""
    return world.tiles.look_up(infected_records(world.tiles, *map(Biome, biomes or Biome)))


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
    tiles, pockets = world.tiles, []
    for biome in Biome:
        xs, ys = tiles.find(infected_records(tiles, biome))
        if most is None or len(xs) <= most:
            pockets += pockets_among(tiles, biome, xs, ys, world.played_in(game))
    spawn = world.header["spawn_x"], world.header["spawn_y"]
    return sorted(pockets, key=lambda p: (-p.size, math.dist((p.x, p.y), spawn)))


def pockets_among(
    tiles: TileView,
    biome: Biome,
    xs: Coordinates,
    ys: Coordinates,
    game: GameVersion,
    wholly: Mask | None = None,
) -> list[Pocket]:
    """Those that a biome's tiles form. `wholly` keeps the ones in which it holds for every tile."""
    if wholly is not None and len(xs):
        numbers = cluster_numbers(xs, ys, _CELL)
        kept = ~np.isin(numbers, np.flatnonzero(np.bincount(numbers[~wholly])))
        xs, ys = xs[kept], ys[kept]
    counted = biome_tables(game.era).dryad.counted[biome]
    ids = tiles.palette["block"][tiles.grid[xs, ys]]
    pockets = []
    for members, box, (x, y) in clusters(xs, ys, _CELL):
        sizes = np.bincount(ids[members])
        present = sorted(np.flatnonzero(sizes).tolist(), key=lambda id_: -sizes[id_])
        blocks = {Block.name(id_): int(sizes[id_]) for id_ in present}
        pockets.append(Pocket(biome, x, y, box, blocks, not set(present).isdisjoint(counted)))
    return pockets
