"""Starting Hardmode: everything that the first kill of the Wall of Flesh does to a world."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from random import Random
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from terravane.areas.parsing import Areas
from terravane.biomes.growth import settle_growth
from terravane.biomes.swaps import stripe_swaps
from terravane.biomes.towns import HomesAndPylons
from terravane.cores import on_both_cores
from terravane.edits.consequences import Consequences
from terravane.edits.plan import Plan
from terravane.errors import InputError, RefusedError
from terravane.game.biomes import EVILS, Biome
from terravane.game.hardmode_rules import DRUNK_EVIL
from terravane.game.seeds import pick_random_seed
from terravane.game.versions import GameVersion
from terravane.hardmode.choosing import Choice, Request, choose
from terravane.hardmode.ground import ColumnRange, span_of
from terravane.hardmode.hives import hives_convert
from terravane.hardmode.patches import paint_patches
from terravane.hardmode.request import hallow_side, read_areas, read_biome
from terravane.hardmode.scenarios import (
    NO_V_TO_CHOOSE,
    REPLACE_THE_V,
    Strike,
    parse_starts,
    strike_of,
    stripe_bounds,
)
from terravane.hardmode.stripe import Side, Stripe
from terravane.hardmode.zone import hallow_the_zone, zone_area
from terravane.notices import ASK, Notice, Remedy, note, warning
from terravane.words import counted, listed
from terravane.world.area import Area, Coordinates
from terravane.world.places import REGIONS, Place, ground_rows, places, worst_first
from terravane.world.records import TownNpc
from terravane.world.world import World

if TYPE_CHECKING:
    from terravane.hardmode.taking_back import TakenBack


class PlaceOutcome(NamedTuple):
    place: Place
    hit_by: tuple[Biome, ...]
    evicted: tuple[TownNpc, ...]  # Their homes now have so much evil near that they usually fail.
    pylon_stopped: bool

    @property
    def has_loss(self) -> bool:
        return bool(self.evicted) or self.pylon_stopped

    def to_json(self) -> dict[str, Any]:
        return {
            **self.place.facts,
            "hit_by": self.hit_by,
            "evicted": [npc.kind for npc in self.evicted],
            "pylon_stopped": self.pylon_stopped,
        }


@dataclass(frozen=True, eq=False, kw_only=True)
class HardmodePlan(Plan):
    """A V that has been worked out."""

    random_seed: int
    strike: Strike
    choice: Choice
    areas: Mapping[Biome, Area]  # What each stripe, or the zone, passed over.
    spared: tuple[Area, ...]  # With the ground that their homes and pylons depend on.
    avoided: tuple[Area, ...]
    lacking: tuple[str, ...]  # Names to avoid or to spare that the world has none of.
    patches: int
    taken_back: "TakenBack | None" = None  # The earlier V, which this one replaces.

    @cached_property
    def consequences(self) -> Consequences:
        """Where a V is replaced, the new one's: the old one's harm would hide them."""
        if self.taken_back is None:
            return super().consequences
        return replace(self, before=self.taken_back.world, taken_back=None).consequences

    @property
    def stripes(self) -> tuple[Stripe, ...]:
        return self.choice.stripes

    @property
    def limited_by_format(self) -> bool:
        """Whether the game would have made a block that the file is too old to hold."""
        wanted = [stripe_swaps(stripe.biome, self.game.era) for stripe in self.stripes]
        return any(swaps != swaps.storable_in(self.after.format) for swaps in wanted)

    @cached_property
    def ground(self) -> Coordinates:
        """The top of the ground in each column."""
        return ground_rows(self.before)

    @cached_property
    def on_the_ground(self) -> dict[Biome, ColumnRange | None]:
        """The first and last columns in which each stripe passed over the ground."""
        xs = np.arange(self.before.width, dtype=np.int32)
        return {b: span_of(area.holds_each(xs, self.ground)) for b, area in self.areas.items()}

    @cached_property
    def places(self) -> tuple[PlaceOutcome, ...]:
        settled, lost = HomesAndPylons(self.before, self.game), self.consequences
        return tuple(
            PlaceOutcome(
                place,
                tuple(biome for biome, area in self.areas.items() if area.within(place.box).size),
                tuple(npc for npc in place.npcs if npc in lost.homes_lost),
                settled.of_place(place)[1] in lost.pylons_stopped,
            )
            for place in places(self.before)
        )

    @property
    def places_by_harm(self) -> list[PlaceOutcome]:
        return worst_first(self.places, lambda outcome: (outcome.has_loss, bool(outcome.hit_by)))

    @cached_property
    def conflicts(self) -> dict[str, int]:
        """The areas that were not avoided, with their tiles that were passed over.

        That is 0 for one that a stripe missed, but so narrowly that a home or pylon in it fails.
        """
        if not self.avoided:
            return {}
        lost = [(npc.home_x, npc.home_y) for npc in self.consequences.homes_lost]
        lost += [(pylon.x, pylon.y) for pylon in self.consequences.pylons_stopped]
        conflicts = Counter[str]()
        for area in self.avoided:
            tiles = area.size - area.without(*self.areas.values()).size
            if tiles or any(area.holds(*spot) for spot in lost):
                conflicts[area.name] += tiles
        return dict(conflicts)

    @property
    def conflicts_in_words(self) -> str:
        return listed(
            f"{'the ' * (name in REGIONS)}{name} "
            f"({counted(tiles, 'tile') if tiles else 'too near for a home or pylon'})"
            for name, tiles in self.conflicts.items()
        )

    def to_json(self) -> dict[str, Any]:
        return super().to_json() | {
            "random_seed": self.random_seed,
            "strike": self.strike,
            "follows_seed": self.choice.follows_seed,
            "could_be_rolled": self.choice.could_be_rolled,
            "stripes": [
                {
                    "biome": stripe.biome,
                    "side": stripe.side,
                    "start_x": stripe.start_x,
                    "width": stripe.width,
                    "ground_x": self.on_the_ground[stripe.biome],
                }
                for stripe in self.stripes
            ],
            "patches": self.patches,
            "taken_back": self.taken_back and self.taken_back.to_json(),
            "conflicts": self.conflicts,
            "lacking": self.lacking,
            "places": [outcome.to_json() for outcome in self.places],
        }

    def _own_notices(self) -> tuple[Notice, ...]:
        notices = [
            warning(
                f'This world has no "{name}"{_why_lacking(name)}, so the V took no notice of that.'
            )
            for name in self.lacking
        ]
        if self.conflicts:
            notices.append(warning(f"The V could not avoid {self.conflicts_in_words}."))
        if not self.before.hardmode:
            notices += _what_the_fight_no_longer_does(self.before)
        if self.limited_by_format:
            text = "The file is older than that game, so blocks that it cannot hold were left out."
            notices.append(note(text))
        if self.before.flag("drunk") and self.areas.keys() - {Biome.HALLOW}:
            notices.append(note(DRUNK_EVIL, Remedy("choose the evil", evil=ASK)))
        return tuple(notices)


def start_hardmode(
    world: World,
    *,
    game: str | GameVersion | None = None,
    random_seed: int | None = None,
    layout: str | None = None,
    hallow: str | None = None,
    left_start: str | int | None = None,
    right_start: str | int | None = None,
    evil: str | None = None,
    only: str | None = None,
    avoid: Areas = (),
    least_harmful: bool = False,
    spare: Areas = (),
    again: bool = False,
    before: "World | TakenBack | None" = None,
    allow_modded: bool = False,
) -> World:
    """A new world in which Hardmode has begun. `plan_hardmode` explains the options."""
    return plan_hardmode(**locals()).apply()


def plan_hardmode(
    world: World,
    *,
    game: str | GameVersion | None = None,
    random_seed: int | None = None,
    layout: str | None = None,
    hallow: str | None = None,
    left_start: str | int | None = None,
    right_start: str | int | None = None,
    evil: str | None = None,
    only: str | None = None,
    avoid: Areas = (),
    least_harmful: bool = False,
    spare: Areas = (),
    again: bool = False,
    before: "World | TakenBack | None" = None,
    allow_modded: bool = False,
) -> HardmodePlan:
    """The start of Hardmode, with an account of what it does.

    `hallow` is the Hallow's side, "left" or "right", and `layout` the side that the game takes the
    dungeon to be on. A start is a Compass reading or a tile's x, at the top of the sky. `evil` is
    "corruption" or "crimson", and `only` is "hallow" or "evil".

    `avoid` picks a V that the game could make and that misses those areas; if there is none,
    `least_harmful` takes the one that costs least. `spare` leaves areas as they are. Under both,
    the homes and pylons there keep working.

    `again` allows a world that is in Hardmode. `before` is a save of it from before the fight, by
    which its V is taken back first; to try many Vs, pass what `take_back_v` made of that.

    Without `allow_modded`, a modded world's plan can be looked at, but not saved.
    """
    if isinstance(before, World):
        from terravane.hardmode.taking_back import take_back_v

        before = take_back_v(world, before, game=game)
    if before:
        if before.original is not world:
            raise InputError("That V was taken back from another world than this.")
        world = before.world
    elif world.hardmode and not again:
        raise RefusedError(
            "This world is already in Hardmode, and the game makes only one V.",
            Remedy(REPLACE_THE_V, again=True, before=ASK),
            Remedy("place another", again=True),
        )
    version, random_seed = world.played_in(game), pick_random_seed(random_seed)
    its_evil = read_biome(evil, {biome.value: biome for biome in EVILS}) or world.evil
    alone = read_biome(only, {"hallow": Biome.HALLOW, "evil": its_evil})
    starts = parse_starts(world, left_start, right_start)
    if strike_of(world, version) is not Strike.V and (starts or hallow or evil):
        raise RefusedError(NO_V_TO_CHOOSE)
    avoided, spared = read_areas(world, avoid), read_areas(world, spare)
    settled = HomesAndPylons(world, version)
    request = Request(
        evil=its_evil,
        biomes=[alone] if alone else [Biome.HALLOW, its_evil],
        dungeon_side=Side.parse_if_given(layout),
        hallow_side=hallow_side(Side.parse_if_given(hallow), alone, starts),
        starts=starts,
        avoid=avoided.found,
        spare=[settled.with_room_to_live(area) for area in spared.found],
    )
    lacking = tuple(dict.fromkeys(avoided.lacking + spared.lacking))
    plan = _carried_out(world, version, request, random_seed, lacking)
    if plan.conflicts and not least_harmful:
        raise _cannot_avoid(plan)
    if world.is_modded and not world.hardmode and not allow_modded:
        refusal = plan.after.refusal or _mods_would_be_skipped(world)
        return replace(plan, after=replace(plan.after, refusal=refusal))
    return replace(plan, before=before.original, taken_back=before) if before else plan


def _carried_out(
    world: World, game: GameVersion, request: Request, random_seed: int, lacking: tuple[str, ...]
) -> HardmodePlan:
    dice, strike = Random(random_seed), strike_of(world, game)
    choice = choose(world, game, request, dice) if strike is Strike.V else Choice(())
    bounds = stripe_bounds(world, game)
    areas = dict(on_both_cores(lambda stripe: (stripe.biome, stripe.area(bounds)), choice.stripes))
    if strike is Strike.ZONE and Biome.HALLOW in request.biomes:
        areas = {Biome.HALLOW: zone_area(world, game, dice)}
    areas = {biome: area.without(*request.spare) for biome, area in areas.items()}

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
    patches = paint_patches(draft, world, game, dice, patched, [*request.spare, *request.avoid])

    after = world.with_tiles(draft.finish()).with_header(hardmode=True)
    if not world.hardmode and world.stores("lantern_next_genuine"):
        after = after.with_header(lantern_next_genuine=True)
    return HardmodePlan(
        before=world,
        after=after,
        game=game,
        suffix="hardmode",
        random_seed=random_seed,
        strike=strike,
        choice=choice,
        areas=areas,
        spared=tuple(request.spare),
        avoided=tuple(request.avoid),
        lacking=lacking,
        patches=patches,
    )


def _cannot_avoid(plan: HardmodePlan) -> RefusedError:
    spare = Remedy("keep it as it is while the stripe passes through", spare=ASK)
    if plan.strike is Strike.ZONE:
        return RefusedError(
            f"This world's Hallow has a fixed place, over {plan.conflicts_in_words}.", spare
        )
    return RefusedError(
        "No V was found that the game could make and that avoids all of that. The least harmful "
        f"one reaches {plan.conflicts_in_words}. {plan.consequences.summary}".strip(),
        Remedy("take that one", least_harmful=True, random_seed=plan.random_seed),
        spare,
    )


def _mods_would_be_skipped(world: World) -> Notice:
    names = f" ({', '.join(world.mods.names)})" if world.mods and world.mods.names else ""
    return warning(
        f"This world has mods{names}, and whatever they add when Hardmode starts would be skipped "
        "for good.",
        Remedy("go ahead without that", allow_modded=True),
    )


def _what_the_fight_no_longer_does(world: World) -> list[Notice]:
    loot = note(
        "You can still fight the Wall of Flesh for its loot, and no second V comes. "
        'But this world will never give the achievement "It\'s Hard!".'
    )
    walls = warning(
        "Beating the Wall of Flesh will no longer open the dungeons' unbreakable walls."
    )
    return [loot, walls] if world.flag("dual_dungeons_seed") else [loot]


def _why_lacking(name: str) -> str:
    return " (no NPC has a home)" if "town" in name.lower() else ""
