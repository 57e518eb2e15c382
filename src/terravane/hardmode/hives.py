"""The Hive rule, which keeps a Not the bees world from being all but immune to the V."""

from terravane.game.biomes import biome_tables
from terravane.game.versions import GameVersion
from terravane.world.tiles import Draft, Tiles


def hives_convert(tiles: Tiles | Draft, game: GameVersion) -> bool:
    """Whether a stripe that ran now would take hives too, as it does where there are very many."""
    rule = biome_tables(game.era).stripe.hive
    if not rule:
        return False
    whole = tiles.before if isinstance(tiles, Draft) else tiles  # No stripe adds a hive.
    if whole.census[whole.palette["block"] == rule.counted].sum() <= rule.limit:
        return False
    counts = tiles.count(tiles.box.grown(-rule.margin))
    return bool(counts[tiles.palette["block"] == rule.counted].sum() > rule.limit)
