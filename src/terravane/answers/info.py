"""What a world is, and where its infection lies."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any

from terravane.answers.answer import Answer, Row, Section
from terravane.answers.cells import Cell, Count, Position
from terravane.biomes.dryad import Dryad, dryad
from terravane.biomes.pockets import Pocket, find_pockets, infected_walls
from terravane.game.biomes import Biome
from terravane.game.versions import GameVersion
from terravane.layers.spoilers import Spoils
from terravane.notices import Notice, note
from terravane.words import counted, listed
from terravane.world.world import World

if TYPE_CHECKING:
    from terravane.layers.layer import Layer

_POCKETS_SHOWN = 15
_BLOCKS_NAMED = 2


def answer_info(world: World, *, game: str | GameVersion | None = None) -> Answer:
    version = world.played_in(game)
    report, pockets = dryad(world, game=version), find_pockets(world, game=version)
    walls = 0 if pockets else infected_walls(world)
    stage = "in Hardmode" if world.hardmode else "before Hardmode"
    kind = f"a {world.size_name} {world.difficulty} {world.evil.label} world"
    left = f" Infected blocks lie in {counted(len(pockets), 'place')}." if pockets else ""
    left = " Only infected walls are left." if walls else left

    def layer() -> "Layer":
        from terravane.layers.infection import infection_layer

        return infection_layer(world, pockets)

    return Answer(
        headline=f"{world.name} is {kind}, {stage}. The Dryad says {dryad_says(report)}.{left}",
        sections=[
            pocket_section(world, pockets, "Where the infection is, largest and nearest first"),
            Section("The world", rows=[*_fact_rows(world)]),
        ],
        own_notices=[*_notices(pockets, walls)],
        facts=_facts(world, version, report) | {"pockets": [p.to_json() for p in pockets]},
        about=world,
        rules=version,
        layer=layer,
    )


def dryad_says(report: Dryad) -> str:
    """To follow "The Dryad says"."""
    shares = [f"{report.percent(biome)}% {biome.label}" for biome in Biome if report.sums[biome]]
    return listed(shares) or "that the world is completely pure"


def pocket_section(world: World, pockets: Sequence[Pocket], title: str) -> Section:
    def row(pocket: Pocket) -> Row:
        where = Position(world.layout, pocket.x, pocket.y)
        cells: list[Cell] = [pocket.biome.label, where, Count(pocket.size, "block")]
        unseen = "It spreads, though the Dryad does not count it."
        return Row(
            [*cells, listed(pocket.blocks, most=_BLOCKS_NAMED)],
            details=[] if pocket.dryad_counts_it else [unseen],
            box=pocket.box,
            kind="pocket",
        )

    title = title if pockets else ""
    return Section(
        title,
        rows=[*map(row, pockets)],
        numbered=True,
        most_shown=_POCKETS_SHOWN,
        spoils=Spoils.UNDERGROUND,
    )


def _fact_rows(world: World) -> Iterator[Row]:
    header, layout = world.header, world.layout
    holds = [
        counted(len(getattr(world, field)), noun)
        for field, noun in (("npcs", "town NPC"), ("pylons", "pylon"), ("chests", "chest"))
        if field not in world.unread.records
    ]
    facts: dict[str, Cell] = {
        "Size": f"{world.width:,} x {world.height:,} tiles",
        "Saved by": f"Terraria {world.played_in()}",
        "Created in": f"Terraria {world.made_in or 'before 1.3.4'}",
        "Seed": world.seed or "none stored",
        "Secret seeds": listed(world.secrets),
        "Mods": listed(world.mods.names if world.mods else ()) or "yes" * world.is_modded,
        "Spawn": Position(layout, header["spawn_x"], header["spawn_y"]),
        "Caverns begin": layout.depth(int(layout.rock)),
        "Holds": listed(holds),
        "Spread": "switched off" * world.frozen,
    }
    if header["dungeon_x"] > 0:
        facts["Dungeon"] = Position(layout, header["dungeon_x"], header["dungeon_y"])
    return (Row([name, fact]) for name, fact in facts.items() if fact)


def _notices(pockets: list[Pocket], walls: int) -> Iterator[Notice]:
    if walls:
        yield note(
            f"The Dryad ignores the {counted(walls, 'infected wall')}, and no block can catch "
            "anything from a wall."
        )
    elif pockets:
        yield note("Only blocks count, vines and plants among them. Walls can stay infected.")


def _facts(world: World, game: GameVersion, report: Dryad) -> dict[str, Any]:
    counts = {"chests": "chests", "signs": "signs", "town_npcs": "npcs", "pylons": "pylons"}
    return {
        "name": world.name,
        "format": world.format,
        "game": str(game),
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
        "surface": world.layout.surface,
        "rock": world.layout.rock,
        **{key: world.header[key] for key in ("spawn_x", "spawn_y", "dungeon_x", "dungeon_y")},
        "mods": world.mods and world.mods.names,
        **{
            key: None if field in world.unread.records else len(getattr(world, field))
            for key, field in counts.items()
        },
        **report.to_json(),
    }
