"""The one comparison of a world before and after an edit."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence

import numpy as np

from terravane.aether.finding.find import find_aether
from terravane.biomes.pockets import infected_ids
from terravane.biomes.towns import HomesAndPylons, count_on
from terravane.cores import beside
from terravane.edits.consequences import BiomeLoss, BuildTouched, Consequences
from terravane.game.aether_tables import aether_tables
from terravane.game.biomes import EVILS, Biome, biome_tables
from terravane.game.ids import Block, Liquid, Wall, id_table
from terravane.game.versions import GameVersion
from terravane.world.area import Box, CoarseArea
from terravane.world.builds import has_house_wall, is_painted, looks_built
from terravane.world.changes import Changes
from terravane.world.clusters import clusters
from terravane.world.places import coarse_region
from terravane.world.world import World

# What each biome is made of while it is pure.
_OWN_BLOCKS = {
    "jungle": ("JungleGrass",),
    "snow": ("SnowBlock", "IceBlock"),
    "desert": ("Sand", "Sandstone", "HardenedSand"),
    "mushroom biome": ("MushroomGrass",),
}
_CAVERN = Box(-80, -62, 81, 22)  # Around the middle of the Aether's pool.
_ONE_BUILD = 24  # Tiles.


def look_ahead(before: World) -> Callable[[], object]:
    """Starts on what `compare` needs of a world, while its edit is still being worked out."""
    return beside(lambda: (before.tiles.census, find_aether(before)))


def compare(before: World, changes: Changes, game: GameVersion) -> Consequences:
    if not changes.count:
        return Consequences(before.layout)
    settled = HomesAndPylons(before, game)
    now, then = count_on(changes.before), count_on(changes.after)
    census = _Census(changes)
    aether_tiles, shimmer_lost = _in_the_aether(before, changes)
    return Consequences(
        before.layout,
        tuple(home.npc for home in settled.homes if settled.is_lost(home, then)),
        tuple(p for p in settled.windows if settled.works(p, now) and not settled.works(p, then)),
        tuple(_biome_losses(before, changes, census)),
        _evil_in_jungle(before, changes),
        aether_tiles,
        shimmer_lost,
        tuple(biome for biome in Biome if _is_wiped_out(biome, census, game)),
        _builds_touched(before, changes),
        evil_for_a_biome=biome_tables(game.era).biome.threshold[before.evil],
    )


class _Census:
    """How many blocks of some kinds the whole world has, and how many the edit adds."""

    def __init__(self, changes: Changes) -> None:
        self._ids, self._counts = changes.before.palette["block"], changes.before.census
        self._gains: Counter[int] = Counter()
        for (old, new), tiles in changes.blocks.items():
            self._gains.update({old: -tiles, new: tiles})

    def had(self, ids: Sequence[int]) -> int:
        return int(self._counts[id_table(ids)[self._ids]].sum())

    def gained(self, ids: Sequence[int]) -> int:
        return sum(self._gains[id_] for id_ in ids)


def _biome_losses(world: World, changes: Changes, census: _Census) -> Iterator[BiomeLoss]:
    for name, keys in _OWN_BLOCKS.items():
        ids = [Block.id(key) for key in keys]
        had, lost = census.had(ids), -census.gained(ids)
        if lost > 0 and name == "desert":  # Beaches and caves have sand too.
            had, left = _counts_in(coarse_region(world, name), changes, ids)
            lost = had - left
        if lost > 0:
            yield BiomeLoss(name, lost, lost / had)


def _evil_in_jungle(world: World, changes: Changes) -> int:
    evil = list(infected_ids(*EVILS))
    if not any(new in evil for _, new in changes.blocks):
        return 0
    return max(_gained_in(coarse_region(world, "jungle"), changes, evil), 0)


def _counts_in(area: CoarseArea, changes: Changes, ids: list[int]) -> tuple[int, int]:
    """How many such blocks an area has before the edit and after it."""
    tiles = changes.before
    had = tiles.count_in(id_table(ids)[tiles.palette["block"]], area)
    return had, had + _gained_in(area, changes, ids)


def _gained_in(area: CoarseArea, changes: Changes, ids: list[int]) -> int:
    wanted = id_table(ids)[changes.after.palette["block"]]
    was, is_now = map(wanted.take, changes.indices)
    turned = np.flatnonzero(was != is_now)
    inside = turned[area.holds_each(*(axis.take(turned) for axis in changes.cells))]
    return 2 * int(np.count_nonzero(is_now.take(inside))) - len(inside)


def _is_wiped_out(biome: Biome, census: _Census, game: GameVersion) -> bool:
    rules = biome_tables(game.era).biome
    ids, needed = rules.ids[biome], rules.threshold[biome]
    return bool(census.had(ids) >= needed > census.had(ids) + census.gained(ids))


def _in_the_aether(world: World, changes: Changes) -> tuple[int, int]:
    """The tiles changed in its cavern, and the shimmer lost. Refilling it counts as neither."""
    center = find_aether(world).center
    if center is None:
        return 0, 0
    cavern = _CAVERN.moved(*center).within(world.tiles.box)
    had, has = (
        int(tiles.count(cavern)[tiles.palette["liquid"] == Liquid.SHIMMER].sum())
        for tiles in (changes.before, changes.after)
    )
    changed = changes.before.indices_in(cavern) != changes.after.indices_in(cavern)
    return (0, 0) if has > had else (int(changed.sum()), had - has)


def _builds_touched(world: World, changes: Changes) -> tuple[BuildTouched, ...]:
    """Solid blocks that are painted, or have a house's wall behind or beside them."""
    tiles, palette = changes.before, changes.before.palette
    # The game's cabins, shrines and sky houses have such walls too. They count if someone is home.
    of_cabins = id_table(map(Wall.id, (*aether_tables().cabin_walls, "DiscWall")))[palette["wall"]]
    west, east = changes.cells[0][[0, -1]].tolist()
    near = Box(west - 1, 0, east + 2, tiles.height)
    xs, ys = tiles.find(looks_built(palette), near)
    built = (is_painted(palette) | ~of_cabins)[tiles.grid[xs, ys]]
    for npc in world.npcs:
        built |= Box.around(npc.home_x, npc.home_y, _ONE_BUILD).holds_each(xs, ys)
    xs, ys = xs[built], ys[built]
    walled = has_house_wall(palette)[tiles.grid[xs, ys]]
    sides = ((-1, 0), (1, 0), (0, -1), (0, 1))
    xs, ys = np.hstack([(xs, ys), *((xs[walled] + dx, ys[walled] + dy) for dx, dy in sides)])

    inside = tiles.box.holds_each(xs, ys)
    xs, ys = xs[inside], ys[inside]
    blocks = changes.after.palette["block"]  # An edit's palette begins with the original's.
    old, new = (blocks[each.indices_at(xs, ys)] for each in (tiles, changes.after))
    changed = (old != new) & Block.having("solid")[old]
    # Without the counts, NumPy spends 30 ms on importing its masked arrays.
    (xs, ys), _ = np.unique([xs[changed], ys[changed]], axis=1, return_counts=True)
    builds = (BuildTouched(*c.middle, c.box, len(c.members)) for c in clusters(xs, ys, _ONE_BUILD))
    return tuple(sorted(builds, key=lambda build: -build.tiles))
