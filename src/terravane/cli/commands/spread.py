"""`terravane spread`."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from multiprocessing import parent_process
from typing import Any

import click

from terravane.answers.answer import Answer
from terravane.answers.spread import DEFAULT_DAYS, answer_spread
from terravane.cli.command import world_command
from terravane.cli.options import ALLOW_MODDED, GAME, LAYOUT, RANDOM_SEED
from terravane.game.units import MINUTES_PER_DAY
from terravane.spread.simulation import MOST_DAYS, MOST_RUNS
from terravane.world.world import World


def spread(world: World, days: int, runs: int, **options: Any) -> Answer:
    with _progress(days * runs) as tick:
        return answer_spread(world, days, runs=runs, progress=tick, **options)


@contextmanager
def _progress(total: int) -> Iterator[Callable[[], None] | None]:
    if not sys.stderr.isatty() or parent_process():  # A batch has a bar of its own.
        yield None
        return
    from rich.console import Console
    from rich.progress import Progress

    with Progress(console=Console(stderr=True), transient=True) as bar:
        task = bar.add_task("Spreading", total=total)
        yield lambda: bar.advance(task)


command = world_command(
    "spread",
    spread,
    """Simulate the spread, and say when it reaches what.

    \b
    terravane spread My_World --days 100 --runs 10 --map spread.png
    """,
    [
        click.Option(
            ["--days"],
            type=click.IntRange(1, MOST_DAYS),
            default=DEFAULT_DAYS,
            metavar="N",
            help=f"In-game days, of {MINUTES_PER_DAY} minutes each.  [default: {DEFAULT_DAYS}]",
        ),
        click.Option(
            ["--runs"],
            type=click.IntRange(1, MOST_RUNS),
            default=1,
            metavar="N",
            help="Simulate this often, and give ranges.  [default: 1]",
        ),
        click.Option(
            ["--hardmode"], is_flag=True, help="Start with a V, in a world that has had none."
        ),
        click.Option(
            ["--write"], is_flag=True, help="Write the world that the first run ends with."
        ),
        ALLOW_MODDED,
        LAYOUT,
        GAME,
        RANDOM_SEED,
    ],
    draws=True,
    writes=True,
    only_with="write",
)
