"""Making backups, and finding them: ours, the game's, tModLoader's and TEdit's."""

import os
import re
import zlib
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import datetime
from enum import StrEnum
from itertools import count
from pathlib import Path, PureWindowsPath
from typing import Any

from terravane.errors import WorldFileError
from terravane.saves import naming
from terravane.saves.files import write_file
from terravane.saves.folders import cloud_account, writable_folder_for
from terravane.saves.pairs import Pair, backup_of_half_replaced, read_pair, require_within_limit
from terravane.saves.paths import PathLike, entries_of, full_path, real_path, sidecar_of
from terravane.saves.reading import read_summary
from terravane.wld.codec import decode
from terravane.world.world import Summary

# tModLoader packs a world and its .twld into DATE-NAME.zip, in this folder beside them.
_ARCHIVES = "Backups"
_ARCHIVE_NAME = re.compile(r"\d{4}-\d\d-\d\d-(?P<stem>.+)\.zip")


class Maker(StrEnum):
    TERRAVANE = "Terravane"
    GAME = "Terraria"
    TMODLOADER = "tModLoader"
    TEDIT = "TEdit"


@dataclass(frozen=True)
class Backup:
    path: Path
    made: datetime
    maker: Maker
    has_sidecar: bool = False  # One that is not damaged.
    summary: Summary | None = None  # None if any of it cannot be read.
    of_another_world: bool = False  # Which once had the same file name.

    @property
    def by_the_game(self) -> bool:
        return self.maker in (Maker.GAME, Maker.TMODLOADER)

    def read(self) -> Pair:
        return _unpack(self.path) if self.maker is Maker.TMODLOADER else read_pair(self.path)

    def to_json(self) -> dict[str, Any]:
        return {
            "file": str(self.path),
            "made": self.made.isoformat(timespec="seconds"),
            "by_the_game": self.by_the_game,
            "made_by": self.maker,
            "has_sidecar": self.has_sidecar,
            "readable": self.summary is not None,
            "name": self.summary and self.summary.name,
            "of_another_world": self.of_another_world,
        }


def back_up(path: Path, present: Pair) -> Path | None:
    """Keeps what is at `path`, if anything is, under a dated name."""
    if present == Pair():
        return None
    stem = _stem(path)
    # Halves of two saves would make a trap of a backup. The last whole pair has one already.
    if (earlier := backup_of_half_replaced(path)) and os.path.isfile(stem.parent / earlier):
        return stem.parent / earlier
    dated = f"{stem}.{datetime.now():%Y-%m-%d_%H-%M-%S}"
    names = (Path(f"{dated}{f'_{n}' * (n > 1)}{naming.BACKUP_SUFFIX}") for n in count(1))
    backup = next(name for name in names if not (name.exists() or sidecar_of(name).exists()))
    stem.parent.mkdir(parents=True, exist_ok=True)
    for file, kept in ((sidecar_of(backup), present.twld), (backup, present.wld)):
        if kept is not None:
            write_file(file, kept, overwrite=False, like=path)
    return backup if present.wld is not None else sidecar_of(backup)


def list_backups(path: PathLike) -> list[Backup]:
    """The backups of a world file, which may itself be damaged or gone. Newest first."""
    path = full_path(path)
    backups = [_examined(file, maker) for file, maker in backup_files(path)]
    backups.sort(key=lambda backup: (backup.made, backup.path.name), reverse=True)
    try:
        own: Summary | None = read_summary(path)
    except WorldFileError:
        own = next((backup.summary for backup in backups if backup.summary), None)
    return [replace(backup, of_another_world=_differ(own, backup.summary)) for backup in backups]


def backup_files(path: Path) -> Iterator[tuple[Path, Maker]]:
    for stem, ending, maker in (
        (_stem(path), naming.OUR_BACKUP, Maker.TERRAVANE),
        (path, naming.GAME_BACKUP, Maker.GAME),
        (path, naming.TEDIT_BACKUP, Maker.TEDIT),
    ):
        name = re.compile(re.escape(stem.name) + ending, re.IGNORECASE if os.name == "nt" else 0)
        found = (file for file in entries_of(stem.parent) if name.fullmatch(file.name))
        yield from ((file, maker) for file in found if os.path.isfile(file))
    for file in entries_of(path.parent / _ARCHIVES):
        if world_of_backup(file) == path and os.path.isfile(file):
            yield file, Maker.TMODLOADER


def world_of_backup(path: Path) -> Path:
    """The world that a backup belongs to. Any other path is returned as it is."""
    archive = _ARCHIVE_NAME.fullmatch(path.name)
    if archive and path.parent.name == _ARCHIVES:
        return path.parent.parent / f"{archive['stem']}.wld"
    return naming.without_backup_ending(path)


def _stem(path: Path) -> Path:
    """How the path of each of our backups of a world begins."""
    # Those of a cloud world are kept among the local worlds, one of which may have the same name.
    account = cloud_account(path)
    path = real_path(path) if os.path.islink(path) else path
    return writable_folder_for(path) / (f"{path.name}.cloud-{account}" if account else path.name)


def _examined(path: Path, maker: Maker) -> Backup:
    backup = Backup(path, datetime.fromtimestamp(path.stat().st_mtime), maker)
    with suppress(WorldFileError):
        wld, twld = backup.read()
        world = decode(wld or b"", twld)  # All of it: a sound header does not make a sound world.
        has_sidecar = world.mods is not None and not world.mods.damaged
        return replace(backup, has_sidecar=has_sidecar, summary=Summary(world.format, world.header))
    return backup


def _differ(one: Summary | None, other: Summary | None) -> bool:
    """Neither changes with a new name or a newer game. Old formats have only the first."""
    if one is None or other is None:
        return False
    marks = {"world_id", "guid"} & one.header.keys() & other.header.keys()
    return any(one.header[mark] != other.header[mark] for mark in marks)


def _unpack(path: Path) -> Pair:
    from zipfile import BadZipFile, ZipFile

    files = {}
    try:
        with ZipFile(path) as archive:
            by_ending = {PureWindowsPath(m.filename).suffix.lower(): m for m in archive.infolist()}
            for ending in by_ending.keys() & {".wld", ".twld"}:
                require_within_limit(path.name, by_ending[ending].file_size)
                with archive.open(by_ending[ending]) as file:
                    files[ending] = file.read(by_ending[ending].file_size + 1)
    except (BadZipFile, zlib.error, EOFError, OSError, RuntimeError, ValueError) as error:
        raise WorldFileError(f"{path.name} is damaged, and cannot be unpacked.") from error
    return Pair(files.get(".wld"), files.get(".twld"))
