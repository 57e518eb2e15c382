"""Compass and Depth Meter readings, and tiles, as people type them."""

import re
import unicodedata

from terravane.errors import InputError
from terravane.game.units import FEET_PER_TILE, Layout
from terravane.world.area import Box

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
BETWEEN_CORNERS = re.compile(r"\s+to\s+|\s*\.\.+\s*|(?<![xy])\s*:\s*")
_FOUR_TILES = re.compile(r"(\d+[\s,]+\d+)[\s,]+(\d+[\s,]+\d+)")
POSITION_HELP = 'Give readings in quotes, as "1240 west, 310 deep", or a tile, as 1480,490.'


def split_margin(text: str) -> tuple[str, int | None]:
    """The text without its "+30" or "+60 ft", and that in tiles."""
    suffix = _MARGIN.search(text)
    if suffix is None:
        return text, None
    return text[: suffix.start()].strip(), int(suffix[1]) // (FEET_PER_TILE if suffix[2] else 1)


def read_column(layout: Layout, text: str) -> int | None:
    if number := _COLUMN.fullmatch(text):
        return _digits(number[1])
    return (_readings(layout, text) or {}).get("x")


def read_distance(typed: str) -> int:
    """In feet, from "600" or "600 ft"."""
    if feet := re.fullmatch(rf"({_NUMBER})\s*{_FEET}?", tidy(typed)):
        return _digits(feet[1])
    raise InputError(f'"{typed}" is not a distance. Give feet, such as 600.')


def read_depth(typed: str) -> int:
    """In feet below the surface, from "300 deep" or "300"."""
    text = tidy(typed)
    reading = _READING.fullmatch(text) or _READING.fullmatch(f"{text} deep")
    axis, sign = _AXIS_AND_SIGN.get(reading["direction"], ("", 0)) if reading else ("", 0)
    if not reading or axis != "y":
        raise InputError(f'"{typed}" is not a depth. Give one such as "300 deep".')
    return sign * _digits(reading["feet"])


def read_box(layout: Layout, text: str, typed: str) -> Box | None:
    """A box with both corners in it, or None if the text does not have two.

    Without depths it is as high as the world, and without Compass readings as wide.
    """
    four = _FOUR_TILES.fullmatch(text)
    corners = four.groups() if four else BETWEEN_CORNERS.split(text)
    if len(corners) != 2:
        return None
    (x1, y1), (x2, y2) = (coordinates(layout, corner) for corner in corners)
    if (x1 is None) != (x2 is None) or (y1 is None) != (y2 is None):
        raise InputError(f'"{typed}" gives a reading for only one corner. Give it for both.')
    left, right = (0, layout.width) if x1 is None or x2 is None else sorted((x1, x2))
    top, bottom = (0, layout.height) if y1 is None or y2 is None else sorted((y1, y2))
    box = Box(left, top, right + 1, bottom + 1).within(Box(0, 0, layout.width, layout.height))
    if box.is_empty:
        require_inside(layout, typed, left, top)
    return box


def coordinates(layout: Layout, text: str) -> tuple[int | None, int | None]:
    if re.fullmatch(r"[1-9],\d{3}", text):
        raise InputError(f'"{text}" could be one number or two. {POSITION_HELP}')
    if tile := _TILE.fullmatch(text):
        return int(tile[1]), int(tile[2])
    # Our own output, pasted back: the tile is the exact half.
    if pasted := re.search(r"\(tile (\d+), (\d+)\)$", text):
        return int(pasted[1]), int(pasted[2])
    if readings := _readings(layout, text):
        return readings.get("x"), readings.get("y")
    raise InputError(f'"{text}" is not a position. {POSITION_HELP}')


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


def require_inside(layout: Layout, typed: object, x: int, y: int) -> None:
    if not Box(0, 0, layout.width, layout.height).holds(x, y):
        raise InputError(
            f'"{typed}" is outside this world, which runs from {layout.compass(0)} to '
            f"{layout.compass(layout.width - 1)} and from {layout.depth(0)} to "
            f"{layout.depth(layout.height - 1)} ({layout.width} x {layout.height} tiles)."
        )


def tidy(text: str) -> str:
    plain = re.sub("[\u2018\u2019\u2032\u00b4`]", "'", text)
    return " ".join(unicodedata.normalize("NFKC", plain).lower().split()).strip('"\u201c\u201d')


def _digits(number: str) -> int:
    return int(re.sub(r"\D", "", number))
