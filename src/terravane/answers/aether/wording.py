"""What several answers about the Aether say alike."""

from terravane.aether.finding.directions import Hint
from terravane.game.units import Layout
from terravane.game.versions import Era, GameVersion
from terravane.notices import Notice, Remedy, note, warning

AWAY_FROM_THE_DUNGEON = "The Aether is near the ocean on the side away from the dungeon."
NONE_IN_THIS_SEED = "This seed's world has no Aether."
ADD_ONE = Remedy("build one in the world's file", task="aether add")
KEEP_DRY = note(
    "Do not dig straight down to it. Water that gets in turns the shimmer to Aetherium, and the "
    "pool does not refill."
)


def hint_words(layout: Layout, hint: Hint) -> str:
    """To follow "The Aether is"."""
    if hint.degree == 1:
        return f"on the {hint.side} side of the world"
    first, last = layout.compass(hint.columns[0]), layout.compass(hint.columns[-1])
    return f"somewhere under {first}" if hint.degree == 3 else f"between {first} and {last}"


def next_hint(degree: int) -> Notice:
    if degree < 3:
        return note("", Remedy("learn more", hint=degree + 1))
    return note("", Remedy("see the depth and the way there", hint=None))


def what_it_brings(game: GameVersion, *, works: bool = True) -> str:
    has_pylon = game.era >= Era.V1_4_5
    since = "" if has_pylon else "from Terraria 1.4.5 "
    if works:
        return f"Faelings appear when you enter it, and {since}an Aether Pylon works there."
    return f"No Faelings appear there, and {since}an Aether Pylon does not work."


def rules_checked(made_in: GameVersion | None, confirmed: bool | None) -> list[Notice]:
    """What a file from a version whose rules are assumed says about those rules."""
    if made_in is None or confirmed is None:
        return []
    name = made_in.short_name
    if confirmed:
        return [
            note(
                f"This world confirms that Terraria {name} lays out its land as 1.4.5 does: "
                "the seed gives the very id, layers and dungeon side that the file has."
            )
        ]
    return [
        warning(
            "By the rules of 1.4.5, this world's seed gives another world. Either Terraria "
            f"{name} has changed them, or the world has been edited. This answer goes by the "
            "file; do not trust one from its seed."
        )
    ]
