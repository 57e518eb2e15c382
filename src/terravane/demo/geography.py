"""What lies where in the demo world.

With this seed the Hallow meets the ground around column 1350 and the Corruption around 2585.
"""

from functools import cache

import numpy as np
from numpy.typing import NDArray

from terravane.demo.noise import outline, wobble
from terravane.world.area import Box

SEED = "1395236827"
WIDTH, HEIGHT = 4200, 1200
SURFACE, ROCK = 337, 457
LAVA_LINE = 820
UNDERWORLD = HEIGHT - 200
SEA_LEVEL = 262

SPAWN_X = 2100
DUNGEON_X = 560
SNOW = Box(700, 180, 1400, 800)
CORRUPTION = Box(1530, 170, 1850, 450)
DESERT = Box(2400, 215, 2770, 860)
JUNGLE = Box(2860, 180, 3740, 990)

# The middle of each town. The ground is level for a way on either side.
SNOW_TOWN_X, DESERT_TOWN_X, JUNGLE_TOWN_X = 1222, 2585, 3290
TOWN_REACH = 48

_SKYLINE = (
    *((0, 400), (120, 350), (300, 258), (400, 250), (470, 236), (560, 248), (680, 268)),
    *((800, 250), (900, 214), (1010, 262), (1150, 272), (1300, 276), (1420, 292), (1520, 270)),
    *((1620, 232), (1700, 252), (1770, 224), (1880, 280), (2020, 292), (2180, 292), (2290, 262)),
    *((2400, 296), (2520, 270), (2650, 270), (2770, 294), (2880, 258), (3000, 232), (3120, 284)),
    *((3220, 268), (3360, 268), (3470, 238), (3580, 272), (3720, 240), (3810, 252), (3900, 258)),
    *((4080, 346), (WIDTH, 396)),
)


@cache
def ground() -> NDArray[np.int16]:
    """The row of the topmost block in each column."""
    smooth = outline(_SKYLINE)
    bumps = wobble("hills", WIDTH, 46, 9) + wobble("knolls", WIDTH, 11, 2)
    columns = np.arange(WIDTH)
    inland = np.minimum(columns, WIDTH - columns) - 330
    for town in (SNOW_TOWN_X, SPAWN_X, DESERT_TOWN_X, JUNGLE_TOWN_X, DUNGEON_X):
        away = np.clip(abs(columns - town) - TOWN_REACH, 0, 40)
        smooth = smooth[town] + (smooth - smooth[town]) * away // 40
        bumps = bumps * away // 40
    return np.asarray(smooth + bumps * np.clip(inland, 10, 50) // 50, np.int16)


def depths(box: Box) -> NDArray[np.int16]:
    """How far each tile of `box` is below the top of its column; negative in the sky."""
    return np.arange(box.top, box.bottom, dtype=np.int16) - ground()[box.left : box.right, None]
