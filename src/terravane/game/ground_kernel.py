"""The generator's first pass over a world: the random walks of the ground and of the rock."""

import cython

if not cython.compiled:
    raise ImportError("Terravane's kernels are not compiled. Install it with pip.")

from cython.cimports.terravane.game.random_kernel import GameRandom

# The land is a chain of stretches: a plateau, then hill, dale, mountain and valley. A stretch moves
# the ground its own way at one chance in ONWARD_ODDS, and back at one in BACK_ODDS.
PLATEAU = cython.declare(cython.int, 0)
MOUNTAIN = cython.declare(cython.int, 3)
DIRECTION = cython.declare(cython.int[5], [0, -1, 1, -1, 1])
ONWARD_ODDS = cython.declare(cython.int[5], [0, 4, 4, 2, 2])
BACK_ODDS = cython.declare(cython.int[5], [0, 10, 10, 6, 5])


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _one_in(random: GameRandom, odds: cython.longlong) -> cython.bint:
    """Exactly `below(odds) == 0`, as the modulus is prime, but without waiting for a double."""
    return random.raw() * odds < 2147483647


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _slope(random: GameRandom, feature: cython.int) -> cython.int:
    """How many rows the ground drops in one column."""
    drop: cython.int = 0
    if feature == PLATEAU:
        while _one_in(random, 7):
            drop += random.between(-1, 2)
        return drop
    while _one_in(random, ONWARD_ODDS[feature]):
        drop += DIRECTION[feature]
    while _one_in(random, BACK_ODDS[feature]):
        drop -= DIRECTION[feature]
    return drop


def walk_ground(
    random: GameRandom,
    height: cython.int,
    peak_share: cython.double,
    west_beach: cython.int,
    east_beach: cython.int,
    outline: cython.short[:, ::1],
) -> tuple[float, float]:
    """Fills `outline[x]` with the first rows of dirt and of stone, and returns the deepest of each.

    The products keep the game's order: another would round differently.
    """
    width: cython.int = outline.shape[0]
    ground: cython.double = height * 0.3 * (random.between(90, 110) * 0.005)
    rock: cython.double = (ground + height * 0.2) * (random.between(90, 110) * 0.01)
    deepest_ground: cython.double = ground
    deepest_rock: cython.double = rock
    peak: cython.double = height * peak_share
    feature: cython.int = PLATEAU
    columns_left: cython.int = west_beach
    x: cython.int

    for x in range(width):
        deepest_ground = max(deepest_ground, ground)
        deepest_rock = max(deepest_rock, rock)
        if columns_left <= 0:
            feature = random.below(5)
            columns_left = random.between(5, 40)
            if feature == PLATEAU:
                columns_left *= cython.cast(cython.int, random.between(5, 30) * 0.2)
        columns_left -= 1

        # The land is gentle near the spawn, and flat at it.
        if feature >= MOUNTAIN and width * 0.45 < x < width * 0.55:
            feature = random.below(3)
        if width * 0.48 < x < width * 0.52:
            feature = PLATEAU

        ground += _slope(random, feature)
        if x < west_beach or x > east_beach:
            ground = min(max(ground, peak), height * 0.23)
        elif not peak <= ground <= height * 0.26:
            ground = min(max(ground, peak), height * 0.26)
            columns_left = 0

        while _one_in(random, 3):
            rock += random.between(-2, 3)
        if rock < ground + height * 0.06:
            rock += 1
        if rock > ground + height * 0.35:
            rock -= 1

        outline[x, 0] = cython.cast(cython.short, ground)
        outline[x, 1] = cython.cast(cython.short, rock)
        if x == east_beach:
            feature, columns_left = PLATEAU, width - x
    return deepest_ground, deepest_rock
