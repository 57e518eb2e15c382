"""The sand that hangs over a gap, or will when all that is fragile has gone."""

from collections.abc import Mapping

import numpy as np

from terravane.defence.reach import squares
from terravane.defence.reach.squares import Bits
from terravane.defence.reach.squares_kernel import fill_columns
from terravane.spread.cells import EDGE, Trait
from terravane.spread.rules import Rules
from terravane.world.area import Box
from terravane.world.tile import TileFlag, has_flag
from terravane.world.tiles import TileView

_FIRST_ROWS = 64


def loose_stacks(sets: Mapping[Trait, Bits], actuated: Bits) -> Bits:
    """The blocks that can fall, each with all that would come down with it."""
    gap = sets[Trait.FRAGILE] | actuated
    unsound = squares.shifted(gap, 0, -1)
    unsound &= sets[Trait.OPEN]
    unsound |= gap
    unsound |= sets[Trait.GIVES_WAY]
    can_fall = sets[Trait.FALLS] & ~squares.shifted(sets[Trait.HOLDS_SAND], 0, 1)
    loose = can_fall & squares.shifted(unsound, 0, -1)
    fill_columns(loose, can_fall, down=False)
    return loose


def sandy_stacks(loose: Bits, ground: Bits) -> Bits:
    """Silt and slush matter to the infection only for the sand that falls with them."""
    sandy = loose & ground
    for down in (True, False):
        fill_columns(sandy, loose, down)
    return sandy


def up_to_the_sand(rules: Rules, tiles: TileView, window: Box, margin: int) -> Box:
    """The window, made high enough to hold all the sand that can fall into it."""
    records = tiles.palette
    falls = rules.each(records, Trait.FALLS)
    stops = falls | ~(rules.each(records, Trait.OPEN) | has_flag(records, TileFlag.ACTUATED))
    while window.top > 0 and not window.is_empty:
        start = bottom = min(window.top + EDGE + rules.tables.spread.reach, window.bottom)
        open_, highest = np.arange(window.left, window.right, dtype=np.int32), start
        while bottom > 0 and len(open_):
            # Each look goes as high again as all before it: what is open so far is mostly sky.
            top = max(bottom - max(start - bottom, _FIRST_ROWS), 0)
            strip = Box(int(open_[0]), top, int(open_[-1]) + 1, bottom)
            upwards = tiles.look_up(stops, strip)[open_ - strip.left, ::-1]
            closed = upwards.any(axis=1)
            rows = bottom - 1 - upwards[closed].argmax(axis=1)
            hanging = falls[tiles.indices_at(open_[closed], rows)] & (rows < start - 1)
            highest = int(rows[hanging].min(initial=highest))
            open_, bottom = open_[~closed], top
        if highest == start:
            break
        window = window._replace(top=max(highest - margin, 0))
    return window
