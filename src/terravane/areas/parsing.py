"""Positions and areas as people type them. Every command reads them here."""

import re
import unicodedata
from collections.abc import Iterable
from numbers import Integral
from typing import Any

import numpy as np

from terravane.errors import InputError
from terravane.game.ids import squash
from terravane.game.units import FEET_PER_TILE, Layout
from terravane.world.area import Area, Box, Mask
from terravane.world.places import REGIONS, Place, ground_row, housed_npcs, places, region, towns
from terravane.world.world import World

# Text as for the command line, a box, an area, or a mask `[x, y]` of the whole world.
AreaLike = str | Box | Area | Mask
Areas = AreaLike | Iterable[AreaLike]
PositionLike = str | tuple[int, int]

DEFAULT_MARGIN = 20  # Tiles around a place, where no margin is given.

# The Depth Meter gives no sign, only the layer's name.
_DIRECTIONS = {
    ("x", -1): "west w",
    ("x", 1): "east e",
    ("y", 1): "deep down below d underground caverns cavern underworld",
    ("y", -1): "up above high u surface space",
}
_AXIS_AND_SIGN = {word: key for key, words in _DIRECTIONS.items() for word in words.split()}
_NUMBER = r"\d{1,3}(?:[,. ']\d{3}){1,2}|\d{1,9}"
_FEET = r"(?:'|ft\.?|feet|foot)"
_READING = re.compile(
    rf"(?:(?P<feet>{_NUMBER})\s*{_FEET}?\s*(?P<direction>{'|'.join(_AXIS_AND_SIGN)})"
    r"|(?P<zero>center|centre|level))(?![a-z])[\s,;/]*(?:and\s+)?"
)
_TILE = re.compile(
    r"(?:tiles?\s*)?\(?\s*(?:x\s*[=:]?\s*)?(-?\d{1,9})[\s,;]+(?:y\s*[=:]?\s*)?(-?\d{1,9})\s*\)?"
)
_COLUMN = re.compile(rf"(?:tile|column|x\s*[=:]?)?\s*({_NUMBER})")
_MARGIN = re.compile(rf"(?:\+|,?\s*margin)\s*(\d{{1,5}})\s*(?:({_FEET})|tiles?)?$")
_FOUR_TILES = re.compile(r"(\d+[\s,]+\d+)[\s,]+(\d+[\s,]+\d+)")
_POSITION_HELP = 'Give readings in quotes, as "1240 west, 310 deep", or a tile, as 1480,490.'


def parse_position(world: World, position: PositionLike) -> tuple[int, int]:
    """A tile inside the world. A Compass reading alone means the ground there."""
    if (
        isinstance(position, str)
        and len(named := _named_places(world, squash(position)) or []) == 1
    ):
        return named[0].x, named[0].y
    x, y = _coordinates(world.layout, _tidy(position)) if isinstance(position, str) else position
    if x is None:
        raise InputError(f'"{position}" has no Compass reading. {_POSITION_HELP}')
    _require_inside(world.layout, position, x, y or 0)
    return x, ground_row(world, x) if y is None else y


def parse_positions(world: World, positions: Any) -> list[tuple[int, int]]:
    """One position or several."""
    positions = [positions] if isinstance(positions, str) else list(positions)
    if positions and isinstance(positions[0], Integral):
        positions = [tuple(positions)]
    return [parse_position(world, position) for position in positions]


def parse_column(layout: Layout, column: str | int) -> int:
    """A column, from a Compass reading or a tile's x."""
    x: int | None = None
    if not isinstance(column, str):
        x = int(column)
    elif number := _COLUMN.fullmatch(_tidy(column)):
        x = _digits(number[1])
    else:
        x = (_readings(layout, _tidy(column)) or {}).get("x")
    if x is None:
        raise InputError(f'"{column}" is not a column. Give "1240 west", or a tile\'s x.')
    _require_inside(layout, column, x, 0)
    return x


def parse_areas(world: World, areas: Areas, *, if_present: bool = False) -> list[Area]:
    """Named areas inside the world. A name such as `towns` gives one area for each.

    It is an error if the world has none of those, unless `if_present`.
    """
    if isinstance(areas, str):
        found = _parse_area_text(world, areas)
        if not (found or if_present):
            why = ": no NPC has a home" if squash(areas).startswith("town") else ""
            raise InputError(f'This world has no "{areas}"{why}. Give a box or another name.')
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


