"""Where the game, Steam Cloud and tModLoader keep worlds."""

import re
import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from terravane.saves.paths import real_path

_TERRARIA_APP = "105600"
_TMODLOADER_APP = "1281930"
_TMODLOADER_FOLDERS = (
    "tModLoader",
    "tModLoader-1.4.3",
    "tModLoader-preview",
    "tModLoader-dev",
    "ModLoader",
)
_IN_CLOUD = re.compile(
    rf"/userdata/(?P<account>\d+)/(?P<app>{_TERRARIA_APP}|{_TMODLOADER_APP})/remote/"
)
_FLATPAK_STEAM = Path(".var/app/com.valvesoftware.Steam")
_PROTON_SAVES = Path("pfx/drive_c/users/steamuser/Documents/My Games/Terraria")


class Folder(NamedTuple):
    path: Path
    source: str  # "Terraria", "Steam Cloud", "tModLoader", ...


def save_folder() -> Path:
    """The game's own folder for this user."""
    import platformdirs

    if sys.platform == "win32":
        # Asks the system, since Documents is often redirected to OneDrive.
        return platformdirs.user_documents_path() / "My Games" / "Terraria"
    if sys.platform == "darwin":  # There the game ignores XDG_DATA_HOME, and platformdirs does not.
        return Path.home() / "Library/Application Support/Terraria"
    return platformdirs.user_data_path("Terraria")


def world_folders() -> list[Folder]:
    """Every folder on this computer that the game would list worlds from."""
    folders: dict[Path, Folder] = {}
    for folder in _candidates():
        with suppress(OSError):
            if folder.path.is_dir():
                folders.setdefault(real_path(folder.path), folder)  # Steam links its folders.
    return list(folders.values())


def cloud_account(path: Path) -> str | None:
    """The number of the Steam account in whose cloud folder `path` lies, if it does."""
    found = _IN_CLOUD.search(real_path(path).as_posix())
    return found["account"] if found else None


def in_mods_folder(path: Path) -> bool:
    """Whether this file lies where tModLoader keeps its worlds."""
    real = real_path(path)
    cloud = _IN_CLOUD.search(real.as_posix())
    if cloud and cloud["app"] == _TMODLOADER_APP:
        return True
    owner, folder = real.parent.parent.name.casefold(), real.parent.name.casefold()
    return folder == "worlds" and owner in map(str.casefold, _TMODLOADER_FOLDERS)


def writable_folder_for(path: Path) -> Path:
    """Where a new file that belongs with this world goes.

    That is beside it, except in Steam Cloud, where files that the game did not make are ignored or
    deleted.
    """
    if cloud_account(path) is None:
        return path.parent
    flatpak = Path.home() / _FLATPAK_STEAM
    in_flatpak = real_path(path).is_relative_to(real_path(flatpak))
    saves = flatpak / ".local/share/Terraria" if in_flatpak else save_folder()
    return saves / ("tModLoader/Worlds" if in_mods_folder(path) else "Worlds")


def _candidates() -> Iterator[Folder]:
    steams = _steam_folders()
    saves = [save_folder(), Path.home() / _FLATPAK_STEAM / ".local/share/Terraria"]
    for library in (library for steam in steams for library in _libraries(steam)):
        prefixes = library / "steamapps/compatdata"
        saves += [prefixes / app / _PROTON_SAVES for app in (_TERRARIA_APP, _TMODLOADER_APP)]
    for folder in saves:
        yield Folder(folder / "Worlds", "Terraria")
        yield from (Folder(folder / name / "Worlds", "tModLoader") for name in _TMODLOADER_FOLDERS)
    for steam in steams:
        with suppress(OSError):  # Such as another user's Steam.
            yield from _cloud_folders(steam)


def _cloud_folders(steam: Path) -> Iterator[Folder]:
    mods = "tModLoader, Steam Cloud"
    for remote in sorted(steam.glob(f"userdata/*/{_TERRARIA_APP}/remote")):
        yield Folder(remote / "worlds", "Steam Cloud")
        yield from (Folder(path, mods) for path in sorted(remote.glob("*ModLoader*/[wW]orlds")))
    for world in sorted(steam.glob(f"userdata/*/{_TMODLOADER_APP}/remote/**/*.wld")):
        yield Folder(world.parent, mods)


def _steam_folders() -> list[Path]:
    home = Path.home()
    if sys.platform == "win32":
        import winreg

        folders = [Path("C:/Program Files (x86)/Steam")]
        with (
            suppress(OSError),
            winreg.OpenKey(winreg.HKEY_CURRENT_USER, r"Software\Valve\Steam") as key,
        ):
            folders.append(Path(winreg.QueryValueEx(key, "SteamPath")[0]))
        return folders
    return [
        save_folder().parent / "Steam",
        home / ".steam/steam",
        home / _FLATPAK_STEAM / ".local/share/Steam",
        home / "snap/steam/common/.local/share/Steam",
    ]


def _libraries(steam: Path) -> list[Path]:
    """Steam's own folder and its libraries on other drives, where Proton keeps saves."""
    try:
        listing = (steam / "steamapps/libraryfolders.vdf").read_text("utf-8", "replace")
    except OSError:
        return [steam]
    paths = re.findall(r'"path"\s+"([^"]+)"', listing)
    return [steam, *(Path(path.replace("\\\\", "\\")) for path in paths)]
