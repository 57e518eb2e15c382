"""Turns a task into a command, with all the behaviour that commands share."""

import os
from collections.abc import Sequence
from inspect import cleandoc
from pathlib import Path
from typing import Any

import click

from terravane.cli import options as shared
from terravane.cli.delivery import Delivery, finish
from terravane.cli.job import Job, Task, open_world
from terravane.errors import WorldFileError
from terravane.saves.finding import DEMO, as_path, is_our_copy, locate
from terravane.saves.paths import real_path
from terravane.world.world import World


def world_command(
    name: str,
    task: Task,
    description: str,
    options: Sequence[click.Option] = (),
    *,
    draws: bool = False,
    writes: bool = False,
    only_with: str = "",
    from_seed: Task | None = None,
) -> click.Command:
    """A command that calls `task` with each world and with `options`.

    `draws` adds --map, and `writes` the options for writing a world.
    `only_with` names the flag without which it writes nothing; -o and --in-place imply that.
    `from_seed` adds --seed. It is called with the seed's options in place of the world.
    """

    def run(worlds: tuple[str, ...], as_json: bool, **given: Any) -> None:
        delivery = Delivery.take_from(given, writes)
        if only_with and (delivery.output or delivery.in_place):
            given[only_with] = True
        seed = {o.name: given.pop(o.name) for o in shared.SEED_OPTIONS if from_seed and o.name}
        if seed.get("seeds") and _are_seeds(*seed["seeds"], *worlds):
            seed["seeds"], worlds = (*seed["seeds"], *worlds), ()
        if worlds and any(seed.values()):
            raise click.UsageError(
                "Give either a WORLD, or --seed with --size and --made-in. "
                "A seed with spaces needs quotes."
            )
        # A copy may well be the world that is being played, so a question takes it like any other.
        edits = writes and (not only_with or given[only_with])
        sources, copies = _sources(worlds, without_copies=edits)
        job = Job(task, given, delivery)
        if from_seed and not worlds:
            finish(delivery.deliver(from_seed(**seed, **given)), as_json)
        elif len(sources) == 1 and not (sources[0] and os.path.isdir(as_path(worlds[0]))):
            finish(job(sources[0]), as_json)
        else:
            from terravane.cli.batch import run_batch  # Slow to import, and most runs are no batch.

            run_batch(job, sources, copies, as_json)

    metavar = "[WORLD]..." if from_seed else "WORLD..."
    parameters = [
        click.Argument(["worlds"], metavar=metavar, nargs=-1, required=not from_seed),
        *options,
        *(shared.SEED_OPTIONS if from_seed else ()),
        *(shared.WRITING_OPTIONS if writes else ()),
        *([shared.MAP] if draws else ()),
        *([shared.OVERWRITE] if draws or writes else ()),
        shared.JSON,
    ]
    return click.Command(name, params=parameters, callback=run, help=cleandoc(description))


def _are_seeds(*typed: str) -> bool:
    from terravane.seeds.reading import is_plainly_a_seed  # Slow to import.

    return all(map(is_plainly_a_seed, typed))


def open_save(typed: str) -> World:
    """The one world, or backup of a world, that an argument stands for."""
    from terravane.saves.backups import load_save

    source, *others = _files(typed, alone=True)
    if others:
        raise WorldFileError(f"{typed} stands for {1 + len(others):,} worlds. Name one of them.")
    return load_save(source) if source else open_world(None)


def _sources(worlds: tuple[str, ...], without_copies: bool) -> tuple[list[Path | None], list[Path]]:
    """The files that the arguments stand for, and the copies of ours left out of their folders."""
    sources: list[Path | None] = []
    copies: list[Path] = []
    for typed in worlds:
        found = _files(typed, alone=len(worlds) == 1)
        sifted = without_copies and os.path.isdir(as_path(typed))
        ours = [path for path in found if path and sifted and is_our_copy(path)]
        sources += [path for path in found if path not in ours]
        copies += ours
    if copies and not sources:
        raise WorldFileError(
            f"That folder holds only Terravane's own copies. To take one, name it: {copies[0]}"
        )
    named = {real_path(path) for path in sources if path} if copies else set()
    return sources, [copy for copy in copies if real_path(copy) not in named]


def _files(typed: str, alone: bool) -> Sequence[Path | None]:
    """What one argument stands for. None is the demo."""
    try:
        return [None] if typed == DEMO else locate(typed)
    except WorldFileError as error:
        if typed.lower() == DEMO:
            return [None]
        if alone and not _are_seeds(typed):
            raise
        if as_path(typed).suffix.lower() == ".wld":
            return [as_path(typed)]  # It gets its row in the batch, with the error.
        # Going on could act on half of a name or of an option.
        hint = "A seed goes after --seed." if alone else "Anything with spaces needs quotes."
        raise WorldFileError(f"{error.notice.text} {hint}", *error.notice.remedies) from None
