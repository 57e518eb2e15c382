"""A map to share: terrain under overlays, with labels, a title, a legend and a Compass scale."""

from collections.abc import Iterator
from itertools import count

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw

from terravane.game.units import compass_words, depth_words
from terravane.render.colours import GREY, NIGHT, WHITE, Colour
from terravane.render.labels import draw_labels, drawable, font, text_width
from terravane.render.terrain import Scale, terrain_image, zoomed
from terravane.seeds.sketch import Sketch, terrain_of
from terravane.world.area import Area, Box
from terravane.world.world import World

_MAP_PIXELS = 2200
_MOST_ZOOM = 8
_NARROWEST = 1300
_LEFT, _RIGHT, _TOP = 124, 60, 128
_SCALE_HEIGHT, _LEGEND_ROW = 58, 40
_TITLE, _TEXT, _SMALL = 40, 24, 20


class Picture:
    """Positions are tiles of the world. Call the drawing methods in any order, then `image()`."""

    def __init__(
        self, subject: World | Sketch, title: str, subtitle: str = "", box: Box | None = None
    ) -> None:
        world = terrain_of(subject)
        self.box = (box or world.tiles.box).within(world.tiles.box)
        self._layout = world.layout
        self._title = ": ".join(filter(None, (drawable(world.name)[:60], drawable(title))))
        self._subtitle = drawable(subtitle)
        self._scale = Scale.to_fit(self.box, _MAP_PIXELS, _MOST_ZOOM)
        self._map = terrain_image(world, self.box, self._scale.step, mute=True)
        self._outlines: list[tuple[Box, Colour, bool]] = []
        self._labels: list[tuple[int, int, str, Colour]] = []
        self._legend: list[tuple[str, tuple[Colour, ...]]] = []

        step = self._scale.step
        # The tile at the middle of each column and row of cells: where `tint` wants its values.
        self.columns, self.rows = (
            np.minimum(np.arange(start, stop, step, dtype=np.int32) + step // 2, stop - 1)
            for start, stop in ((self.box.left, self.box.right), (self.box.top, self.box.bottom))
        )

    def tint(self, colour: Colour, strength: NDArray[np.floating]) -> None:
        """Blends in a colour, by an array from 0 to 1 over `[columns, rows]`."""
        mask = Image.fromarray((np.clip(strength, 0, 1) * 255).astype(np.uint8))
        self._map.paste(colour, mask=mask.transpose(Image.Transpose.TRANSPOSE))

    def shade(self, area: Area, colour: Colour, strength: float = 0.8) -> None:
        """Blends in a colour over an area. Even a single tile shows."""
        area = area.within(self.box)
        step = self._scale.step
        touched = np.zeros((len(self.columns), len(self.rows)), np.bool_)
        for dx, dy in np.ndindex(step, step):
            part = area.mask[dx::step, dy::step]
            left = (area.box.left - self.box.left + dx) // step
            top = (area.box.top - self.box.top + dy) // step
            touched[left : left + part.shape[0], top : top + part.shape[1]] |= part
        self.tint(colour, touched * np.float32(strength))

    def outline(self, box: Box, colour: Colour) -> None:
        self._outlines.append((box, colour, False))

    def ring(self, box: Box, colour: Colour) -> None:
        """Circles a box, however small."""
        self._outlines.append((box, colour, True))

    def label(self, x: int, y: int, text: str, colour: Colour = WHITE) -> None:
        """Marks and names a tile. Where there is no room for all, the later ones go unnamed."""
        if self.box.holds(x, y):
            self._labels.append((x, y, drawable(text), colour))

    def legend(self, text: str, *colours: Colour) -> None:
        """Adds an entry: one colour is a swatch, several are a ramp."""
        self._legend.append((drawable(text), colours))

    def image(self) -> Image.Image:
        terrain = zoomed(self._map, self._scale.zoom)
        width = max(terrain.width + _LEFT + _RIGHT, _NARROWEST)
        frame = Box(_LEFT, _TOP, _LEFT + terrain.width, _TOP + terrain.height)
        legend = list(self._legend_spots(frame.bottom + _SCALE_HEIGHT, width))
        height = legend[-1][1] + _LEGEND_ROW + 10 if legend else frame.bottom + _SCALE_HEIGHT
        image = Image.new("RGB", (width, height), NIGHT)
        image.paste(terrain, frame[:2])
        pen = ImageDraw.Draw(image)

        for text, y, size, colour in (
            (self._title, 62, _TITLE, WHITE),
            (self._subtitle, 102, _TEXT, GREY),
        ):
            fitted = min(size, size * (width - _LEFT - _RIGHT) // max(text_width(text, size), 1))
            pen.text((_LEFT, y), text, colour, font(max(fitted, 8)), "ls")
        self._draw_scales(pen, frame)
        for (left, top), (text, colours) in zip(legend, self._legend, strict=True):
            for number, colour in enumerate(colours):
                pen.rectangle((left + 26 * number, top, left + 26 * number + 25, top + 23), colour)
            pen.text((left + 26 * len(colours) + 10, top + 12), text, WHITE, font(_TEXT), "lm")
        for box, colour, is_ring in self._outlines:
            if box.overlaps(self.box):
                shown = box.within(self.box)
                pixels = Box(*self._pixel(*shown[:2]), *self._pixel(*shown[2:]))
                if is_ring:
                    pen.ellipse(
                        Box.around(*pixels.center, max(pixels.shape) * 3 // 4 + 14), None, colour, 3
                    )
                else:
                    pen.rectangle(pixels, None, colour, 2)
        labels = [(*self._pixel(x + 0.5, y + 0.5), text, hue) for x, y, text, hue in self._labels]
        draw_labels(pen, labels, frame)
        return image

    def _pixel(self, x: float, y: float) -> tuple[int, int]:
        factor = self._scale.zoom / self._scale.step
        return _LEFT + int((x - self.box.left) * factor), _TOP + int((y - self.box.top) * factor)

    def _legend_spots(self, top: int, width: int) -> Iterator[tuple[int, int]]:
        left = _LEFT
        for text, colours in self._legend:
            length = 26 * len(colours) + 10 + text_width(text, _TEXT)
            if left > _LEFT and left + length > width - _RIGHT:
                left, top = _LEFT, top + _LEGEND_ROW
            yield left, top
            left += length + 44

    def _draw_scales(self, pen: ImageDraw.ImageDraw, frame: Box) -> None:
        layout, box = self._layout, self.box
        for feet in self._ticks(layout.feet_east(box.left), layout.feet_east(box.right - 1), 170):
            x, _ = self._pixel(layout.column_at(feet), 0)
            pen.line((x, frame.bottom, x, frame.bottom + 9), GREY, 2)
            pen.text((x, frame.bottom + 14), compass_words(feet), GREY, font(_SMALL), "mt")
        for feet in self._ticks(layout.feet_deep(box.top), layout.feet_deep(box.bottom - 1), 90):
            _, y = self._pixel(0, layout.row_at(feet))
            pen.line((frame.left - 7, y, frame.left, y), GREY, 2)
            pen.text((frame.left - 11, y), depth_words(feet), GREY, font(_SMALL), "rm")

    def _ticks(self, first: int, last: int, least_pixels: int) -> range:
        """Round numbers of feet that are at least so many pixels apart."""
        least_feet = 2 * least_pixels * self._scale.step / self._scale.zoom
        round_numbers = (digit * 10**power for power in count(1) for digit in (1, 2, 5))
        interval = next(feet for feet in round_numbers if feet >= least_feet)
        return range(-(-first // interval) * interval, last + 1, interval)
