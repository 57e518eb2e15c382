"""Names for copies, backups, pictures and pages. Nothing here looks at a disk."""

import os
import re
from collections.abc import Iterable
from itertools import count
from pathlib import Path
from typing import NamedTuple

from terravane.world.world import Summary, World

# The game lists *.wld and rotates *.bak. It leaves these alone.
BACKUP_SUFFIX = ".backup"
# What follows a world's file name in that of a backup: ours, the game's and TEdit's.
OUR_BACKUP = rf"\.\d{{4}}-\d\d-\d\d_\d\d-\d\d-\d\d(_\d+)?{re.escape(BACKUP_SUFFIX)}"
GAME_BACKUP = r"\.bak[2-9]?"
TEDIT_BACKUP = r"(\.[\d_-]+)?\.(?i:TEdit)"
# In bytes. A name can have 255, and a copy's must leave room for its suffix and its backups'.
_LONGEST_STEM = 190


class Copy(NamedTuple):
    world: World  # Under its new name, such as "My World (purified)".
    file_name: str  # Such as "My_World_purified.wld".

    @property
    def sidecar_name(self) -> str:
        return f"{self.file_name.removesuffix('.wld')}.twld"


def name_copy(world: World, suffix: str, number: int = 1, original: str | None = None) -> Copy:
    """The names of a copy, in the game and as a file. `number` tells several apart.

    `original` is the name of the world's file, where it was not read by `load`.
    """
    label = suffix if number == 1 else f"{suffix} {number}"
    original = original or (world.origin.path.name if world.origin else None)
    stem = file_stem(original) if original else stem_of(world)
    return Copy(world.with_header(name=f"{world.name} ({label})"), stem + _copy_ending(label))


def is_named_as_copy(summary: Summary, file_name: str) -> bool:
    """Whether both names end as `name_copy` has them. The game keeps brackets in a file's name."""
    label = re.search(r" \(([^()]+)\)$", summary.name)
    return label is not None and file_name.endswith(_copy_ending(label[1]))


def stem_of(world: World) -> str:
    """The name, without its ending, of a picture or a page of this world."""
    if world.origin:
        return world.origin.output_stem or file_stem(world.origin.path.name)
    return shortened(re.sub(r"\W+", "_", world.name).strip("_")[:80]) or "world"


def file_stem(file_name: str) -> str:
    return shortened(re.sub(r"\.wld(\..*)?$", "", file_name, flags=re.IGNORECASE))


def distinct(stems: Iterable[str]) -> list[str]:
    """The same, with repeats numbered. Case tells nothing apart on Windows and macOS."""
    stems = list(stems)
    wanted, given = {stem.casefold() for stem in stems}, dict[str, str]()
    for stem in stems:
        name = stem
        if name.casefold() in given:
            numbered = (f"{stem}_{number}" for number in count(2))
            name = next(name for name in numbered if name.casefold() not in wanted)
        wanted.add(name.casefold())
        given[name.casefold()] = name
    return list(given.values())


def shortened(name: str) -> str:
    while len(os.fsencode(name)) > _LONGEST_STEM:
        name = name[:-1]
    return name


def without_backup_ending(path: Path) -> Path:
    """The world that a backup beside it belongs to. Any other path is returned as it is."""
    endings = "|".join((OUR_BACKUP, GAME_BACKUP, TEDIT_BACKUP))
    return path.parent / re.sub(rf"(?i)(?<=\.wld)({endings})$", "", path.name)


def _copy_ending(label: str) -> str:
    return f"_{label.replace(' ', '_')}.wld"
