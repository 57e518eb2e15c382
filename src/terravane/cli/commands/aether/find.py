"""`terravane aether find`, for a world's file."""

from dataclasses import asdict
from typing import TYPE_CHECKING, Any, BinaryIO

import click

from terravane.aether.finding.directions import directions_to, hint_at
from terravane.aether.finding.find import Aether, find_aether
from terravane.aether.finding.sites import FIRST_WITH_AETHER
from terravane.cli.answer import Answer
from terravane.cli.command import world_command
from terravane.cli.commands.aether.from_seed import find_from_seeds
from terravane.cli.commands.aether.wording import (
    KEEP_DRY,
    center_data,
    direction_lines,
    hint_data,
    hint_words,
)
from terravane.cli.terminal import table
from terravane.game.biomes import SHIMMER_NEEDED
from terravane.words import counted, listed
from terravane.world.world import World

if TYPE_CHECKING:
    from terravane.layers.layer import Layer

_POOLS_LISTED = 8


def find(world: World, hint: int | None, seed_file: BinaryIO | None, as_csv: bool) -> Answer:
    if seed_file or as_csv:
        raise click.UsageError("--seed-file and --csv are for seeds. Leave WORLD out.")
    aether = find_aether(world)
    if hint:
        return _hint(world, aether, hint)

    def picture() -> "Layer":
        from terravane.layers.aether import found_layer

        return found_layer(world, aether)

    lines, data = _found(world, aether, aether.center) if aether.center else _none(world, aether)
    data["other_pools"] = [
        center_data(world.layout, pool.center)
        | {"tiles": pool.tiles, "aether_shaped": pool.aether_shaped}
        for pool in aether.other_pools
    ]
    return Answer(lines + _other_pools(world, aether), data, picture)


def _found(
    world: World, aether: Aether, center: tuple[int, int]
) -> tuple[list[str], dict[str, Any]]:
    layout, site = world.layout, aether.site
    way = directions_to(world, *center)
    drained = aether.shimmer < SHIMMER_NEEDED
    trees = [f"{number} {name.removesuffix(' Tree')}" for name, number in aether.gem_trees.items()]
    zone = f"zone {aether.zone}" if aether.zone else "outside the game's zones"
    origin = f"; the seed's candidate {site.attempt + 1}, {site.variant}" if site else ""
    facts = [
        ["Shimmer", counted(aether.shimmer, "tile")],
        ["Biome", _biome_words(aether)],
        ["Gem trees", listed(trees) or "none left"],
        ["Site", zone + origin],
    ]
    lines = [
        f"The Aether is at {layout.position(*center)}{', drained' if drained else ''}. "
        f"This is exact{'' if site else ' to a tile'}.",
        "",
        *direction_lines(layout, center, way),
        f"  {KEEP_DRY}",
        "",
        *table(facts),
    ]
    if drained:
        lines += ["", "`terravane aether add --refill` restores the pool."]
    return lines, center_data(layout, center) | {
        "found": True,
        "side": way.side,
        "zone": aether.zone,
        "candidate": site and site.attempt + 1,
        "variant": site and site.variant,
        "shimmer": aether.shimmer,
        "drained": drained,
        "counts_as_biome": aether.counts_as_biome,
        "gem_trees": aether.gem_trees,
        "directions": asdict(way),
    }


def _biome_words(aether: Aether) -> str:
    if not aether.at_biome_depth:
        return "a player there is not in the Aether: it is too shallow or too deep"
    verdict = "is" if aether.counts_as_biome else "is not"
    return (
        f"a player there {verdict} in the Aether "
        f"({aether.shimmer_in_view:,} open tiles of shimmer in reach, {SHIMMER_NEEDED} needed)"
    )


def _none(world: World, aether: Aether) -> tuple[list[str], dict[str, Any]]:
    step = "`terravane aether add` builds one"
    if world.format < FIRST_WITH_AETHER.format:
        step += ", once the world has been opened and saved in the current game"
    lines = ["This world has no Aether.", "", str(aether.reason), f"{step}."]
    return lines, center_data(world.layout, None) | {"found": False, "reason": aether.reason}


def _other_pools(world: World, aether: Aether) -> list[str]:
    pools = aether.other_pools
    if not pools:
        return []
    rows = [
        [
            counted(pool.tiles, "tile"),
            world.layout.position(*pool.center),
            "shaped like an Aether's pool" if pool.aether_shaped else "",
        ]
        for pool in pools[:_POOLS_LISTED]
    ]
    more = len(pools) - len(rows)
    lines = ["", f"Other shimmer: {counted(len(pools), 'pool')}", *table(rows, right=[0])]
    return lines + ([f"  and {more:,} smaller, which --json lists"] if more else [])


def _hint(world: World, aether: Aether, degree: int) -> Answer:
    if aether.center is None:
        return Answer(*_none(world, aether))
    hint = hint_at(world.layout, aether.center[0], degree)

    def picture() -> "Layer":
        from terravane.layers.aether import hint_layer

        return hint_layer(world, [("The Aether is somewhere in here", hint)])

    further = (
        f"--hint {degree + 1} tells more." if degree < 3 else "Leave --hint out for the depth."
    )
    lines = [f"The Aether is {hint_words(world.layout, hint)}. This is certain.", further, KEEP_DRY]
    return Answer(lines, hint_data(hint) | {"found": True}, picture)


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
