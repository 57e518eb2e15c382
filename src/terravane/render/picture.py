"""A layer to share: terrain under its marks, with labels, a title, a legend and a Compass scale."""

from collections.abc import Iterator
from functools import cached_property
from itertools import count

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw

from terravane.game.units import FEET_PER_TILE, compass_words, depth_words
from terravane.layers.colours import BIOME_COLOURS, GREY, NIGHT, WHITE, Colour
from terravane.layers.layer import (
    Chances,
    Days,
    Infection,
    Layer,
    Mark,
    Outline,
    Pin,
    Ring,
    Shade,
    infected_by,
    legend_of,
)
from terravane.render.labels import draw_labels, drawable, font, text_width, wrapped
from terravane.render.terrain import Scale, terrain_image, zoomed
from terravane.seeds.sketch import terrain_of
from terravane.world.area import Box, Coordinates
from terravane.world.places import ground_rows

_MAP_PIXELS = 2200
_MOST_ZOOM = 8
_NARROWEST = 1300
_LEFT, _RIGHT, _TOP = 124, 60, 128
_SCALE_HEIGHT, _LEGEND_ROW, _LINE = 58, 40, 32
_TITLE, _TEXT, _SMALL = 40, 24, 20


def render(layer: Layer, subtitle: str = "") -> Image.Image:
    picture = _Picture(layer, subtitle)
    for mark in layer.marks:
        picture.add(mark)
    return picture.image()


