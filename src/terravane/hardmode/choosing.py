"""Picking the two stripes: as the game would, as the player says, or so as to miss some areas."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from random import Random

import numpy as np

from terravane.biomes.towns import HomesAndPylons
from terravane.game.biomes import Biome
from terravane.game.hardmode_rules import HARDMODE_RULES
from terravane.game.versions import GameVersion
from terravane.hardmode.odds import random_seeds
from terravane.hardmode.scenarios import Scenario, StripeRange, scenarios, stripe_bounds
from terravane.hardmode.stripe import Columns, Side, Stripe, stripe_edges, sum_between, sums_by_step
from terravane.world.area import Area, Box
from terravane.world.world import World

ROLLS = 1000  # For each stripe of each scenario, when there is something to avoid.
_WORSE_THAN_NEAR = 1 << 30  # One tile of an area to avoid outweighs all of its surroundings.
_ROW_SLACK = 3  # A stripe's edges are known in the middle row of each step, and move this much.


@dataclass(frozen=True)
class Request:
    """What the player has fixed. The rest is left to the seed and the dice."""

    evil: Biome
    biomes: Sequence[Biome]  # Which of the Hallow and `evil` get a stripe.
    layout: Side | None
    hallow_side: Side | None
    starts: Mapping[Side, int]
    avoid: Sequence[Area]


@dataclass(frozen=True)
class Choice:
    stripes: tuple[Stripe, ...]  # The Hallow first.
    follows_seed: bool = False  # The sides and starts are those that the seed gives.
    could_be_rolled: bool = True
    # The game would roll it only after creating a world with the dungeon on the other side.
    other_layout: bool = False


def choose(world: World, game: GameVersion, request: Request, dice: Random) -> Choice:
    remembers = not HARDMODE_RULES[game.era].reads_own_dungeon
    asked = scenarios(world, game, layout=request.layout)
    natural = asked if remembers else scenarios(world, game)
    unused = [side for side in Side if remembers and all(s.layout is not side for s in natural)]
    others = [each for side in unused for each in scenarios(world, game, layout=side)]
    ranked = _ranked(asked, request, dice)
    if request.avoid and request.layout is None:
        ranked += _ranked(others, request, dice)

    def described(stripes: tuple[Stripe, ...]) -> Choice:
        usual, unusual = (
            [scenario for scenario in among if all(_allows(scenario, s) for s in stripes)]
            for among in (natural, others)
        )
        seeded = any(scenario.seeded for scenario in usual)
        return Choice(stripes, seeded, bool(usual or unusual), bool(unusual and not usual))

    roller = _Roller(
        stripe_bounds(world, game), request.avoid, _surroundings(world, game, request), dice
    )
    tried = []
    for scenario in ranked:
        pairs = zip((Biome.HALLOW, request.evil), (scenario.hallow, scenario.evil), strict=True)
        rolled = [roller.roll(biome, stripe) for biome, stripe in pairs if biome in request.biomes]
        choice = described(tuple(stripe for _, stripe in rolled))
        inside, near = divmod(sum(harm for harm, _ in rolled), _WORSE_THAN_NEAR)
        tried.append(((inside, not choice.could_be_rolled, near), choice))
        if not any(tried[-1][0]):
            break
    return min(tried, key=lambda attempt: attempt[0])[1]


def _ranked(possible: list[Scenario], request: Request, dice: Random) -> list[Scenario]:
    """The scenarios in the order in which to try them, bent to the player's wishes."""
    # The seed's go first, likeliest first. The others are in a random order, by their weights.
    ranked = sorted(
        possible,
        key=lambda s: (0, -s.probability) if s.seeded else (1, dice.expovariate(s.probability)),
    )
    return [_as_wished(scenario, request) for scenario in ranked]


def _as_wished(scenario: Scenario, request: Request) -> Scenario:
    starts = {stripe.side: stripe.starts for stripe in (scenario.hallow, scenario.evil)}
    starts |= {side: (x,) for side, x in request.starts.items()}
    side = request.hallow_side or scenario.hallow.side
    return replace(
        scenario,
        hallow=StripeRange(side, starts[side], scenario.hallow.widths),
        evil=StripeRange(side.other, starts[side.other], scenario.evil.widths),
    )


def _allows(scenario: Scenario, stripe: Stripe) -> bool:
    allowed = scenario.hallow if stripe.biome is Biome.HALLOW else scenario.evil
    return (
        stripe.side is allowed.side and allowed.start_x[0] <= stripe.start_x <= allowed.start_x[1]
    )


def _surroundings(world: World, game: GameVersion, request: Request) -> dict[Biome, list[Box]]:
    """Where each stripe, though it missed them, could evict or stop what is to be avoided."""
    if not request.avoid:
        return {}
    homes, windows = HomesAndPylons(world, game).surroundings(request.avoid)
    return {Biome.HALLOW: windows, request.evil: [*windows, *homes]}


class _Roller:
    """Rolls stripes, keeping the first that does the least harm."""

    def __init__(
        self, bounds: Box, avoid: Sequence[Area], surroundings: dict[Biome, list[Box]], dice: Random
    ) -> None:
        self._dice = dice
        self._harms = {}
        avoided = [self._weighed(area.within(bounds), _WORSE_THAN_NEAR) for area in avoid]
        for biome, boxes in surroundings.items():
            near = [self._weighed(Area.of_box(box.within(bounds)), 1) for box in boxes]
            self._harms[biome] = [harm for harm in (*avoided, *near) if harm]
        self._rolled: dict[tuple[Biome, StripeRange], tuple[int, Stripe]] = {}

    @staticmethod
    def _weighed(area: Area, weight: int) -> tuple[int, Box, slice, Columns] | None:
        return None if area.box.is_empty else (weight, area.box, *sums_by_step(area.mask, area.box))

    def roll(self, biome: Biome, stripe: StripeRange) -> tuple[int, Stripe]:
        if (biome, stripe) not in self._rolled:
            self._rolled[biome, stripe] = self._best_of(biome, stripe)
        return self._rolled[biome, stripe]

    def _best_of(self, biome: Biome, stripe: StripeRange) -> tuple[int, Stripe]:
        areas = self._harms.get(biome, [])
        rolls = ROLLS if areas else 1
        starts = np.array(self._dice.choices(stripe.starts, k=rolls), np.int32)
        widths = np.array(self._dice.choices(stripe.widths, k=rolls), np.int32)
        seeds = random_seeds(self._dice, rolls)
        rows = max((box.bottom for _, box, _, _ in areas), default=0)
        lefts, rights = stripe_edges(seeds, stripe.side, widths, rows, widest=True)
        lefts += starts[:, None] - _ROW_SLACK
        rights += starts[:, None] + _ROW_SLACK
        leftmost, rightmost = lefts.min(axis=0), rights.max(axis=0)
        harms = np.zeros(rolls, np.int64)
        for weight, box, steps, sums in areas:
            if leftmost[steps].min() < box.right and rightmost[steps].max() > box.left:
                harms += np.int64(weight) * sum_between(
                    sums, box, lefts[:, steps], rights[:, steps]
                )
        best = harms.argmin()
        return int(harms[best]), Stripe(
            biome, stripe.side, int(starts[best]), int(widths[best]), int(seeds[best])
        )
