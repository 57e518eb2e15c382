"""The draws that place the snow, the jungle and the desert. Each begins with a fresh generator."""

import cython

if not cython.compiled:
    raise ImportError("Terravane's kernels are not compiled. Install it with pip.")

from cython.cimports.terravane.game.random_kernel import (
    GameRandom,
    draw_below,
    draw_between,
    draw_fraction,
    one_in,
)
from cython.cimports.terravane.seeds.linear_kernel import restart


def walk_snow(
    random: GameRandom,
    west: cython.int,
    east: cython.int,
    dungeon_on_left: cython.bint,
    lava: cython.int,
    spans: cython.int[:, ::1],
) -> None:
    """Fills `spans[y]` with the snow's columns `[west, east)`, for each row from the very top."""
    fringe_from: cython.int = lava - draw_between(random, 160, 200)
    outward: cython.int = -1 if dungeon_on_left else 1
    y: cython.int
    for y in range(spans.shape[0]):
        if y < fringe_from:
            halved: cython.int = y > 0
            west += draw_between(random, -4, 4) >> halved
            east += draw_between(random, -3, 5) >> halved
            if one_in(random, 4):
                west += outward
                east += outward
        spans[y, 0], spans[y, 1] = west, east


def first_mass_of_mud(random: GameRandom, width: cython.int, jungle_x: cython.int) -> cython.int:
    """Its column: the last thing about the jungle that does not depend on tiles."""
    reach: cython.int = cython.cast(cython.int, 100 * (1.5 * (width / 4200.0)))
    return jungle_x + draw_between(random, -reach, reach + 1)


def desert_width(width: cython.int) -> cython.int:
    return 4 * cython.cast(cython.int, 80 * (width / 4200.0))


def desert_try(
    random: GameRandom, width: cython.int, dungeon_on_left: cython.bint, attempt: cython.int
) -> cython.int:
    """The west edge of one try, counted from 0. The next draw is its height."""
    half: cython.int = width // 2
    offset: cython.int = half // 8
    if attempt:
        offset += draw_below(random, half) // 2
        offset += draw_below(random, (attempt - 1) // 12)
    else:
        offset += draw_below(random, half) // 8
    return half + (2 * dungeon_on_left - 1) * offset - desert_width(width) // 2


def place_desert(
    seed: cython.int,
    width: cython.int,
    dungeon_on_left: cython.bint,
    jungle_west: cython.double,
    jungle_east: cython.double,
) -> tuple[int, int, int] | None:
    """The west edge, the height and the rows of sand on top, of the first try beside the jungle.

    None where none is. The game then goes on in ways that are not replayed.
    """
    random: GameRandom = GameRandom.__new__(GameRandom)
    restart(random, seed)
    attempt: cython.int
    for attempt in range(width // 4):
        west: cython.int = desert_try(random, width, dungeon_on_left, attempt)
        rows: cython.double = (draw_fraction(random) * 0.5 + 1.5) * 170 * (width / 4200.0)
        if west + desert_width(width) <= jungle_west or west >= jungle_east:
            return west, 2 * cython.cast(cython.int, rows), draw_between(random, 40, 60)
    return None
