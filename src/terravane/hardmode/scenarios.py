"""What the first kill of the Wall of Flesh may do to a world, and how likely each outcome is."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from enum import StrEnum
from typing import Any

import numpy as np

from terravane.areas.parsing import parse_column
from terravane.biomes.skyblock import is_thin_skyblock
from terravane.game.biomes import Biome
from terravane.game.hardmode_rules import HARDMODE_RULES, SMALL_WORLD, HardmodeRules
from terravane.game.random_kernel import GameRandom
from terravane.game.seeds import seed_number
from terravane.game.versions import GameVersion
from terravane.hardmode.stripe import Side, Stripe
from terravane.seeds.sketch import Sketch
from terravane.world.area import Box
from terravane.world.world import Summary, World

# As measured on real Hardmode worlds: 19 of 21 followed their seed, and 6 of the 9 with the dungeon
# on the right had the V of a dungeon on the left.
FOLLOWS_SEED = 0.9
FORGETS_DUNGEON = 2 / 3

# In thousandths of the world's width from its edge. The dungeon's stripe starts further out.
_INNER_DRAWS, _OUTER_DRAWS = range(300, 400), range(200, 300)
WIDTH_DRAWS = range(200, 250)
HALLOW_SIDES = Side.RIGHT, Side.LEFT  # By the third draw.
# How many results each of the first three draws has.
OPENING_DRAWS = len(_INNER_DRAWS), len(_OUTER_DRAWS), len(HALLOW_SIDES)
START_SHARES = _OUTER_DRAWS.start / 1000, _INNER_DRAWS.stop / 1000  # Of either stripe.

NO_V = "This world's secret seed gives it no V"
REPLACE_THE_V = "swap this V for another, using a save from before the fight"
NO_V_TO_CHOOSE = "This world has no V still to come, so there is none to choose."


class Strike(StrEnum):
    V = "v"
    ZONE = "zone"  # Don't dig up: Hallow at one edge of the world, and no new evil.
    NONE = "none"  # Dual dungeons and a thin Skyblock: only the wall patches.


@dataclass(frozen=True)
class StripeRange:
    """One stripe of a scenario. Its starts are equally likely, and so are its widths."""

    side: Side
    starts: tuple[int, ...]
    widths: tuple[int, ...]

    @property
    def start_x(self) -> tuple[int, int]:
        return min(self.starts), max(self.starts)


@dataclass(frozen=True)
class Scenario:
    probability: float
    hallow: StripeRange
    evil: StripeRange
    layout: Side  # The side that the game takes the dungeon to be on.
    seeded: bool

    def on_side(self, side: Side) -> StripeRange:
        return self.hallow if self.hallow.side is side else self.evil

    def stripe_of(self, biome: Biome) -> StripeRange:
        return self.hallow if biome is Biome.HALLOW else self.evil

    def allows(self, stripes: Iterable[Stripe]) -> bool:
        """Whether that V is one of its own."""
        return all(each.start_x in self.stripe_of(each.biome).starts for each in stripes)

    def bent(self, starts: Mapping[Side, int], hallow_side: Side | None) -> "Scenario":
        """With the starts, and the side of the Hallow, that a player has fixed."""

        def stripe(side: Side, widths: tuple[int, ...]) -> StripeRange:
            own = (starts[side],) if side in starts else self.on_side(side).starts
            return StripeRange(side, own, widths)

        side = hallow_side or self.hallow.side
        hallow, evil = stripe(side, self.hallow.widths), stripe(side.other, self.evil.widths)
        return replace(self, hallow=hallow, evil=evil)


def strike_of(world: World | Sketch, game: GameVersion) -> Strike:
    if HARDMODE_RULES[game.era].has_secret_worlds:
        if world.flag("dual_dungeons_seed"):
            return Strike.NONE
        # A seed stands for a new world, and a new Skyblock world is nearly empty.
        is_thin = (
            world.flag("skyblock") if isinstance(world, Sketch) else is_thin_skyblock(world, game)
        )
        if is_thin and not world.flag("remix"):
            return Strike.NONE
    return Strike.ZONE if world.flag("remix") else Strike.V


def parse_starts(
    world: Summary, left: str | int | None, right: str | int | None
) -> dict[Side, int]:
    """Those that are given, as a Compass reading or a tile's x."""
    typed = {Side.LEFT: left, Side.RIGHT: right}
    return {side: parse_column(world.layout, x) for side, x in typed.items() if x is not None}


