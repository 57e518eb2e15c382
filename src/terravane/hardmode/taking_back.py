"""Taking a V out of a world, by a save from before the fight.

Only what has been infected since is touched. Of that, the V's is what lies along a stripe or hangs
together with it, unless the world's own evil would have got there anyway.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from terravane.biomes.growth import settle_growth
from terravane.biomes.pockets import infected_ids, infected_records, newly_infected
from terravane.biomes.swaps import Swaps, purifying_swaps, solution_swaps, stripe_swaps
from terravane.errors import RefusedError
from terravane.game.biomes import Biome, biome_tables
from terravane.game.ids import AIR, Wall, id_map, id_table
from terravane.game.versions import Era, GameVersion
from terravane.hardmode.footprint import SQUARE, Footprints
from terravane.hardmode.scenarios import NO_V, Strike, strike_of
from terravane.notices import Remedy
from terravane.world.area import Area, Box, Coordinates, Mask
from terravane.world.history import require_one_world
from terravane.world.tiles import Draft, Tiles
from terravane.world.world import World


@dataclass(frozen=True, eq=False)
class TakenBack:
    """A world in Hardmode, and the same without its V."""

    original: World
    world: World
    blocks: dict[Biome, int]  # Of the V and its spread, which are gone.
    kept: dict[Biome, int]  # Infected since the earlier save, but not by the V.

    def to_json(self) -> dict[str, Any]:
        return {"blocks": self.blocks, "kept": self.kept}


def take_back_v(world: World, before: World, *, game: str | GameVersion | None = None) -> TakenBack:
    """Undoes the stripes, the wall patches and what has spread from them, and nothing else.

    `before` is a save of the same world from before the fight, however long before.
    """
    version = world.played_in(game)
    _require_a_pair(world, before, version)
    old, draft = before.tiles, world.tiles.draft()
    footprints = Footprints(before, world)
    walls = _newly_infected_walls(old, world.tiles)
    blocks, kept = dict.fromkeys(Biome, 0), dict.fromkeys(Biome, 0)
    strays = []
    for biome in Biome:
        xs, ys = newly_infected(old, world.tiles, biome)
        squares = footprints.of(biome, (xs, ys), walls[biome])
        ours = squares[xs // SQUARE, ys // SQUARE]
        blocks[biome], kept[biome] = int(ours.sum()), int((~ours).sum())
        if blocks[biome]:
            strays.append((biome, *_restore_blocks(draft, old, biome, version, xs[ours], ys[ours])))
            _restore_soil(draft, old, biome, version, squares)
        _restore_walls(draft, old, biome, squares, *walls[biome])
    settle_growth(draft, version, world.format)
    for biome, xs, ys in strays:  # Thorns, and whatever else does not follow its ground.
        left = infected_records(draft, biome)[draft.grid[xs, ys]]
        draft.set_each(xs[left], ys[left], block=AIR)
    return TakenBack(world, world.with_tiles(draft.finish()), blocks, kept)


def _require_a_pair(world: World, before: World, game: GameVersion) -> None:
    require_one_world(before, world)
    if not world.hardmode:
        swap = " The other save is, so the two may be the wrong way round." * before.hardmode
        raise RefusedError(
            f"This world is not in Hardmode, so it has no V to take back.{swap}",
            *[Remedy("start Hardmode", before=None)] * (not before.hardmode),
        )
    if before.hardmode:
        raise RefusedError(
            "The earlier save is in Hardmode too. Give one from before the Wall of Flesh fell.",
            Remedy("list this world's backups", task="restore"),
        )
    if strike_of(before, game) is not Strike.V:
        raise RefusedError(f"{NO_V}, so there is none to take back.")


def _restore_blocks(
    draft: Draft, old: Tiles, biome: Biome, game: GameVersion, xs: Coordinates, ys: Coordinates
) -> tuple[Coordinates, Coordinates]:
    """Solid ones become what they were, or if they came later, pure. Returns the other tiles."""
    era = max(game.era, Era.V1_4_4)
    pure = {
        infected: clean
        for infected, clean in purifying_swaps(biome, era).blocks.items()
        if clean != AIR
    }
    now = draft.palette["block"][draft.grid[xs, ys]]
    was = old.palette["block"][old.grid[xs, ys]]
    is_solid = id_table(pure)[now]
    Swaps(pure, {}).apply(draft, Area.of_cells(xs, ys))
    # Silt, moss, bare soil and the world's own evil, unless the player has put another block there.
    unusual = np.flatnonzero(is_solid & (id_map(pure)[now] != was))
    unusual = unusual[_could_become(biome, game.era, was[unusual], now[unusual])]
    draft.set_each(xs[unusual], ys[unusual], block=was[unusual])
    return xs[~is_solid], ys[~is_solid]


def _could_become(biome: Biome, era: Era, was: NDArray[np.int16], now: NDArray[np.int16]) -> Mask:
    tables = biome_tables(era)
    grass, spread = tables.grass_growth[biome], tables.spread.targets[biome]
    # Before 1.4.4 mud becomes dirt first, and grass then grows on that.
    by_way_of_dirt = {old: grass.any_depth.get(new, new) for old, new in spread.items()}
    ways = stripe_swaps(biome, era, hives=True).blocks, solution_swaps(biome, era).blocks
    each = (*ways, spread, by_way_of_dirt, grass.any_depth, grass.upper)
    return np.asarray(np.any([id_map(way, AIR)[was] == now for way in each], axis=0))


def _restore_soil(draft: Draft, old: Tiles, biome: Biome, game: GameVersion, squares: Mask) -> None:
    """What a biome changes without infecting: mud to dirt, and evil jungle grass to clean."""
    changes = {
        **stripe_swaps(biome, game.era).blocks,
        **biome_tables(game.era).spread.targets[biome],
    }
    infected = infected_ids(biome)
    changes = {was: now for was, now in changes.items() if now not in infected}
    box = Box(*(SQUARE * edge for edge in Box.of_cells(*_squares_in(squares))))
    xs, ys = old.find(id_table(changes)[old.palette["block"]], box)
    was = old.palette["block"][old.grid[xs, ys]]
    changed = draft.palette["block"][draft.grid[xs, ys]] == id_map(changes)[was]
    changed &= squares[xs // SQUARE, ys // SQUARE]
    draft.set_each(xs[changed], ys[changed], block=was[changed])


def _squares_in(squares: Mask) -> Iterable[Coordinates]:
    return (np.flatnonzero(squares.any(axis=axis)).astype(np.int32) for axis in (1, 0))


def _pure_walls(biome: Biome) -> dict[int, int]:
    return dict(purifying_swaps(biome, Era.V1_4_4).walls)


def _newly_infected_walls(old: Tiles, new: Tiles) -> dict[Biome, tuple[Coordinates, Coordinates]]:
    numbers = {wall: number for number, biome in enumerate(Biome) for wall in _pure_walls(biome)}
    biome_of = id_map(numbers, -1)
    xs, ys = new.find(biome_of[new.palette["wall"]] >= 0)
    now = new.palette["wall"][new.grid[xs, ys]]
    of_tile = np.where(now != old.palette["wall"][old.grid[xs, ys]], biome_of[now], -1)
    return {biome: (xs[of_tile == n], ys[of_tile == n]) for n, biome in enumerate(Biome)}


def _restore_walls(
    draft: Draft, old: Tiles, biome: Biome, squares: Mask, xs: Coordinates, ys: Coordinates
) -> None:
    """The patches go wherever they are: the game paints them over the world's own evil too."""
    tables = biome_tables(Era.V1_4_4)
    patches = id_table(tables.wall_families[f].infected[biome] for f in tables.patches.families)
    now = draft.palette["wall"][draft.grid[xs, ys]]
    ours = squares[xs // SQUARE, ys // SQUARE] | patches[now]
    xs, ys, now = xs[ours], ys[ours], now[ours]
    was = old.palette["wall"][old.grid[xs, ys]]
    # A wall that the player has put up since, and that then turned, only becomes pure.
    turned = id_map(solution_swaps(biome, Era.V1_4_4).walls, -1)[was] == now
    goes_back = (turned | patches[now]) & ~Wall.foreign[was]
    draft.set_each(xs, ys, wall=np.where(goes_back, was, id_map(_pure_walls(biome))[now]))
