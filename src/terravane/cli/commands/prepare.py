"""`terravane prepare`."""

from terravane.answers.prepare import answer_prepare
from terravane.cli.command import world_command
from terravane.cli.options import GAME, LAYOUT, RANDOM_SEED, RESTARTED

command = world_command(
    "prepare",
    answer_prepare,
    """Say what to move and what to dig before the Wall of Flesh.

    \b
    terravane prepare My_World --map prepare.png
    """,
    [RESTARTED, LAYOUT, GAME, RANDOM_SEED],
    draws=True,
)
