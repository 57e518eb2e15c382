"""Positions and areas as people type them. Every command reads them here."""

import re
from collections.abc import Iterable, Sequence
from numbers import Integral
from typing import Any

import numpy as np

from terravane.areas.landmarks import Landmark, find_landmark
from terravane.areas.names import landmarks_named, not_an_area, places_named
from terravane.areas.readings import (
    BETWEEN_CORNERS,
    POSITION_HELP,
    coordinates,
    read_box,
    read_column,
    require_inside,
    split_margin,
    tidy,
)
from terravane.errors import InputError
from terravane.game.ids import squash
from terravane.game.units import Layout
from terravane.seeds.sketch import Sketch, terrain_of
from terravane.world.area import Area, Box, Mask
from terravane.world.places import Place, ground_row
from terravane.world.world import World

# Text as for the command line, a box, an area, or a mask `[x, y]` of the whole world.
AreaLike = str | Box | Area | Mask
Edges = str | Sequence[str | int]  # Two columns.
Areas = AreaLike | Iterable[AreaLike]
PositionLike = str | tuple[int, int]

DEFAULT_MARGIN = 20  # Tiles around a place, where no margin is given.


def parse_position(world: World | Sketch, position: PositionLike) -> tuple[int, int]:
    """A tile inside the world. A Compass reading alone means the ground there."""
    first, *others = _tiles_meant(world, position)
    if others:
        such_as = (
            "west ocean" if "ocean" in str(position).lower() else format_position(world, first)
        )
        raise InputError(f'"{position}" is more than one place. Give one, such as "{such_as}".')
    return first


def format_position(world: World | Sketch, position: PositionLike) -> str:
    """As the Compass and the Depth Meter read it, with the tile. `parse_position` reads it back."""
    return world.layout.position(*parse_position(world, position))


def parse_positions(world: World | Sketch, positions: Any) -> list[tuple[int, int]]:
    """One position or several. A name such as `ocean` or `towns` gives each of them."""
    positions = [positions] if isinstance(positions, str) else list(positions)
    if positions and isinstance(positions[0], Integral):
        positions = [tuple(positions)]
    return [tile for position in positions for tile in _tiles_meant(world, position)]


def parse_column(layout: Layout, column: str | int) -> int:
    """A column, from a Compass reading or a tile's x."""
    x = read_column(layout, tidy(column)) if isinstance(column, str) else int(column)
    if x is None:
        raise InputError(f'"{column}" is not a column. Give "1240 west", or a tile\'s x.')
    require_inside(layout, column, x, 0)
    return x


def parse_edges(layout: Layout, edges: Edges) -> tuple[int, int]:
    """Two columns, the western one first: from "1200 east to 2700 east", or from a pair."""
    pair = BETWEEN_CORNERS.split(tidy(edges)) if isinstance(edges, str) else edges
    if len(pair) != 2:
        raise InputError(f'"{edges}" is not two edges. Give both, as "1200 east to 2700 east".')
    west, east = sorted(parse_column(layout, edge) for edge in pair)
    return west, east


def parse_areas(world: World, areas: Areas, *, if_present: bool = False) -> list[Area]:
    """Named areas inside the world. A name such as `towns` gives one area for each.

    It is an error if the world has none of those, unless `if_present`.
    """
    if isinstance(areas, str):
        found = _parse_area_text(world, areas)
        if not (found or if_present):
            raise _absent(areas, "a box")
        return found
    if isinstance(areas, Area):
        return [areas.within(world.tiles.box)]
    if isinstance(areas, Box):
        return [Area.of_box(areas.within(world.tiles.box), _box_name(areas))]
    if isinstance(areas, np.ndarray):
        if areas.dtype != np.bool_ or areas.shape != world.tiles.box.shape:
            raise InputError(f"A mask is an array of bool with the shape {world.tiles.box.shape}.")
        return [Area(world.tiles.box, areas, "the mask")]
    if not isinstance(areas, Iterable):
        raise InputError("An area is text, a terravane.Box or a mask.")
    return [parsed for area in areas for parsed in parse_areas(world, area, if_present=if_present)]


def parse_area(world: World, areas: Areas) -> Area:
    """The same, as one area."""
    return Area.union(parse_areas(world, areas))


def _tiles_meant(world: World | Sketch, position: PositionLike) -> list[tuple[int, int]]:
    if not isinstance(position, str):
        return [_tile(terrain_of(world), position, *position)]
    text = tidy(position)
    if names := landmarks_named(text):
        tiles = [landmark.spot() for landmark in _present(world, names)]
    elif (named := places_named(terrain_of(world), text)) is not None:
        tiles = [(place.x, place.y) for place in named]
    else:
        return [_tile(terrain_of(world), position, *coordinates(world.layout, text))]
    if not tiles:
        raise _absent(position, "readings")
    return tiles


def _tile(world: World, typed: object, x: int | None, y: int | None) -> tuple[int, int]:
    if x is None:
        raise InputError(f'"{typed}" has no Compass reading. {POSITION_HELP}')
    require_inside(world.layout, typed, x, y or 0)
    return x, ground_row(world, x) if y is None else y


def _parse_area_text(world: World, typed: str) -> list[Area]:
    text, margin = split_margin(tidy(typed))
    bounds = world.tiles.box
    if names := landmarks_named(text):
        areas = [landmark.area for landmark in _present(world, names)]
        return [area.grown(margin, bounds) if margin else area for area in areas]
    if box := read_box(world.layout, text, typed):
        return [Area.of_box(box.grown(margin or 0).within(bounds), _box_name(box))]
    reach = DEFAULT_MARGIN if margin is None else margin
    spots = _places_meant(world, text, typed)
    return [Area.of_box(place.box.grown(reach).within(bounds), place.name) for place in spots]


def _places_meant(world: World, text: str, typed: str) -> list[Place]:
    if (named := places_named(world, text)) is not None:
        return named
    if re.search(r"\d|^cent", text):
        return [Place.at("spot", text, *parse_position(world, text))]
    raise not_an_area(world, text, typed)


def _present(world: World | Sketch, names: Iterable[str]) -> list[Landmark]:
    return [landmark for name in names if (landmark := find_landmark(world, name))]


def _absent(typed: str, instead: str) -> InputError:
    why = ": no NPC has a home" if squash(typed).startswith("town") else ""
    return InputError(f'This world has no "{typed}"{why}. Give {instead} or another name.')


def _box_name(box: Box) -> str:
    return f"tiles {box.left}, {box.top} to {box.right - 1}, {box.bottom - 1}"
