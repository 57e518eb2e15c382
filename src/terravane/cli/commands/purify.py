"""`terravane purify`."""

from typing import Any

import click

from terravane.answers.changes import change_sections
from terravane.biomes.dryad import dryad
from terravane.cli.answer import Answer
from terravane.cli.command import world_command
from terravane.cli.options import AREA_HELP, GAME
from terravane.cli.text import section_lines
from terravane.edits.purify import PurifyPlan, plan_purify
from terravane.game.biomes import BIOMES_BY_NAME, Biome
from terravane.game.ids import Block, Wall
from terravane.words import counted, listed
from terravane.world.world import World

_ONLY = click.Choice(list(BIOMES_BY_NAME), case_sensitive=False)


def purify(world: World, areas: tuple[str, ...], only: tuple[str, ...], game: str | None) -> Answer:
    plan = plan_purify(world, area=areas or None, only=only)
    report = dryad(plan.world, game=game)
    changed = plan.changes.count
    what = (
        f"Purifying changes {counted(changed, 'tile')}" if changed else "There is nothing to purify"
    )
    headline = f"{what}. The Dryad then says {report}."
    warnings = _warnings(plan)

    def picture() -> Any:
        from terravane.layers.infection import purify_layer

        return purify_layer(world, plan.world, plan.changes)

    exact = (
        f"The counts are exact; the Dryad's are by the rules of Terraria {world.played_in(game)}."
    )
    data = {
        "name": world.name,
        "changes": plan.changes.to_json(),
        "dryad": report.percentages,
        "wiped_out": plan.wiped_out,
        "uprooted": {Block.name(block): tiles for block, tiles in plan.uprooted.items()},
        "warnings": warnings,
    }
    lines = [
        headline,
        *warnings,
        *(line for s in change_sections(plan.changes) for line in ("", *section_lines(s))),
        "",
        *_side_effects(plan),
        exact,
    ]
    return Answer(lines, data, picture, plan.world if changed else None, suffix="purified")


def _side_effects(plan: PurifyPlan) -> list[str]:
    notes = []
    if plan.uprooted:
        lost = listed(f"{tiles:,} {Block.name(block)}" for block, tiles in plan.uprooted.items())
        notes.append(f"Gone too, since Deathweed and its like cannot grow on pure ground: {lost}.")
    if any(new == Wall.STONE for _, new in plan.changes.walls):
        notes.append(
            "As with the Clentaminator before 1.4.5, infected stone walls become Stone Wall, "
            "in front of which no enemies spawn."
        )
    return notes


def _warnings(plan: PurifyPlan) -> list[str]:
    needs = {Biome.HALLOW: "Souls of Light and the Hallow Pylon need it"}
    return [
        f"Warning: this removes the last of the {biome.label}. "
        f"{needs.get(biome, 'Souls of Night and its boss need an evil biome')}; "
        "--area or --only can keep some."
        for biome in plan.wiped_out
    ]


command = world_command(
    "purify",
    purify,
    """Remove infection: its blocks, its walls and what grows on them.

    \b
    terravane purify My_World --only corruption --area jungle
    """,
    [
        click.Option(
            ["--area", "areas"],
            metavar="AREA",
            multiple=True,
            help=f"Purify only here. {AREA_HELP}",
        ),
        click.Option(["--only"], type=_ONLY, multiple=True, help="Remove only this biome."),
        GAME,
    ],
    draws=True,
    writes=True,
)
