"""What grows in the demo world. Frames are those that the game gives each sprite."""

import numpy as np

from terravane.demo.geography import HEIGHT, SURFACE, UNDERWORLD, WIDTH
from terravane.demo.noise import Numbers, rolls
from terravane.game.ids import AIR, NO_WALL, Block
from terravane.world.area import Box, Coordinates, Mask
from terravane.world.objects import FRAME
from terravane.world.tiles import Draft

_ABOVE_GROUND = Box(0, 0, WIDTH, SURFACE)
_TREE_FRAME = 22
_TREETOP_FRAME_Y = 198
_TALLEST_TREE = 17
_PLAIN_PLANTS = 6  # Later frames are flowers and mushrooms.
_LONGEST_VINE = 8

# Each grass, with what stands on it and what hangs from it.
_GROWTH = (
    (Block.GRASS, Block.PLANTS, Block.VINES),
    (Block.CORRUPT_GRASS, Block.CORRUPT_PLANTS, Block.CORRUPT_VINES),
    (Block.JUNGLE_GRASS, Block.JUNGLE_PLANTS, Block.JUNGLE_VINES),
)
# The first of three frames for a stalactite under each block.
_STALACTITES = {Block.ICE_BLOCK: 0, Block.STONE: 54, Block.EBONSTONE: 270, Block.SANDSTONE: 378}
_STALACTITE_TRIES = 400_000


def grow_plants(draft: Draft) -> None:
    _trees(draft)
    _cacti(draft)
    for grass, plant, vine in _GROWTH:
        xs, ys = draft.find(draft.palette["block"] == grass)
        chosen = _is_open(draft, xs, ys - 1) & (_rolls("plant", xs, ys, 3) > 0)
        frames = FRAME * _rolls("plant frame", xs, ys, _PLAIN_PLANTS)
        draft.set_each(xs[chosen], ys[chosen] - 1, block=plant, frame_x=frames[chosen])
        _stack(draft, xs, ys, _rolls("vine", xs, ys, 2 * _LONGEST_VINE) - _LONGEST_VINE, vine, 1)
    _stalactites(draft)


def _trees(draft: Draft) -> None:
    soils = (Block.GRASS, Block.CORRUPT_GRASS, Block.JUNGLE_GRASS, Block.SNOW_BLOCK)
    xs, ys = _planting_spots(draft, soils, spacing=6, headroom=_TALLEST_TREE)
    heights = _TALLEST_TREE - _rolls("tree height", xs, ys, 10)
    for height in range(1, _TALLEST_TREE + 1):
        bark = _TREE_FRAME * _rolls("bark", xs, ys - height, 3)
        trunk, top = heights > height, heights == height
        draft.set_each(xs[trunk], ys[trunk] - height, block=Block.TREES, frame_y=bark[trunk])
        draft.set_each(
            xs[top],
            ys[top] - height,
            block=Block.TREES,
            frame_x=_TREE_FRAME,
            frame_y=_TREETOP_FRAME_Y + bark[top],
        )


def _cacti(draft: Draft) -> None:
    xs, ys = _planting_spots(draft, (Block.SAND,), spacing=14, headroom=8)
    inland = (xs > WIDTH // 8) & (xs < WIDTH - WIDTH // 8)
    _stack(draft, xs, ys, inland * (3 + _rolls("cactus", xs, ys, 5)), Block.CACTUS, -1)


def _planting_spots(
    draft: Draft, soils: tuple[int, ...], *, spacing: int, headroom: int
) -> tuple[Coordinates, Coordinates]:
    """Soil under open sky, in most of the columns that are `spacing` apart."""
    xs, ys = draft.find(np.isin(draft.palette["block"], soils), _ABOVE_GROUND)
    chosen = (xs % spacing == rolls("offset", xs // spacing, 3)) & (rolls("gap", xs, 4) > 0)
    xs, ys = xs[chosen], ys[chosen]
    for height in range(1, headroom + 1):
        clear = _is_open(draft, xs, ys - height)
        clear &= draft.at_each(xs, ys - height)["wall"] == NO_WALL
        xs, ys = xs[clear], ys[clear]
    return xs, ys


def _stalactites(draft: Draft) -> None:
    spots = rolls("stalactite", np.arange(_STALACTITE_TRIES), WIDTH * (UNDERWORLD - SURFACE))
    xs, ys = spots % WIDTH, SURFACE + spots // WIDTH
    anchors = draft.palette["block"][draft.grid[xs, ys]]
    roof = (anchors != AIR) & (draft.palette["block"][draft.grid[xs, ys + 1]] == AIR)
    xs, ys, anchors = xs[roof], ys[roof], anchors[roof]
    for anchor, first_frame in _STALACTITES.items():
        fits = (anchors == anchor) & _is_open(draft, xs, ys + 1) & _is_open(draft, xs, ys + 2)
        frames = first_frame + FRAME * _rolls("stalactite frame", xs[fits], ys[fits], 3)
        for row in range(2):
            draft.set_each(
                xs[fits],
                ys[fits] + 1 + row,
                block=Block.STALACTITE,
                frame_x=frames,
                frame_y=FRAME * row,
            )


def _stack(
    draft: Draft, xs: Coordinates, ys: Coordinates, lengths: Numbers, block: int, direction: int
) -> None:
    """Grows a line of `block` up or down from each tile, until it is long enough or blocked."""
    while len(xs):
        ys = ys + direction
        growing = (lengths > 0) & _is_open(draft, xs, ys)
        xs, ys, lengths = xs[growing], ys[growing], lengths[growing] - 1
        draft.set_each(xs, ys, block=block)


def _is_open(draft: Draft, xs: Coordinates, ys: Coordinates) -> Mask:
    records = draft.at_each(xs, ys)
    open_: Mask = (records["block"] == AIR) & (records["liquid"] == 0)
    return open_


def _rolls(name: str, xs: Coordinates, ys: Coordinates, sides: int) -> Numbers:
    return rolls(name, xs * HEIGHT + ys, sides)
