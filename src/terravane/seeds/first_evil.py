"""The first of a new world's patches of evil. The others follow draws that depend on tiles."""

from collections import Counter
from typing import NamedTuple

import numpy as np

from terravane.game.random_kernel import GameRandom
from terravane.seeds.guesses import Spans
from terravane.seeds.replay import Replay
from terravane.world.area import Box, Coordinates
from terravane.world.places import OCEAN_COLUMNS

_MOST_TRIES = 3000
_MARGIN = 10  # Round the biomes that it keeps out of.
_BELOW_SURFACE = 40


class EvilPatch(NamedTuple):
    box: Box  # Its chasms go deeper, and some way to the sides.
    chance: float  # The share of the jungle's guesses that leave it here.


def first_evil_patch(
    number: int, replay: Replay, crimson: bool, jungles: Spans, snow: Coordinates, desert: Box
) -> EvilPatch | None:
    """The likeliest place. `snow` is its `snow_columns`."""
    setup, ground, surface = replay.setup, replay.outline[:, 0], int(replay.layout.surface)
    upper_snow = snow[ground[(setup.snow_west + setup.snow_east) // 2] : surface]
    snow_span = int(upper_snow[:, 0].min()), int(upper_snow[:, 1].max())
    places = Counter(
        _place(GameRandom(number), replay, crimson, [snow_span, jungle], desert.grown(_MARGIN))
        for jungle in np.transpose(jungles).tolist()
    )
    ((span, guesses),) = places.most_common(1)
    if span is None:
        return None
    west, east = span
    box = Box(west, int(ground[west:east].min()), east, surface + _BELOW_SURFACE)
    return EvilPatch(box, guesses / places.total())


def _place(
    random: GameRandom,
    replay: Replay,
    crimson: bool,
    biomes: list[tuple[float, float]],
    desert: Box,
) -> tuple[int, int] | None:
    width, dungeon = replay.layout.width, replay.dungeon_x
    kept_out = [(west - _MARGIN, east + _MARGIN) for west, east in biomes]
    for _ in range(_MOST_TRIES):
        middle = random.between(500, width - 500)
        west = max(middle - random.below(200) - 100, OCEAN_COLUMNS)
        east = min(middle + random.below(200) + 100, width - OCEAN_COLUMNS)
        middle = min(max(middle, west + 50), east - 50)
        if crimson and replay.dungeon_on_left:
            west = max(west, 400)

        is_free = not (west < dungeon + 100 and east > dungeon - 100) and not any(
            abs(x - width // 2) < 200 or desert.left < x < desert.right
            for x in (west, middle, east)
        )
        for biome, (start, end) in enumerate(kept_out):
            if west < end and east > start:
                kept_out[biome] = start + 1, end - 1  # The game gives way a little each time.
                is_free = False
        if is_free:
            return west, east
    return None
