"""`terravane spray`."""

import click

from terravane.answers.spray import answer_spray
from terravane.cli.command import world_command
from terravane.cli.options import GAME, what_to_clean

command = world_command(
    "spray",
    answer_spray,
    """Plan a Clentaminator route to 0%: where to dig, and where to spray.

    \b
    terravane spray My_World
    terravane spray My_World --only evil --area jungle
    terravane spray My_World --keep "Hallow Pylon" --keep mushroom
    """,
    [
        *what_to_clean("Spray"),
        click.Option(
            ["--keep"],
            metavar="AREA",
            multiple=True,
            help="Let no shot touch this, and keep its pylons working.",
        ),
        click.Option(
            ["--terraformer"], is_flag=True, help="Plan for the Terraformer, which shoots further."
        ),
        GAME,
    ],
    draws=True,
)
