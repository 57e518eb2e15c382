"""Objects that span several tiles, and so must be kept or removed whole."""

import numpy as np

from terravane.game.ids import AIR, Block, id_table, tile_set
from terravane.world.area import Box, Coordinates
from terravane.world.flood import flood
from terravane.world.tiles import Draft, TileView

FRAME = 18  # Pixels from one tile of a sprite sheet to the next.
_TREE_REACH = Box(-60, -60, 61, 61)  # Trees whose branches touch count as one.
_STALK_REACH = Box(0, -60, 1, 61)


def object_cells(tiles: TileView, x: int, y: int) -> tuple[Coordinates, Coordinates]:
    """All the tiles of the tree or piece of furniture at (x, y); of a plain block, just itself."""
    block = tiles.at(x, y).block
    same_block = tiles.palette["block"] == block
    if block in tile_set("trees"):
        reach = _STALK_REACH if block == Block.BAMBOO else _TREE_REACH
        box = reach.moved(x, y).within(tiles.box)
        trunk = tiles.look_up(same_block, box)
        xs, ys = flood(trunk, x - box.left, y - box.top)
        return xs + box.left, ys + box.top
    return tiles.find(same_block, object_box(tiles, x, y))


def object_box(tiles: TileView, x: int, y: int) -> Box:
    """The box of the piece of furniture at (x, y)."""
    sizes = _sizes(tiles.at(x, y).block)
    if sizes == [(1, 1)]:
        return Box.around(x, y)
    # A row of like objects is a whole number of them wide. Frames are no guide to that, since each
    # tile of a door or a sunflower picks its own look, but only they tell one size from another.
    before_x, after_x, before_y, after_y = (
        _run(tiles, x, y, dx, dy, by_frames=len(sizes) > 1)
        for dx, dy in ((-1, 0), (1, 0), (0, -1), (0, 1))
    )
    run_x, run_y = before_x + 1 + after_x, before_y + 1 + after_y
    fitting = [size for size in sizes if run_x % size[0] == 0 and run_y % size[1] == 0]
    width, height = max(fitting, key=lambda size: size[0] * size[1], default=(run_x, run_y))
    left, top = x - before_x % width, y - before_y % height
    return Box(left, top, left + width, top + height)


def whole_objects(
    tiles: TileView, xs: Coordinates, ys: Coordinates
) -> tuple[Coordinates, Coordinates]:
    """The listed tiles, and the rest of any object that one is part of."""
    blocks = tiles.at_each(xs, ys)["block"]
    one_tile = id_table(filter(_is_one_tile, set(blocks.tolist())))
    alone = one_tile[blocks] & tiles.box.holds_each(xs, ys)
    cells = set(zip(xs[alone].tolist(), ys[alone].tolist(), strict=True))
    for cell in zip(xs.tolist(), ys.tolist(), strict=True):
        if cell not in cells:
            cells.update(zip(*(axis.tolist() for axis in object_cells(tiles, *cell)), strict=True))
    all_xs, all_ys = np.array(sorted(cells), np.int32).reshape(-1, 2).T
    return all_xs, all_ys


def remove_objects(
    draft: Draft, xs: Coordinates, ys: Coordinates
) -> tuple[Coordinates, Coordinates]:
    """Removes the block at each listed tile, and the rest of its object. Returns their tiles."""
    all_xs, all_ys = whole_objects(draft, xs, ys)
    draft.set_each(all_xs, all_ys, block=AIR)
    return all_xs, all_ys


def _sizes(block: int) -> list[tuple[int, int]]:
    entry = Block.entries.get(block)
    return [entry.size, *entry.other_sizes] if entry else [(1, 1)]


def _is_one_tile(block: int) -> bool:
    return _sizes(block) == [(1, 1)] and block not in tile_set("trees")


def _run(tiles: TileView, x: int, y: int, dx: int, dy: int, *, by_frames: bool) -> int:
    """How many tiles in that direction hold the same block, and if asked continue its sprite."""
    start = tiles.at(x, y)
    steps = 1
    while True:
        tile = tiles.at(x + dx * steps, y + dy * steps)
        expected = start.frame_x + FRAME * dx * steps, start.frame_y + FRAME * dy * steps
        if tile.block != start.block or (by_frames and (tile.frame_x, tile.frame_y) != expected):
            return steps - 1
        steps += 1
