"""What several of the Aether's commands say alike."""

from typing import Any

from terravane.aether.finding.directions import Directions, Hint
from terravane.game.units import FEET_PER_TILE, Layout
from terravane.game.versions import GameVersion
from terravane.words import counted

KEEP_DRY = "Let no water in: it turns shimmer to Aetherium, and the pool does not refill."


def version_name(version: GameVersion) -> str:
    """Without the patch, where it is the one that "1.4.4" or "1.4.5" stands for."""
    return version.short_name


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
    if way.wet_tiles is None:
        wetness = "The shaft is inland of the beach, but may meet lakes."
    elif way.wet_tiles:
        wetness = f"The driest way passes {counted(way.wet_tiles, 'tile')} of liquid: wall it off."
    else:
        wetness = "That way is dry."
    return [
        f"  With a Compass and Depth Meter: at {layout.compass(way.shaft_x)}, dig to "
        f"{layout.depth(y)}, the level of the pool's bank.",
        f"  Then tunnel {way.side}: the pool's middle is "
        f"{abs(way.shaft_x - x) * FEET_PER_TILE}' away.",
        f"  Without: go {way.side} to the world's edge, come back {way.screens_from_edge} "
        f"screens{shore},",
        f"  dig down about {way.screens_down} screens, into the {way.layer} layer, and tunnel "
        f"{way.screens_across} screens {way.side}.",
        f"  A screen is 1920 x 1080, not zoomed. {wetness}",
    ]
