"""Writing worlds so that, whatever happens, the file is the old one or the new one, whole."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass
from pathlib import Path

from terravane.errors import SaveError
from terravane.saves.backups import backed_up
from terravane.saves.files import (
    already_exists,
    as_save_error,
    before_writing,
    locked,
    publish,
    staged,
    write_file,
)
from terravane.saves.pairs import (
    Pair,
    forget_halves_if_whole,
    note_half,
    read_if_there,
    read_pair,
)
from terravane.saves.paths import PathLike, full_path, sidecar_of
from terravane.wld.codec import encode
from terravane.world.world import World


@dataclass(frozen=True)
class Saved:
    path: Path
    sidecar: Path | None
    backup: Path | None  # Of the file that was replaced.


def save(world: World, path: PathLike, *, overwrite: bool = False) -> Saved:
    """Writes a world, and its `.twld` if it has one.

    With `overwrite`, a file that is already there is first copied to a dated backup. The file that
    the world was loaded from is replaced only if nothing else has changed it since.
    """
    path = full_path(path)
    origin = world.origin if world.origin and _same_file(world.origin.path, path) else None
    contents, sidecar = encode(world), world.mods.sidecar if world.mods else None
    expected = origin.contents if origin else None
    saved = write_world_file(path, contents, sidecar, overwrite=overwrite, expected=expected)
    if origin:
        origin.contents = contents
    return saved


def write_world_file(
    path: Path, wld: bytes, twld: bytes | None, *, overwrite: bool, expected: bytes | None = None
) -> Saved:
    """Puts a world's bytes at `path`, if that still holds `expected`."""
    before_writing.get()(path)
    # One new file appears in a single step, which two writers cannot both take.
    lock = locked(path) if overwrite or twld is not None else nullcontext()
    with as_save_error(path), lock:
        if not overwrite:
            refuse_existing(path)
        with staged(path, wld) as temporary:
            old = read_pair(path) if overwrite else Pair()
            if expected is not None and old.wld not in (None, expected):
                raise SaveError(
                    f"{path.name} has changed since it was read, so it was left alone. "
                    "Close the game or stop the server, then try again."
                )
            with backed_up(path, old) as backup, _sidecar_first(path, old, Pair(wld, twld), backup):
                publish(temporary, path, overwrite=old.wld is not None)
    return Saved(path, None if twld is None else sidecar_of(path), backup)


def is_taken(path: Path) -> bool:
    return any(map(os.path.lexists, (path, sidecar_of(path))))


def refuse_existing(path: Path) -> None:
    if is_taken(path):
        raise already_exists(path if os.path.lexists(path) else sidecar_of(path))


@contextmanager
def _sidecar_first(path: Path, old: Pair, new: Pair, backup: Path | None) -> Iterator[None]:
    """Changes the .twld for the .wld that follows, and changes it back if that does not."""
    if new.twld != old.twld and backup and old.wld not in (None, new.wld):
        note_half(path, Pair(old.wld, new.twld), backup)
    sidecar = sidecar_of(path)
    try:
        _change(sidecar, old.twld, new.twld)
        try:
            yield
        except BaseException as error:
            # Ctrl-C can also come just after the .wld has taken its place.
            if isinstance(error, Exception) or read_if_there(path) != new.wld:
                _change(sidecar, new.twld, old.twld)
            raise
    finally:
        forget_halves_if_whole(path)


def _change(path: Path, present: bytes | None, wanted: bytes | None) -> None:
    if wanted == present:
        return
    if wanted is None:
        path.unlink()  # The game would lay a .twld over whatever world has its name.
    else:
        write_file(path, wanted, overwrite=present is not None)


def _same_file(one: Path, other: Path) -> bool:
    try:
        return one.samefile(other)
    except OSError:
        return False
