"""Paths, and the files that go with a world's."""

import os
from datetime import datetime
from pathlib import Path

from terravane.errors import WorldFileError

PathLike = str | os.PathLike[str]

_EARLIEST_TIME = 24 * 60 * 60  # In 1970 in every time zone.


def full_path(path: PathLike) -> Path:
    return Path(os.path.expanduser(path))


def real_path(path: Path) -> Path:
    """With its links followed."""
    return Path(os.path.realpath(path))


def sidecar_of(path: Path) -> Path:
    """Where a world's .twld is: `A.twld` for `A.wld`, and `A.twld.bak` for `A.wld.bak`."""
    at = path.name.lower().rfind(".wld")
    start, end = (path.name, "") if at < 0 else (path.name[:at], path.name[at + len(".wld") :])
    beside = path.parent / f"{start}.twld{end}"
    if os.path.islink(path) and os.path.isfile(path) and not os.path.exists(beside):
        return sidecar_of(real_path(path))
    return beside


def last_written(path: Path) -> datetime:
    """Copying can leave a file with a date before 1970, for which Windows has no local time."""
    return datetime.fromtimestamp(max(path.stat().st_mtime, _EARLIEST_TIME))


def entries_of(folder: Path) -> list[Path]:
    """All that is in a folder, sorted; nothing if there is no such folder."""
    if not os.path.isdir(folder):
        return []
    try:
        return sorted(folder.iterdir())
    except OSError as error:
        raise WorldFileError(f"The folder {folder} cannot be read: {explained(error)}") from error


def explained(error: OSError) -> str:
    """The system's reason, to end a sentence with."""
    reason = f"{str(error.strerror or error).rstrip('.')}."
    # Windows tells of a file that is in use as it does of one that is forbidden.
    if os.name == "nt" and isinstance(error, PermissionError):
        return f"{reason} If the game or another program has it open, close that and try again."
    return reason
