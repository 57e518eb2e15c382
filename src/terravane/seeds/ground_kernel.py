"""The generator's first pass over a world: the random walks of the ground and of the rock.

Products keep the game's order throughout: another would round differently.
"""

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
def _raw(random: GameRandom) -> cython.int:
    """`random.raw()`, which the C compiler cannot inline from another module."""
    if random.cursor == 55:
        return random.raw()
    random.cursor += 1
    return random.slots[random.cursor]


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _below(random: GameRandom, stop: cython.longlong) -> cython.int:
    """Exactly `random.below(stop)` for a small `stop`, without waiting for a double."""
    return cython.cast(cython.int, cython.cast(cython.ulonglong, _raw(random) * stop) // 2147483647)


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _one_in(random: GameRandom, odds: cython.longlong) -> cython.bint:
    """Exactly `below(odds) == 0`, as the modulus is prime, but without waiting for a double."""
    return _raw(random) * odds < 2147483647


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _slope(random: GameRandom, feature: cython.int, rough: cython.bint) -> cython.int:
    """How many rows the ground drops in one column."""
    drop: cython.int = 0
    if feature == PLATEAU:
        while _one_in(random, 6 if rough else 7):
            drop += _below(random, 3) - 1
        return drop
    if rough and feature >= MOUNTAIN:
        while not _one_in(random, 3):
            drop += DIRECTION[feature]
    else:
        while _one_in(random, 3 if rough else ONWARD_ODDS[feature]):
            drop += DIRECTION[feature]
    while _one_in(random, BACK_ODDS[feature]):
        drop -= DIRECTION[feature]
    return drop


def walk_ground(
    random: GameRandom, terrain: object, outline: cython.short[:, ::1]
) -> tuple[float, float]:
    """Fills `outline[x]` with the first rows of dirt and of stone, and returns the deepest of each.

    `terrain` is a `replay.Terrain`.
    """
    width: cython.int = outline.shape[0]
    ground: cython.double = terrain.first_ground
    rock: cython.double = terrain.first_rock
    west_beach: cython.int = terrain.west_beach
    east_beach: cython.int = terrain.east_beach
    flat_after: cython.int = terrain.flat_after
    moves: cython.bint = terrain.moves
    may_be_rough: cython.bint = terrain.may_be_rough
    highest: cython.double
    lowest: cython.double
    highest_beach: cython.double
    lowest_beach: cython.double
    thinnest: cython.double
    thickest: cython.double
    lowest_rock: cython.double = terrain.lowest_rock
    highest, lowest = terrain.ground_rows
    highest_beach, lowest_beach = terrain.beach_rows
    thinnest, thickest = terrain.dirt_rows

    deepest_ground: cython.double = ground
    deepest_rock: cython.double = rock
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

        if moves:
            ground += _slope(random, feature, may_be_rough and _one_in(random, 2))
            if x < west_beach or x > east_beach:
                ground = min(max(ground, highest_beach), lowest_beach)
            elif not highest <= ground <= lowest:
                ground = min(max(ground, highest), lowest)
                columns_left = 0

        while _one_in(random, 3):
            rock += _below(random, 5) - 2
        if rock < ground + thinnest:
            rock += 1
        if rock > ground + thickest or rock > lowest_rock:
            rock -= 1

        outline[x, 0] = cython.cast(cython.short, ground)
        outline[x, 1] = cython.cast(cython.short, rock)
        if x == flat_after:
            feature, columns_left = PLATEAU, width - x
    return deepest_ground, deepest_rock
