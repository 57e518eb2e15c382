"""The options that several commands share."""

import os
from pathlib import Path
from typing import Any

import click

from terravane.game.biomes import BIOMES_BY_NAME
from terravane.game.seeds import LARGEST_SEED
from terravane.saves.finding import as_path

AREA_HELP = (
    'A name (spawn, towns, jungle, an NPC, a pylon) or "CORNER to CORNER"; "+30" adds a margin.'
)
SIDE = click.Choice(["left", "right"], case_sensitive=False)


class OutputPath(click.ParamType):  # type: ignore[type-arg]
    """A file to write. It must have its ending, so that a slip cannot replace a world."""

    def __init__(self, ending: str) -> None:
        self.name = f"FILE{ending}"
        self.ending = ending

    def get_metavar(self, param: click.Parameter, ctx: click.Context) -> str:
        return self.name

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Path:
        path = as_path(str(value))
        if os.path.isdir(path) or not path.name:
            self.fail(f"{path} is a folder. Name the file too.", param, ctx)
        if not path.suffix:
            return path.with_suffix(self.ending)
        if path.suffix.lower() != self.ending:
            self.fail(f"The file's name must end in {self.ending}.", param, ctx)
        return path


def what_to_clean(verb: str) -> tuple[click.Option, ...]:
    return (
        click.Option(
            ["--area"],
            metavar="AREA",
            multiple=True,
            callback=lambda _context, _option, areas: areas or None,
            help=f"{verb} only here. {AREA_HELP}",
        ),
        click.Option(
            ["--only"],
            type=click.Choice(list(BIOMES_BY_NAME), case_sensitive=False),
            multiple=True,
            help="Remove only this biome.",
        ),
    )


ROUTE = (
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
)
JSON = click.Option(["--json", "as_json"], is_flag=True, help="Print JSON, and nothing else.")
GAME = click.Option(
    ["--game"],
    metavar="VERSION",
    help="The version that will be played, such as 1.4.6.  [default: the one that saved the world]",
)
LAYOUT = click.Option(
    ["--layout"], type=SIDE, help="Up to 1.4.4: the side that the game takes the dungeon to be on."
)
_START_HELP = "Where the {} stripe starts, at the top of the sky: a Compass reading or a tile's x."
YOUR_V = (
    click.Option(["--hallow"], type=SIDE, help="Which stripe is the Hallow."),
    click.Option(["--left-start"], metavar="COLUMN", help=_START_HELP.format("left")),
    click.Option(["--right-start"], metavar="COLUMN", help=_START_HELP.format("right")),
)
ALLOW_MODDED = click.Option(
    ["--allow-modded"],
    is_flag=True,
    help="Go ahead though the mods' own Hardmode steps are skipped.",
)
RESTARTED = click.Option(
    ["--restarted"],
    is_flag=True,
    help="The game has been restarted since it last created any world.",
)
MAP = click.Option(["--map", "map_path"], type=OutputPath(".png"), help="Draw the answer.")
OVERWRITE = click.Option(
    ["--overwrite"], is_flag=True, help="Replace an existing file. A world is backed up first."
)
RANDOM_SEED = click.Option(
    ["--random-seed"],
    type=click.IntRange(0, LARGEST_SEED),
    metavar="N",
    help="Makes the random choices repeatable.",
)

WRITING_OPTIONS = (
    click.Option(
        ["-o", "--output"], type=OutputPath(".wld"), help="Write here, not to a copy beside it."
    ),
    click.Option(["--in-place"], is_flag=True, help="Change the world itself, after a backup."),
    click.Option(["--dry-run"], is_flag=True, help="Say what would change, and write no world."),
)
SEED_OPTIONS = (
    click.Option(
        ["--seed", "seeds"], metavar="TEXT", multiple=True, help="A seed instead of a world."
    ),
    click.Option(
        ["--size"],
        type=click.Choice(["small", "medium", "large"], case_sensitive=False),
        help="The world's size, for a seed that does not give it.",
    ),
    click.Option(
        ["--made-in"], metavar="VERSION", help="The version that created the seed's world."
    ),
    click.Option(
        ["--literal"],
        is_flag=True,
        help="Take every character as part of the seed, even if it looks like a slip.",
    ),
)
SEED_LIST_OPTIONS = (
    click.Option(
        ["--seed-file"],
        type=click.File("rb"),
        metavar="FILE",
        help='Many seeds: one a line, or a CSV with a "seed" column. "-" is standard input.',
    ),
    click.Option(["--csv", "as_csv"], is_flag=True, help="Print the answers for seeds as CSV."),
)
JUNGLE = click.Option(
    ["--jungle"],
    metavar="EDGES",
    help='With a seed: where the jungle\'s grass begins and ends, as "1200 east to 2700 east".',
)
BASE = click.Option(["--base"], metavar="POSITION", help='Where your base is, such as "300 west".')


def contain_option(help_: str) -> click.Option:
    """Its value is False if it is not given."""
    return click.Option(
        ["--contain"],
        metavar="[WHAT]",
        is_flag=False,
        flag_value="all",
        callback=lambda _context, _option, what: what is not None and (what or "all"),
        help=help_,
    )
