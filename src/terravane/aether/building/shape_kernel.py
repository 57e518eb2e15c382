"""The Aether's body, tile by tile and draw for draw as the game makes it."""

import cython

if not cython.compiled:
    raise ImportError("Terravane's kernels are not compiled. Install it with pip.")

from cython.cimports.libc.math import sqrt
from cython.cimports.terravane.game.random_kernel import GameRandom


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _rough_distance(
    random: GameRandom, dx: cython.int, dy: cython.int, squash: cython.double
) -> cython.int:
    across: cython.double = abs(dx) * (1 + random.fraction() * 0.02)
    down: cython.double = abs(dy) * squash * (1 + random.fraction() * 0.02)
    return cython.cast(cython.int, sqrt(across * across + down * down))


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _rough_radius(random: GameRandom, radius: cython.int, slack: cython.double) -> cython.int:
    return cython.cast(cython.int, radius * (1 + random.fraction() * slack))


def draw_body(
    random: GameRandom,
    dome_radius: cython.int,
    pool_radius: cython.int,
    corridor_height: cython.int,
    squash_above: cython.double,
    squash_below: cython.double,
    dome_squash: cython.double,
    pool_squash: cython.double,
    shell: cython.uchar[:, :],
    filled: cython.uchar[:, :],
    unwalled: cython.uchar[:, :],
    dug: cython.uchar[:, :],
    pool: cython.uchar[:, :],
) -> None:
    """Marks five square masks, whose middle tile is the centre.

    Every `and` and `or` here decides whether a draw is made, so none can be reordered.
    """
    radius: cython.int = shell.shape[0] // 2
    floor: cython.int = -random.below(2) if random.below(4) == 0 else 0
    roof: cython.int = -corridor_height - (random.below(2) if random.below(4) == 0 else 0)
    column: cython.int
    row: cython.int
    dx: cython.int
    dy: cython.int
    distance: cython.int

    for row in range(2 * radius + 1):
        dy = row - radius
        for column in range(2 * radius + 1):
            dx = column - radius
            if random.below(4) == 0:
                floor = -random.below(2)
            if random.below(4) == 0:
                roof = -corridor_height + random.below(2)

            distance = _rough_distance(random, dx, dy, squash_below if dy > 0 else squash_above)
            if distance < radius:
                shell[column, row] = True
                unwalled[column, row] = distance < 0.9 * radius
                if dx > -radius + 5 + random.below(2) and dx < radius - 5 - random.below(2):
                    filled[column, row] = True

            distance = _rough_distance(random, dx, dy, dome_squash)
            if roof < dy < floor:
                dug[column, row] = True
            if dy < floor and distance < _rough_radius(random, dome_radius, 0.02):
                dug[column, row] = True

            distance = _rough_distance(random, dx, dy, pool_squash)
            if dy >= -1 and distance < _rough_radius(random, pool_radius, 0.025):
                on_rim: cython.bint = dy > 2 and distance == pool_radius - 1
                if not on_rim or random.below(2) != 0:
                    dug[column, row] = True
                    pool[column, row] = dy >= 0
