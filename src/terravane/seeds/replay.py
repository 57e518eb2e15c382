"""The first two steps of world generation, replayed from a seed.

They settle the world's id, the dungeon's side, the ground's outline and the layers. Every step of
the game's starts the generator afresh, so nothing in between needs replaying. Draws that decide
what we have no use for (ores, backgrounds) must still be made, and in this order.
"""

import math
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from terravane.game import secrets as secret
from terravane.game.misc import misc_tables
from terravane.game.random_kernel import GameRandom
from terravane.game.secrets import Secrets
from terravane.game.seeds import LARGEST_SEED
from terravane.game.units import Layout
from terravane.game.versions import Era
from terravane.seeds.ground_kernel import walk_ground


class _Rules(NamedTuple):
    forest_styles: int
    snow_styles: int
    rerolled_style: int | None
    small_world_drop: float  # How much lower a small world's peaks are, as a share of its height.


_RULES = {Era.V1_4_4: _Rules(11, 8, None, 0), Era.V1_4_5: _Rules(14, 9, 5, 0.02)}
_STYLE_BORDERS = {"small": 1, "medium": 2, "large": 3}
_WIDEST_BEACH = 340
_BEACH_MARGIN = 5
_SURFACE_BELOW_GROUND = 25
_ROCK_STEP = 6
_GREAT_HEIGHTS_LIFT = 0.08  # As a share of the world's height.

# The generator is linear, so the world id is `(seed / factor + offset) mod LARGEST_SEED`, less one
# where it was rounded down. By the number of draws that are left out before it: (offset, factor).
_ID_TO_SEED = {0: (65212616, 316080314), 2: (1008269081, 381881470)}


@dataclass(frozen=True, eq=False)
class Replay:
    world_id: int
    dungeon_on_left: bool
    dungeon_x: int  # Where its digging starts; the entrance ends up some way off.
    layout: Layout
    # For each column, the first row of dirt and the first of stone, before caves and oceans.
    outline: NDArray[np.int16] = field(repr=False)
    next_draw: int  # After the terrain. From 1.4.5 a world's manifest logs it.


class Terrain(NamedTuple):
    """What steers the walks of the ground and of the rock. Limits are rows, the upper one first."""

    first_ground: float
    first_rock: float
    west_beach: int
    east_beach: int
    flat_after: int  # The column from which the east beach is level; -1 if it is not.
    moves: bool  # Whether the ground walks at all.
    may_be_rough: bool
    ground_rows: tuple[float, float]
    beach_rows: tuple[float, float]
    dirt_rows: tuple[float, float]  # The least and the most between the ground and the rock.
    lowest_rock: float = math.inf


class _Setup(NamedTuple):
    world_id: int
    dungeon_on_left: bool
    dungeon_x: int
    west_beach: int
    east_beach: int


def replay_seed(number: int, size: str, era: Era, secrets: Secrets = frozenset()) -> Replay | None:
    """What a game of `era` makes of a seed's number; None where its steps are not known."""
    if era not in _RULES:
        return None
    width, height = misc_tables().world_sizes[size]
    random = GameRandom(number)
    setup = _draw_setup(random, size, width, era, secrets)

    random.reseed(number)
    terrain = _draw_terrain(random, setup, size, height, era, secrets)
    deepest_before = terrain.first_rock
    if secret.MOLE_PEOPLE in secrets:
        terrain = _draw_moles_terrain(random, terrain, height)
    outline = np.empty((width, 2), np.int16)
    ground, stone = walk_ground(random, terrain, outline)
    surface = int(ground + _SURFACE_BELOW_GROUND) if terrain.moves else secret.MOLE_SURFACE
    rock = surface + _ROCK_STEP * int((max(stone, deepest_before) - surface) / _ROCK_STEP)
    if terrain.moves and secret.SUCH_GREAT_HEIGHTS in secrets:
        outline[:, 0] -= int(height * _GREAT_HEIGHTS_LIFT)
    random.skip(2)  # The lava's level.
    return Replay(*setup[:3], Layout(width, height, surface, rock), outline, random.raw())


def numbers_behind(world_id: int, secrets: Secrets) -> list[int]:
    """The seed numbers that give a 1.4.4 world this id: nearly always one.

    For a secret seed that version rolls a number and does not save it. This gets it back.
    """
    offset, factor = _ID_TO_SEED[_draws_left_out(secrets)]
    numbers = ((world_id + rounding - offset) * factor % LARGEST_SEED for rounding in (0, 1))
    return [n for n in numbers if _draw_world_id(GameRandom(n), Era.V1_4_4, secrets) == world_id]


