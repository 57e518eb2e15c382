"""`terravane report`."""

import sys
import webbrowser
from multiprocessing import parent_process
from pathlib import Path
from typing import Any

import click

from terravane.answers.answer import Answer
from terravane.answers.spread import DEFAULT_DAYS
from terravane.cli.command import open_save, world_command
from terravane.cli.options import (
    AREA_HELP,
    BASE,
    GAME,
    JUNGLE,
    LAYOUT,
    RANDOM_SEED,
    RESTARTED,
    OutputPath,
)
from terravane.cli.seeds import on_a_sketch
from terravane.report.build import write_report
from terravane.spread.simulation import MOST_DAYS
from terravane.world.world import World


def report(
    world: World,
    path: Path | None,
    no_spoilers: bool,
    show: bool | None,
    replace: bool,
    since: str | None,
    **options: Any,
) -> Answer:
    options["since"] = None if since is None else open_save(since)
    written = write_report(world, path, spoilers=not no_spoilers, overwrite=replace, **options)
    if show is None:  # A batch runs in workers, and would open a tab for every world.
        show = sys.stdout.isatty() and parent_process() is None
    if show:
        webbrowser.open(written.path.resolve().as_uri())
    return written.answer


command = world_command(
    "report",
    report,
    """Write one interactive page with the world, its future and its Aether.

    The page works offline and can be sent to anyone. `terravane FILE.wld` is short for this.

    \b
    terravane report My_World --protect towns
    terravane report --seed 1.1.1.1395236827
    """,
    [
        click.Option(
            ["-o", "--output", "path"],
            type=OutputPath(".html"),
            help="[default: the world's name, here]",
        ),
        click.Option(
            ["--beside-world"], is_flag=True, help="Write the page in the world's folder, not here."
        ),
        click.Option(
            ["--protect"],
            metavar="AREA",
            multiple=True,
            help=f"Add the leaks into this, and a quarantine plan. {AREA_HELP}",
        ),
        click.Option(
            ["--since"],
            metavar="OLD",
            help="Add what the infection has done since this earlier save or backup.",
        ),
        click.Option(
            ["--days"],
            type=click.IntRange(0, MOST_DAYS),
            default=DEFAULT_DAYS,
            show_default=True,
            help="Days of spread to simulate; 0 for none.",
        ),
        click.Option(
            ["--no-spoilers"],
            is_flag=True,
            help="Leave the underground and the Aether out of the file.",
        ),
        click.Option(
            ["--open/--no-open", "show"],
            default=None,
            help="Open the page in the browser.  [default: when run from a terminal]",
        ),
        BASE,
        JUNGLE,
        RESTARTED,
        LAYOUT,
        GAME,
        RANDOM_SEED,
        click.Option(
            ["--overwrite", "replace"], is_flag=True, help="Replace a file that is not a report."
        ),
    ],
    from_seed=on_a_sketch(report),
)
