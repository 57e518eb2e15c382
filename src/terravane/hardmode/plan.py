"""Starting Hardmode: everything that the first kill of the Wall of Flesh does to a world."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from random import Random
from typing import NamedTuple, TypedDict, Unpack

import numpy as np

from terravane.areas.parsing import Areas, parse_areas, parse_column
from terravane.biomes.growth import settle_growth
from terravane.biomes.swaps import stripe_swaps
from terravane.biomes.towns import HomesAndPylons, count_on
from terravane.errors import InputError, RefusedError
from terravane.game.biomes import EVILS, Biome
from terravane.game.seeds import pick_random_seed
from terravane.game.versions import GameVersion
from terravane.hardmode.choosing import ROLLS, Choice, Request, choose
from terravane.hardmode.patches import paint_patches
from terravane.hardmode.scenarios import Strike, strike_of, stripe_bounds
from terravane.hardmode.stripe import Side, Stripe
from terravane.hardmode.zone import hallow_the_zone, hives_convert, zone_area
from terravane.world.area import Area
from terravane.world.changes import Changes
from terravane.world.places import Place, ground_rows, places
from terravane.world.records import TownNpc
from terravane.world.world import World


class HardmodeOptions(TypedDict, total=False):
    game: str | GameVersion | None
    random_seed: int | None
    layout: str | None  # "left" or "right": the side that the game takes the dungeon to be on.
    hallow: str | None  # "left" or "right"
    left_start: str | int | None  # A Compass reading or a tile's x, at the top of the world.
    right_start: str | int | None
    evil: str | None  # "corruption" or "crimson"
    only: str | None  # "hallow" or "evil"
    avoid: Areas  # Pick a V that the game could have rolled and that misses these.
    least_harmful: bool  # If none does, take the one that touches the least of them.
    spare: Areas  # Leave these as they are.
    again: bool  # Allow a world that is already in Hardmode.
    allow_modded: bool


class PlaceOutcome(NamedTuple):
    place: Place
    hit_by: tuple[Biome, ...]
    evicted: tuple[TownNpc, ...]  # Their homes now have so much evil near that they usually fail.
    pylon_stopped: bool


@dataclass(frozen=True, eq=False)
class HardmodePlan:
    """A conversion that has been worked out. `world` is its result."""

    before: World
    world: World
    game: GameVersion
    random_seed: int
    strike: Strike
    choice: Choice
    areas: Mapping[Biome, Area]  # What each stripe, or the zone, passed over.
    spared: tuple[Area, ...]
    avoided: tuple[Area, ...]
    conflicts: Mapping[str, int]  # Tiles of each area to avoid that were not avoided.
    patches: int

    @property
    def stripes(self) -> tuple[Stripe, ...]:
        return self.choice.stripes

    @cached_property
    def changes(self) -> Changes:
        return Changes(self.before.tiles, self.world.tiles)

    @property
    def limited_by_format(self) -> bool:
        """Whether the game would have made a block that the file is too old to hold."""
        wanted = [stripe_swaps(stripe.biome, self.game.era) for stripe in self.stripes]
        return any(swaps != swaps.storable_in(self.world.format) for swaps in wanted)

    @cached_property
    def on_the_ground(self) -> dict[Biome, tuple[int, int] | None]:
        """The first and last columns in which each stripe passed over the ground."""
        xs, ys = np.arange(self.before.width, dtype=np.int32), ground_rows(self.before)
        hits = {biome: xs[area.holds_each(xs, ys)] for biome, area in self.areas.items()}
        return {b: (int(hit[0]), int(hit[-1])) if len(hit) else None for b, hit in hits.items()}

    @cached_property
    def places(self) -> tuple[PlaceOutcome, ...]:
        homes_and_pylons = HomesAndPylons(self.before, self.game)
        before, after = count_on(self.before.tiles), count_on(self.world.tiles)
        evicted = [
            home.npc for home in homes_and_pylons.homes if homes_and_pylons.is_lost(home, after)
        ]
        stopped = {
            (pylon.x, pylon.y)
            for pylon in homes_and_pylons.windows
            if homes_and_pylons.works(pylon, before) and not homes_and_pylons.works(pylon, after)
        }
        return tuple(
            PlaceOutcome(
                place,
                tuple(biome for biome, area in self.areas.items() if area.within(place.box).size),
                tuple(npc for npc in place.npcs if npc in evicted),
                place.kind == "pylon" and (place.x, place.y) in stopped,
            )
            for place in places(self.before)
        )


def start_hardmode(world: World, **options: Unpack[HardmodeOptions]) -> World:
    """A new world in which Hardmode has begun."""
    return plan_hardmode(world, **options).world


def plan_hardmode(world: World, **options: Unpack[HardmodeOptions]) -> HardmodePlan:
    """The same, with an account of what it does."""
    if unknown := options.keys() - HardmodeOptions.__annotations__.keys():
        raise TypeError(f"Unknown options: {', '.join(sorted(unknown))}")
    _refuse_if_unfit(world, options)
    game = world.played_in(options.get("game"))
    random_seed = pick_random_seed(options.get("random_seed"))
    dice = Random(random_seed)
    request = _request(world, options)
    spared = parse_areas(world, options.get("spare", ()), if_present=True)
    strike = strike_of(world, game)

    choice = Choice(())
    areas = {}
    if strike is Strike.V:
        choice = choose(world, game, request, dice)
        areas = {stripe.biome: stripe.area(stripe_bounds(world, game)) for stripe in choice.stripes}
    elif request.starts or request.hallow_side or options.get("evil"):
        raise RefusedError("This world's secret seed gives it no V, so there is none to choose.")
    elif strike is Strike.ZONE and Biome.HALLOW in request.biomes:
        areas = {Biome.HALLOW: zone_area(world, game, dice)}
    areas = {biome: area.without(*spared) for biome, area in areas.items()}
    conflicts = _conflicts(request.avoid, areas.values())
    if conflicts and not options.get("least_harmful"):
        raise RefusedError(_conflict_message(conflicts, strike, random_seed))

    draft = world.tiles.draft()
    hives = True
    for biome, area in areas.items():
        if strike is Strike.ZONE:
            hallow_the_zone(draft, area, game)
        else:
            # The game counts anew for each stripe. The count can only fall.
            hives = hives and hives_convert(draft, game)
            stripe_swaps(biome, game.era, hives=hives).storable_in(world.format).apply(draft, area)
    settle_growth(draft, game, world.format)
    patched = [b for b in Biome if (b if b is Biome.HALLOW else request.evil) in request.biomes]
    patches = paint_patches(draft, world, game, dice, patched, [*spared, *request.avoid])

    after = world.with_tiles(draft.finish()).with_header(hardmode=True)
    if not world.hardmode and world.stores("lantern_next_genuine"):
        after = after.with_header(lantern_next_genuine=True)
    return HardmodePlan(
        world,
        after,
        game,
        random_seed,
        strike,
        choice,
        areas,
        tuple(spared),
        tuple(request.avoid),
        conflicts,
        patches,
    )


def _refuse_if_unfit(world: World, options: HardmodeOptions) -> None:
    if world.hardmode and not options.get("again"):
        raise RefusedError(
            "This world is already in Hardmode, and the game makes only one V. "
            "Add --again to place another."
        )
    if world.mods and not world.hardmode and not options.get("allow_modded"):
        names = ", ".join(world.mods.names) or "its .twld does not name them"
        raise RefusedError(
            f"This world has mods ({names}), whose own Hardmode steps would be skipped for good. "
            "Add --allow-modded to go ahead."
        )


def _request(world: World, options: HardmodeOptions) -> Request:
    evil = _one_of(options.get("evil"), {biome.value: biome for biome in EVILS}) or world.evil
    only = _one_of(options.get("only"), {"hallow": Biome.HALLOW, "evil": evil})
    layout, hallow = (
        side and Side.parse(side) for side in (options.get("layout"), options.get("hallow"))
    )
    typed = {Side.LEFT: options.get("left_start"), Side.RIGHT: options.get("right_start")}
    starts = {side: parse_column(world.layout, x) for side, x in typed.items() if x is not None}
    avoid = parse_areas(world, options.get("avoid", ()), if_present=True)
    return Request(
        evil,
        [only] if only else [Biome.HALLOW, evil],
        layout or None,
        hallow or None,
        starts,
        avoid,
    )


def _one_of(text: str | None, biomes: dict[str, Biome]) -> Biome | None:
    if text is not None and text.lower() not in biomes:
        raise InputError(f'Choose {" or ".join(biomes)}, not "{text}".')
    return None if text is None else biomes[text.lower()]


def _conflicts(avoid: Iterable[Area], struck: Iterable[Area]) -> dict[str, int]:
    conflicts: dict[str, int] = {}
    for area in avoid:
        if tiles := area.size - area.without(*struck).size:
            conflicts[area.name] = conflicts.get(area.name, 0) + tiles
    return conflicts


def _conflict_message(conflicts: dict[str, int], strike: Strike, random_seed: int) -> str:
    touched = "; ".join(f"{name} ({tiles:,} tiles)" for name, tiles in conflicts.items())
    if strike is Strike.ZONE:
        return f"This world's Hallow has a fixed place, over {touched}.\nUse --spare to keep that."
    return (
        f"None of the Vs that the game could roll misses all of that, in {ROLLS:,} tries for each "
        f"way that a stripe can come. The least harmful touches {touched}.\n"
        f"Take it with --least-harmful --random-seed {random_seed}, or use --spare there instead."
    )
