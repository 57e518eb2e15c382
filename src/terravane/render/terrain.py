"""The world itself, as the game's map shows it."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from terravane.areas.parsing import Areas, parse_area
from terravane.cores import in_halves
from terravane.errors import InputError
from terravane.layers.colours import Colours, background_colours, muted, tile_colours
from terravane.render import terrain_kernel
from terravane.seeds.sketch import Sketch, terrain_of
from terravane.world.area import Box
from terravane.world.world import World

WIDEST_BY_DEFAULT = 4200
MOST_PIXELS = 150_000_000
_MOST_AVERAGED = 16


class Scale(NamedTuple):
    """`step` tiles make one cell, which is drawn `zoom` pixels wide. One of the two is 1."""

    step: int = 1
    zoom: int = 1

    @classmethod
    def of(cls, pixels_per_tile: float) -> "Scale":
        if not 0.001 <= pixels_per_tile <= 64:
            raise InputError("A scale is pixels per tile, from 0.001 to 64.")
        return cls(max(1, round(1 / pixels_per_tile)), max(1, round(pixels_per_tile)))

    @classmethod
    def to_fit(cls, box: Box, pixels: int, most_zoom: int = 1) -> "Scale":
        """The largest scale at which neither side of `box` is longer than `pixels`."""
        longest = max(box.shape)
        return cls(math.ceil(longest / pixels), min(max(1, pixels // longest), most_zoom))

    def cells(self, box: Box) -> tuple[int, int]:
        return math.ceil(box.width / self.step), math.ceil(box.height / self.step)


def draw_map(
    world: World | Sketch, area: Areas | None = None, *, scale: float | None = None
) -> Image.Image:
    """The map of the world or of an area, at `scale` pixels per tile.

    By default a tile is one pixel, or less where the picture would be over 4,200 pixels wide.
    """
    world = terrain_of(world)
    box = world.tiles.box if area is None else parse_area(world, area).box
    if box.is_empty:
        raise InputError("The area has no tiles to draw.")
    chosen = Scale.to_fit(box, WIDEST_BY_DEFAULT) if scale is None else Scale.of(scale)
    if math.prod(chosen.cells(box)) * chosen.zoom**2 > MOST_PIXELS:
        raise InputError(
            f"That picture would have over {MOST_PIXELS:,} pixels. Lower the scale, or crop it."
        )
    return zoomed(terrain_image(world, box, chosen.step), chosen.zoom)


def terrain_image(world: World, box: Box, step: int, *, mute: bool = False) -> Image.Image:
    """One pixel for every `step` x `step` tiles of `box`."""
    colours, see_through = tile_colours(world.tiles.palette)
    backgrounds = background_colours(world)[box.top : box.bottom : step]
    if mute:
        colours, backgrounds = muted(colours), muted(backgrounds)
    lanes = np.where(see_through, np.uint64(1 << 48), _lanes(colours))

    window = world.tiles.grid[box.slices]
    pixels = np.empty(Scale(step).cells(box), np.uint32)
    if step > _MOST_AVERAGED:
        window, step = window[::step, ::step], 1
    behind = _lanes(backgrounds)

    def draw(half: slice) -> None:
        tiles = window[half.start * step : half.stop * step]
        terrain_kernel.average_colours(tiles, lanes, behind, step, pixels[half])

    in_halves(draw, len(pixels), step * window.shape[1])
    sideways = Image.frombuffer("RGBX", pixels.shape[::-1], pixels, "raw", "RGBX", 0, 1)
    return sideways.transpose(Image.Transpose.TRANSPOSE).convert("RGB")


def zoomed(image: Image.Image, zoom: int) -> Image.Image:
    if zoom == 1:
        return image
    return image.resize((image.width * zoom, image.height * zoom), Image.Resampling.NEAREST)


def _lanes(colours: Colours) -> NDArray[np.uint64]:
    lanes = np.zeros((len(colours), 4), np.uint16)
    lanes[:, :3] = colours
    return lanes.view(np.uint64)[:, 0]
