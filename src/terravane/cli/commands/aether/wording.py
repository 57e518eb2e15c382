"""What several of the Aether's commands say alike."""

from typing import Any

from terravane.aether.directions import Directions, Hint
from terravane.game.pasted import LAST_1_4_4
from terravane.game.units import Layout
from terravane.game.versions import NEWEST_GAME, GameVersion

_FAMILY_NAMES = {LAST_1_4_4: "1.4.4", NEWEST_GAME: "1.4.5"}
_BANK_FEET = 90  # From the pool's middle: clear of the widest pool, and still under the dome.


def version_name(version: GameVersion) -> str:
    """Without the patch, where it is the one that "1.4.4" or "1.4.5" stands for."""
    return _FAMILY_NAMES.get(version) or str(version)


def center_data(layout: Layout, center: tuple[int, int] | None) -> dict[str, Any]:
    if center is None:
        return dict.fromkeys(("x", "y", "compass", "depth"))
    x, y = center
    return {"x": x, "y": y, "compass": layout.compass(x), "depth": layout.depth(y)}


def hint_words(layout: Layout, hint: Hint) -> str:
    """To follow "The Aether is"."""
    if hint.degree == 1:
        return f"on the {hint.side} side of the world"
    first, last = layout.compass(hint.columns[0]), layout.compass(hint.columns[-1])
    return f"somewhere under {first}" if hint.degree == 3 else f"between {first} and {last}"


def hint_data(hint: Hint) -> dict[str, Any]:
    return {
        "x": hint.columns[0] if hint.degree == 3 else None,
        "y": None,
        "hint": hint.degree,
        "side": hint.side,
        "x_range": [hint.columns[0], hint.columns[-1]],
    }


def direction_lines(layout: Layout, center: tuple[int, int], way: Directions) -> list[str]:
    x, y = center
    shore = ""
    if way.screens_inland is not None:
        where = "inland from" if way.screens_inland >= 0 else "out to sea from"
        shore = f" ({abs(way.screens_inland)} {where} the waterline)"
    return [
        f"  With a Compass and Depth Meter: walk to {layout.compass(x)}, dig to {layout.depth(y)}.",
        f"  Without: go {way.side} to the world's edge, come back {way.screens_from_edge} "
        f"screens{shore},",
        f"  and dig down about {way.screens_down} screens, into the {way.layer} layer. "
        "A screen is 1920 x 1080, not zoomed.",
        f"  That is the middle of the pool: dig {_BANK_FEET}' to either side to land on its bank.",
    ]
