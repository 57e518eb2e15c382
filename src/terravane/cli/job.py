"""One command with its options, run on one world."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from terravane.answers.answer import Answer
from terravane.cli.delivery import Delivery, Result
from terravane.cli.failures import without_python_warnings
from terravane.cores import beside
from terravane.errors import RefusedError
from terravane.game.preloading import preload_tables
from terravane.notices import ASK, Notice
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
            ready = beside(self._get_ready)  # Decoding leaves Python free for that long.
            world = open_world(source)
            ready()
            if world.origin:
                world.origin.output_stem = output_stem
            try:
                answer = self.task(world, **self.options)
            except RefusedError as refusal:
                refusal.notice = _completed(refusal.notice, world)
                raise
            notices = [_completed(notice, world) for notice in answer.own_notices]
            return self.delivery.deliver(replace(answer, about=world, own_notices=notices))

    def _get_ready(self) -> None:
        self.delivery.import_ahead()
        preload_tables()


def _completed(notice: Notice, world: World) -> Notice:
    """With the save from before the fight that a remedy asks for, if there is such a backup."""
    if all(("before", ASK) not in remedy.options for remedy in notice.remedies):
        return notice
    from terravane.saves.backups import with_backup_offered  # Slow to import.

    return with_backup_offered(notice, world)


def open_world(source: Path | None) -> World:
    """The world in a file, or for None the demo."""
    if source is None:
        from terravane.demo.build import demo_world

        return demo_world()
    return load(source)
