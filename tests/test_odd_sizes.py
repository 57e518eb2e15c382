"""Infected worlds that fill no whole square, strip or word, on two cores and as in a browser."""

import numpy as np
import pytest

import terravane
from terravane import AIR, Block, Tile, cores, encode
from terravane.wld.blank import new_world
from terravane.world.tile import RECORD
from terravane.world.tiles import Tiles

PURE = {AIR: 25, Block.STONE: 30, Block.DIRT: 10, Block.GRASS: 5, Block.SAND: 10}
JUNGLE = {Block.MUD: 10, Block.JUNGLE_GRASS: 5, Block.CHLOROPHYTE: 1}
INFECTED = {Block.EBONSTONE: 2, Block.PEARLSTONE: 1, Block.CORRUPT_GRASS: 1}


def patchwork(width, height, unused_records=0):
    """Sky over patches of 3 x 3 tiles, with infection in the western third."""
    percents = PURE | JUNGLE | INFECTED
    shares = np.array([*percents.values()]) / 100
    patches = np.random.default_rng(width).choice(len(shares), (width, height), p=shares)
    grid = patches[np.ix_(np.arange(width) // 3, np.arange(height) // 3)]
    grid[:, : height // 4] = 0
    east = grid[width // 3 :]
    east[east >= len(PURE | JUNGLE)] = 1
    unused = np.full(unused_records, np.array(Tile(Block.TORCHES), RECORD))
    unused["frame_x"], unused["frame_y"] = np.divmod(np.arange(unused_records), 256)
    palette = np.concatenate([unused, np.array([*map(Tile, percents)], RECORD)])
    kind = np.uint32 if unused_records else np.uint16
    return new_world(Tiles((grid + unused_records).astype(kind), palette))


def outcomes(world):
    infected = world.with_header(hardmode=True)
    spread = terravane.simulate_spread(infected, 3, random_seed=1)
    return {
        "hardmode": encode(terravane.plan_hardmode(world, random_seed=1).after),
        "spread": (spread.to_json(), encode(spread.world)),
        "taken": int((spread.arrival > 0).sum()),
        "leaks": terravane.find_leaks(infected, "spawn").to_json(),
        "quarantine": terravane.plan_quarantine(infected, "spawn").to_json(),
        "spray": terravane.plan_spray(infected).to_json(),
    }


@pytest.mark.parametrize(
    ("width", "height", "unused_records"),
    [(1, 1, 0), (1, 301, 0), (301, 1, 0), (21, 21, 0), (97, 131, 0), (419, 203, 1 << 16)],
)
def test_halves_on_threads_give_what_one_core_does(width, height, unused_records, monkeypatch):
    monkeypatch.setattr(cores, "_WORTH_SPLITTING", 0)
    in_halves = outcomes(patchwork(width, height, unused_records))
    monkeypatch.undo()
    monkeypatch.setattr(cores, "HAS_THREADS", False)
    assert in_halves == outcomes(patchwork(width, height))
    assert (in_halves["taken"] > 0) == (min(width, height) > 21)
