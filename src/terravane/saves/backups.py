"""Making backups, and finding them: ours, the game's, tModLoader's and TEdit's."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from datetime import datetime
from enum import StrEnum
from itertools import count
from pathlib import Path
from typing import Any

from terravane.errors import WorldFileError
from terravane.notices import ASK, Notice, Remedy
from terravane.saves import naming
from terravane.saves.archives import unzip_world
from terravane.saves.files import write_file
from terravane.saves.folders import cloud_account, writable_folder_for
from terravane.saves.pairs import Pair, backup_of_half_replaced, read_pair
from terravane.saves.paths import (
    PathLike,
    entries_of,
    full_path,
    last_written,
    real_path,
    sidecar_of,
)
from terravane.saves.reading import load, read_summary
from terravane.wld.codec import decode, decode_summary
from terravane.world.history import are_different_worlds
from terravane.world.world import Summary, World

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


@contextmanager
def backed_up(path: Path, present: Pair) -> Iterator[Path | None]:
    """Keeps what is at `path` under a dated name, unless replacing it fails and leaves it whole."""
    if present == Pair():
        yield None
        return
    stem = _stem(path)
    # Halves of two saves would make a trap of a backup. The last whole pair has one already.
    if (earlier := backup_of_half_replaced(path)) and os.path.isfile(stem.parent / earlier):
        yield stem.parent / earlier
        return
    dated = f"{stem}.{datetime.now():%Y-%m-%d_%H-%M-%S}"
    names = (Path(f"{dated}{f'_{n}' * (n > 1)}{naming.BACKUP_SUFFIX}") for n in count(1))
    backup = next(name for name in names if not (name.exists() or sidecar_of(name).exists()))
    stem.parent.mkdir(parents=True, exist_ok=True)
    written = []
    try:
        for file, kept in ((sidecar_of(backup), present.twld), (backup, present.wld)):
            if kept is not None:
                write_file(file, kept, overwrite=False, like=path)
                written.append(file)
        yield written[-1]
    except Exception:
        # It would be the newest backup, which a second try at restoring would then choose.
        with suppress(OSError, WorldFileError):
            if read_pair(path) == present:
                for file in reversed(written):
                    file.unlink()
        raise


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


def load_save(path: PathLike) -> World:
    """Like `load`, but it also opens the archives in which tModLoader keeps its backups."""
    path = full_path(path)
    if path.suffix.lower() != ".zip":
        return load(path)
    wld, twld = _unpack(path)
    if wld is None:
        raise WorldFileError(f"{path.name} has no world in it.")
    return decode(wld, twld)


def backup_before_hardmode(world: World) -> Path | None:
    """The newest backup of a world from before the fight. Only headers are read."""
    found = backup_files(world.origin.path) if world.origin else ()
    for path, maker in sorted(found, key=lambda each: -each[0].stat().st_mtime):
        with suppress(WorldFileError):
            summary = _archived_summary(path) if maker is Maker.TMODLOADER else read_summary(path)
            if not (summary.hardmode or are_different_worlds(world, summary)):
                return path
    return None


def with_backup_offered(notice: Notice, world: World) -> Notice:
    """Where a remedy asks for a save from before the fight, and there is one, it names that."""

    def offered(remedy: Remedy) -> Remedy:
        options = dict(remedy.options)
        if options.get("before") is not ASK or not (backup := backup_before_hardmode(world)):
            return remedy
        return Remedy(remedy.purpose, task=remedy.task, **options | {"before": str(backup)})

    return replace(notice, remedies=tuple(map(offered, notice.remedies)))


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
    backup = Backup(path, last_written(path), maker)
    with suppress(WorldFileError):
        wld, twld = backup.read()
        world = decode(wld or b"", twld)  # All of it: a sound header does not make a sound world.
        has_sidecar = world.mods is not None and not world.mods.damaged
        return replace(backup, has_sidecar=has_sidecar, summary=Summary(world.format, world.header))
    return backup


def _differ(one: Summary | None, other: Summary | None) -> bool:
    return bool(one and other and are_different_worlds(one, other))


def _archived_summary(path: Path) -> Summary:
    return decode_summary(lambda limit: _unpack(path, limit).wld or b"")


def _unpack(path: Path, limit: int = -1) -> Pair:
    unzipped = unzip_world(path, path.name, limit)
    files = {Path(name).suffix.lower(): contents for name, contents in unzipped.items()}
    return Pair(files.get(".wld"), files.get(".twld"))