class _Picture:
    def __init__(self, layer: Layer, subtitle: str) -> None:
        self._world = world = terrain_of(layer.world)
        self.box = (layer.focus or world.tiles.box).within(world.tiles.box)
        self._layout = world.layout
        self._title = ": ".join(filter(None, (drawable(world.name)[:60], drawable(layer.title))))
        self._scale = Scale.to_fit(self.box, _MAP_PIXELS, _MOST_ZOOM)
        self._map = terrain_image(world, self.box, self._scale.step, mute=True)
        self._width = max(self._map.width * self._scale.zoom + _LEFT + _RIGHT, _NARROWEST)
        self._subtitle = wrapped(drawable(subtitle), _TEXT, self._width - _LEFT - _RIGHT)
        self._top = _TOP + _LINE * max(len(self._subtitle) - 1, 0)
        self._lines: list[Outline | Ring] = []
        self._pins: list[Pin] = []
        self._legend: dict[str, tuple[Colour, ...]] = {}

        step = self._scale.step
        # The tile at the middle of each column and row of cells: where `_tint` wants its values.
        self._columns, self._rows = (
            np.minimum(np.arange(start, stop, step, dtype=np.int32) + step // 2, stop - 1)
            for start, stop in ((self.box.left, self.box.right), (self.box.top, self.box.bottom))
        )

    @cached_property
    def _ground(self) -> Coordinates:
        return ground_rows(self._world)

    def add(self, mark: Mark) -> None:
        cells = np.ix_(self._columns, self._rows)
        biomes = []
        match mark:
            case Shade():
                self._shade(mark)
            case Chances():
                chances = mark.over(self._columns, self._rows)
                if not chances.any():
                    return
                in_sky = self._rows < self._ground[self._columns, None]
                fading = np.where(in_sky, np.float32(mark.IN_THE_SKY), np.float32(1))
                self._tint(mark.colour, mark.strength(chances) * fading)
            case Infection():
                blocks = self._world.tiles.palette["block"][self._world.tiles.grid[cells]]
                for biome, colour in BIOME_COLOURS.items():
                    if (infected := infected_by(biome, blocks)).any():
                        self._tint(colour, infected * np.float32(mark.strength))
                        biomes.append(biome)
            case Days():
                days = mark.arrival[cells]
                for first, last, colour in mark.bands:
                    within = (first <= days) & (days <= last)
                    self._tint(colour, within * np.float32(mark.STRENGTH))
            case Outline() | Ring():
                self._lines.append(mark)
            case Pin() if self.box.holds(mark.x, mark.y):
                self._pins.append(mark)
        self._legend |= {drawable(text): colours for text, colours in legend_of(mark, biomes)}

    def _tint(self, colour: Colour, strength: NDArray[np.floating], at: Box | None = None) -> None:
        """Blends in a colour, by an array from 0 to 1 over the cells `at`, or over them all."""
        mask = Image.fromarray((np.clip(strength, 0, 1) * 255).astype(np.uint8))
        self._map.paste(colour, at, mask.transpose(Image.Transpose.TRANSPOSE))

    def _shade(self, shade: Shade) -> None:
        area, step = shade.area.within(self.box), self._scale.step
        if area.box.is_empty:
            return
        left, top, right, bottom = area.box.moved(-self.box.left, -self.box.top)
        cells = Box(left // step, top // step, -(-right // step), -(-bottom // step))
        touched = np.zeros(cells.shape, np.bool_)
        for dx, dy in np.ndindex(step, step):
            part = area.mask[dx::step, dy::step]
            x, y = (left + dx) // step - cells.left, (top + dy) // step - cells.top
            touched[x : x + part.shape[0], y : y + part.shape[1]] |= part
        self._tint(shade.colour, touched * np.float32(shade.strength), cells)

    def image(self) -> Image.Image:
        terrain = zoomed(self._map, self._scale.zoom)
        for line in self._lines:
            self._draw_line(ImageDraw.Draw(terrain), line)
        frame = Box(0, 0, *terrain.size).moved(_LEFT, self._top)
        legend = list(self._legend_spots(frame.bottom + _SCALE_HEIGHT, self._width))
        height = legend[-1][1] + _LEGEND_ROW + 10 if legend else frame.bottom + _SCALE_HEIGHT
        image = Image.new("RGB", (self._width, height), NIGHT)
        image.paste(terrain, frame[:2])
        pen = ImageDraw.Draw(image)

        room = self._width - _LEFT - _RIGHT
        fitted = min(_TITLE, _TITLE * room // max(text_width(self._title, _TITLE), 1))
        pen.text((_LEFT, 62), self._title, WHITE, font(fitted), "ls")
        for number, text in enumerate(self._subtitle):
            pen.text((_LEFT, 102 + _LINE * number), text, GREY, font(_TEXT), "ls")
        self._draw_scales(pen, frame)
        for (left, top), (text, colours) in zip(legend, self._legend.items(), strict=True):
            for number, colour in enumerate(colours):
                pen.rectangle((left + 26 * number, top, left + 26 * number + 25, top + 23), colour)
            pen.text((left + 26 * len(colours) + 10, top + 12), text, WHITE, font(_TEXT), "lm")
        labels = [
            (*self._pixel(pin.x + 0.5, pin.y + 0.5), drawable(pin.text), pin.colour)
            for pin in self._pins
        ]
        draw_labels(pen, labels, frame)
        return image

    def _draw_line(self, pen: ImageDraw.ImageDraw, line: Outline | Ring) -> None:
        """On the map alone, which cuts it off at its edges."""
        if isinstance(line, Outline):
            corners = [self._on_map(*corner) for corner in line.corners]
            pen.line([*corners, corners[0]], line.colour, 2)
        else:
            pixels = Box(*self._on_map(*line.box[:2]), *self._on_map(*line.box[2:]))
            circle = Box.around(*pixels.center, max(pixels.shape) * 3 // 4 + 14)
            pen.ellipse(circle, None, line.colour, 3)

    def _on_map(self, x: float, y: float) -> tuple[int, int]:
        factor = self._scale.zoom / self._scale.step
        return int((x - self.box.left) * factor), int((y - self.box.top) * factor)

    def _pixel(self, x: float, y: float) -> tuple[int, int]:
        left, top = self._on_map(x, y)
        return _LEFT + left, self._top + top

    def _legend_spots(self, top: int, width: int) -> Iterator[tuple[int, int]]:
        left = _LEFT
        for text, colours in self._legend.items():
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
        least_feet = FEET_PER_TILE * least_pixels * self._scale.step / self._scale.zoom
        round_numbers = (digit * 10**power for power in count(1) for digit in (1, 2, 5))
        interval = next(feet for feet in round_numbers if feet >= least_feet)
        return range(-(-first // interval) * interval, last + 1, interval)
