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

_ROWS_AT_ONCE = 64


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
        is_open, highest = np.ones(window.width, np.bool_), start
        while bottom > 0 and is_open.any():
            strip = Box(window.left, max(bottom - _ROWS_AT_ONCE, 0), window.right, bottom)
            upwards = tiles.look_up(stops, strip)[:, ::-1]
            closed = np.flatnonzero(is_open & upwards.any(axis=1)).astype(np.int32)
            rows = bottom - 1 - upwards[closed].argmax(axis=1)
            hanging = falls[tiles.indices_at(window.left + closed, rows)] & (rows < start - 1)
            highest = int(rows[hanging].min(initial=highest))
            is_open[closed], bottom = False, strip.top
        if highest == start:
            break
        window = window._replace(top=max(highest - margin, 0))
    return window
