"""Where a world's report goes."""

import os
import tempfile
from pathlib import Path

from terravane.errors import SaveError
from terravane.saves.files import write_output
from terravane.saves.folders import writable_folder_for
from terravane.saves.naming import stem_of
from terravane.world.world import World


def write_page(
    world: World,
    page: bytes,
    path: str | os.PathLike[str] | None,
    *,
    beside_world: bool,
    overwrite: bool,
) -> Path:
    """At `path`, or in the first folder that takes it: this one, the world's, a temporary one."""
    if path is not None:
        write_output(Path(path), page, overwrite=overwrite)
        return Path(path)
    name = f"{stem_of(world)}.html"
    neighbours = [] if beside_world and world.origin else [Path(name)]
    neighbours += [world.origin.path] if world.origin else []
    for neighbour in neighbours:
        path = writable_folder_for(neighbour) / name
        try:
            write_output(path, page, overwrite=overwrite)
        except SaveError as error:
            if not isinstance(error.__cause__, OSError):
                raise
        else:
            return path
    path = Path(tempfile.mkdtemp(prefix="terravane-"), name)
    write_output(path, page)
    return path
