"""Adding an Aether to a world: choosing the site, building, and counting the cost."""

from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache
from itertools import chain, islice, pairwise

import numpy as np

from terravane.aether.building.cleanup import drain_surroundings, make_party_pools
from terravane.aether.building.construct import BlockedError, Construction, construct
from terravane.aether.building.ranking import inside_border, is_evil_stone, rank_sites, usable_rows
from terravane.aether.building.refill import refill as refill_basin
from terravane.aether.building.survey import Claim, Surveyor, blocks, is_scenery
from terravane.aether.finding.find import Aether, find_aether
from terravane.aether.finding.pools import holds_other_liquid
from terravane.aether.finding.sites import (
    FIRST_WITH_AETHER,
    LAST_PARTY_TRY,
    LAST_ZONE_B_TRY,
    Search,
    Site,
)
from terravane.areas.parsing import PositionLike, parse_position
from terravane.errors import InputError, RefusedError
from terravane.game.biomes import SHIMMER_NEEDED
from terravane.game.ids import Liquid
from terravane.game.random_kernel import GameRandom
from terravane.game.seeds import LARGEST_SEED, pick_random_seed
from terravane.game.versions import Era, GameVersion
from terravane.seeds.stored import generating_numbers
from terravane.world.changes import Changes
from terravane.world.records import Chest
from terravane.world.world import World

# The tries are ranked in rounds, and a later round is looked at only if all before it have failed.
# The game would go on in zone C for ever.
_ROUND_ENDS = (3_000, LAST_PARTY_TRY + 1, LAST_ZONE_B_TRY + 1, LAST_ZONE_B_TRY + 10_001)
_BUILDS_PER_ROUND = 8
_SAME_SPOT = 12  # A site this near to one that was blocked would be blocked too.
_STRAY_BLOCKS = 40  # A few steps or markers. More than this is a building.


@dataclass(frozen=True)
class Cost:
    """What the world gave up, in tiles, and what now stands in pockets of the rock."""

    tiles: int = 0
    ore: int = 0
    liquid: int = 0
    scenery: int = 0  # Pots, plants, webs and rubble.
    kept: Counter[Claim] = field(default_factory=Counter)
    chests: tuple[Chest, ...] = ()


@dataclass(frozen=True, eq=False)
class AetherPlan:
    world: World  # With the Aether in it.
    center: tuple[int, int]
    changes: Changes
    shimmer: int  # Tiles that gained some.
    cost: Cost
    game: GameVersion
    # The rest is of a new Aether, and stays empty for a refill.
    site: Site | None = None
    zone: str | None = None
    random_seed: int | None = None
    gem_trees: int = 0
    plugged: tuple[str, ...] = ()
    extra_pools: int = 0
    near_evil_stone: bool = False  # Possible only at a place of the user's choosing.


def plan_aether(
    world: World,
    *,
    at: PositionLike | None = None,
    another: bool = False,
    refill: bool = False,
    drain: bool = False,
    game: str | GameVersion | None = None,
    random_seed: int | None = None,
) -> AetherPlan:
    """The world with an Aether, at the least harmful of the sites that its seed gives.

    `at` chooses the centre, `another` allows a second Aether, and `refill` restores the pool of
    the one that is there. `drain` also empties the lakes around, as the generator does.
    `random_seed` stands in for the world's own seed.
    """
    version = world.played_in(game)
    _require_shimmer(world, version)
    world.require_known_cells()
    world.unread.require_records(["chests", "npcs", "rooms"])
    existing = find_aether(world)
    if refill:
        if at is not None or another or drain or random_seed is not None:
            raise InputError("--refill only fills the pool that is there. Give it on its own.")
        return _plan_refill(world, existing, version)
    if existing.center and not another:
        state = "" if existing.shimmer >= SHIMMER_NEEDED else ", drained"
        raise RefusedError(
            f"This world already has an Aether{state}. `terravane aether find` tells where.\n"
            "Add --refill to restore its pool, or --another to build a second one."
        )

    if not usable_rows(world):
        raise RefusedError(
            "This world's layers leave no depth at which shimmer makes the biome: "
            "that takes about 500 rows under the surface. Use a world with ordinary layers."
        )

    number = _own_number(world) if random_seed is None else pick_random_seed(random_seed)
    builder = _Builder(Surveyor(world, existing.center), Search.of(world), number, version.era)
    site, built = builder.anywhere() if at is None else builder.at(*parse_position(world, at))
    extra_pools = 0
    if drain:
        drain_surroundings(builder.surveyor, built.draft, site, version.era)
    if builder.search.party:
        extra_pools = make_party_pools(builder.surveyor, built.draft, site, version.era)

    changes = Changes(world.tiles, built.draft.finish())
    return AetherPlan(
        world.with_tiles(changes.after),
        site.center,
        changes,
        _shimmer_gained(changes),
        _cost(changes, built),
        version,
        site,
        builder.search.zone_at(site.x, site.y),
        number,
        built.gem_trees,
        built.plugged,
        extra_pools,
        bool(world.tiles.count(site.square)[is_evil_stone(world)].any()),
    )


def add_aether(
    world: World,
    *,
    at: PositionLike | None = None,
    another: bool = False,
    refill: bool = False,
    drain: bool = False,
    game: str | GameVersion | None = None,
    random_seed: int | None = None,
) -> World:
    """A new world with an Aether in it. The options are those of `plan_aether`."""
    return plan_aether(
        world,
        at=at,
        another=another,
        refill=refill,
        drain=drain,
        game=game,
        random_seed=random_seed,
    ).world


