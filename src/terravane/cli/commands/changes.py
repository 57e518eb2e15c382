"""`terravane changes`."""

from typing import Any

import click

from terravane.answers.changes import answer_changes
from terravane.cli.command import open_save
from terravane.cli.delivery import Delivery, finish
from terravane.cli.options import AREA_HELP, GAME, JSON, MAP, OVERWRITE, ROUTE, contain_option

_OPTIONS = [
    click.Option(
        ["--limit"],
        type=click.IntRange(0),
        metavar="N",
        help="Exit with status 3 if more than N blocks are newly infected.",
    ),
    click.Option(
        ["--protect"],
        metavar="AREA",
        multiple=True,
        help=f"Say what is left of the barrier that `quarantine OLD` plans for this. {AREA_HELP}",
    ),
    contain_option("The same for the barrier that holds this in."),
    click.Option(["--bombs"], is_flag=True, help="That barrier was planned for Bombs."),
    click.Option(
        ["--spray"],
        is_flag=True,
        help="Say what is left of the route of `spray OLD`, with the next four options.",
    ),
    *ROUTE,
    GAME,
    MAP,
    OVERWRITE,
    JSON,
]


@click.command("changes", params=_OPTIONS)
@click.argument("old")
@click.argument("new")
def command(old: str, new: str, as_json: bool, **options: Any) -> None:
    """Say what the infection did between two saves of a world.

    Either save can be a backup.

    \b
    terravane changes My_World.wld.bak My_World --map changes.png
    terravane changes Monday.wld My_World --protect jungle
    """
    delivery = Delivery.take_from(options, writes=False)
    finish(delivery.deliver(answer_changes(open_save(old), open_save(new), **options)), as_json)
