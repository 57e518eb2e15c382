"""The game treats a Skyblock world differently until its players have built enough of it."""

from terravane.game.biomes import biome_tables
from terravane.game.ids import AIR
from terravane.game.versions import GameVersion
from terravane.world.world import World


def is_thin_skyblock(world: World, game: GameVersion) -> bool:
    """Whether it is one, and the blocks away from its edges fill under a tenth of all its tiles."""
    rule = biome_tables(game.era).thin_skyblock
    if not rule or not world.flag("skyblock"):
        return False
    tiles = world.tiles
    counts = tiles.count(tiles.box.grown(-rule.margin))
    blocks = counts[tiles.palette["block"] != AIR].sum()
    return bool(blocks < rule.filled_under * world.width * world.height)
