"""What every answer about a world or a seed must say, whatever was asked."""

from collections.abc import Iterator

from terravane.game.versions import NEWEST_GAME, GameVersion
from terravane.notices import Notice, Remedy, note, warning
from terravane.world.world import Summary, World


def standing_notices(about: Summary | None, rules: GameVersion | None) -> Iterator[Notice]:
    if isinstance(about, World):
        yield from about.notices
        if rules and rules.era < GameVersion(about.format).era:
            yield warning(
                f"Terraria {rules.short_name} cannot open this world: a newer game has saved it.",
                Remedy("go by that game", game=None),
            )
    elif about:
        # Slow to import, and most answers are about a world.
        from terravane.answers.seed_notices import sketch_notices
        from terravane.seeds.sketch import Sketch

        if isinstance(about, Sketch):
            yield from sketch_notices(about)
    if rules and rules.rules_assumed:
        yield rules_assumed(rules)


def rules_assumed(game: GameVersion) -> Notice:
    name = "This newer Terraria" if game > NEWEST_GAME else "Terraria 1.4.6"
    return note(f"{name} is assumed to follow the rules of 1.4.5: no change to them is known.")
