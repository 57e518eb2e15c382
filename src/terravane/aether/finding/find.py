"""Finding the Aether in a world's tiles."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from itertools import islice
from typing import Any
from weakref import WeakKeyDictionary

from terravane.aether.finding.pools import Pool, shimmer_pools
from terravane.aether.finding.predict import why_none_is_built
from terravane.aether.finding.shell import shell_centers, shell_likeness
from terravane.aether.finding.sites import Search, Site, born_with_aether, center_json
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

_SITES_TRIED = 200
_LIKELY_TRIES = 10  # Real worlds have taken the first, the second or the third.
_SHELL_STONE = 0.75  # The least share of stone in a shell. Untouched caverns have about half.
_CONTRAST = 0.25  # How much stonier than its hollow a shell must still be.
_SAME_SHELL = 60  # Centres that are this near cannot be those of two Aethers.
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
    layout: Layout = field(kw_only=True, repr=False)

    @property
    def drained(self) -> bool:
        """Whether too little shimmer is left to make the biome."""
        return self.shimmer < SHIMMER_NEEDED

    @property
    def counts_as_biome(self) -> bool:
        """Whether the game takes a player at the centre to be in the Aether."""
        return self.at_biome_depth and self.shimmer_in_view >= SHIMMER_NEEDED

    def to_json(self) -> dict[str, Any]:
        pools = [
            center_json(self.layout, pool.center)
            | {"tiles": pool.tiles, "aether_shaped": pool.aether_shaped}
            for pool in self.other_pools
        ]
        facts = center_json(self.layout, self.center) | {"other_pools": pools}
        if self.center is None:
            return facts | {"found": False, "reason": self.reason}
        return facts | {
            "found": True,
            "zone": self.zone,
            "candidate": self.site and self.site.attempt + 1,
            "variant": self.site and self.site.variant,
            "shimmer": self.shimmer,
            "drained": self.drained,
            "counts_as_biome": self.counts_as_biome,
            "gem_trees": dict(self.gem_trees),
        }


# Edits, maps and areas all ask, and a world never changes.
_found: WeakKeyDictionary[World, Aether] = WeakKeyDictionary()


def find_aether(world: World) -> Aether:
    """The world's Aether, even if drained or built over. Of several, the game's own."""
    if world not in _found:
        _found[world] = _search(world)
    return _found[world]


def _search(world: World) -> Aether:
    pools = shimmer_pools(world.tiles)
    search = Search.of(world)
    center, site = _locate(world, search, [pool.center for pool in pools if pool.aether_shaped])
    if center is None:
        return Aether(reason=_why_none(world), other_pools=tuple(pools), layout=world.layout)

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
        layout=world.layout,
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


def _locate(
    world: World, search: Search, surfaces: list[tuple[int, int]]
) -> tuple[tuple[int, int] | None, Site | None]:
    """The centre, and the seed's try that it is. `surfaces` are those of Aether-shaped pools."""
    tries = _tries(world, search)
    full = next((site for site in tries if any(_is_at(site, *each) for each in surfaces)), None)
    # One that was added beside a drained Aether comes from a later try than the game's own.
    earlier = min(full.attempt, _LIKELY_TRIES) if full else _LIKELY_TRIES
    dry = [
        site
        for site in tries
        if site.attempt < earlier
        and not any(Box.around(*site.center, _SAME_SHELL).holds(*each) for each in surfaces)
    ]
    site = _with_shell(world, dry) or full
    center = site.center if site else _unseeded_center(world, search, surfaces)
    if center and not site:
        site = next((site for site in tries if _is_at(site, *center)), None)
    return site.center if site else center, site


def _tries(world: World, search: Search) -> list[Site]:
    numbers = generating_numbers(world) if born_with_aether(world) else []
    tries = (site for n in numbers for site in islice(search.sites(GameRandom(n)), _SITES_TRIED))
    return sorted(tries, key=lambda site: site.attempt)


def _is_at(site: Site, x: int, y: int) -> bool:
    return y == site.y and abs(x - site.x) <= 1


def _with_shell(world: World, tries: list[Site]) -> Site | None:
    """Where the seed made this very world, it did build an Aether, and the stone tells which."""
    likeness = {site: shell_likeness(world.tiles, site) for site in tries}
    shelled = [
        site
        for site, (shell, hollow) in likeness.items()
        if shell >= _SHELL_STONE and shell - (1 - hollow) >= _CONTRAST
    ]
    if not (shelled and replay_matches(world)):
        return None
    return max(shelled, key=lambda site: sum(likeness[site]))


def _unseeded_center(
    world: World, search: Search, surfaces: list[tuple[int, int]]
) -> tuple[int, int] | None:
    """An Aether that was added later, or whose seed is lost."""
    centers = surfaces or shell_centers(world.tiles)
    center = min(centers, key=lambda center: search.zone_at(*center) is None, default=None)
    if center and surfaces:  # The pool may have sunk, or been narrowed from one side.
        shell = next(shell_centers(world.tiles, near=center), center)
        return center if Box.around(*shell, 1).holds(*center) else shell
    return center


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
