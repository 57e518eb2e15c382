"""From --seed and its options to a sketch to answer about."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any, BinaryIO, NoReturn

import click

from terravane.answers.answer import Answer
from terravane.cli.job import Task
from terravane.seeds.sketch import sketch_world
from terravane.world.world import World


def on_a_sketch(task: Task) -> Task:
    """Lets a task that takes a sketch answer for exactly one seed."""

    def from_seed(
        seeds: tuple[str, ...], size: str | None, made_in: str | None, literal: bool, **options: Any
    ) -> Answer:
        if not seeds:
            raise click.UsageError("Give a WORLD, or --seed with a seed copied from the game.")
        if len(seeds) > 1:
            raise click.UsageError("This command takes one --seed at a time.")
        sketch = sketch_world(seeds[0], size, made_in, literal=literal)
        answer = task(sketch, **options)
        return replace(answer, about=answer.about or sketch)

    return from_seed


def on_seeds(task: Task, print_list: Callable[..., NoReturn]) -> Task:
    """The same, for a command that also has the options for lists of seeds."""

    def from_seeds(
        seeds: tuple[str, ...], seed_file: BinaryIO | None, as_csv: bool, **options: Any
    ) -> Answer:
        if seed_file or len(seeds) > 1 or "-" in seeds or (seeds and as_csv):
            print_list(seeds=seeds, seed_file=seed_file, as_csv=as_csv, **options)
        return on_a_sketch(task)(seeds, **options)

    return from_seeds


def on_a_file(task: Task) -> Task:
    """The other half of such a command. A batch can send it to its workers."""
    return partial(_without_a_list, task)


def _without_a_list(
    task: Task, world: World, seed_file: BinaryIO | None, as_csv: bool, **options: Any
) -> Answer:
    if seed_file or as_csv:
        raise click.UsageError("--seed-file and --csv are for seeds. Leave WORLD out.")
    return task(world, **options)
