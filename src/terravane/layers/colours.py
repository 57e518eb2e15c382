"""The colours of the game's map, and those of our overlays."""

from collections.abc import Mapping

import numpy as np
from numpy.typing import NDArray

from terravane.game.biomes import Biome
from terravane.game.ids import MODDED, NO_WALL, Block, BlockOrWall, Wall
from terravane.game.misc import misc_tables
from terravane.world.area import Mask
from terravane.world.tile import Records, TileFlag, has_flag
from terravane.world.world import World

Colour = tuple[int, int, int]
Colours = NDArray[np.uint8]  # One row of red, green and blue each.

# These differ in lightness as well as in hue, so they stay apart for colour-blind players.
BIOME_COLOURS: dict[Biome, Colour] = {
    Biome.HALLOW: (112, 232, 255),
    Biome.CORRUPTION: (178, 82, 255),
    Biome.CRIMSON: (245, 62, 72),
}
WHITE: Colour = (245, 247, 252)
AMBER: Colour = (255, 196, 61)
GREEN: Colour = (104, 224, 150)
PINK: Colour = (255, 140, 214)
GREY: Colour = (156, 164, 184)
ORANGE: Colour = (255, 140, 0)
NIGHT: Colour = (15, 18, 29)
EITHER_BIOME: Colour = (255, 96, 200)  # No terrain is near it, as sand is to amber.
# From soon to late. They fall in lightness, so their order shows without colour too.
ARRIVAL_COLOURS: tuple[Colour, ...] = (
    (255, 250, 190),
    (253, 214, 60),
    (168, 208, 70),
    (72, 176, 104),
    (28, 128, 122),
)

_GROUND: Colour = (58, 56, 60)  # Typical of the muted map.
_MODDED_BLOCK: Colour = (122, 112, 140)
_MODDED_WALL: Colour = (52, 47, 62)
_UNKNOWN: Colour = (255, 0, 255)
_SHOWN_LIQUID = 32
_NEGATIVE_PAINT = 30


def tile_colours(palette: Records) -> tuple[Colours, Mask]:
    """Each record's colour on the game's map, and whether it shows the background instead."""
    walls, has_wall = _catalog_colours(Wall, palette["wall"], _MODDED_WALL)
    has_wall &= (palette["wall"] != NO_WALL) & ~has_flag(palette, TileFlag.WALL_INVISIBLE)
    colours = _painted(walls, palette["wall_paint"], is_wall=True)

    has_liquid = palette["liquid_amount"] > _SHOWN_LIQUID
    colours[has_liquid] = _by_number(misc_tables().liquid_colors)[palette["liquid"][has_liquid]]

    blocks, has_block = _catalog_colours(Block, palette["block"], _MODDED_BLOCK)
    has_block &= (palette["block"] >= 0) | (palette["block"] == MODDED)
    has_block &= ~has_flag(palette, TileFlag.BLOCK_INVISIBLE)
    colours[has_block] = _painted(blocks, palette["block_paint"], is_wall=False)[has_block]
    return colours, ~(has_wall | has_liquid | has_block)


def background_colours(world: World) -> Colours:
    """The colour behind each row."""
    named = misc_tables().backgrounds
    top, bottom = np.array([_rgb(named.sky_top), _rgb(named.sky_bottom)])
    layout = world.layout
    rows = np.arange(world.height)[:, None]
    sky = top + (bottom - top) * rows / max(layout.surface, 1)
    colours = np.select(
        [rows < layout.surface, rows >= layout.underworld, rows < layout.rock],
        [np.array(NIGHT) if world.flag("remix") else sky, _rgb(named.hell), _rgb(named.dirt)],
        _rgb(named.rock),
    )
    return np.asarray(colours, np.uint8)


def muted(colours: Colours) -> Colours:
    """Darker and greyer, so that an overlay stands out."""
    grey = colours.mean(axis=1, keepdims=True)
    softened: Colours = (0.56 * colours + 0.12 * grey + 4).astype(np.uint8)
    return softened


def over_ground(colour: Colour, strength: float) -> Colour:
    """How a tint looks on the map, for a legend."""
    red, green, blue = (
        round(under + strength * (over - under))
        for under, over in zip(_GROUND, colour, strict=True)
    )
    return red, green, blue


def _rgb(text: str) -> Colour:
    red, green, blue = bytes.fromhex(text.removeprefix("#"))
    return red, green, blue


def _by_number(colours: Mapping[int, str]) -> Colours:
    table = np.full((256, 3), 255, np.uint8)
    for number, colour in colours.items():
        table[number] = _rgb(colour)
    return table


def _catalog_colours(
    catalog: BlockOrWall, ids: NDArray[np.int16], modded: Colour
) -> tuple[Colours, Mask]:
    """The colours of these ids, and which of them the map draws at all."""
    distinct, places = np.unique(ids, return_inverse=True)
    colours = np.empty((len(distinct), 3), np.uint8)
    drawn = np.ones(len(distinct), np.bool_)
    for place, id_ in enumerate(distinct.tolist()):
        entry = catalog.entries.get(id_)
        if entry is None:
            colours[place] = modded if id_ == MODDED else _UNKNOWN
        else:
            drawn[place] = entry.color is not None
            colours[place] = _rgb(entry.color or "#000000")
    return colours[places], drawn[places]


def _painted(colours: Colours, paints: NDArray[np.uint8], *, is_wall: bool) -> Colours:
    brightness = colours.max(axis=1, keepdims=True) / 255
    paint = paints[:, None]
    painted = np.select(
        [paint == 0, paint == _NEGATIVE_PAINT],
        [colours, (255 - colours) // (2 if is_wall else 1)],
        _by_number(misc_tables().paint_colors)[paints] * brightness,
    )
    return painted.astype(np.uint8)
