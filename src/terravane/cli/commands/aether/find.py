"""`terravane aether find`."""

from functools import partial
from typing import Any, NoReturn

import click

from terravane.answers.aether.find import answer_aether_find
from terravane.cli.command import world_command
from terravane.cli.options import SEED_LIST_OPTIONS
from terravane.cli.seeds import on_a_file, on_seeds


def _list_seeds(hint: int | None, **options: Any) -> NoReturn:
    from terravane.answers.aether.seed_list import COLUMNS, seed_rows, tell_seed_rows
    from terravane.cli.seed_lists import print_seed_list

    tell = partial(tell_seed_rows, hint=hint)
    print_seed_list(COLUMNS, seed_rows, tell, hint=hint, **options)


command = world_command(
    "find",
    on_a_file(answer_aether_find),
    """Where the Aether is, from a world's file or from its seed alone.

    \b
    terravane aether find My_World --hint 2
    terravane aether find --seed 1.1.2.436095035
    terravane aether find --seed-file seeds.txt --size small --made-in 1.4.5 --csv
    """,
    [
        click.Option(
            ["--hint"],
            type=click.IntRange(1, 3),
            metavar="1|2|3",
            help="Give away only the side (1), a stretch of 400 feet (2), or the column (3).",
        ),
        *SEED_LIST_OPTIONS,
    ],
    draws=True,
    from_seed=on_seeds(answer_aether_find, _list_seeds),
)
