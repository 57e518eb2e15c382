"""How long digging takes, and what a bomb does."""

from functools import cache
from typing import NamedTuple

from terravane.game.ids import Block


class Pace(NamedTuple):
    power: int
    pickaxe: str
    seconds: float  # Of swinging, for an average block of the caverns.


# From the weakest that cuts infected stone.
PACES = (
    Pace(65, "Nightmare Pickaxe", 0.45),
    Pace(100, "Molten Pickaxe", 0.36),
    Pace(110, "Cobalt Pickaxe", 0.26),
    Pace(150, "Mythril Pickaxe", 0.2),
    Pace(200, "Pickaxe Axe", 0.13),
    Pace(210, "Picksaw", 0.11),
)
BEST_BEFORE_HARDMODE = 100  # As a pickaxe's power.
SECONDS_TO_PLACE = 0.25
CLEAR_OF_SHIMMER = 12  # Tiles. It drains through any hole, and never comes back.

BLAST_RADIUS = 4
TILES_PER_BOMB = 3  # Of a shaft or tunnel through solid ground.
FUSE_SECONDS = 3
SILVER_PER_BOMB = 3


@cache
def blast_proof(*, hardmode: bool) -> frozenset[int]:
    """The natural blocks that a bomb leaves."""
    keys = "Cobalt Palladium Mythril Orichalcum Adamantite Titanium Chlorophyte"
    return frozenset(map(Block.id, (keys + " Meteorite Hellstone" * (not hardmode)).split()))
