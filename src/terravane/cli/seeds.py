"""From --seed and its options to a sketch to answer about."""

from dataclasses import replace
from typing import Any

import click

from terravane.answers.answer import Answer
from terravane.cli.job import Task
from terravane.seeds.sketch import sketch_world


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
