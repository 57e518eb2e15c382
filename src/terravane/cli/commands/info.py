"""`terravane info`."""

from typing import Any

from terravane.biomes.dryad import dryad
from terravane.biomes.pockets import Pocket, find_pockets
from terravane.cli.answer import Answer
from terravane.cli.command import world_command
from terravane.cli.options import GAME
from terravane.cli.terminal import table
from terravane.words import counted, listed
from terravane.world.world import World

_MOST_POCKETS = 25


def info(world: World, game: str | None) -> Answer:
    header, layout = world.header, world.layout
    report = dryad(world, game=game)
    pockets = find_pockets(world, game=game, most=5000)
    says = f"{report} ({report.mood})"
    facts = {
        "Size": f"{world.width:,} x {world.height:,} tiles",
        "Saved by": f"Terraria {world.played_in()} (format {world.format})",
        "Created in": f"Terraria {world.made_in or 'before 1.3.4'}",
        "Seed": world.seed or "none stored",
        "Secret seeds": listed(world.secrets),
        "Mods": world.mods and (listed(world.mods.names) or "yes"),
        "Spawn": layout.position(header["spawn_x"], header["spawn_y"]),
        "Dungeon": header["dungeon_x"] > 0
        and layout.position(header["dungeon_x"], header["dungeon_y"]),
        "Layers": f"Underground from row {layout.surface:.0f}, Caverns from row {layout.rock:.0f}",
        "Holds": f"{counted(len(world.npcs), 'town NPC')}, {counted(len(world.pylons), 'pylon')}, "
        f"{counted(len(world.chests), 'chest')}, {counted(len(world.signs), 'sign')}",
        "Spread": world.frozen and "switched off",
        "The Dryad": f"{says}; exact, by the rules of Terraria {world.played_in(game)}",
    }
    stage = "in Hardmode" if world.hardmode else "before Hardmode"
    lines = [
        f"{world.name}: a {world.size_name} {world.difficulty} {world.evil.label} world, "
        f"{stage}. {report}.",
        "",
        *table([[name, str(fact)] for name, fact in facts.items() if fact]),
        *_pocket_lines(world, pockets),
    ]

    def picture() -> Any:
        from terravane.layers.infection import infection_layer

        return infection_layer(world, pockets)

    data = {
        "name": world.name,
        "format": world.format,
        "game": str(world.played_in(game)),
        "made_in": world.made_in and str(world.made_in),
        "width": world.width,
        "height": world.height,
        "size": world.size_name,
        "difficulty": world.difficulty,
        "seed": world.seed,
        "secret_seeds": world.secrets,
        "evil": world.evil,
        "hardmode": world.hardmode,
        "frozen": world.frozen,
        "surface": layout.surface,
        "rock": layout.rock,
        **{key: header[key] for key in ("spawn_x", "spawn_y", "dungeon_x", "dungeon_y")},
        "mods": world.mods and world.mods.names,
        "chests": len(world.chests),
        "signs": len(world.signs),
        "town_npcs": len(world.npcs),
        "pylons": len(world.pylons),
        "dryad": report.percentages,
        "dryad_counts": {b.value: n for b, n in report.sums.items()} | {"total": report.total},
        "pockets": [vars(p) | {"size": p.size, "box": p.box._asdict()} for p in pockets],
    }
    return Answer(lines, data, picture)


def _pocket_lines(world: World, pockets: list[Pocket]) -> list[str]:
    if not pockets:
        return []
    rows = [
        [
            f"{number}.",
            world.layout.position(pocket.x, pocket.y),
            counted(pocket.size, "tile"),
            listed(list(pocket.blocks)[:3])
            + ("" if pocket.dryad_counts_it else " (it spreads, but the Dryad does not count it)"),
        ]
        for number, pocket in enumerate(pockets[:_MOST_POCKETS], 1)
    ]
    biomes = listed(dict.fromkeys(pocket.biome.label for pocket in pockets))
    lines = [
        "",
        f"The last of the {biomes}, nearest to the spawn first:",
        *table(rows, right=[0, 2]),
    ]
    if more := len(pockets[_MOST_POCKETS:]):
        lines.append(f"  and {more:,} more, which --json lists and --map circles.")
    return [*lines, "Walls do not count, and never infect blocks."]


command = world_command(
    "info",
    info,
    """Give a world's facts, the Dryad's figures, and its last infected tiles.

    \b
    terravane info My_World --map pockets.png
    """,
    [GAME],
    draws=True,
)
