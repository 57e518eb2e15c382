"""Putting a backup in a world's place."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from terravane.errors import InputError, RefusedError, WorldFileError
from terravane.notices import Remedy
from terravane.saves.backups import Backup, Maker, list_backups
from terravane.saves.pairs import read_if_there
from terravane.saves.paths import PathLike, full_path, sidecar_of
from terravane.saves.writing import Saved, write_world_file
from terravane.wld.codec import decode
from terravane.words import counted


@dataclass(frozen=True)
class Restored(Saved):
    source: Backup
    kept_sidecar: bool  # The backup had no sound .twld, so the world still has today's.


def restore(path: PathLike, backup: Backup | None = None, *, other_world: bool = False) -> Restored:
    """Puts a backup, by default the newest, in the world's place. What it replaces is backed up.

    A backup of another world that once had this file name is refused, unless `other_world` is set.
    """
    path = full_path(path)
    backup = backup or choose_backup(path, list_backups(path))
    require_restorable(path, backup, other_world=other_world)
    wld, twld = backup.read()
    wld = wld or b""
    decode(wld, twld)  # It may have changed since it was listed.
    # Others keep fewer old sidecars than old worlds, or none. Today's is better than nothing.
    lacks_own = not (backup.has_sidecar or backup.maker is Maker.TERRAVANE)
    todays = read_if_there(sidecar_of(path)) if lacks_own and not backup.of_another_world else None
    saved = write_world_file(path, wld, todays or twld, overwrite=True)
    return Restored(saved.path, saved.sidecar, saved.backup, backup, kept_sidecar=bool(todays))


def choose_backup(path: Path, backups: Sequence[Backup], number: int | None = None) -> Backup:
    """The one with this number, counted from 1, or else the newest that can be read."""
    if number is None:
        if newest := next((backup for backup in backups if backup.summary), None):
            return newest
        raise RefusedError(f"{path.name} has no backup that can be read.")
    if not 1 <= number <= len(backups):
        raise InputError(f"{path.name} has only {counted(len(backups), 'backup')}.")
    return backups[number - 1]


def require_restorable(path: Path, backup: Backup, *, other_world: bool = False) -> None:
    if backup.summary is None:
        raise WorldFileError(f"{backup.path.name} is damaged. Choose another backup.")
    if backup.of_another_world and not other_world:
        raise RefusedError(
            f'{backup.path.name} is a backup of another world, "{backup.summary.name}", which '
            f"was once in the file {path.name}. Nothing was changed.",
            Remedy("put that world in this one's place", other_world=True),
        )
