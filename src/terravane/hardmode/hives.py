"""The Hive rule, which keeps a Not the bees world from being all but immune to the V."""

from terravane.game.biomes import biome_tables
from terravane.game.versions import GameVersion
from terravane.world.tiles import TileView


def hives_convert(tiles: TileView, game: GameVersion) -> bool:
    """Whether a stripe that ran now would take hives too, as it does where there are very many."""
    rule = biome_tables(game.era).stripe.hive
    if not rule:
        return False
    counts = tiles.count(tiles.box.grown(-rule.margin))
    return bool(counts[tiles.palette["block"] == rule.counted].sum() > rule.limit)
