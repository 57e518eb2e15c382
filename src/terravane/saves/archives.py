"""A world and its .twld in a zip."""

import io
import warnings
import zlib
from collections.abc import Mapping
from pathlib import Path, PureWindowsPath
from typing import IO

from terravane.errors import WorldFileError
from terravane.saves.pairs import require_within_limit
from terravane.words import counted

_ENDINGS = (".wld", ".twld")


def unzip_world(source: Path | IO[bytes], name: str, limit: int = -1) -> dict[str, bytes]:
    """The .wld and the .twld that the zip called `name` holds, by their names without folders.

    Of each, the first `limit` bytes are read, or for -1 all of them.
    """
    from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile

    files = {}
    try:
        # Newer Pythons only warn of entries that overlap.
        with (
            warnings.catch_warnings(action="error", category=UserWarning),
            ZipFile(source) as archive,
        ):
            members = [
                (path, member)
                for member in archive.infolist()
                if (path := PureWindowsPath(member.filename)).suffix.lower() in _ENDINGS
                and not path.name.startswith("._")  # What macOS adds for every file.
            ]
            most = max(sum(p.suffix.lower() == end for p, _ in members) for end in _ENDINGS)
            if most > 1:
                raise WorldFileError(
                    f"{name} holds {counted(most, 'world')}. Unzip it, and pick one."
                )
            for path, member in members:
                require_within_limit(name, member.file_size)
                # Python unpacks the other kinds without any bound, and fails in ways of their own.
                if member.compress_type not in (ZIP_STORED, ZIP_DEFLATED):
                    raise WorldFileError(f"{name} is not an ordinary zip. Unzip it yourself.")
                with archive.open(member) as file:
                    files[path.name] = file.read(member.file_size + 1 if limit < 0 else limit)
    except (BadZipFile, zlib.error, EOFError, OSError, RuntimeError, ValueError, Warning) as error:
        raise WorldFileError(f"{name} is damaged, and cannot be unpacked.") from error
    return files


def zipped(files: Mapping[str, bytes]) -> bytes:
    from zipfile import ZIP_DEFLATED, ZipFile

    with ZipFile(packed := io.BytesIO(), "w", ZIP_DEFLATED, compresslevel=1) as archive:
        for name, contents in files.items():
            archive.writestr(name, contents)
    return packed.getvalue()
