"""Digging or placing blocks in a draft, with what that brings down."""

import numpy as np

from terravane.defence.barriers import materials
from terravane.game.ids import AIR, Block
from terravane.game.misc import TileSet
from terravane.world.area import Coordinates
from terravane.world.objects import remove_objects
from terravane.world.tiles import Draft


def put_blocks(draft: Draft, xs: Coordinates, ys: Coordinates, block: int, *, prop: int) -> None:
    """Digs or places blocks, and clears away what they held or displace.

    Sand that stood on such a thing gets a block of `prop` under it.
    """
    if not len(xs):
        return
    held = Block.having("solid")[draft.at_each(xs, ys)["block"]]
    loose = [(xs, ys), (xs[held], ys[held] - 1)]
    for dx, dy in ((0, 1), (-1, 0), (1, 0)):
        beside = xs[held] + dx, ys[held] + dy
        attached: list[TileSet] = ["clinging", "hanging"] if dy else ["clinging"]
        clings = materials.among(draft.at_each(*beside), *attached)
        loose.append((beside[0][clings], beside[1][clings]))
    loose_xs, loose_ys = np.concatenate(loose, axis=1)
    clutter = materials.is_clutter(draft.at_each(loose_xs, loose_ys))
    _clear_away(draft, loose_xs[clutter], loose_ys[clutter], prop)
    draft.set_each(xs, ys, block=AIR)
    if block != AIR:
        draft.set_each(xs, ys, block=block, liquid_amount=0)


def _clear_away(draft: Draft, xs: Coordinates, ys: Coordinates, prop: int) -> None:
    """Removes objects whole, with the vine under and the stalk above them."""
    while len(xs):
        xs, ys = remove_objects(draft, xs, ys)
        above, below = draft.at_each(xs, ys - 1), draft.at_each(xs, ys + 1)
        under_sand = materials.among(above, "falling")
        draft.set_each(xs[under_sand], ys[under_sand], block=prop, liquid_amount=0)
        up, down = materials.among(above, "stalks"), materials.among(below, "hanging")
        xs, ys = np.concatenate([(xs[up], ys[up] - 1), (xs[down], ys[down] + 1)], axis=1)
