"""`terravane spray`."""

from terravane.answers.spray import answer_spray
from terravane.cli.command import world_command
from terravane.cli.options import GAME, ROUTE

command = world_command(
    "spray",
    answer_spray,
    """Plan a Clentaminator route to 0%: where to dig, and where to spray.

    \b
    terravane spray My_World
    terravane spray My_World --only evil --area jungle
    terravane spray My_World --keep "Hallow Pylon" --keep mushroom
    """,
    [*ROUTE, GAME],
    draws=True,
)
