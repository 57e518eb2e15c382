"""Writing one file, whole or not at all."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from pathlib import Path
from stat import S_IMODE, S_IWUSR

from terravane.errors import SaveError
from terravane.notices import Remedy
from terravane.saves.naming import shortened
from terravane.saves.paths import explained, real_path

# Is told of each world, picture or page before any of it is written. A batch's worker waits here.
before_writing: ContextVar[Callable[[Path], None]] = ContextVar(
    "before_writing", default=lambda _: None
)

_TEMPORARY_SUFFIX = ".part"
# Our pictures and pages name us within this many bytes of their start.
_SIGNED_WITHIN = 400


class NameTakenError(SaveError):
    """A file has that name, or another Terravane is giving it to one."""


def already_exists(path: Path) -> NameTakenError:
    return NameTakenError(
        f"{path} already exists. Choose another name.", Remedy("replace it", overwrite=True)
    )


def write_output(path: Path, contents: bytes, *, overwrite: bool = False) -> None:
    """Writes a picture or a page. Unasked, it replaces only an earlier one of ours."""
    before_writing.get()(path)
    with as_save_error(path):
        if path.exists() and not overwrite:
            with path.open("rb") as file:
                start = file.read(_SIGNED_WITHIN)
            if start and (b"Terravane" not in start or start[:4] != contents[:4]):
                raise already_exists(path)
        write_file(path, contents, overwrite=True)


def write_file(path: Path, contents: bytes, *, overwrite: bool, like: Path | None = None) -> None:
    with staged(path, contents, like) as file:
        publish(file, path, overwrite=overwrite)


@contextmanager
def as_save_error(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise SaveError(
            f"{path} could not be written: {explained(error)} Nothing was changed."
        ) from error


def hidden_beside(path: Path, ending: str) -> Path:
    """A file of our own about this one, the same by whichever link that is reached."""
    real = real_path(path)
    return real.parent / f".{shortened(real.name)}{ending}"


@contextmanager
def locked(path: Path) -> Iterator[None]:
    from filelock import FileLock, Timeout

    lock = hidden_beside(path, ".lock")
    if not lock.parent.is_dir():
        raise SaveError(f"{path} could not be written: its folder does not exist.")
    try:
        with FileLock(lock, timeout=0):
            try:
                yield
            finally:
                with suppress(OSError):  # Windows cannot while it is held, and does so on release.
                    lock.unlink()
    except Timeout:
        raise NameTakenError(f"Another Terravane is writing {path.name}. Try again.") from None


@contextmanager
def staged(path: Path, contents: bytes, like: Path | None = None) -> Iterator[Path]:
    """A hidden file beside `path` that is known to hold `contents`, with its owner and mode.

    `like` names another file to take those from.
    """
    real = real_path(path)  # A server's world is often a link.
    temporary = real.with_name(f".terravane-{os.urandom(6).hex()}{_TEMPORARY_SUFFIX}")
    try:
        with temporary.open("xb") as file:
            if (like or real).exists():
                _copy_permissions(like or real, temporary)
            file.write(contents)
            file.flush()
            os.fsync(file.fileno())
        if temporary.read_bytes() != contents:
            raise SaveError(f"{path.name} was not written: the disk returned other bytes.")
        yield temporary
    finally:
        with suppress(OSError):  # A virus scanner may hold it. That must not undo a good save.
            temporary.unlink()


def publish(temporary: Path, path: Path, *, overwrite: bool) -> None:
    """Gives a staged file its name, in one step."""
    real = real_path(path)
    if overwrite:
        temporary.replace(real)
    else:
        try:
            os.link(temporary, real)  # Unlike a rename, this fails if the name was taken meanwhile.
        except OSError:
            if os.path.lexists(real):
                raise already_exists(path) from None
            temporary.rename(real)  # Memory sticks and some network drives have no links.
    with suppress(OSError):  # Windows cannot open a folder, and has no need to.
        folder = os.open(real.parent, os.O_RDONLY)
        try:
            os.fsync(folder)
        finally:
            os.close(folder)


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
