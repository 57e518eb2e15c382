"""Telling a modded world without its .twld, and saying what is wrong with one."""

from collections.abc import Sequence

import numpy as np

from terravane.errors import GO_BACK
from terravane.game.ids import AIR
from terravane.notices import Notice, warning
from terravane.world.records import Chest, Mods
from terravane.world.tiles import Tiles

# An editor can leave the record of a chest or two that it erased. A mod's land has dozens.
_FEWEST_CHESTS_IN_AIR = 5


def shows_mods(tiles: Tiles, chests: Sequence[Chest]) -> bool:
    """Whether the .wld alone gives a mod away: by its walls, or by chests that have no block.

    Sloped air is no such sign: the unmodded game leaves hundreds of tiles of it.
    """
    if tiles.palette["modded_wall_byte"].any():
        return True
    corners = [(chest.x, chest.y) for chest in chests if tiles.box.holds(chest.x, chest.y)]
    xs, ys = np.array(corners, np.int32).reshape(-1, 2).T
    return int((tiles.at_each(xs, ys)["block"] == AIR).sum()) >= _FEWEST_CHESTS_IN_AIR


def sidecar_warning(mods: Mods | None) -> Notice | None:
    """Why a modded world's modded blocks look like air, if they do, and what to do about it."""
    problem = "This modded world's .twld {}, so its modded blocks look like air."
    if mods is None:
        return warning(
            f"{problem.format('is missing')} Put that file back beside the .wld. "
            "If there never was one, open and save the world once in tModLoader."
        )
    if mods.damaged:
        return warning(problem.format("is damaged and cannot be read"), GO_BACK)
    if not mods.cells_known:
        step = "Open and save the world once in the current tModLoader."
        return warning(f"{problem.format('cannot be read')} {step}")
    return None
