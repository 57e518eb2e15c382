"""Finding the Aether in a world's tiles."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from itertools import islice

from terravane.aether.finding.pools import Pool, RockProbe, shimmer_pools
from terravane.aether.finding.predict import why_none_is_built
from terravane.aether.finding.sites import Search, Site, born_with_aether
from terravane.game.biomes import SHIMMER_NEEDED
from terravane.game.ids import AIR, Block, Liquid, tile_set
from terravane.game.random_kernel import GameRandom
from terravane.game.secrets import secrets_in_header
from terravane.game.units import Layout
from terravane.seeds.stored import generating_numbers, replay_matches
from terravane.world.area import Box
from terravane.world.flood import regions
from terravane.world.places import biome_window
from terravane.world.world import World

_SITES_TRIED = 200  # Real worlds take the first or the second.
_PLAINLY_BUILT, _STILL_RECOGNISED = 0.85, 0.6
_BASIN = Box(-40, -1, 41, 21)
_GROVE = Box(-72, -20, 73, 4)
_PLAYER_HEIGHT = 2  # From the ground up to a player's middle.


@dataclass(frozen=True)
class Aether:
    """What a world has by way of an Aether. Without one, `center` is None and `reason` says why."""

    center: tuple[int, int] | None = None  # The middle of the full pool's surface.
    reason: str | None = None
    site: Site | None = None  # The seed's try that it was built from, if any.
    zone: str | None = None
    shimmer: int = 0  # Tiles of it in the basin.
    shimmer_in_view: int = 0  # Those that count towards the biome, for a player at the centre.
    at_biome_depth: bool = False
    gem_trees: Mapping[str, int] = field(default_factory=dict)
    other_pools: tuple[Pool, ...] = ()

    @property
    def counts_as_biome(self) -> bool:
        """Whether the game takes a player at the centre to be in the Aether."""
        return self.at_biome_depth and self.shimmer_in_view >= SHIMMER_NEEDED


def find_aether(world: World) -> Aether:
    """The world's Aether, even a drained one. Of several, the one that the game built."""
    pools = shimmer_pools(world.tiles)
    search = Search.of(world)
    ground = RockProbe(world.tiles)
    site = _seeded_site(world, search, pools, ground)
    center = site.center if site else _unseeded_center(search, pools, ground)
    if center is None:
        return Aether(reason=_why_none(world), other_pools=tuple(pools))

    x, y = center
    basin = _BASIN.moved(x, y)
    shimmer = world.tiles.palette["liquid"] == Liquid.SHIMMER
    counted = shimmer & (world.tiles.palette["block"] == AIR)
    view = biome_window(x, y - _PLAYER_HEIGHT)
    return Aether(
        center,
        site=site,
        zone=search.zone_at(x, y),
        shimmer=int(world.tiles.count(basin)[shimmer].sum()),
        shimmer_in_view=int(world.tiles.count(view)[counted].sum()),
        at_biome_depth=y - _PLAYER_HEIGHT in biome_rows(world.layout),
        gem_trees=_gem_trees(world, _GROVE.moved(x, y)),
        other_pools=_with_their_specks([pool for pool in pools if not pool.box.overlaps(basin)]),
    )


def _with_their_specks(pools: list[Pool]) -> tuple[Pool, ...]:
    """The ragged rim of an Aether's basin cuts off a few tiles, which belong to its pool."""
    whole: list[Pool] = []
    basins: dict[int, Box] = {}
    for pool in pools:  # Largest first.
        owner = next((at for at, basin in basins.items() if basin.overlaps(pool.box)), None)
        if owner is not None:
            whole[owner] = replace(whole[owner], tiles=whole[owner].tiles + pool.tiles)
            continue
        if pool.aether_shaped:
            basins[len(whole)] = _BASIN.moved(*pool.center)
        whole.append(pool)
    return tuple(whole)


def biome_rows(layout: Layout) -> range:
    """Where a player's middle must be for shimmer to make the biome, on a 1080-pixel screen."""
    return range(int(layout.surface) + 85, layout.height - 396)


def _seeded_site(world: World, search: Search, pools: list[Pool], ground: RockProbe) -> Site | None:
    if not born_with_aether(world):
        return None
    sites = [
        site
        for number in generating_numbers(world)
        for site in islice(search.sites(GameRandom(number)), _SITES_TRIED)
    ]
    sites.sort(key=lambda site: site.attempt)
    surfaces = [pool.center for pool in pools if pool.aether_shaped]
    best, best_likeness = None, _STILL_RECOGNISED
    for site in sites:
        if any(y == site.y and abs(x - site.x) <= 1 for x, y in surfaces):
            return site
        likeness = ground.likeness(site)
        if likeness > best_likeness and _fits_basin(site, ground):
            if likeness >= _PLAINLY_BUILT:
                return site
            best, best_likeness = site, likeness
    # A faint likeness counts only with the seed's word, which is void if it gives another world.
    return best if best and replay_matches(world) is not False else None


def _fits_basin(site: Site, ground: RockProbe) -> bool:
    """A try that missed the real Aether by a few tiles has much the same rock around it."""
    basin = ground.basin_over(site.x, site.y + _BASIN.bottom)
    if basin is None:
        return site.attempt < 10  # Only the rock speaks for it, and late tries are never built.
    return abs(basin.center[0] - site.x) <= 2 and abs(basin.center[1] - site.y) <= 1


def _unseeded_center(
    search: Search, pools: list[Pool], ground: RockProbe
) -> tuple[int, int] | None:
    """An Aether that was added later, or whose seed is lost."""
    shaped = [pool for pool in pools if pool.aether_shaped]
    if not shaped:
        return next((basin.center for basin in ground.basins()), None)
    pool = min(shaped, key=lambda pool: search.zone_at(*pool.center) is None)
    basin = ground.basin_over(pool.center[0], pool.box.bottom - 1)
    has_sunk = basin is not None and basin.box.top < pool.box.top - 1
    return basin.center if basin and has_sunk else pool.center


def _gem_trees(world: World, grove: Box) -> dict[str, int]:
    blocks = world.tiles.look_up(world.tiles.palette["block"], grove)
    trees = {Block.name(kind): len(regions(blocks == kind)) for kind in tile_set("gem_trees")}
    return {name: number for name, number in trees.items() if number}


def _why_none(world: World) -> str:
    secrets = secrets_in_header(world.header, world.made_in)
    return why_none_is_built(world.made_in, secrets) or (
        "Its version builds one, but no pool or shell of one is left: "
        "the map was made in an editor, or the place has been dug out or built over."
    )
