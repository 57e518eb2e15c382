"""`terravane forecast`."""

from typing import Any, NoReturn

import click

from terravane.answers.forecast import answer_forecast
from terravane.cli.command import world_command
from terravane.cli.options import BASE, GAME, JUNGLE, LAYOUT, RESTARTED, SEED_LIST_OPTIONS, YOUR_V
from terravane.cli.seeds import on_a_file, on_seeds

_FOR_ONE_SEED = "at", "base", "jungle", "left_start", "right_start", "hallow"


def _list_seeds(**options: Any) -> NoReturn:
    from terravane.answers.forecast_list import COLUMNS, forecast_rows, tell_forecast_rows
    from terravane.cli.seed_lists import print_seed_list

    if given := [name.replace("_", "-") for name in _FOR_ONE_SEED if options.pop(name)]:
        raise click.UsageError(f"--{given[0]} is for one seed. Give a single --seed, and no --csv.")
    print_seed_list(COLUMNS, forecast_rows, tell_forecast_rows, **options)


command = world_command(
    "forecast",
    on_a_file(answer_forecast),
    """Say where the Hallow and the evil will land, and what is at risk.

    In a world that is already in Hardmode, say where they did.

    \b
    terravane forecast My_World --map forecast.png
    terravane forecast --seed 1.1.1.1395236827 --base "300 west" --map seed.png
    terravane forecast --seed-file seeds.txt --csv
    """,
    [
        click.Option(
            ["--at"],
            metavar="POSITION",
            multiple=True,
            help='Ask about one spot: "1240 west, 310 deep", or a tile.',
        ),
        BASE,
        JUNGLE,
        RESTARTED,
        *YOUR_V,
        LAYOUT,
        GAME,
        *SEED_LIST_OPTIONS,
    ],
    draws=True,
    from_seed=on_seeds(answer_forecast, _list_seeds),
)
