"""`terravane seeds`."""

from inspect import cleandoc
from typing import Any

import click

from terravane.cli.options import JSON, RANDOM_SEED, RESTARTED
from terravane.cli.seed_search import print_search
from terravane.seeds.search.run import MOST_SEEDS, USUAL_COUNT
from terravane.seeds.search.wish import CHOICES, USUAL_SIZE, USUALLY_SURE, USUALLY_SURE_OF_A_HIT


def _choice(keyword: str, help: str, **more: Any) -> click.Option:
    """The library reads the value, so that it takes "left" for "west" and lists with commas."""
    metavar = "|".join(CHOICES[keyword])
    return click.Option([f"--{keyword.replace('_', '-')}"], metavar=metavar, help=help, **more)


def _crossing(keyword: str, what: str) -> click.Option:
    return _choice(keyword, f"1.4.4: a biome that {what}.", multiple=True)


command = click.Command(
    "seeds",
    callback=print_search,
    help=cleandoc(
        """Find seeds with a kind V, a near Aether, or whatever else you wish for.

        Conditions combine. Seeds appear as they are found, and Ctrl-C stops the search.

        \b
        terravane seeds --size small --game 1.4.4 --evil-misses jungle --aether-above "300 deep"
        terravane seeds --jungle-risk 10 --ores tungsten,platinum
        """
    ),
    params=[
        _choice("size", "Of the world.", default=USUAL_SIZE, show_default=True),
        click.Option(
            ["--game"],
            metavar="VERSION",
            help="The version that will create the world, or tModLoader.  [default: the newest]",
        ),
        _choice("difficulty", "To put in the seeds.", default="classic", show_default=True),
        _crossing("evil_misses", "the evil stripe must miss"),
        _crossing("evil_hits", "the evil stripe must hit"),
        _crossing("hallow_misses", "the Hallow must miss"),
        _crossing("hallow_hits", "the Hallow must hit"),
        _choice("hallow", "Up to 1.4.4: the Hallow's side."),
        click.Option(
            ["--from-spawn"],
            metavar="FEET",
            help="Up to 1.4.4: how far from the spawn both stripes must land.",
        ),
        click.Option(
            ["--sure"],
            metavar="PERCENT",
            help="The least chance that each of those six conditions must have.  "
            f"[default: {USUALLY_SURE}, and {USUALLY_SURE_OF_A_HIT} for a hit]",
        ),
        RESTARTED,
        click.Option(
            ["--jungle-risk"],
            metavar="PERCENT",
            help="The most that the evil's chance of hitting the jungle may be, in 1.4.5 too.",
        ),
        _choice("aether", "The Aether's side."),
        click.Option(["--aether-above"], metavar="DEPTH", help='Such as "300 deep".'),
        click.Option(["--aether-below"], metavar="DEPTH", help='Such as "600 deep".'),
        _choice("dungeon", "The dungeon's side."),
        _choice("evil", "The evil that chance would pick."),
        click.Option(
            ["--ores"], metavar="ORE,...", multiple=True, help='Such as "tin,lead,platinum".'
        ),
        click.Option(
            ["--count"],
            type=click.IntRange(1, MOST_SEEDS),
            metavar="N",
            default=USUAL_COUNT,
            show_default=True,
            help="How many seeds to find.",
        ),
        click.Option(
            ["--keep-going"],
            is_flag=True,
            help="Search on when the first few seconds have found nothing.",
        ),
        RANDOM_SEED,
        JSON,
    ],
)
