"""Reading a world, and its sidecar, from disk."""

import os
from dataclasses import replace
from pathlib import Path

from terravane.errors import WorldFileError
from terravane.saves.folders import in_mods_folder
from terravane.wld.codec import decode, decode_summary
from terravane.wld.container import LARGEST_FILE
from terravane.world.world import Origin, Summary, World

PathLike = str | os.PathLike[str]


def load(path: PathLike) -> World:
    """Reads a `.wld` file, with the `.twld` beside it if there is one."""
    path = full_path(path)
    contents = read_file(path)
    sidecar = read_file(sidecar_of(path)) if sidecar_of(path).is_file() else None
    try:
        world = decode(contents)
        if sidecar is not None:
            from terravane.wld.sidecar import with_sidecar

            world = with_sidecar(world, sidecar)
    except WorldFileError as error:
        raise WorldFileError(f"{path.name}: {_cause(path, error)}") from None
    return replace(world, origin=Origin(path.absolute(), contents, in_mods_folder(path)))


def full_path(path: PathLike) -> Path:
    return Path(os.path.expanduser(path))  # noqa: PTH111 (Path's own raises on "~typo")


def read_summary(path: Path) -> Summary:
    """A world's header, without the cost of its tiles."""
    return decode_summary(lambda limit: read_file(path, limit))


def sidecar_of(path: Path) -> Path:
    """Where a world's .twld is: `A.twld` for `A.wld`, and `A.twld.bak` for `A.wld.bak`."""
    at = path.name.lower().rfind(".wld")
    start, end = (path.name, "") if at < 0 else (path.name[:at], path.name[at + len(".wld") :])
    beside = path.parent / f"{start}.twld{end}"
    if path.is_symlink() and path.is_file() and not beside.exists():
        return sidecar_of(path.resolve())
    return beside


def read_file(path: Path, limit: int = -1) -> bytes:
    try:
        if not path.is_file():
            problem = "is not a file" if path.exists() else "does not exist"
            raise WorldFileError(f"{path} {problem}. Give the path of a .wld file.")
        if path.stat().st_size > LARGEST_FILE:
            raise WorldFileError(f"{path.name} is over the limit of {LARGEST_FILE >> 20:,} MiB.")
        with path.open("rb") as file:
            return file.read(limit)
    except OSError as error:
        raise WorldFileError(f"{path} cannot be read: {error.strerror}.") from error


def _cause(path: Path, error: WorldFileError) -> str:
    # A player file is encrypted, so only its name can give it away.
    if path.suffix.lower() in (".plr", ".tplr"):
        return "This is a player, not a world. Give a .wld from the Worlds folder."
    return str(error)
