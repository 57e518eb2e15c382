"""`terravane forecast`."""

import click

from terravane.answers.forecast import answer_forecast
from terravane.cli.command import world_command
from terravane.cli.options import GAME, LAYOUT, RESTARTED, YOUR_V
from terravane.cli.seeds import on_a_sketch

command = world_command(
    "forecast",
    answer_forecast,
    """Say where the Hallow and the evil will land, and what is at risk.

    In a world that is already in Hardmode, say where they did.

    \b
    terravane forecast My_World --map forecast.png
    terravane forecast --seed 1.1.1.1395236827
    """,
    [
        click.Option(
            ["--at"],
            metavar="POSITION",
            multiple=True,
            help='Ask about one spot: "1240 west, 310 deep", or a tile.',
        ),
        RESTARTED,
        *YOUR_V,
        LAYOUT,
        GAME,
    ],
    draws=True,
    from_seed=on_a_sketch(answer_forecast),
)
