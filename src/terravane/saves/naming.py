"""Names for the files that we make."""

import os
import re
from itertools import count
from pathlib import Path

from terravane.errors import SaveError
from terravane.saves.folders import writable_folder_for
from terravane.saves.reading import sidecar_of
from terravane.saves.writing import as_save_error, write_file
from terravane.world.world import World

# Our pictures and pages name us within this many bytes of their start.
_SIGNED_WITHIN = 400


def stem_of(world: World) -> str:
    """A file name without its ending: that of the world's file, or else its own name made safe."""
    if world.origin:
        return re.sub(r"\.wld(\..*)?$", "", world.origin.path.name, flags=re.IGNORECASE)
    return re.sub(r"\W+", "_", world.name).strip("_")[:80] or "world"


def as_copy(world: World, suffix: str) -> tuple[World, Path]:
    """The world renamed with a suffix, and a free path for it that the game will list."""
    folder = writable_folder_for(world.origin.path) if world.origin else Path.cwd()
    labels = (suffix if number == 1 else f"{suffix} {number}" for number in count(1))
    paths = (
        (label, folder / f"{stem_of(world)}_{label.replace(' ', '_')}.wld") for label in labels
    )
    label, path = next(
        (label, path)
        for label, path in paths
        if not (os.path.lexists(path) or os.path.lexists(sidecar_of(path)))
    )
    return world.with_header(name=f"{world.name} ({label})"), path


def write_output(path: Path, contents: bytes, *, overwrite: bool = False) -> None:
    """Writes a picture or a page. Unasked, it replaces only an earlier one of ours."""
    with as_save_error(path):
        if path.exists() and not overwrite:
            with path.open("rb") as file:
                start = file.read(_SIGNED_WITHIN)
            if start and (b"Terravane" not in start or start[:4] != contents[:4]):
                raise SaveError(f"{path} already exists. Choose another name, or add --overwrite.")
    write_file(path, contents, overwrite=True)
