"""Text on pictures, and placing labels so that they do not pile up."""

import unicodedata
from collections.abc import Iterator
from functools import cache

from PIL import ImageDraw, ImageFont

from terravane.layers.colours import NIGHT, WHITE, Colour
from terravane.world.area import Box

_LABEL_SIZE = 21
_PADDING = 7
_GAP = 24
_TIERS = 12


@cache
def font(size: int) -> ImageFont.FreeTypeFont | ImageFont.ImageFont:
    return ImageFont.load_default(size)


def drawable(text: str) -> str:
    """Text in the letters that Pillow's own font has. Accents are dropped, other scripts too."""
    plain = unicodedata.normalize("NFKD", text).encode("ascii", "ignore").decode()
    return " ".join("".join(c if c.isprintable() else " " for c in plain).split())


def text_width(text: str, size: int) -> int:
    return round(font(size).getlength(text))


def wrapped(text: str, size: int, width: int) -> list[str]:
    lines: list[str] = []
    for word in text.split():
        if lines and text_width(f"{lines[-1]} {word}", size) <= width:
            lines[-1] += f" {word}"
        else:
            lines.append(word)
    return lines


def draw_labels(
    pen: ImageDraw.ImageDraw, labels: list[tuple[int, int, str, Colour]], bounds: Box
) -> None:
    """Marks each point and names it nearby. Earlier labels get the better spots."""
    taken = [Box.around(x, y, 8) for x, y, _, _ in labels]
    placed = []
    for x, y, text, colour in labels:
        size = text_width(text, _LABEL_SIZE) + 2 * _PADDING, _LABEL_SIZE + 2 * _PADDING - 2
        for spot in _spots(x, y, *size, bounds) if text else ():
            if spot.within(bounds) == spot and not any(spot.grown(3).overlaps(t) for t in taken):
                taken.append(spot)
                placed.append((spot, text, colour))
                nearest = min(max(x, spot.left), spot.right), min(max(y, spot.top), spot.bottom)
                pen.line([(x, y), nearest], colour, 2)
                break
    for x, y, _, colour in labels:
        pen.ellipse(Box.around(x, y, 6), colour, NIGHT, 2)
    for spot, text, colour in placed:
        pen.rounded_rectangle(spot, 6, NIGHT, colour, 1)
        pen.text(spot.center, text, WHITE, font(_LABEL_SIZE), "mm")


def _spots(x: int, y: int, width: int, height: int, bounds: Box) -> Iterator[Box]:
    """Above the point first, where there is usually sky."""
    distances = [_GAP + tier * (height + 6) for tier in range(_TIERS)]
    above, below = [y - d - height for d in distances], [y + d for d in distances]
    for top in (*above[:3], *below[:3], *above[3:], *below[3:]):
        for left in (x - width // 2, x - _GAP, x + _GAP - width):
            left = max(min(left, bounds.right - width), bounds.left)
            yield Box(left, top, left + width, top + height)
