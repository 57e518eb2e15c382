"""One command with its options, run on one world."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from terravane.answers.answer import Answer
from terravane.cli.delivery import Delivery, Result
from terravane.cli.failures import without_python_warnings
from terravane.saves.reading import load
from terravane.world.world import World

Task = Callable[..., Answer]


@dataclass(frozen=True)
class Job:
    task: Task
    options: dict[str, Any]
    delivery: Delivery

    def __call__(self, source: Path | None, output_stem: str | None = None) -> Result:
        with without_python_warnings():  # A spawned worker has none of the command's settings.
            world = open_world(source)
            if world.origin:
                world.origin.output_stem = output_stem
            return self.delivery.deliver(replace(self.task(world, **self.options), about=world))


def open_world(source: Path | None) -> World:
    """The world in a file, or for None the demo."""
    if source is None:
        from terravane.demo.build import demo_world

        return demo_world()
    return load(source)
