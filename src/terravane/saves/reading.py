"""Reading a world, and its sidecar, from disk."""

from dataclasses import replace
from pathlib import Path

from terravane.errors import GO_BACK, WorldFileError
from terravane.notices import Notice, Remedy, warning
from terravane.saves.folders import in_mods_folder
from terravane.saves.naming import without_backup_ending
from terravane.saves.pairs import mismatch, read_file, read_if_there
from terravane.saves.paths import PathLike, full_path, sidecar_of
from terravane.wld.codec import decode, decode_summary
from terravane.world.world import Origin, Summary, World


def load(path: PathLike) -> World:
    """Reads a `.wld` file, with the `.twld` beside it if there is one."""
    path = full_path(path)
    contents = read_file(path)
    sidecar = read_if_there(sidecar_of(path))
    try:
        if problem := mismatch(path):
            raise WorldFileError(problem.text, *problem.remedies)
        world = decode(contents, sidecar)
    except WorldFileError as error:
        problem = about_file(path, error)
        raise WorldFileError(f"{path.name}: {problem.text}", *problem.remedies) from None
    return replace(world, origin=Origin(path.absolute(), contents, in_mods_folder(path)))


def read_summary(path: Path) -> Summary:
    """A world's header, without the cost of its tiles."""
    return decode_summary(lambda limit: read_file(path, limit))


def about_file(path: Path, error: WorldFileError) -> Notice:
    """What is wrong with some bytes, given the file that they came from."""
    # A player file is encrypted, so only its name can give it away.
    if path.suffix.lower() in (".plr", ".tplr"):
        return warning("This is a player, not a world. Give a .wld from the Worlds folder.")
    go_back = Remedy(GO_BACK.purpose, task=GO_BACK.task, world=str(without_backup_ending(path)))
    remedies = (go_back if remedy == GO_BACK else remedy for remedy in error.notice.remedies)
    return warning(error.notice.text, *remedies)
