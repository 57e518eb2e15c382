"""The last infected tiles of a world."""

import math
from collections import Counter
from dataclasses import dataclass

import numpy as np

from terravane.game.biomes import Biome, biome_tables
from terravane.game.ids import Block, id_table
from terravane.game.versions import Era, GameVersion
from terravane.world.area import Area, Box, Coordinates
from terravane.world.flood import regions
from terravane.world.world import World

LITTLE_LEFT = 5000  # Tiles of one biome. With more, a list would help nobody.
_CELL = 8  # Tiles in touching cells of this size are one pocket.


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


def infected_ids(*biomes: Biome) -> set[int]:
    """The blocks that spread these biomes, or that the Dryad counts for them, in any version."""
    tables = [biome_tables(era) for era in (Era.V1_4_4, Era.V1_4_5)]
    lists = [by_biome for t in tables for by_biome in (t["spread"]["sources"], t["dryad"])]
    return {id_ for by_biome in lists for biome in biomes for id_ in by_biome[biome.key]}


def find_pockets(
    world: World, *, game: str | GameVersion | None = None, most: int = LITTLE_LEFT
) -> list[Pocket]:
    """What is left of each biome that has at most `most` tiles, nearest to the spawn first."""
    tiles = world.tiles
    counts = tiles.count()
    counted = biome_tables(world.played_in(game).era)["dryad"]
    pockets = []
    for biome in Biome:
        infected = id_table(infected_ids(biome))[tiles.palette["block"]]
        if 0 < counts[infected].sum() <= most:
            for xs, ys in _clusters(*tiles.find(infected)):
                box = Box.of_cells(xs, ys)
                middle = np.hypot(xs - box.center[0], ys - box.center[1]).argmin()
                ids = tiles.at_each(xs, ys)["block"].tolist()
                blocks = dict(Counter(map(Block.name, ids)).most_common())
                seen = not set(ids).isdisjoint(counted[biome.key])
                pockets.append(Pocket(biome, int(xs[middle]), int(ys[middle]), box, blocks, seen))
    spawn = world.header["spawn_x"], world.header["spawn_y"]
    return sorted(pockets, key=lambda pocket: math.dist((pocket.x, pocket.y), spawn))


def _clusters(xs: Coordinates, ys: Coordinates) -> list[tuple[Coordinates, Coordinates]]:
    cells = Area.of_cells(xs // _CELL, ys // _CELL)
    labels = np.zeros(cells.box.shape, np.int32)
    groups = regions(cells.mask, diagonal=True)
    for label, group in enumerate(groups):
        labels[group] = label
    of_tile = labels[xs // _CELL - cells.box.left, ys // _CELL - cells.box.top]
    return [(xs[of_tile == label], ys[of_tile == label]) for label in range(len(groups))]
