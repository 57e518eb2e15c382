"""`terravane info`."""

from terravane.answers.info import answer_info
from terravane.cli.command import world_command
from terravane.cli.options import GAME

command = world_command(
    "info",
    answer_info,
    """Give a world's facts, the Dryad's figures, and where the infection is.

    \b
    terravane info My_World --map pockets.png
    """,
    [GAME],
    draws=True,
)
