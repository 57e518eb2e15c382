"""Reading the tables ahead, while there is something else to wait for."""

from terravane.game.biomes import biome_tables
from terravane.game.ids import Block, Npc, Wall
from terravane.game.versions import Era


def preload_tables() -> None:
    """Those that nearly every answer needs."""
    _ = Block.DIRT, Wall.DIRT, Npc.GUIDE, biome_tables(Era.V1_4_4), biome_tables(Era.V1_4_5)
