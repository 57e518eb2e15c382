"""`terravane aether find`, for a world's file."""

from typing import Any, BinaryIO

import click

from terravane.answers.aether.find import answer_aether_find
from terravane.answers.answer import Answer
from terravane.cli.command import world_command
from terravane.cli.seeds import on_a_sketch
from terravane.world.world import World


def find(world: World, hint: int | None, seed_file: BinaryIO | None, as_csv: bool) -> Answer:
    if seed_file or as_csv:
        raise click.UsageError("--seed-file and --csv are for seeds. Leave WORLD out.")
    return answer_aether_find(world, hint=hint)


def find_from_seeds(
    seeds: tuple[str, ...], seed_file: BinaryIO | None, as_csv: bool, **options: Any
) -> Answer:
    if seed_file or len(seeds) > 1 or "-" in seeds or (seeds and as_csv):
        from terravane.cli.commands.aether.seed_list import print_seed_list

        print_seed_list(seeds, seed_file, as_csv, **options)
    return on_a_sketch(answer_aether_find)(seeds, **options)


command = world_command(
    "find",
    find,
    """Where the Aether is, from a world's file or from its seed alone.

    \b
    terravane aether find My_World --hint 2
    terravane aether find --seed 1.1.2.436095035
    terravane aether find --seed-file seeds.txt --size small --made-in 1.4.5 --csv
    """,
    [
        click.Option(
            ["--hint"],
            type=click.IntRange(1, 3),
            metavar="1|2|3",
            help="Give away only the side (1), a stretch of 400 feet (2), or the column (3).",
        ),
        click.Option(
            ["--seed-file"],
            type=click.File("rb"),
            metavar="FILE",
            help='Many seeds: one a line, or a CSV with a "seed" column. "-" is standard input.',
        ),
        click.Option(["--csv", "as_csv"], is_flag=True, help="Print the answers for seeds as CSV."),
    ],
    draws=True,
    from_seed=find_from_seeds,
)
