"""How long digging takes, and what a bomb does."""

from functools import cache

from terravane.game.ids import Block

# Of swinging, for an average block of the caverns. By the pickaxe's power, from the weakest that
# cuts infected stone.
SECONDS_TO_DIG = {65: 0.45, 100: 0.36, 110: 0.26, 150: 0.2, 200: 0.13, 210: 0.11}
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
