"""A world that comes as bytes, not from a folder: files that were dropped on a page."""

import io
from collections.abc import Iterable
from pathlib import Path

from terravane.errors import WorldFileError
from terravane.saves.archives import unzip_world
from terravane.saves.naming import file_stem
from terravane.saves.pairs import require_within_limit
from terravane.saves.reading import about_file
from terravane.wld.codec import decode
from terravane.words import counted
from terravane.world.world import World


def read_given(files: Iterable[tuple[str, bytes]]) -> tuple[str, World]:
    """The file's name and the world, from a .wld with or without its .twld, or from their zip."""
    worlds: list[tuple[str, bytes]] = []
    sidecars: list[tuple[str, bytes]] = []
    for name, contents in files:
        require_within_limit(name, len(contents))
        is_zip = name.lower().endswith(".zip")
        unpacked = unzip_world(io.BytesIO(contents), name) if is_zip else {name: contents}
        if not unpacked:
            raise WorldFileError(f"{name} holds no world. A world's file ends in .wld.")
        for file in unpacked.items():
            (sidecars if ".twld" in Path(file[0].lower()).suffixes else worlds).append(file)
    if not worlds:
        raise WorldFileError(
            "A .twld is only the mods' half of a world. Give it together with the .wld beside it."
        )
    if (most := max(len(worlds), len(sidecars))) > 1:
        raise WorldFileError(
            f"Those are files of {counted(most, 'world')}. Give one .wld, and its .twld if it has "
            "one."
        )
    ((name, wld),) = worlds
    sidecar_name, twld = sidecars[0] if sidecars else (name, None)
    # The game pairs the two by their names alone, and nothing inside them says otherwise.
    if _stem(sidecar_name) != _stem(name):
        raise WorldFileError(f"{sidecar_name} is not the .twld of {name}: their names differ.")
    try:
        return name, decode(wld, twld)
    except WorldFileError as error:
        raise WorldFileError(f"{name}: {about_file(Path(name), error).text}") from None


def _stem(name: str) -> str:
    return file_stem(name.casefold().replace(".twld", ".wld"))
