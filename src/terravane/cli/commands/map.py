"""`terravane map`."""

from pathlib import Path

import click

from terravane.answers.answer import Answer
from terravane.answers.map import tell_map
from terravane.cli.command import world_command
from terravane.cli.options import AREA_HELP, OutputPath
from terravane.render.png import png_bytes
from terravane.render.terrain import draw_map
from terravane.saves.files import write_output
from terravane.saves.naming import stem_of
from terravane.world.world import World


def map_(
    world: World, path: Path | None, areas: tuple[str, ...], scale: float | None, replace: bool
) -> Answer:
    image = draw_map(world, areas or None, scale=scale)
    path = path or Path(f"{stem_of(world)}.png")
    write_output(path, png_bytes(image), overwrite=replace)
    return tell_map(world, path, *image.size)


command = world_command(
    "map",
    map_,
    """Draw the world in the game's map colours.

    \b
    terravane map My_World --area spawn+100 --scale 4
    """,
    [
        click.Option(
            ["-o", "--output", "--map", "path"],
            type=OutputPath(".png"),
            help="[default: the world's name, here]",
        ),
        click.Option(
            ["--area", "--crop", "areas"],
            metavar="AREA",
            multiple=True,
            help=f"Draw only this. {AREA_HELP}",
        ),
        click.Option(
            ["--scale"],
            type=float,
            help="Pixels per tile, such as 4 or 0.5.  [default: 1, or less to fit 4,200 pixels]",
        ),
        click.Option(
            ["--overwrite", "replace"],
            is_flag=True,
            help="Replace a file that is not one of our pictures.",
        ),
    ],
)
