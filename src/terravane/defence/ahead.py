"""What the infection takes while a player is at work on a plan."""

from dataclasses import replace

import numpy as np

from terravane.spread.rules import Rules
from terravane.spread.run import Events, Run
from terravane.world.area import Coordinates, Mask
from terravane.world.tiles import Tiles
from terravane.world.world import World

_RANDOM_SEED = 0


def spread_ahead(world: World, rules: Rules, days: int = 3) -> Events:
    """The game rolls other dice than ours, so `days` is more than a plan promises to hold for."""
    run = Run(world, rules, _RANDOM_SEED, walls=False)
    events = run.advance(days)
    run.stop()
    return events


def spread_in_columns(world: World, rules: Rules, days: int, wanted: Mask) -> Events:
    """With only the `wanted` columns simulated, pushed together. Leave room at each seam."""
    columns: Coordinates = np.flatnonzero(wanted).astype(np.int32)
    narrow = Tiles(world.tiles.grid.take(columns, axis=0), world.tiles.palette)
    events = spread_ahead(replace(world, tiles=narrow), rules, days)
    return events._replace(xs=columns[events.xs])
