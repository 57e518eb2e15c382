"""The parts of a world that the game made, and that players call by name."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np

from terravane.aether.finding.find import find_aether
from terravane.aether.finding.predict import predict_aether
from terravane.errors import InputError
from terravane.game.ids import Block, Wall
from terravane.seeds.sketch import Sketch, terrain_of
from terravane.world.area import Area, Box
from terravane.world.clusters import clusters
from terravane.world.flood import regions
from terravane.world.places import (
    OCEAN_COLUMNS,
    OCEAN_ROWS_BELOW_MIDDLE,
    REGIONS,
    ground_row,
    ocean_width,
    region,
)
from terravane.world.world import World

OCEANS = ("west ocean", "east ocean")
LANDMARKS = (*REGIONS, "mushroom", "temple", "aether", *OCEANS)

_SHELL = Box(-124, -89, 125, 104)  # Of the largest Aether, around the middle of its pool.
_TEMPLE_GAP = 24  # Lihzahrd walls and bricks that are further apart are not one building.
_SAMPLING = 8


class Landmark(NamedTuple):
    area: Area
    spot: Callable[[], tuple[int, int]]  # The tile that its name means as a position.


def find_landmark(world: World | Sketch, name: str) -> Landmark | None:
    """One of `LANDMARKS`, or None if this world lacks it."""
    if name == "aether":
        return _aether(world)
    if name.endswith("ocean"):
        return _ocean(terrain_of(world), name.split()[0])
    if isinstance(world, Sketch):
        area = next((biome.area for biome in world.biomes if biome.name == name), None)
        if area is None:
            raise InputError(f"This seed does not tell where the {name} is. Give the world's file.")
    else:
        area = _temple(world) if name == "temple" else region(world, name)
    return None if area.box.is_empty else Landmark(area, partial(_middle, area))


def _aether(world: World | Sketch) -> Landmark | None:
    if isinstance(world, Sketch):
        predicted = predict_aether(world.pasted, made_in=world.generation.made_in)
        if (center := predicted.center) is None:
            raise InputError(str(predicted.reason))
    elif (center := find_aether(world).center) is None:
        return None
    box = _SHELL.moved(*center).within(terrain_of(world).tiles.box)
    return Landmark(Area.of_box(box, "Aether"), lambda: center)


def _ocean(world: World, side: str) -> Landmark:
    """All that the game counts as the ocean, beach included. Its spot is the shore."""
    layout = world.layout
    left = 0 if side == "west" else world.width - OCEAN_COLUMNS
    bottom = int(layout.surface + layout.rock) // 2 + OCEAN_ROWS_BELOW_MIDDLE + 1
    box = Box(left, int(layout.space_ends), left + OCEAN_COLUMNS, bottom).within(world.tiles.box)

    def shore() -> tuple[int, int]:
        from_edge = min(ocean_width(world, side) or OCEAN_COLUMNS, world.width - 1)
        x = from_edge if side == "west" else world.width - 1 - from_edge
        return x, ground_row(world, x)

    return Landmark(Area.of_box(box, f"{side} ocean"), shore)


def _temple(world: World) -> Area:
    """Its natural walls and the bricks around them: not what a player built of its bricks."""
    tiles, palette = world.tiles, world.tiles.palette
    walled = palette["wall"] == Wall.LIHZAHRD_BRICK_UNSAFE
    buildings = clusters(*tiles.find(walled), _TEMPLE_GAP)
    if not buildings:
        return Area.of_box(Box(0, 0, 0, 0))
    box = max(buildings, key=lambda building: len(building.members)).box.grown(_TEMPLE_GAP)
    cells = tiles.find(walled | (palette["block"] == Block.LIHZAHRD_BRICK), box.within(tiles.box))
    return Area.of_cells(*cells, "Jungle Temple")


def _middle(area: Area) -> tuple[int, int]:
    """A tile of the area's largest patch, near the middle of that."""
    patches = regions(np.ascontiguousarray(area.mask[::_SAMPLING, ::_SAMPLING]), diagonal=True)
    if not patches:
        return area.box.center
    xs, ys = max(patches, key=lambda cells: len(cells[0]))
    nearest = np.hypot(xs - xs.mean(), ys - ys.mean()).argmin()
    return area.box.left + _SAMPLING * int(xs[nearest]), area.box.top + _SAMPLING * int(ys[nearest])
