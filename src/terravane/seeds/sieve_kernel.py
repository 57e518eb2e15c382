"""The replay, run over many seeds at once."""

import cython

if not cython.compiled:
    raise ImportError("Terravane's kernels are not compiled. Install it with pip.")

from cython.cimports.terravane.game.random_kernel import GameRandom, draw_below, draw_fraction
from cython.cimports.terravane.seeds.biomes_kernel import desert_try, first_mass_of_mud
from cython.cimports.terravane.seeds.ground_kernel import Layers, TerrainRules, walk_ground
from cython.cimports.terravane.seeds.linear_kernel import restart
from cython.cimports.terravane.seeds.setup_kernel import Setup, SetupRules, draw_setup

# The biomes in the order of their anchors, which are the columns that a set-up gives away.
ANCHORED = "jungle", "snow", "desert"


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _anchor(
    random: GameRandom, biome: cython.int, setup: cython.pointer[Setup], width: cython.int
) -> cython.int:
    """`random` is fresh."""
    if biome == 0:
        return first_mass_of_mud(random, width, setup.jungle_x)
    if biome == 1:
        return (setup.snow_west + setup.snow_east) // 2
    return desert_try(random, width, setup.dungeon_on_left, 0)


def anchor_of(seed: cython.int, biome: str, setup: Setup, width: cython.int) -> int:
    return _anchor(GameRandom(seed), ANCHORED.index(biome), cython.address(setup), width)


def sift_setups(
    seeds: cython.int[::1],
    rules: SetupRules,
    choices: cython.const[cython.uchar][:, :, ::1],
    openings: cython.const[cython.uchar][:, :, ::1],
    biomes: cython.const[cython.int][::1],
    doubts: cython.const[cython.float][:, :, :, :, ::1],
) -> int:
    """Moves the seeds that pass to the front, and returns their number.

    A seed passes if
    - `choices[dungeon_on_left, crimson, ores]` is set;
    - `openings[a, b, c]`, by its first three draws, has the bit `1 << dungeon_on_left`;
    - for each test, `doubt[a] + doubt[len(openings) + b]` is at most 0, where `doubt` is
      `doubts[test, dungeon_on_left, stretch, c]`, and the stretches divide the world's width. The
      one that counts is that with the anchor of `biomes[test]`.
    """
    random: GameRandom = GameRandom(0)
    first_draws: cython.int = openings.shape[0]
    kept: cython.int = 0
    i: cython.Py_ssize_t
    test: cython.Py_ssize_t
    for i in range(seeds.shape[0]):
        seed: cython.int = seeds[i]
        restart(random, seed)
        # The anchors read only the first draw, so going back to the start needs only that one.
        opening: cython.int = random.slots[1]
        a: cython.int = draw_below(random, first_draws)
        b: cython.int = draw_below(random, openings.shape[1])
        c: cython.int = draw_below(random, openings.shape[2])
        random.cursor = 0
        setup: Setup = draw_setup(random, cython.address(rules))
        on_left: cython.int = setup.dungeon_on_left
        passes: cython.int = choices[on_left, setup.crimson, setup.ores]
        passes &= openings[a, b, c] >> on_left
        for test in range(biomes.shape[0]):
            random.slots[1], random.cursor = opening, 0
            anchor: cython.uint = _anchor(random, biomes[test], cython.address(setup), rules.width)
            stretch: cython.uint = anchor * doubts.shape[2] // rules.width
            doubt: cython.float = doubts[test, on_left, stretch, c, a]
            passes &= doubt + doubts[test, on_left, stretch, c, first_draws + b] <= 0
        seeds[kept] = seed
        kept += passes & 1
    return kept


def layers_of(
    seeds: cython.const[cython.int][::1], setup_rules: SetupRules, terrain_rules: TerrainRules
) -> list[tuple[int, int, float]]:
    """For each seed the surface's row, the rock's, and its first draw as a fraction."""
    random: GameRandom = GameRandom(0)
    found = []
    i: cython.Py_ssize_t
    for i in range(seeds.shape[0]):
        restart(random, seeds[i])
        setup: Setup = draw_setup(random, cython.address(setup_rules))
        restart(random, seeds[i])
        first: cython.double = draw_fraction(random)
        random.cursor = 0
        layers: Layers = walk_ground(
            random, cython.address(terrain_rules), setup.west_beach, setup.east_beach, cython.NULL
        )
        found.append((layers.surface, layers.rock, first))
    return found
