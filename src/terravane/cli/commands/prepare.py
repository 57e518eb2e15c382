"""`terravane prepare`."""

from terravane.answers.prepare import answer_prepare
from terravane.cli.command import world_command
from terravane.cli.options import BASE, GAME, LAYOUT, RANDOM_SEED, RESTARTED

command = world_command(
    "prepare",
    answer_prepare,
    """Say what to move and what to dig before the Wall of Flesh.

    \b
    terravane prepare My_World --map prepare.png
    terravane prepare My_World --base "300 west"
    """,
    [BASE, RESTARTED, LAYOUT, GAME, RANDOM_SEED],
    draws=True,
)
