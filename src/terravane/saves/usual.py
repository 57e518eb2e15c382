"""Where a player looks for their worlds, for a page that cannot look itself."""

from typing import NamedTuple


class UsualFolder(NamedTuple):
    name: str
    path: str
    modded: bool | None  # Which worlds belong in it; None if it is no place to put a new one.


class System(NamedTuple):
    name: str
    advice: str
    folders: tuple[UsualFolder, ...] = ()


def _under(saves: str, slash: str = "/") -> tuple[UsualFolder, UsualFolder]:
    return (
        UsualFolder("Terraria", slash.join([saves, "Worlds"]), False),
        UsualFolder("tModLoader", slash.join([saves, "tModLoader", "Worlds"]), True),
    )


_CLOUD = 'For a cloud save, first press "Move off cloud" in the game\'s list of worlds.'
SYSTEMS = (
    System(
        "Windows",
        "Paste the path into the address bar of the file window. If Documents is in OneDrive, "
        f"start it with %OneDrive% instead. {_CLOUD}",
        _under(r"%USERPROFILE%\Documents\My Games\Terraria", "\\"),
    ),
    System(
        "Mac",
        f"In the file window, press Shift+Command+G and paste the path. {_CLOUD}",
        _under("~/Library/Application Support/Terraria"),
    ),
    System(
        "Linux",
        f"In the file window, press Ctrl+L and paste the path. {_CLOUD}",
        _under("~/.local/share/Terraria"),
    ),
    System(
        "Phone or console",
        "A world's file is hard or impossible to get at there, so use its seed. On a phone, look "
        "for Terraria's Worlds folder in a file manager.",
    ),
)