@dataclass(frozen=True)
class _Builder:
    surveyor: Surveyor
    search: Search
    number: int
    era: Era

    def anywhere(self) -> tuple[Site, Construction]:
        if all(zone.box.is_empty for zone in self.search.zones()):
            raise RefusedError(
                "This world is too narrow for the game's zones. Choose a place with --at."
            )
        if found := self._least_harmful(shun_evil=True):
            return found
        if near_evil := self._least_harmful(shun_evil=False):
            site = near_evil[0]
            raise RefusedError(
                "Every harmless site in the game's zones has Ebonstone or Crimstone near it, which "
                "the game does not allow.\nPurify that side of the world first, or build all the "
                f'same with --at "{site.x}, {site.y}".'
            )
        raise RefusedError(
            "Every site in the game's zones would harm a build, or a landmark such as the Temple "
            "or an altar.\nChoose a place elsewhere with --at."
        )

    def _least_harmful(self, *, shun_evil: bool) -> tuple[Site, Construction] | None:
        tries = self.search.sites(GameRandom(self.number))
        # A zone without room gives centres outside every zone.
        roomy = {zone.name for zone in self.search.zones() if not zone.box.is_empty}

        @cache
        def ranked(start: int, end: int) -> list[tuple[Site, int]]:
            sites = [site for site in islice(tries, end - start) if site.zone in roomy]
            return rank_sites(self.surveyor, sites, shun_evil=shun_evil)

        for most_built in (0, _STRAY_BLOCKS):
            for start, end in pairwise((0, *_ROUND_ENDS)):
                sites = (site for site, built in ranked(start, end) if built <= most_built)
                for site in islice(_spread_out(sites), _BUILDS_PER_ROUND):
                    with suppress(BlockedError):
                        return site, self._build(site, most_built)
        return None

    def at(self, x: int, y: int) -> tuple[Site, Construction]:
        world = self.surveyor.world
        rows, layout = usable_rows(world), world.layout
        if y not in rows:
            raise RefusedError(
                f"At {layout.depth(y)} the shimmer would not make the biome. "
                f"Give a depth from {layout.depth(rows[0])} to {layout.depth(rows[-1])}."
            )
        # At one of the seed's own sites, the shape is that site's; elsewhere, the first one's.
        tries = islice(self.search.sites(GameRandom(self.number)), _ROUND_ENDS[-1])
        first = next(tries)
        here = (site for site in chain([first], tries) if site.center == (x, y))
        site = next(here, first._replace(x=x, y=y))
        if not inside_border(world, site):
            raise RefusedError(
                f"The shell reaches {site.radius} tiles from its centre and must stay 50 from the "
                "world's edge. Choose a place further in."
            )
        try:
            return site, self._build(site, _STRAY_BLOCKS)
        except BlockedError as blocked:
            raise RefusedError(f"{blocked}\nChoose another place, or leave --at out.") from None

    def _build(self, site: Site, most_built: int) -> Construction:
        random = GameRandom(self.number)
        next(islice(self.search.sites(random), site.attempt, None))  # Its shape's draws come next.
        return construct(self.surveyor, site, random, self.era, most_built)


def _spread_out(sites: Iterator[Site]) -> Iterator[Site]:
    tried: list[Site] = []
    for site in sites:
        if all(max(abs(site.x - s.x), abs(site.y - s.y)) > _SAME_SPOT for s in tried):
            tried.append(site)
            yield site


def _require_shimmer(world: World, version: GameVersion) -> None:
    if world.format < FIRST_WITH_AETHER.format:
        raise RefusedError(
            f"This file was last saved by Terraria {GameVersion(world.format)}, whose format "
            "cannot hold shimmer.\n"
            "Open and save the world once in the current game, then try again."
        )
    if version.era is not GameVersion(world.format).era and version.format < world.format:
        raise InputError(f"Terraria {version} cannot open this file. Leave --game out.")


def _own_number(world: World) -> int:
    """The world's seed; for one from before seeds, its id."""
    numbers = generating_numbers(world)
    return numbers[0] if numbers else min(abs(int(world.header["world_id"])), LARGEST_SEED)


def _plan_refill(world: World, existing: Aether, version: GameVersion) -> AetherPlan:
    if existing.center is None:
        raise RefusedError("This world has no Aether to refill. Leave --refill out to build one.")
    changes = Changes(world.tiles, refill_basin(world, existing.center, existing.site).finish())
    after = world.with_tiles(changes.after)
    return AetherPlan(
        after, existing.center, changes, _shimmer_gained(changes), _cost(changes), version
    )


def _shimmer_gained(changes: Changes) -> int:
    return int(np.count_nonzero(changes.after.at_each(*changes.cells)["liquid"] == Liquid.SHIMMER))


def _cost(changes: Changes, built: Construction | None = None) -> Cost:
    old, new = changes.before.at_each(*changes.cells), changes.after.at_each(*changes.cells)
    replaced = old["block"] != new["block"]
    return Cost(
        changes.count,
        ore=int(np.count_nonzero(replaced & blocks("ores")[old["block"]])),
        liquid=int(np.count_nonzero(holds_other_liquid(old) & ~holds_other_liquid(new))),
        scenery=int(np.count_nonzero(replaced & is_scenery(old))),
        kept=built.kept if built else Counter(),
        chests=built.chests if built else (),
    )
