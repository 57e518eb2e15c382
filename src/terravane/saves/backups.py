"""Listing and restoring backups: ours, and the game's own."""

import re
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from terravane.errors import RefusedError, WorldFileError
from terravane.saves.reading import PathLike, full_path, load, read_file, sidecar_of
from terravane.saves.writing import BACKUP_SUFFIX, Saved, backup_stem, write_world_file
from terravane.world.world import Summary

_GAME_SUFFIXES = (".bak", ".bak2")
_DATED = rf"\.\d{{4}}-\d\d-\d\d_\d\d-\d\d-\d\d(_\d+)?{re.escape(BACKUP_SUFFIX)}"


@dataclass(frozen=True)
class Backup:
    path: Path
    made: datetime
    by_the_game: bool
    has_sidecar: bool  # One that is not damaged.
    summary: Summary | None  # None if any of it cannot be read.


def list_backups(path: PathLike) -> list[Backup]:
    """The backups of a world file, which may itself be damaged or gone. Newest first."""
    path = full_path(path)
    stem = backup_stem(path)
    ours = [
        file
        for file in stem.parent.glob("*")
        if re.fullmatch(re.escape(stem.name) + _DATED, file.name)
    ]
    games = [path.with_name(path.name + suffix) for suffix in _GAME_SUFFIXES]
    backups = [_backup(file, file in games) for file in (*ours, *games) if file.is_file()]
    return sorted(backups, key=lambda backup: (backup.made, backup.path.name), reverse=True)


def world_of_backup(path: Path) -> Path:
    """The world that a backup beside it belongs to. Any other path is returned as it is."""
    return path.with_name(re.sub(rf"(?i)(?<=\.wld)(\.bak2?|{_DATED})$", "", path.name))


def restore(path: PathLike, backup: Backup | None = None) -> Saved:
    """Puts a backup, by default the newest, in the world's place. What it replaces is backed up."""
    path = full_path(path)
    backup = backup or next((found for found in list_backups(path) if found.summary), None)
    if backup is None:
        raise RefusedError(f"{path.name} has no backup that can be read.")
    world = load(backup.path)
    assert world.origin is not None
    sidecar = world.mods.sidecar if world.mods else None
    if backup.by_the_game and not backup.has_sidecar and sidecar_of(path).exists():
        # The game keeps fewer old sidecars than old worlds. Today's is better than none.
        sidecar = read_file(sidecar_of(path))
    return write_world_file(path, world.origin.contents, sidecar, overwrite=True)


def _backup(path: Path, by_the_game: bool) -> Backup:
    made = datetime.fromtimestamp(path.stat().st_mtime)
    try:
        world = load(path)  # All of it: a sound header does not make a sound world.
    except WorldFileError:
        return Backup(path, made, by_the_game, False, None)
    has_sidecar = world.mods is not None and not world.mods.damaged
    return Backup(path, made, by_the_game, has_sidecar, Summary(world.format, world.header))
