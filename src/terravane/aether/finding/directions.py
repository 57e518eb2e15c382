"""The way to the Aether: in part, as a hint, or in full for a player without instruments."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from terravane.aether.finding.pools import holds_other_liquid
from terravane.errors import InputError
from terravane.game.ids import Liquid, id_table, tile_set
from terravane.game.units import Layout
from terravane.seeds.sketch import Sketch, terrain_of
from terravane.world.area import Box, Mask
from terravane.world.places import OCEAN_COLUMNS, ground_rows
from terravane.world.world import World

_SCREEN_COLUMNS, _SCREEN_ROWS = 120, 67.5  # 1920 x 1080 pixels, not zoomed.
_UNREACHABLE_EDGE = 41
_STRETCH_FEET = 400
_OCEAN_DEPTH = 3  # Rows of water that tell the ocean from a puddle on the beach.
_SHAFT_COLUMNS = range(80, 481)  # Inland of the centre: from beyond the dome to four screens away.
_SHAFT_REACH = 3  # Columns to each side: the shaft itself, and the walls that must hold.
_SHORE_REACH = 12  # Counting screens finds a column to about this.
_HEADROOM = 5  # Rows over a floor: the player, and the roof that must hold.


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
    """Down a shaft to the level of the pool's bank, then through a tunnel towards the ocean."""

    side: str
    shaft_x: int
    shaft_top: int
    wet_tiles: int | None  # Of water, lava or honey by the way. A seed does not tell.
    screens_from_edge: float  # From where the world ends, at the far side of the ocean.
    screens_inland: float | None  # From the waterline; negative at sea, None without an ocean.
    screens_down: float
    screens_across: float
    layer: str


def directions_to(subject: World | Sketch, x: int, y: int) -> Directions:
    """The driest way to the Aether at (x, y). Straight down could let the ocean into the pool."""
    world, is_sketch = terrain_of(subject), isinstance(subject, Sketch)
    side = side_of(world.layout, x)
    shore = _ocean_width(world, side)
    # A sketch has no oceans, but the real ones keep within the beaches.
    sea = OCEAN_COLUMNS if is_sketch else shore
    shaft, top, wet_tiles = _driest_shaft(world, x, y, side, sea or 0)
    from_edge = shaft if side == "west" else world.width - 1 - shaft
    return Directions(
        side,
        shaft,
        top,
        None if is_sketch else wet_tiles,
        round((from_edge - _UNREACHABLE_EDGE) / _SCREEN_COLUMNS, 1),
        None if shore is None else round((from_edge - shore) / _SCREEN_COLUMNS, 1),
        round((y - top) / _SCREEN_ROWS, 1),
        round(abs(shaft - x) / _SCREEN_COLUMNS, 1),
        world.layout.layer(y),
    )


def _driest_shaft(world: World, x: int, y: int, side: str, sea_width: int) -> tuple[int, int, int]:
    """Its column, its top, and the liquid that it and its tunnel would tap."""
    tiles, inland = world.tiles, 1 if side == "west" else -1
    box = Box.around(x, y, _SHAFT_COLUMNS.stop + _SHAFT_REACH)._replace(top=0, bottom=max(y, 1))
    box = box.within(tiles.box)
    tops = np.minimum(ground_rows(world, box.left, box.right), y)
    below_sky = np.arange(box.height) >= tops[:, None] - _HEADROOM
    # Nearest first, so that the shortest tunnel wins a tie.
    columns = np.clip(x - box.left + inland * np.array(_SHAFT_COLUMNS), 0, box.width - 1)

    def met(wanted: Mask) -> NDArray[np.int64]:
        """For each of the columns, how many such tiles are by its way."""
        plane = tiles.look_up(wanted, box) & below_sky
        down, across = plane[:, :-_HEADROOM].sum(axis=1), plane[:, -_HEADROOM:].sum(axis=1)
        counts = []
        for column in columns.tolist():
            west, east = sorted((x - box.left, column + inland * _SHAFT_REACH))
            shaft = down[max(column - _SHAFT_REACH, 0) : column + _SHAFT_REACH + 1]
            counts.append(shaft.sum() + across[max(west, 0) : east + 1].sum())
        return np.array(counts)

    wet = met(holds_other_liquid(tiles.palette))
    too_hard = met(id_table(tile_set("structures"))[tiles.palette["block"]]) > 0
    from_edge = columns + box.left if side == "west" else world.width - 1 - columns - box.left
    at_sea = from_edge < sea_width + _SHORE_REACH
    best = np.lexsort((wet, too_hard, at_sea))[0]
    return box.left + int(columns[best]), int(tops[columns[best]]), int(wet[best])


def _ocean_width(world: World, side: str) -> int | None:
    left = 0 if side == "west" else world.width - OCEAN_COLUMNS
    coast = Box(left, 0, left + OCEAN_COLUMNS, int(world.layout.surface))
    water = world.tiles.look_up(world.tiles.palette["liquid"] == Liquid.WATER, coast).sum(axis=1)
    from_edge = water if side == "west" else water[::-1]
    dry = np.flatnonzero(from_edge[_UNREACHABLE_EDGE:] < _OCEAN_DEPTH)
    return int(dry[0]) + _UNREACHABLE_EDGE if len(dry) and dry[0] > 0 else None
