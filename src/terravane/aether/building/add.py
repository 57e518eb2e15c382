"""Adding an Aether to a world, or filling its pool again."""

from terravane.aether.building.cleanup import drain_surroundings, make_party_pools
from terravane.aether.building.plan import AetherPlan
from terravane.aether.building.ranking import is_evil_stone, usable_rows
from terravane.aether.building.refill import refill as refill_basin
from terravane.aether.building.siting import Builder
from terravane.aether.building.survey import Surveyor
from terravane.aether.finding.find import Aether, find_aether
from terravane.aether.finding.sites import FIRST_WITH_AETHER, Search
from terravane.areas.parsing import PositionLike, parse_position
from terravane.errors import InputError, RefusedError
from terravane.game.seeds import LARGEST_SEED, pick_random_seed
from terravane.game.versions import GameVersion
from terravane.notices import Remedy
from terravane.seeds.stored import generating_numbers
from terravane.world.world import World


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
        _require_alone(at=at, another=another or None, drain=drain or None, random_seed=random_seed)
        return _plan_refill(world, existing, version)
    if existing.center and not another:
        raise RefusedError(
            f"This world already has an Aether{', but its pool is drained' * existing.drained}.",
            Remedy("fill the pool again", refill=True)
            if existing.drained
            else Remedy("see where", task="aether find"),
            Remedy("build a second one", another=True),
            at=existing.center,
        )
    if not usable_rows(world):
        raise RefusedError(
            "This world's layers leave no depth at which shimmer counts as the Aether: "
            "that takes about 500 rows under the surface. Use a world with ordinary layers."
        )

    number = _own_number(world) if random_seed is None else pick_random_seed(random_seed)
    builder = Builder(Surveyor(world, existing), Search.of(world), number, version.era)
    site, built = builder.anywhere() if at is None else builder.at(*parse_position(world, at))
    extra_pools = 0
    if drain:
        drain_surroundings(builder.surveyor, built.draft, site, version.era)
    if builder.search.party:
        extra_pools = make_party_pools(builder.surveyor, built.draft, site, version.era)

    return AetherPlan(
        before=world,
        after=world.with_tiles(built.draft.finish()),
        game=version,
        center=site.center,
        site=site,
        zone=builder.search.zone_at(site.x, site.y),
        random_seed=number,
        gem_trees=built.gem_trees,
        plugged=built.plugged,
        extra_pools=extra_pools,
        existing=existing,
        near_evil_stone=bool(world.tiles.count(site.square)[is_evil_stone(world)].any()),
        kept=built.kept,
        chests=built.chests,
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
    return plan_aether(**locals()).apply()


def _require_shimmer(world: World, version: GameVersion) -> None:
    if world.format < FIRST_WITH_AETHER.format:
        raise RefusedError(
            f"This file was last saved by Terraria {GameVersion(world.format)}, whose format "
            "cannot hold shimmer. "
            "Open and save the world once in the current game, then try again."
        )
    if version.era is not GameVersion(world.format).era and version.format < world.format:
        raise InputError(
            f"Terraria {version} cannot open this file.",
            Remedy("go by the game that saved it", game=None),
        )


def _own_number(world: World) -> int:
    """The world's seed; for one from before seeds, its id."""
    numbers = generating_numbers(world)
    return numbers[0] if numbers else min(abs(int(world.header["world_id"])), LARGEST_SEED)


def _require_alone(**options: object) -> None:
    if given := [name for name, value in options.items() if value is not None]:
        raise InputError(
            "Refilling only fills the pool that is there, and builds nothing.",
            Remedy("refill it", **dict.fromkeys(given)),
        )


def _plan_refill(world: World, existing: Aether, version: GameVersion) -> AetherPlan:
    if existing.center is None:
        raise RefusedError("This world has no Aether to refill.", Remedy("build one", refill=None))
    after = world.with_tiles(refill_basin(world, existing).finish())
    return AetherPlan(
        before=world, after=after, game=version, center=existing.center, existing=existing
    )
