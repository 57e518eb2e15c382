"""Finding worlds: in a folder, on this computer, or by name."""

import os
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Any, NamedTuple

from terravane.errors import WorldFileError
from terravane.game.ids import squash
from terravane.notices import Notice, Remedy
from terravane.saves.folders import in_mods_folder, save_folder, world_folders
from terravane.saves.naming import is_named_as_copy
from terravane.saves.pairs import mismatch
from terravane.saves.paths import entries_of, explained, full_path, last_written, sidecar_of
from terravane.saves.reading import about_file, read_summary
from terravane.world.world import Summary

DEMO = "demo"  # Stands for the built-in world wherever a world is named.
_LIST_THEM = Remedy("list your worlds", task="worlds")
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
    notice: Notice | None  # Why it cannot be opened.

    @property
    def problem(self) -> str | None:
        return self.notice.text if self.notice else None

    @property
    def name(self) -> str:
        """A damaged world still goes by the name in the game's backup of it."""
        try:
            return (self.summary or read_summary(Path(f"{self.path}.bak"))).name
        except WorldFileError:
            return self.path.stem

    def to_json(self) -> dict[str, Any]:
        data: dict[str, Any] = {
            "name": self.name,
            "file": str(self.path),
            "source": self.source,
            "last_played": self.last_played.isoformat(timespec="seconds"),
            "modded": self.modded,
            "error": self.problem,
        }
        if summary := self.summary:
            data |= {
                "size": summary.size_name,
                "width": summary.width,
                "height": summary.height,
                "evil": summary.evil,
                "format": summary.format,
                "game": str(summary.played_in()),
                "hardmode": summary.hardmode,
            }
        return data


class WorldList(NamedTuple):
    worlds: list[FoundWorld]  # Latest played first.
    unreadable: list[Notice]  # About folders that may hold more.
    home: Path  # The game's own folder.


def find_worlds() -> list[FoundWorld]:
    """Every world in the folders of the game, Steam Cloud and tModLoader, latest played first."""
    return search_for_worlds().worlds


def search_for_worlds() -> WorldList:
    found, unreadable = [], []
    for folder in world_folders():
        try:
            found += [_found(path, folder.source) for path in worlds_in(folder.path)]
        except WorldFileError as error:
            unreadable.append(error.notice)
    found.sort(key=lambda world: world.last_played, reverse=True)
    return WorldList(found, unreadable, save_folder())


def worlds_in(folder: Path) -> list[Path]:
    """A file that cannot even be looked at is among them, so that it gets its error."""
    named = (path for path in entries_of(folder) if path.suffix.lower() == ".wld")
    return [p for p in named if os.path.isfile(p) or not (os.path.isdir(p) or os.path.islink(p))]


def is_our_copy(path: Path) -> bool:
    """Whether an edit wrote this file as its copy of another world."""
    with suppress(WorldFileError):
        return "_" in path.stem and is_named_as_copy(read_summary(path), path.name)
    return False


def locate(typed: str) -> list[Path]:
    """The files that a path, a folder, a pattern or a world's name stands for."""
    path = as_path(typed)
    if os.path.isdir(path):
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
        raise _not_found(path)
    return [_by_name(str(path))]


def as_path(typed: str) -> Path:
    """A path as pasted: "Copy as path" wraps it in quotes."""
    if not os.path.lexists(typed):
        typed = typed.strip().strip("\"'\u201c\u201d\u202a")
    return full_path(typed or '""')


def _not_found(path: Path) -> WorldFileError:
    try:
        path.lstat()
    except OSError as error:
        if not isinstance(error, FileNotFoundError | NotADirectoryError):
            return WorldFileError(f"{path} cannot be read: {explained(error)}")
    return WorldFileError(f"{path} does not exist.", _LIST_THEM)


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
    problem = f'There is no file or world called "{name}".'
    if near:
        raise WorldFileError(f"{problem} Did you mean {candidates}?")
    raise WorldFileError(problem, _LIST_THEM)


def _found(path: Path, source: str) -> FoundWorld:
    summary = None
    try:
        summary = read_summary(path)
        problem = mismatch(path)
    except WorldFileError as error:
        problem = about_file(path, error)
    modded = os.path.exists(sidecar_of(path)) or in_mods_folder(path)
    return FoundWorld(path, source, _last_played(path, summary), modded, summary, problem)


def _last_played(path: Path, summary: Summary | None) -> datetime:
    """1.4.5 stores it. Otherwise it is when the file was written."""
    ticks = (summary.header.get("last_played", 0) if summary else 0) & _TICKS_MASK
    seconds = ticks // _TICKS_PER_SECOND - _SECONDS_BEFORE_1970
    if 0 < seconds < 2**32:
        return datetime.fromtimestamp(seconds)
    return last_written(path) if os.path.exists(path) else datetime.min
