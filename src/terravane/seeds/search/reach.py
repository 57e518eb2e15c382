"""From which starts a stripe strikes a biome, by where the set-up anchors that biome.

It is worked out on one typical seed, whose biome is slid along the world. Another seed's biome has
another shape, so these chances err on the side of hope, and only spare the exact test most seeds.
"""

from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from terravane.game.hardmode_rules import SMALL_WORLD
from terravane.game.versions import Era
from terravane.hardmode.risks import STRUCK_FROM
from terravane.hardmode.scenarios import StripeRange
from terravane.hardmode.seed_odds import Target
from terravane.hardmode.stripe import Side
from terravane.seeds.guesses import Spans, desert_guesses, jungle_edges, share_holding
from terravane.seeds.land import Land
from terravane.seeds.replay import replay_seed, setup_rules
from terravane.seeds.search.wish import SeedWish
from terravane.seeds.setup_kernel import replay_setup
from terravane.seeds.sieve_kernel import anchor_of

STRETCHES = 256  # Across the world.
# How far a seed's edges may lie from the typical seed's, in a small world's columns.
_SLACK = {"jungle": 25, "snow": 70, "desert": 45}
_SEEDS_SURVEYED = 600
_HALVINGS = 10


class _Typical(NamedTuple):
    target: Target
    stretches: slice  # Those in which seeds have their anchors.
    moves: Spans  # `[stripe of the sample, stretch]`: of its biome's edges, for an anchor there.


def striking_chances(
    wish: SeedWish, biome: str, dungeon_on_left: bool, stripe: StripeRange, *, hoped_for: bool
) -> NDArray[np.float64]:
    """`[stretch, start]`. Where no seed has its anchor, what is `hoped_for` has no chance."""
    kind = wish.size, wish.game.era, biome, dungeon_on_left
    typical = _typical(*kind)
    first, last = _striking_starts(*kind, stripe.side, stripe.widths)
    slack = _SLACK[biome] * setup_rules(*kind[:2])["width"] / SMALL_WORLD * (1 if hoped_for else -1)
    spans = first[:, None] + typical.moves[0] - slack, last[:, None] + typical.moves[1] + slack
    chances = np.full((STRETCHES, len(stripe.starts)), float(not hoped_for))
    chances[typical.stretches] = share_holding(np.array(stripe.starts, np.int32), *spans).T
    return chances


@cache
def _striking_starts(
    size: str, era: Era, biome: str, dungeon_on_left: bool, side: Side, widths: tuple[int, ...]
) -> Spans:
    """For each stripe of the sample, the first and the last start from which it strikes."""
    target = _typical(size, era, biome, dungeon_on_left).target
    edges = target.edges(side, widths)
    row = edges[0].shape[1] // 2
    through_the_middle = (target.wests + target.easts - edges[0] - edges[1])[:, row] / 2
    found = []
    for way in (-1, 1):
        starts, step = through_the_middle, way * setup_rules(size, era)["width"] / 4
        for _ in range(_HALVINGS):
            starts = starts + step * (target.shares(edges, starts + step) >= STRUCK_FROM)
            step /= 2
        found.append(starts.astype(np.float32))
    return found[0], found[1]


@cache
def _typical(size: str, era: Era, biome: str, dungeon_on_left: bool) -> _Typical:
    rules = setup_rules(size, era)
    width = rules["width"]
    surveyed = ((number, replay_setup(number, rules)) for number in range(_SEEDS_SURVEYED))
    setups = {n: setup for n, setup in surveyed if setup["dungeon_on_left"] == dungeon_on_left}
    anchors = {number: anchor_of(number, biome, setup, width) for number, setup in setups.items()}
    rare = 3  # Stretches beyond those of the seeds surveyed.
    first, last = (end(anchors.values()) * STRETCHES // width for end in (min, max))
    stretches = slice(first - rare, last + rare + 1)
    middles = (np.arange(STRETCHES)[stretches] + 0.5) * width / STRETCHES

    by_snow = sorted(setups, key=lambda n: setups[n]["snow_east"] - setups[n]["snow_west"])
    number = by_snow[len(by_snow) // 2]
    replay = replay_seed(number, size, era)
    assert replay  # A wish about the land is refused for a version that has no replay.
    land, anchor = Land(number, replay), anchors[number]
    if biome == "jungle":  # The beach stops it, so it does not slide all in one piece.
        target = Target(land.jungle, replay.layout.height)
        slid = np.stack([jungle_edges(x, replay.setup, width) for x in middles], axis=-1)
        wests, easts = slid - np.array(land.jungle.at_the_surface)[:, :, None]
        return _Typical(target, stretches, (wests[target.guess_met], easts[target.guess_met]))
    guesses = land.snow
    if biome == "desert" and land.likeliest_desert:
        box = land.likeliest_desert.box
        guesses, anchor = desert_guesses([box], land.ground), box.left
    moves = (middles - anchor).astype(np.float32)[None]
    return _Typical(Target(guesses, replay.layout.height), stretches, (moves, moves))
