"""For the few tasks whose form does not map straight onto their function."""

from itertools import count
from typing import Any

from terravane.answers.answer import Answer
from terravane.app.hosting import Progress
from terravane.areas.parsing import Areas
from terravane.errors import InputError
from terravane.world.world import World

_NO_AREA = "Add a place to protect, or draw one on the map."


def spread(
    world: World, progress: Progress, days: int = 0, runs: int = 1, **options: Any
) -> Answer:
    from terravane.answers.spread import answer_spread

    played = count(1)

    def tick() -> None:
        progress(next(played) / (days * runs), "Spreading")

    return answer_spread(world, days, runs=runs, progress=tick, **options)


def changes(world: World, old: World, contain: str = "", **options: Any) -> Answer:
    from terravane.answers.changes import answer_changes

    return answer_changes(old, world, contain=contain or False, **options)


def leaks(world: World, protect: Areas = (), **options: Any) -> Answer:
    from terravane.answers.leaks import answer_leaks

    if not protect:
        raise InputError(_NO_AREA)
    return answer_leaks(world, protect, **options)


def quarantine(world: World, protect: Areas = (), contain: str = "", **options: Any) -> Answer:
    from terravane.answers.quarantine import answer_quarantine

    if not (protect or contain):
        raise InputError(_NO_AREA)
    return answer_quarantine(world, protect or None, contain=contain or False, **options)
