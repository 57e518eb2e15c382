"""Reading what a player asks of a V."""

from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

import numpy as np

from terravane.areas.parsing import Areas, parse_areas
from terravane.errors import InputError
from terravane.game.biomes import Biome
from terravane.hardmode.stripe import Side
from terravane.notices import Remedy
from terravane.world.area import Area, Box
from terravane.world.world import World


class NamedAreas(NamedTuple):
    found: list[Area]
    lacking: list[str]  # The names that this world has none of.


def read_areas(world: World, areas: Areas) -> NamedAreas:
    """A name that the world lacks is no error, so that one request serves a batch of worlds."""
    is_one = isinstance(areas, str | Box | np.ndarray) or not isinstance(areas, Iterable)
    asked: Any = [areas] if is_one else areas
    named = NamedAreas([], [])
    for area in asked:
        found = parse_areas(world, area, if_present=True)
        named.found.extend(found)
        if isinstance(area, str) and not found:
            named.lacking.append(area)
    return named


def read_biome(text: str | None, biomes: Mapping[str, Biome]) -> Biome | None:
    if text is not None and text.lower() not in biomes:
        raise InputError(f'Choose {" or ".join(biomes)}, not "{text}".')
    return None if text is None else biomes[text.lower()]


def hallow_side(asked: Side | None, only: Biome | None, starts: Mapping[Side, int]) -> Side | None:
    """A lone stripe with a lone start is on that start's side."""
    if only is None or len(starts) != 1:
        return asked
    (start_side,) = starts
    side = start_side if only is Biome.HALLOW else start_side.other
    if asked not in (None, side):
        raise InputError(
            f"The one stripe cannot both start on the {start_side} and be on the "
            f"{start_side.other}.",
            Remedy("go by the start", hallow=None),
        )
    return side
