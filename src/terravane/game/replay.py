"""The first two steps of world generation, replayed from a seed.

They settle the world's id, the dungeon's side, the ground's outline and the layers. Every step of
the game's starts the generator afresh, so nothing in between needs replaying. Draws that decide
what we have no use for (ores, backgrounds) must still be made, and in this order.
"""

from collections.abc import Collection
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from terravane.game.datafiles import data_file
from terravane.game.ground_kernel import walk_ground
from terravane.game.random_kernel import GameRandom
from terravane.game.seeds import LARGEST_SEED
from terravane.game.units import Layout
from terravane.game.versions import Era


class _Rules(NamedTuple):
    forest_styles: int
    snow_styles: int
    rerolled_style: int | None
    small_peak_share: float  # The highest that the ground gets, as a share of a small world.


_PEAK_SHARE = 0.17
_RULES = {
    Era.V1_4_4: _Rules(11, 8, None, _PEAK_SHARE),
    Era.V1_4_5: _Rules(14, 9, 5, _PEAK_SHARE + 0.02),
}
_STYLE_BORDERS = {"small": 1, "medium": 2, "large": 3}

# Secret seeds that change neither the land's outline nor the number of draws before it.
REPLAYABLE_SECRETS = frozenset({"not_the_bees", "no_traps"})

# The generator is linear, so the world id is `(seed / factor + offset) mod LARGEST_SEED`, less one
# where it was rounded down. By the number of draws that choose ores: (offset, factor).
_ID_TO_SEED = {12: (65212616, 316080314), 10: (1008269081, 381881470)}


@dataclass(frozen=True, eq=False)
class Replay:
    world_id: int
    dungeon_on_left: bool
    dungeon_x: int  # Where its digging starts; the entrance ends up some way off.
    layout: Layout
    # For each column, the first row of dirt and the first of stone, before caves and oceans.
    outline: NDArray[np.int16] = field(repr=False)


def replay_seed(number: int, size: str, era: Era, secrets: Collection[str] = ()) -> Replay | None:
    """What a game of `era` makes of a seed's number; None where its steps are not known."""
    if era not in _RULES or not REPLAYABLE_SECRETS.issuperset(secrets):
        return None
    rules = _RULES[era]
    width, height = data_file("misc")["world_sizes"][size]
    random = GameRandom(number)
    world_id = _draw_world_id(random, era)
    _draw_tree_and_cave_styles(random, _STYLE_BORDERS[size])
    _draw_backgrounds(random, rules)

    on_left = random.below(2) == 0
    random.skip(1)  # The jungle's place.
    snow_from, snow_to = (0.25, 0.4) if on_left else (0.6, 0.75)
    while not width * snow_from <= random.below(width) <= width * snow_to:
        pass
    random.skip(6)  # The snow's width.
    west_beach = random.between(300, 340) + (20 if on_left else 40)
    east_beach = width - random.between(300, 340) - (40 if on_left else 20)
    dungeon_x = (
        random.between(west_beach + 50, int(width * 0.2))
        if on_left
        else random.between(int(width * 0.8), east_beach - 50)
    )

    random.reseed(number)
    outline = np.empty((width, 2), np.int16)
    peak_share = rules.small_peak_share if size == "small" else _PEAK_SHARE
    ground, stone = walk_ground(random, height, peak_share, west_beach + 5, east_beach - 5, outline)
    surface = int(ground + 25)
    rock = surface + 6 * int((stone - surface) / 6)
    return Replay(world_id, on_left, dungeon_x, Layout(width, height, surface, rock), outline)


def numbers_behind(world_id: int, secrets: Collection[str]) -> list[int]:
    """The seed numbers that give a 1.4.4 world this id: nearly always one.

    For a secret seed that version rolls a number and does not save it. This gets it back.
    """
    ore_draws = 10 if "dont_starve" in secrets and "drunk" not in secrets else 12
    offset, factor = _ID_TO_SEED[ore_draws]
    numbers = ((world_id + rounding - offset) * factor % LARGEST_SEED for rounding in (0, 1))
    return [n for n in numbers if _draw_world_id(GameRandom(n), Era.V1_4_4, ore_draws) == world_id]


def _draw_world_id(random: GameRandom, era: Era, ore_draws: int = 12) -> int:
    if era is Era.V1_4_4:
        random.skip(2)
        while random.between(-400, 401) == 0:  # The wind, which is never still.
            pass
        random.skip(ore_draws)
    else:
        random.skip(17)
    return int(random.below(LARGEST_SEED))


def _draw_tree_and_cave_styles(random: GameRandom, borders: int) -> None:
    random.skip(borders)
    if 0 in _distinct(random, borders + 1, styles=6):
        random.skip(1)
    random.skip(borders)
    _distinct(random, borders + 1, styles=8)
    random.skip(3)


def _distinct(random: GameRandom, count: int, styles: int) -> list[int]:
    chosen = [random.below(styles) for _ in range(count)]
    for number in range(1, count):
        while chosen[number] in chosen[:number]:
            chosen[number] = random.below(styles)
    return chosen


def _draw_backgrounds(random: GameRandom, rules: _Rules) -> None:
    forests: set[int] = set()
    while len(forests) < 4:
        forests.add(_forest_style(random, rules.forest_styles))
    _draw_style_with_variant(random, rules)
    random.skip(1)
    if random.below(rules.snow_styles) in (2, 3, 4) and random.below(2) == 0:
        random.skip(1)
    random.skip(2)
    _draw_style_with_variant(random, rules)
    random.skip(4)


def _draw_style_with_variant(random: GameRandom, rules: _Rules) -> None:
    if random.below(6) == rules.rerolled_style:
        random.skip(1)


def _forest_style(random: GameRandom, styles: int) -> int:
    style: int = random.below(styles)
    if style in (1, 2) and random.below(2) == 0:
        style = random.below(styles)
    if style == 0:
        style = random.below(styles)
    if style == 3 and random.below(3) == 0:
        return 31
    if style == 5 and random.below(2) == 0:
        return 51
    if style == 7 and random.below(4) == 0:
        return int(random.between(71, 74))
    return style
