"""The way to the Aether: in part, as a hint, or in full for a player without instruments."""

from dataclasses import dataclass

import numpy as np

from terravane.errors import InputError
from terravane.game.ids import Liquid
from terravane.game.units import Layout
from terravane.world.area import Box
from terravane.world.places import OCEAN_COLUMNS, ground_row
from terravane.world.world import World

_SCREEN_COLUMNS, _SCREEN_ROWS = 120, 67.5  # 1920 x 1080 pixels, not zoomed.
_UNREACHABLE_EDGE = 41
_STRETCH_FEET = 400
_OCEAN_DEPTH = 3  # Rows of water that tell the ocean from a puddle on the beach.


@dataclass(frozen=True)
class Hint:
    """Holds nothing but what its degree gives away."""

    degree: int
    side: str
    columns: range


def side_of(layout: Layout, x: int) -> str:
    return "west" if x < layout.width // 2 else "east"


def hint_at(layout: Layout, x: int, degree: int) -> Hint:
    """1 gives the side, 2 a stretch of 400 feet, and 3 the column."""
    side, middle = side_of(layout, x), layout.width // 2
    if degree == 1:
        columns = range(middle) if side == "west" else range(middle, layout.width)
    elif degree == 2:
        # Stretches are fixed beforehand: the middle of one that was centred would be the answer.
        start = layout.feet_east(x) // _STRETCH_FEET * _STRETCH_FEET
        left, right = layout.column_at(start), layout.column_at(start + _STRETCH_FEET)
        columns = range(max(left, 0), min(right, layout.width))
    elif degree == 3:
        columns = range(x, x + 1)
    else:
        raise InputError("A hint's degree is 1, 2 or 3.")
    return Hint(degree, side, columns)


@dataclass(frozen=True)
class Directions:
    side: str
    screens_from_edge: float  # From where the world ends, at the far side of the ocean.
    screens_inland: float | None  # From the waterline; negative at sea, None without an ocean.
    screens_down: float  # From the ground.
    layer: str


def directions_to(world: World, x: int, y: int) -> Directions:
    side = side_of(world.layout, x)
    from_edge = x if side == "west" else world.width - 1 - x
    shore = _ocean_width(world, side)
    return Directions(
        side,
        round((from_edge - _UNREACHABLE_EDGE) / _SCREEN_COLUMNS, 1),
        None if shore is None else round((from_edge - shore) / _SCREEN_COLUMNS, 1),
        round((y - ground_row(world, x)) / _SCREEN_ROWS, 1),
        world.layout.layer(y),
    )


def _ocean_width(world: World, side: str) -> int | None:
    left = 0 if side == "west" else world.width - OCEAN_COLUMNS
    coast = Box(left, 0, left + OCEAN_COLUMNS, int(world.layout.surface))
    water = world.tiles.look_up(world.tiles.palette["liquid"] == Liquid.WATER, coast).sum(axis=1)
    from_edge = water if side == "west" else water[::-1]
    dry = np.flatnonzero(from_edge[_UNREACHABLE_EDGE:] < _OCEAN_DEPTH)
    return int(dry[0]) + _UNREACHABLE_EDGE if len(dry) and dry[0] > 0 else None