def _parse_area_text(world: World, typed: str) -> list[Area]:
    text = _tidy(typed)
    margin = None
    if suffix := _MARGIN.search(text):
        margin = int(suffix[1]) // (FEET_PER_TILE if suffix[2] else 1)
        text = text[: suffix.start()].strip()
    name = squash(text.removeprefix("the "))
    bounds = world.tiles.box

    if name in REGIONS:
        area = region(world, name)
        return [] if area.box.is_empty else [area.grown(margin, bounds) if margin else area]

    corners = re.split(r"\s+to\s+|\s*\.\.+\s*|(?<![xy])\s*:\s*", text)
    if four := _FOUR_TILES.fullmatch(text):
        corners = list(four.groups())
    if len(corners) == 2:
        box = _box_between(world, typed, *corners)
        return [Area.of_box(box.grown(margin or 0).within(bounds), _box_name(box))]

    found = _named_places(world, name)
    if found is None and re.search(r"\d|^cent", text):
        found = [Place.at("spot", text, *parse_position(world, text))]
    if found is None and any(name in (squash(npc.kind), squash(npc.name)) for npc in world.npcs):
        raise InputError(f'"{typed}" has no home in this world. Give a box or another name.')
    if found is None:
        known = dict.fromkeys(npc.kind for npc in housed_npcs(world)) | dict.fromkeys(
            pylon.name for pylon in world.pylons
        )
        whole = [town.name for town in towns(world)]
        names = ", ".join(["spawn", "towns", "pylons", "dungeon", *REGIONS, *whole, *known])
        raise InputError(
            f'"{typed}" is not an area of this world.\n'
            f'Give a box such as "900 west, 100 up to 700 west, 200 deep", or one of: {names}.'
        )
    reach = DEFAULT_MARGIN if margin is None else margin
    return [Area.of_box(place.box.grown(reach).within(bounds), place.name) for place in found]


def _named_places(world: World, name: str) -> list[Place] | None:
    kind = name.removesuffix("s")
    if kind in ("spawn", "town", "pylon", "dungeon"):
        return [place for place in places(world) if place.kind == kind]
    matches = [place for place in places(world) if squash(place.name) == name]
    if matches:
        return matches
    for npc in housed_npcs(world):
        names = {squash(npc.kind), squash(npc.name)} - {""}
        if name in names:
            matches.append(Place.at("town", f"{npc.kind}'s home", npc.home_x, npc.home_y))
        elif name.removesuffix("town") in names or name.removesuffix("stown") in names:
            matches += [place for place in places(world) if npc in place.npcs]
    return matches or None


def _box_between(world: World, typed: str, one: str, other: str) -> Box:
    """A box with both corners in it. Without depths it is as high as the world, and so on."""
    (x1, y1), (x2, y2) = _coordinates(world.layout, one), _coordinates(world.layout, other)
    if (x1 is None) != (x2 is None) or (y1 is None) != (y2 is None):
        raise InputError(f'"{typed}" gives a reading for only one corner. Give it for both.')
    left, right = (0, world.width) if x1 is None or x2 is None else sorted((x1, x2))
    top, bottom = (0, world.height) if y1 is None or y2 is None else sorted((y1, y2))
    box = Box(left, top, right + 1, bottom + 1).within(world.tiles.box)
    if box.is_empty:
        _require_inside(world.layout, typed, left, top)
    return box


def _coordinates(layout: Layout, text: str) -> tuple[int | None, int | None]:
    if re.fullmatch(r"[1-9],\d{3}", text):
        raise InputError(f'"{text}" could be one number or two. {_POSITION_HELP}')
    if tile := _TILE.fullmatch(text):
        return int(tile[1]), int(tile[2])
    # Our own output, pasted back: the tile is the exact half.
    if pasted := re.search(r"\(tile (\d+), (\d+)\)$", text):
        return int(pasted[1]), int(pasted[2])
    if readings := _readings(layout, text):
        return readings.get("x"), readings.get("y")
    raise InputError(f'"{text}" is not a position. {_POSITION_HELP}')


def _readings(layout: Layout, text: str) -> dict[str, int] | None:
    found: dict[str, int] = {}
    at = 0
    while at < len(text):
        reading = _READING.match(text, at)
        if reading is None:
            return None
        if reading["zero"]:
            axis, feet = "y" if reading["zero"] == "level" else "x", 0
        else:
            axis, sign = _AXIS_AND_SIGN[reading["direction"]]
            feet = sign * _digits(reading["feet"])
        if axis in found:
            return None
        found[axis] = layout.column_at(feet) if axis == "x" else layout.row_at(feet)
        at = reading.end()
    return found


def _require_inside(layout: Layout, typed: object, x: int, y: int) -> None:
    if not Box(0, 0, layout.width, layout.height).holds(x, y):
        raise InputError(
            f'"{typed}" is outside this world, which runs from {layout.compass(0)} to '
            f"{layout.compass(layout.width - 1)} and from {layout.depth(0)} to "
            f"{layout.depth(layout.height - 1)} ({layout.width} x {layout.height} tiles)."
        )


def _tidy(text: str) -> str:
    plain = re.sub("[\u2018\u2019\u2032\u00b4`]", "'", text)
    return " ".join(unicodedata.normalize("NFKC", plain).lower().split()).strip('"\u201c\u201d')


def _digits(number: str) -> int:
    return int(re.sub(r"\D", "", number))


def _box_name(box: Box) -> str:
    return f"tiles {box.left}, {box.top} to {box.right - 1}, {box.bottom - 1}"