def _draw_setup(random: GameRandom, size: str, width: int, era: Era, secrets: Secrets) -> _Setup:
    world_id = _draw_world_id(random, era, secrets)
    _draw_tree_and_cave_styles(random, _STYLE_BORDERS[size])
    _draw_backgrounds(random, _RULES[era])

    on_left = random.below(2) == 0
    random.skip(1)  # The jungle's place.
    snow_moves, dungeon_moves = _sides_swapped(era, secrets)
    snow_from, snow_to = (0.25, 0.4) if on_left != snow_moves else (0.6, 0.75)
    while not width * snow_from <= random.below(width) <= width * snow_to:
        pass
    on_left ^= dungeon_moves
    random.skip(6)  # The snow's width.

    west, east = random.between(300, _WIDEST_BEACH), random.between(300, _WIDEST_BEACH)
    if secret.CELEBRATION in secrets and secret.DONT_DIG_UP not in secrets:
        west = east = _WIDEST_BEACH
    west_beach = west + (20 if on_left else 40)
    east_beach = width - east - (40 if on_left else 20)
    dungeon_x = (
        random.between(west_beach + 50, int(width * 0.2))
        if on_left
        else random.between(int(width * 0.8), east_beach - 50)
    )
    return _Setup(world_id, on_left, dungeon_x, west_beach, east_beach)


def _sides_swapped(era: Era, secrets: Secrets) -> tuple[bool, bool]:
    """Whether the snow goes to the jungle's side, and whether the dungeon then does."""
    if era >= Era.V1_4_5 and secrets >= {secret.DRUNK, secret.CONSTANT}:
        upside_down = secret.DONT_DIG_UP in secrets
        return upside_down, upside_down != (secret.CELEBRATION in secrets)
    return secret.DRUNK in secrets, False


def _draw_terrain(
    random: GameRandom, setup: _Setup, size: str, height: int, era: Era, secrets: Secrets
) -> Terrain:
    ground = height * 0.3 * (random.between(90, 110) * 0.005)
    rock = (ground + height * 0.2) * (random.between(90, 110) * 0.01)

    drop = _RULES[era].small_world_drop if size == "small" else 0
    highest = highest_beach = 0.17 + drop
    lowest = 0.26
    east_beach = flat_after = setup.east_beach - _BEACH_MARGIN
    if secret.SUCH_GREAT_HEIGHTS in secrets:
        lowest = float(np.float32(0.22))
        flat_after = flat_after if secret.MOLE_PEOPLE in secrets else -1
    elif secret.DRUNK in secrets:
        highest, lowest = 0.15 + drop, 0.28
        highest_beach = highest if era >= Era.V1_4_5 else highest_beach

    terrain = Terrain(
        ground,
        rock,
        setup.west_beach + _BEACH_MARGIN,
        east_beach,
        flat_after,
        moves=True,
        may_be_rough=bool(secrets & {secret.DRUNK, secret.FOR_THE_WORTHY, secret.DONT_DIG_UP}),
        ground_rows=(height * highest, height * lowest),
        beach_rows=(height * highest_beach, height * 0.23),
        dirt_rows=(height * 0.06, height * 0.35),
    )
    if secret.DONT_DIG_UP not in secrets:
        return terrain
    return terrain._replace(
        first_rock=height * 0.6 * (random.between(95, 106) * 0.01),
        dirt_rows=(-math.inf, math.inf),
        lowest_rock=height * 0.7,
    )


def _draw_moles_terrain(random: GameRandom, terrain: Terrain, height: int) -> Terrain:
    return terrain._replace(
        first_ground=secret.MOLE_SURFACE,
        first_rock=height * 0.4 * (random.between(90, 110) * 0.01),
        moves=False,
        dirt_rows=(height * 0.35, height * 0.45),
        lowest_rock=math.inf,
    )


def _draws_left_out(secrets: Secrets) -> int:
    """The Constant does not choose among the ores, unless the world is Drunk too."""
    return 2 if secret.CONSTANT in secrets and secret.DRUNK not in secrets else 0


def _draw_world_id(random: GameRandom, era: Era, secrets: Secrets) -> int:
    if era is Era.V1_4_4:
        random.skip(2)
        while random.between(-400, 401) == 0:  # The wind, which is never still.
            pass
        random.skip(12 - _draws_left_out(secrets))
    else:
        rain_draws = 2 if secret.BRING_A_TOWEL in secrets else 0
        random.skip(17 + rain_draws - _draws_left_out(secrets))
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
