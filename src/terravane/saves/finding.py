"""Finding worlds: in a folder, on this computer, or by name."""

import os
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from terravane.errors import WorldFileError
from terravane.game.ids import squash
from terravane.saves.folders import world_folders
from terravane.saves.reading import full_path, read_summary, sidecar_of
from terravane.world.world import Summary

# A .NET date counts from the year 1, under two bits that give its time zone.
_TICKS_MASK = (1 << 62) - 1
_TICKS_PER_SECOND = 10_000_000
_SECONDS_BEFORE_1970 = 62_135_596_800


@dataclass(frozen=True)
class FoundWorld:
    path: Path
    source: str  # "Terraria", "Steam Cloud", "tModLoader", ...
    last_played: datetime
    modded: bool
    summary: Summary | None
    problem: str | None  # Why there is no summary.

    @property
    def name(self) -> str:
        """A damaged world still goes by the name in the game's backup of it."""
        try:
            return (self.summary or read_summary(Path(f"{self.path}.bak"))).name
        except WorldFileError:
            return self.path.stem


def find_worlds() -> list[FoundWorld]:
    """Every world in the folders of the game, Steam Cloud and tModLoader, latest played first."""
    found = [
        _found(path, folder.source) for folder in world_folders() for path in worlds_in(folder.path)
    ]
    return sorted(found, key=lambda world: world.last_played, reverse=True)


def worlds_in(folder: Path) -> list[Path]:
    return sorted(path for path in folder.glob("*.[wW][lL][dD]") if path.is_file())


def locate(typed: str) -> list[Path]:
    """The files that a path, a folder, a pattern or a world's name stands for."""
    path = as_path(typed)
    if os.path.isdir(path):  # noqa: PTH112 (unlike Path, this takes a name of any length)
        if worlds := worlds_in(path) or worlds_in(path / "Worlds"):
            return worlds
        raise WorldFileError(f"There are no .wld files in the folder {path}.")
    for candidate in (path, Path(f"{path}.wld")):
        if os.path.lexists(candidate):
            return [candidate]
    # Windows' shells leave wildcards to the program.
    if "*" in path.name and (worlds := [p for p in worlds_in(path.parent) if p.match(path.name)]):
        return worlds
    if path.parent != Path():
        raise WorldFileError(f"{path} does not exist. `terravane worlds` lists your worlds.")
    return [_by_name(str(path))]


def as_path(typed: str) -> Path:
    """A path as pasted: "Copy as path" wraps it in quotes."""
    if not os.path.lexists(typed):
        typed = typed.strip().strip("\"'\u201c\u201d\u202a")
    return full_path(typed or '""')


def _by_name(name: str) -> Path:
    from difflib import get_close_matches

    worlds = find_worlds()
    wanted = name.casefold().removesuffix(".wld")
    names = [(world, (world.name.casefold(), world.path.stem.casefold())) for world in worlds]
    matches = [world for world, both in names if wanted in both] or [
        world for world, both in names if squash(wanted) and squash(wanted) in map(squash, both)
    ]
    if len(matches) == 1:
        return matches[0].path
    if matches:
        paths = "; ".join(str(world.path) for world in matches)
        raise WorldFileError(
            f'{len(matches)} worlds are called "{name}". Give one\'s path:\n{paths}'
        )
    by_name = {world.name.casefold(): world.name for world in worlds}
    near = [*get_close_matches(wanted, by_name), *(known for known in by_name if wanted in known)]
    candidates = ", ".join(f'"{by_name[known]}"' for known in list(dict.fromkeys(near))[:5])
    hint = f"Did you mean {candidates}?" if near else "`terravane worlds` lists your worlds."
    raise WorldFileError(f'There is no file or world called "{name}". {hint}')


def _found(path: Path, source: str) -> FoundWorld:
    summary, problem = None, None
    try:
        summary = read_summary(path)
    except WorldFileError as error:
        problem = str(error)
    played = _last_played(path, summary)
    return FoundWorld(path, source, played, sidecar_of(path).exists(), summary, problem)


def _last_played(path: Path, summary: Summary | None) -> datetime:
    """1.4.5 stores it. Otherwise it is when the file was written."""
    ticks = (summary.header.get("last_played", 0) if summary else 0) & _TICKS_MASK
    seconds = ticks // _TICKS_PER_SECOND - _SECONDS_BEFORE_1970
    return datetime.fromtimestamp(seconds if 0 < seconds < 2**32 else path.stat().st_mtime)
