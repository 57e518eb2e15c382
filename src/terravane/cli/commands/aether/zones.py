"""`terravane aether zones`."""

from terravane.answers.aether.zones import answer_aether_zones
from terravane.cli.command import world_command
from terravane.cli.seeds import on_a_sketch

command = world_command(
    "zones",
    answer_aether_zones,
    """Where the game could have put the Aether.

    \b
    terravane aether zones My_World --map zones.png
    """,
    [],
    draws=True,
    from_seed=on_a_sketch(answer_aether_zones),
)
