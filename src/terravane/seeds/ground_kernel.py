"""The generator's first pass over a world: the random walks of the ground and of the rock.

Products keep the game's order throughout: another would round differently.
"""

import cython

if not cython.compiled:
    raise ImportError("Terravane's kernels are not compiled. Install it with pip.")

from cython.cimports.libc.math import ceil, fmax, fmin
from cython.cimports.terravane.game.random_kernel import (
    GameRandom,
    draw,
    draw_below,
    draw_between,
    one_in,
)
from cython.cimports.terravane.seeds.ground_kernel import Layers, TerrainRules
from cython.cimports.terravane.seeds.linear_kernel import restart

# The land is a chain of stretches: a plateau, then hill, dale, mountain and valley. A stretch moves
# the ground its own way at one chance in ONWARD_ODDS, and back at one in BACK_ODDS.
PLATEAU = cython.declare(cython.const[cython.int], 0)
MOUNTAIN = cython.declare(cython.const[cython.int], 3)
DIRECTION = cython.declare(cython.int[5], [0, -1, 1, -1, 1])
ONWARD_ODDS = cython.declare(cython.int[5], [0, 4, 4, 2, 2])
BACK_ODDS = cython.declare(cython.int[5], [0, 10, 10, 6, 5])

_BEACH_MARGIN = cython.declare(cython.const[cython.int], 5)
_BELOW_GROUND = cython.declare(cython.const[cython.int], 25)
_ROCK_STEP = cython.declare(cython.const[cython.int], 6)
SURFACE_BELOW_GROUND, ROCK_STEP = _BELOW_GROUND, _ROCK_STEP


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _slope(random: GameRandom, feature: cython.int, rough: cython.bint) -> cython.int:
    """How many rows the ground drops in one column."""
    drop: cython.int = 0
    if feature == PLATEAU:
        while one_in(random, 6 if rough else 7):
            drop += draw_between(random, -1, 2)
        return drop
    if rough and feature >= MOUNTAIN:
        while not one_in(random, 3):
            drop += DIRECTION[feature]
    else:
        while one_in(random, 3 if rough else ONWARD_ODDS[feature]):
            drop += DIRECTION[feature]
    while one_in(random, BACK_ODDS[feature]):
        drop -= DIRECTION[feature]
    return drop


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _strictly_between(
    x: cython.int, width: cython.int, least: cython.double, most: cython.double
) -> cython.bint:
    """Whether x lies between two shares of the width. The compiler works the bounds out once."""
    first: cython.int = cython.cast(cython.int, width * least) + 1
    stop: cython.int = cython.cast(cython.int, ceil(width * most))
    return cython.cast(cython.uint, x - first) < cython.cast(cython.uint, stop - first)


def walk_ground(
    random: GameRandom,
    rules: cython.pointer[cython.const[TerrainRules]],
    west_beach: cython.int,
    east_beach: cython.int,
    outline: cython.p_short,
) -> Layers:
    """`random` is fresh. `outline`, unless null, gets each column's top rows of dirt and stone."""
    land: TerrainRules = rules[0]
    width: cython.int = land.width
    height: cython.int = land.height
    west_beach += _BEACH_MARGIN
    east_beach -= _BEACH_MARGIN
    level_from: cython.int = east_beach if land.level_east_beach else -1

    ground: cython.double = height * 0.3 * (draw_between(random, 90, 110) * 0.005)
    rock: cython.double = (ground + height * 0.2) * (draw_between(random, 90, 110) * 0.01)
    if land.deep_rock:
        rock = height * 0.6 * (draw_between(random, 95, 106) * 0.01)
    deepest_ground: cython.double = ground
    deepest_rock: cython.double = rock
    if land.fixed_surface:
        ground = land.fixed_surface
        rock = height * 0.4 * (draw_between(random, 90, 110) * 0.01)

    feature: cython.int = PLATEAU
    columns_left: cython.int = west_beach
    x: cython.int
    for x in range(width):
        deepest_ground = fmax(deepest_ground, ground)
        deepest_rock = fmax(deepest_rock, rock)
        if columns_left <= 0:
            feature = draw_below(random, 5)
            columns_left = draw_between(random, 5, 40)
            if feature == PLATEAU:
                columns_left *= cython.cast(cython.int, draw_between(random, 5, 30) * 0.2)
        columns_left -= 1

        if _strictly_between(x, width, 0.45, 0.55):  # Gentle near the spawn, and flat at it.
            if feature >= MOUNTAIN:
                feature = draw_below(random, 3)
            if _strictly_between(x, width, 0.48, 0.52):
                feature = PLATEAU

        if not land.fixed_surface:
            ground += _slope(random, feature, land.may_be_rough and one_in(random, 2))
            if x < west_beach or x > east_beach:
                ground = fmin(fmax(ground, land.highest_beach), land.lowest_beach)
            elif not land.highest <= ground <= land.lowest:
                ground = fmin(fmax(ground, land.highest), land.lowest)
                columns_left = 0

        while one_in(random, 3):
            rock += draw_between(random, -2, 3)
        if rock < ground + land.thinnest:
            rock += 1
        if rock > fmin(ground + land.thickest, land.lowest_rock):
            rock -= 1

        if outline:
            outline[2 * x] = cython.cast(cython.short, ground)
            outline[2 * x + 1] = cython.cast(cython.short, rock)
        if x == level_from:
            feature, columns_left = PLATEAU, width - x

    layers = cython.declare(Layers)
    layers.surface = land.fixed_surface or cython.cast(cython.int, deepest_ground + _BELOW_GROUND)
    steps: cython.int = cython.cast(cython.int, (deepest_rock - layers.surface) / _ROCK_STEP)
    layers.rock = layers.surface + _ROCK_STEP * steps
    layers.lava = (layers.rock + height) // 2 + draw_between(random, -100, 20)
    layers.lava += draw_between(random, 50, 80)
    layers.next_draw = draw(random)
    return layers


def replay_ground(
    seed: cython.int,
    rules: TerrainRules,
    west_beach: cython.int,
    east_beach: cython.int,
    outline: cython.short[:, ::1],
) -> dict[str, int]:
    """Structs come and go as dictionaries."""
    if outline.shape[0] != rules.width or outline.shape[1] != 2:
        raise ValueError
    random: GameRandom = GameRandom.__new__(GameRandom)
    restart(random, seed)
    rows: cython.p_short = cython.address(outline[0, 0])
    return walk_ground(random, cython.address(rules), west_beach, east_beach, rows)