def stripe_bounds(world: Summary, game: GameVersion) -> Box:
    """The part of the world that a stripe can convert."""
    return Box(0, 0, world.width, max(world.height - HARDMODE_RULES[game.era].spared_rows, 1))


def scenarios(
    world: Summary, game: GameVersion, *, dungeon_side: Side | None = None, restarted: bool = False
) -> list[Scenario]:
    """Every way that the V can come, likeliest first."""
    rules = HARDMODE_RULES[game.era]
    # A game of 1.4 takes a missing seed as 0. Which game it was is not known after the fact.
    has_seed = bool(world.seed) or not world.hardmode
    seed = seed_number(world.seed or "", game.era) if rules.follows_seed and has_seed else None
    widths = _widths(world.width, rules, WIDTH_DRAWS)
    found = []
    for dungeon, share in _dungeon_sides(world, rules, dungeon_side, restarted).items():
        if seed is not None:
            dice = GameRandom(seed)  # The order of these four draws is the game's.
            inner = dice.between(_INNER_DRAWS.start, _INNER_DRAWS.stop)
            outer = dice.between(_OUTER_DRAWS.start, _OUTER_DRAWS.stop)
            side = HALLOW_SIDES[dice.below(len(HALLOW_SIDES))]
            width = dice.between(WIDTH_DRAWS.start, WIDTH_DRAWS.stop)
            starts = _starts(
                world.width, rules, dungeon, range(inner, inner + 1), range(outer, outer + 1)
            )
            hallow = StripeRange(
                side, starts[side], _widths(world.width, rules, range(width, width + 1))
            )
            evil = StripeRange(side.other, starts[side.other], widths)
            found.append(Scenario(share * FOLLOWS_SEED, hallow, evil, dungeon, seeded=True))
            share *= 1 - FOLLOWS_SEED
        starts = _starts(world.width, rules, dungeon, _INNER_DRAWS, _OUTER_DRAWS)
        for side in Side:
            hallow, evil = (StripeRange(each, starts[each], widths) for each in (side, side.other))
            found.append(Scenario(share / 2, hallow, evil, dungeon, seeded=False))
    return sorted(found, key=lambda scenario: -scenario.probability)


def draw_of_start(side: Side, dungeon: Side) -> int:
    """Which of the first two draws, from 0, sets the start of the stripe on a side."""
    return int(side is dungeon)


def _dungeon_sides(
    world: Summary, rules: HardmodeRules, given: Side | None, restarted: bool
) -> dict[Side, float]:
    if given is not None:
        return {given: 1.0}
    right = 0.0 if world.dungeon_on_left else 1.0
    if isinstance(world, Sketch) and not world.dungeon_known:
        right = 0.5
    if not rules.reads_own_dungeon:
        right *= 0 if restarted else 1 - FORGETS_DUNGEON
    return {side: share for side, share in ((Side.LEFT, 1 - right), (Side.RIGHT, right)) if share}


def _starts(
    world_width: int, rules: HardmodeRules, dungeon: Side, inner: range, outer: range
) -> dict[Side, tuple[int, ...]]:
    number: Any = np.float64 if rules.exact_arithmetic else np.float32
    shares = {
        side: np.array((inner, outer)[draw_of_start(side, dungeon)], number) * number(0.001)
        for side in Side
    }
    shares[Side.RIGHT] = 1 - shares[Side.RIGHT]
    return {side: tuple(map(int, world_width * share)) for side, share in shares.items()}


def _widths(world_width: int, rules: HardmodeRules, draws: range) -> tuple[int, ...]:
    scale = world_width / SMALL_WORLD if rules.exact_arithmetic else world_width // SMALL_WORLD
    return tuple(int(draw * scale) for draw in draws)
