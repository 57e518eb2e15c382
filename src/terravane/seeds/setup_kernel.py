"""The generator's set-up, which chooses the ores, the sides, and roughly where things go.

Draws that decide what we have no use for, such as backgrounds, must still be made, in this order.
"""

from typing import Any

import cython

if not cython.compiled:
    raise ImportError("Terravane's kernels are not compiled. Install it with pip.")

from cython.cimports.terravane.game.random_kernel import (
    GameRandom,
    draw_below,
    draw_between,
    one_in,
    skip_draws,
)
from cython.cimports.terravane.seeds.linear_kernel import restart
from cython.cimports.terravane.seeds.setup_kernel import Setup, SetupRules

_WIDEST_BEACH = cython.declare(cython.const[cython.int], 340)


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _distinct(random: GameRandom, count: cython.int, styles: cython.int) -> cython.int:
    """Up to four different styles, as a bit for each."""
    firsts = cython.declare(cython.int[4])
    chosen: cython.int = 0
    i: cython.int
    for i in range(count):
        firsts[i] = draw_below(random, styles)
    for i in range(count):
        style: cython.int = firsts[i]
        while chosen >> style & 1:
            style = draw_below(random, styles)
        chosen |= 1 << style
    return chosen


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _forest_style(random: GameRandom, styles: cython.int) -> cython.int:
    """The variants of three styles are numbered from 16 here, so that all fit in a word's bits."""
    style: cython.int = draw_below(random, styles)
    if not 0b10101111 >> style & 1:  # One test for all that follows: most styles are final.
        return style
    if 1 <= style <= 2 and one_in(random, 2):
        style = draw_below(random, styles)
    if style == 0:
        style = draw_below(random, styles)
    if style == 3 and one_in(random, 3):
        return 16
    if style == 5 and one_in(random, 2):
        return 17
    if style == 7 and one_in(random, 4):
        return draw_between(random, 18, 21)
    return style


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _draw_styles(
    random: GameRandom, rules: cython.pointer[cython.const[SetupRules]]
) -> cython.void:
    borders: cython.int = rules.style_borders
    skip_draws(random, borders)
    skip_draws(random, (_distinct(random, borders + 1, 6) & 1) + borders)  # Trees
    _distinct(random, borders + 1, 8)  # Caves
    skip_draws(random, 3)

    forests: cython.int = 0
    different: cython.int = 0
    while different < 4:
        style: cython.int = _forest_style(random, rules.forest_styles)
        different += 1 - (forests >> style & 1)
        forests |= 1 << style
    skip_draws(random, 1 + (draw_below(random, 6) == rules.rerolled_style))
    snow: cython.int = draw_below(random, rules.snow_styles)
    skip_draws(random, 2 + (2 <= snow <= 4 and one_in(random, 2)))
    skip_draws(random, 4 + (draw_below(random, 6) == rules.rerolled_style))


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _half_of_the_snow(random: GameRandom, scale: cython.double) -> cython.int:
    columns: cython.int = draw_between(random, 50, 90)
    columns += cython.cast(cython.int, draw_between(random, 20, 40) * scale)
    return columns + cython.cast(cython.int, draw_between(random, 20, 40) * scale)


def draw_setup(random: GameRandom, rules: cython.pointer[cython.const[SetupRules]]) -> Setup:
    """`random` is fresh from the seed."""
    setup = cython.declare(Setup)
    width: cython.int = rules.width
    if rules.draws_wind:
        skip_draws(random, 2)
        while draw_between(random, -400, 401) == 0:  # It is never still.
            pass
    skip_draws(random, rules.idle_draws)
    setup.ores = 0
    pair: cython.int
    for pair in range(4):
        setup.ores |= one_in(random, 2) << pair
    setup.crimson = one_in(random, 2)
    setup.world_id = draw_below(random, 2147483647)
    _draw_styles(random, rules)

    # From here on the side is looked up and not branched on: a wrong guess costs ten draws' time.
    on_left: cython.bint = one_in(random, 2)
    from_edge: cython.double = draw_between(random, 15, 30) * 0.01
    jungle = cython.declare(cython.double[2], [from_edge, 1 - from_edge])
    setup.jungle_x = cython.cast(cython.int, width * jungle[on_left])

    limits = cython.declare(cython.double[4], [0.6, 0.25, 0.75, 0.4])
    least: cython.double = width * limits[on_left != rules.snow_moves]
    most: cython.double = width * limits[2 + (on_left != rules.snow_moves)]
    snow: cython.int = draw_below(random, width)
    while (snow < least) | (snow > most):
        snow = draw_below(random, width)
    setup.snow_west = snow - _half_of_the_snow(random, width / 4200.0)
    setup.snow_east = snow + _half_of_the_snow(random, width / 4200.0)

    setup.dungeon_on_left = on_left = on_left != rules.dungeon_moves
    west: cython.int = draw_between(random, 300, _WIDEST_BEACH)
    east: cython.int = draw_between(random, 300, _WIDEST_BEACH)
    if rules.widest_beaches:
        west = east = _WIDEST_BEACH
    setup.west_beach = west + 40 - 20 * on_left
    setup.east_beach = width - east - 20 - 20 * on_left
    dungeon = cython.declare(cython.int[4])
    dungeon[0], dungeon[2] = cython.cast(cython.int, width * 0.8), setup.east_beach - 50
    dungeon[1], dungeon[3] = setup.west_beach + 50, cython.cast(cython.int, width * 0.2)
    setup.dungeon_x = draw_between(random, dungeon[on_left], dungeon[2 + on_left])
    return setup


def replay_setup(seed: cython.int, rules: SetupRules) -> dict[str, Any]:
    """Structs come and go as dictionaries."""
    if not 0 <= rules.style_borders <= 3:
        raise ValueError
    random: GameRandom = GameRandom.__new__(GameRandom)
    restart(random, seed)
    return draw_setup(random, cython.address(rules))
