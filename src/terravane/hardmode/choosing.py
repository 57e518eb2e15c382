"""Picking the two stripes: as the game would, as the player says, or so as to miss some areas."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from random import Random
from typing import NamedTuple

import numpy as np

from terravane.game.biomes import Biome
from terravane.game.hardmode_rules import HARDMODE_RULES
from terravane.game.versions import GameVersion
from terravane.hardmode.harm import Candidates, StripeStakes
from terravane.hardmode.odds import random_seeds
from terravane.hardmode.scenarios import Scenario, StripeRange, scenarios
from terravane.hardmode.stripe import Columns, Edges, Side, Stripe, stripe_edges
from terravane.world.area import Area
from terravane.world.world import World

ROLLS = 1000  # For each stripe of each scenario, when there is something to avoid.
_ROW_SLACK = 3  # A stripe's edges are known in the middle row of each step, and move this much.


@dataclass(frozen=True)
class Request:
    """What the player has fixed. The rest is left to the seed and the dice."""

    evil: Biome
    biomes: Sequence[Biome]  # Which of the Hallow and `evil` get a stripe.
    dungeon_side: Side | None  # As the game takes it.
    hallow_side: Side | None
    starts: Mapping[Side, int]
    avoid: Sequence[Area]
    spare: Sequence[Area]


@dataclass(frozen=True)
class Choice:
    stripes: tuple[Stripe, ...]  # The Hallow first.
    follows_seed: bool = False  # The sides and starts are those that the seed gives.
    could_be_rolled: bool = True
    # The game would make it only after creating a world with the dungeon on the other side.
    other_layout: bool = False


class _Roll(NamedTuple):
    stripe: Stripe
    conflicts: bool = False  # With what was to be avoided.
    loss: float = 0.0


def choose(world: World, game: GameVersion, request: Request, dice: Random) -> Choice:
    """With something to avoid: a V that does, that the game could make, and that costs least."""
    remembers = not HARDMODE_RULES[game.era].reads_own_dungeon
    asked = scenarios(world, game, dungeon_side=request.dungeon_side)
    usual = asked if remembers else scenarios(world, game)
    unused = [side for side in Side if remembers and all(s.layout is not side for s in usual)]
    unusual = [each for side in unused for each in scenarios(world, game, dungeon_side=side)]
    ranked = _ranked(asked, dice)
    if request.avoid and request.dungeon_side is None:
        ranked += _ranked(unusual, dice)

    roller = _Roller(world, game, request, dice)
    tried = []
    for scenario in (each.bent(request.starts, request.hallow_side) for each in ranked):
        pairs = (Biome.HALLOW, scenario.hallow), (request.evil, scenario.evil)
        rolls = [roller.best(biome, stripe) for biome, stripe in pairs if biome in request.biomes]
        choice = _described(tuple(roll.stripe for roll in rolls), usual, unusual)
        conflicts, loss = any(roll.conflicts for roll in rolls), sum(roll.loss for roll in rolls)
        faults = conflicts, not choice.could_be_rolled, loss
        tried.append((faults, choice))
        if not any(faults):
            break
    return min(tried, key=lambda attempt: attempt[0])[1]


def _ranked(possible: list[Scenario], dice: Random) -> list[Scenario]:
    """The seed's go first, likeliest first. The others are in a random order, by their weights."""
    return sorted(
        possible,
        key=lambda s: (0, -s.probability) if s.seeded else (1, dice.expovariate(s.probability)),
    )


def _described(
    stripes: tuple[Stripe, ...], usual: list[Scenario], unusual: list[Scenario]
) -> Choice:
    usual, unusual = (
        [scenario for scenario in among if all(_allows(scenario, s) for s in stripes)]
        for among in (usual, unusual)
    )
    seeded = any(scenario.seeded for scenario in usual)
    return Choice(stripes, seeded, bool(usual or unusual), bool(unusual and not usual))


def _allows(scenario: Scenario, stripe: Stripe) -> bool:
    allowed = scenario.stripe_of(stripe.biome)
    first, last = allowed.start_x
    return stripe.side is allowed.side and first <= stripe.start_x <= last


class _Roller:
    """Rolls stripes: one, or with something to avoid many, of which it keeps the kindest."""

    def __init__(self, world: World, game: GameVersion, request: Request, dice: Random) -> None:
        self._dice, self._rows = dice, world.height
        self._stakes = (
            StripeStakes(world, game, request.avoid, request.spare) if request.avoid else None
        )
        self._rolled: dict[tuple[Biome, StripeRange], _Roll] = {}
        self._shapes: dict[tuple[Side, tuple[int, ...]], tuple[Columns, ...]] = {}

    def best(self, biome: Biome, allowed: StripeRange) -> _Roll:
        if (biome, allowed) not in self._rolled:
            self._rolled[biome, allowed] = self._best(biome, allowed)
        return self._rolled[biome, allowed]

    def _best(self, biome: Biome, allowed: StripeRange) -> _Roll:
        dice = self._dice
        if self._stakes is None:
            (start,), (width,) = dice.choices(allowed.starts), dice.choices(allowed.widths)
            return _Roll(Stripe(biome, allowed.side, start, width, int(random_seeds(dice, 1)[0])))
        starts = np.array(dice.choices(allowed.starts, k=ROLLS), np.int32)
        kind = allowed.side, allowed.widths
        if kind not in self._shapes:
            self._shapes[kind] = self._roll_shapes(*kind)
        widths, seeds, lefts, rights = self._shapes[kind]
        conflicts, losses = self._stakes.judge(Candidates(biome, starts, lefts, rights))
        best = np.lexsort((losses, conflicts))[0]
        stripe = Stripe(biome, allowed.side, *(int(each[best]) for each in (starts, widths, seeds)))
        return _Roll(stripe, bool(conflicts[best]), float(losses[best]))

    def _roll_shapes(
        self, side: Side, allowed_widths: tuple[int, ...]
    ) -> tuple[Columns, Columns, Edges, Edges]:
        """Widths, seeds, and the edges that hold all that such stripes can convert."""
        widths = np.array(self._dice.choices(allowed_widths, k=ROLLS), np.int32)
        seeds = random_seeds(self._dice, ROLLS)
        lefts, rights = stripe_edges(seeds, side, widths, self._rows, widest=True)
        return widths, seeds, lefts - _ROW_SLACK, rights + _ROW_SLACK
