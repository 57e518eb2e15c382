"""Where an edit goes: to a copy, to a path, or in place."""

from contextlib import suppress
from dataclasses import dataclass
from itertools import count
from pathlib import Path

from terravane.edits.plan import Plan
from terravane.errors import InputError, RefusedError
from terravane.notices import Remedy
from terravane.saves.files import NameTakenError, as_save_error
from terravane.saves.folders import cloud_account, writable_folder_for
from terravane.saves.naming import name_copy
from terravane.saves.paths import PathLike, full_path
from terravane.saves.writing import Saved, is_taken, refuse_existing, save
from terravane.world.world import World


@dataclass(frozen=True)
class SavedPlan(Saved):
    name: str  # As the game lists it.
    is_copy: bool
    in_cloud: bool


def save_plan(
    plan: Plan, output: PathLike | None = None, *, in_place: bool = False, overwrite: bool = False
) -> SavedPlan | None:
    """Writes a plan's world, unless it changes nothing.

    By default that is a copy under a new name, where the game will list it. `output` names another
    file, which is replaced only with `overwrite`. `in_place` replaces the world's own. Whatever is
    replaced is backed up first.
    """
    if plan.changes_nothing:
        return None
    path = destination(plan, output, in_place=in_place, overwrite=overwrite)
    return save_edited(plan.after, plan.suffix, path, overwrite=in_place or overwrite)


def save_edited(world: World, suffix: str, path: Path | None, *, overwrite: bool) -> SavedPlan:
    """Writes a world to `path`, or without one as a copy that bears `suffix`."""
    if path is None:
        world, saved = _save_copy(world, suffix)
    else:
        saved = save(world, path, overwrite=overwrite)
    in_cloud = cloud_account(saved.path) is not None
    return SavedPlan(saved.path, saved.sidecar, saved.backup, world.name, path is None, in_cloud)


def destination(
    plan: Plan, output: PathLike | None = None, *, in_place: bool = False, overwrite: bool = False
) -> Path | None:
    """Where `save_plan` would write, or None for a copy. It refuses what that would refuse."""
    origin = plan.apply().origin
    if in_place and output:
        raise InputError("A world is written either in place or to another file, not both.")
    if in_place:
        if origin is None:
            raise RefusedError(
                "This world has no file to change.", Remedy("write a copy", in_place=None)
            )
        return origin.path
    if output and not overwrite:
        refuse_existing(full_path(output))
    return full_path(output) if output else None


def _save_copy(world: World, suffix: str) -> tuple[World, Saved]:
    folder = writable_folder_for(world.origin.path) if world.origin else Path.cwd()
    with as_save_error(folder):
        folder.mkdir(parents=True, exist_ok=True)
    numbers = count(1)
    while True:
        copy = name_copy(world, suffix, next(numbers))
        if not is_taken(path := folder / copy.file_name):
            with suppress(NameTakenError):  # By another edit, in the meantime.
                return copy.world, save(copy.world, path)
