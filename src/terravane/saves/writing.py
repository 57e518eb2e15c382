"""Writing worlds so that, whatever happens, the file is the old one or the new one, whole."""

import os
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from datetime import datetime
from itertools import count
from pathlib import Path
from stat import S_IMODE, S_IWUSR

from terravane.errors import SaveError
from terravane.saves.folders import cloud_account, writable_folder_for
from terravane.saves.reading import PathLike, full_path, read_file, sidecar_of
from terravane.wld.codec import encode, reads_back_as
from terravane.world.world import World

# The game lists *.wld and rotates *.bak. It leaves these alone.
BACKUP_SUFFIX = ".backup"
_TEMPORARY_SUFFIX = ".part"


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
    origin = world.origin
    is_origin = origin is not None and _same_file(origin.path, path)
    contents = encode(world)
    saved = write_world_file(
        path,
        contents,
        world.mods.sidecar if world.mods else None,
        overwrite=overwrite,
        expected=origin.contents if origin and is_origin else None,
        is_sound=lambda: reads_back_as(contents, world),
    )
    if origin and is_origin:
        origin.contents = contents
    return saved


def write_world_file(
    path: Path,
    contents: bytes,
    sidecar: bytes | None,
    *,
    overwrite: bool,
    expected: bytes | None = None,
    is_sound: Callable[[], bool] = lambda: True,
) -> Saved:
    """Puts a world's bytes at `path`, if that still holds `expected`."""
    sidecar_path = sidecar_of(path)
    if not overwrite:
        refuse_existing(path)
    with as_save_error(path), ExitStack() as stack:
        replacing = os.path.lexists(path) or sidecar_path.exists()
        if replacing:
            stack.enter_context(_locked(path))
        staged = stack.enter_context(_staged(path, contents))
        if not is_sound():
            raise SaveError(f"{path.name} was not written: it would not read back as it should.")
        old = read_file(path) if path.exists() else None
        old_sidecar = read_file(sidecar_path) if sidecar_path.exists() else None
        if expected is not None and old is not None and old != expected:
            raise SaveError(
                f"{path.name} has changed since it was read, so it was left alone. "
                "Close the game or stop the server, then try again."
            )
        backup = _back_up(path, old, old_sidecar) if replacing else None

        # The sidecar goes first: a modded world must never be seen without it.
        if sidecar is not None and sidecar != old_sidecar:
            write_file(sidecar_path, sidecar, overwrite=replacing)
        try:
            _publish(staged, path, overwrite=replacing)
        except OSError:
            if sidecar is not None and old_sidecar is None:
                sidecar_path.unlink()
            elif old_sidecar is not None and sidecar != old_sidecar:
                write_file(sidecar_path, old_sidecar, overwrite=True)
            raise
        if sidecar is None and old_sidecar is not None:
            sidecar_path.unlink()  # The game would lay it over this other world.
    return Saved(path, sidecar_path if sidecar is not None else None, backup)


def write_file(path: Path, contents: bytes, *, overwrite: bool) -> None:
    """Writes any file whole or not at all."""
    with as_save_error(path), _staged(path, contents) as staged:
        _publish(staged, path, overwrite=overwrite)


def refuse_existing(path: Path) -> None:
    for existing in (path, sidecar_of(path)):
        if os.path.lexists(existing):
            raise SaveError(f"{existing} already exists. Choose another name, or add --overwrite.")


@contextmanager
def as_save_error(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise SaveError(
            f"{path} could not be written: {error.strerror or error}. Nothing was changed."
        ) from error


def _same_file(one: Path, other: Path) -> bool:
    try:
        return one.samefile(other)
    except OSError:
        return False


@contextmanager
def _locked(path: Path) -> Iterator[None]:
    from filelock import FileLock, Timeout

    real = path.resolve()
    if not real.parent.is_dir():
        raise SaveError(f"{path} could not be written: its folder does not exist.")
    lock = real.with_name(f".{real.name}.lock")
    try:
        with FileLock(lock, timeout=0):
            try:
                yield
            finally:
                with suppress(OSError):  # Windows cannot while it is held, and does so on release.
                    lock.unlink()
    except Timeout:
        raise SaveError(f"Another Terravane is writing {path.name}. Try again.") from None


@contextmanager
def _staged(path: Path, contents: bytes, like: Path | None = None) -> Iterator[Path]:
    """A hidden file beside `path` that is known to hold `contents`, with its owner and mode.

    `like` names another file to take those from.
    """
    real = path.resolve()  # A server's world is often a link.
    staged = real.with_name(f".terravane-{os.urandom(6).hex()}{_TEMPORARY_SUFFIX}")
    try:
        with staged.open("xb") as file:
            if (like or real).exists():
                _copy_permissions(like or real, staged)
            file.write(contents)
            file.flush()
            os.fsync(file.fileno())
        if staged.read_bytes() != contents:
            raise SaveError(f"{path.name} was not written: the disk returned other bytes.")
        yield staged
    finally:
        staged.unlink(missing_ok=True)


def _copy_permissions(model: Path, file: Path) -> None:
    wanted, present = model.stat(), file.stat()
    if not wanted.st_mode & S_IWUSR:
        raise SaveError(f"{model} is read-only. Make it writable, or write a copy.")
    if (wanted.st_uid, wanted.st_gid) != (present.st_uid, present.st_gid):
        try:
            os.chown(file, wanted.st_uid, wanted.st_gid)
        except PermissionError:
            raise SaveError(
                f"{model} belongs to another user or group, which replacing it would change. "
                "Run this as its owner, or write a copy."
            ) from None
    file.chmod(S_IMODE(wanted.st_mode))


def _publish(staged: Path, path: Path, *, overwrite: bool) -> None:
    real = path.resolve()
    if overwrite:
        staged.replace(real)
    else:
        try:
            os.link(staged, real)  # Unlike a rename, this fails if the name was taken meanwhile.
        except OSError:
            if real.exists():
                raise
            staged.rename(real)  # Memory sticks and some network drives have no links.
    with suppress(OSError):  # Windows cannot open a folder, and has no need to.
        folder = os.open(real.parent, os.O_RDONLY)
        try:
            os.fsync(folder)
        finally:
            os.close(folder)


def backup_stem(path: Path) -> Path:
    """How the path of each of a world's backups begins."""
    # Those of a cloud world are kept among the local worlds, one of which may have the same name.
    account = cloud_account(path)
    path = path.resolve() if path.is_symlink() else path
    return writable_folder_for(path) / (f"{path.name}.cloud-{account}" if account else path.name)


def _back_up(path: Path, contents: bytes | None, sidecar: bytes | None) -> Path:
    stem = Path(f"{backup_stem(path)}.{datetime.now():%Y-%m-%d_%H-%M-%S}")
    names = (Path(f"{stem}{f'_{n}' if n > 1 else ''}{BACKUP_SUFFIX}") for n in count(1))
    backup = next(name for name in names if not (name.exists() or sidecar_of(name).exists()))
    stem.parent.mkdir(parents=True, exist_ok=True)
    for file, kept in ((sidecar_of(backup), sidecar), (backup, contents)):
        if kept is not None:
            with _staged(file, kept, like=path) as staged:
                _publish(staged, file, overwrite=False)
    return backup if contents is not None else sidecar_of(backup)
