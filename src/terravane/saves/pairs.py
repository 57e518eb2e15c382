"""A world's two files, and noticing when they do not belong together.

No system replaces two files in one step. So before the first, a hidden note is left of what they
will hold in between. If they are ever found to hold just that, the second step never came.
"""

import os
import zlib
from contextlib import suppress
from pathlib import Path
from stat import S_ISREG
from typing import NamedTuple

from terravane.errors import WorldFileError
from terravane.notices import Notice, Remedy, warning
from terravane.saves.files import hidden_beside, write_file
from terravane.saves.paths import explained, sidecar_of
from terravane.wld.container import LARGEST_FILE

_NOTE = ".unfinished"


class Pair(NamedTuple):
    """The bytes of a .wld and its .twld; None for one that is not there."""

    wld: bytes | None = None
    twld: bytes | None = None


def read_pair(path: Path) -> Pair:
    return Pair(read_if_there(path), read_if_there(sidecar_of(path)))


def read_if_there(path: Path) -> bytes | None:
    return read_file(path) if os.path.exists(path) else None


def read_file(path: Path, limit: int = -1) -> bytes:
    try:
        status = path.stat()
        if not S_ISREG(status.st_mode):
            raise WorldFileError(f"{path} is not a file. Give the path of a .wld file.")
        require_within_limit(path.name, status.st_size)
        with path.open("rb") as file:
            return file.read(limit)
    except FileNotFoundError:
        raise WorldFileError(f"{path} does not exist. Give the path of a .wld file.") from None
    except OSError as error:
        raise WorldFileError(f"{path} cannot be read: {explained(error)}") from error


def require_within_limit(name: str, size: int) -> None:
    if size > LARGEST_FILE:
        raise WorldFileError(f"{name} is over the limit of {LARGEST_FILE >> 20:,} MiB.")


def mismatch(path: Path) -> Notice | None:
    """The warning for a world that has been left half replaced."""
    if backup_of_half_replaced(path) is None:
        return None
    return warning(
        "Replacing this world was cut off halfway, so its .wld and its .twld do not belong "
        "together. Do not open it in the game. Both are safe in its newest backup.",
        Remedy("put it right", task="restore", world=str(path), latest=True),
    )


def backup_of_half_replaced(path: Path) -> str | None:
    """The name of the backup from just before, if the world has been left half replaced."""
    halves = _noted_halves(path)
    return halves.get(_fingerprint(read_pair(path))) if halves else None


def note_half(path: Path, half: Pair, backup: Path) -> None:
    # Earlier entries stay, since the world may be in one of those states now.
    halves = {**_noted_halves(path), _fingerprint(half): backup.name}
    lines = "".join(f"{fingerprint} {name}\n" for fingerprint, name in halves.items())
    write_file(hidden_beside(path, _NOTE), os.fsencode(lines), overwrite=True, like=path)


def forget_halves_if_whole(path: Path) -> None:
    with suppress(OSError, WorldFileError):  # A note that fits no longer is harmless.
        if backup_of_half_replaced(path) is None:
            hidden_beside(path, _NOTE).unlink()


def _noted_halves(path: Path) -> dict[str, str]:
    lines = (read_if_there(hidden_beside(path, _NOTE)) or b"").decode("utf-8", "replace")
    return dict(line.partition(" ")[::2] for line in lines.splitlines())


def _fingerprint(pair: Pair) -> str:
    return "+".join("none" if file is None else f"{len(file)}:{zlib.crc32(file)}" for file in pair)
