"""`terravane purify`."""

from typing import Any

import click

from terravane.biomes.dryad import dryad
from terravane.biomes.purify import Purification, plan_purify
from terravane.cli.answer import Answer
from terravane.cli.command import world_command
from terravane.cli.options import AREA_HELP, game_option
from terravane.cli.tallies import change_data, change_lines
from terravane.cli.words import counted
from terravane.game.biomes import Biome
from terravane.world.world import World

_ONLY = click.Choice([*(biome.value for biome in Biome), "evil"], case_sensitive=False)


@click.option(
    "--area", "areas", metavar="AREA", multiple=True, help=f"Purify only here. {AREA_HELP}"
)
@click.option("--only", type=_ONLY, multiple=True, help="Remove only this biome.")
@game_option
def purify(world: World, areas: tuple[str, ...], only: tuple[str, ...], game: str | None) -> Answer:
    """Remove infection, and nothing else.

    \b
    terravane purify My_World --only corruption --area jungle
    """
    plan = plan_purify(world, area=areas or None, only=only)
    report = dryad(plan.world, game=game)
    changed = plan.changes.count
    what = f"{counted(changed, 'tile')} purified" if changed else "There is nothing to purify"
    headline = f"{what}. The Dryad then says {report}."
    warnings = _warnings(plan)

    def picture() -> Any:
        from terravane.render.infection import draw_purification

        return draw_purification(plan.world, headline, plan.changes)

    exact = (
        f"The counts are exact; the Dryad's are by the rules of Terraria {world.played_in(game)}."
    )
    data = {
        "name": world.name,
        "changes": change_data(plan.changes),
        "dryad": report.percentages,
        "wiped_out": plan.wiped_out,
        "warnings": warnings,
    }
    lines = [headline, *warnings, *change_lines(plan.changes), "", exact]
    return Answer(lines, data, picture, plan.world if changed else None)


def _warnings(plan: Purification) -> list[str]:
    needs = {Biome.HALLOW: "Souls of Light and the Hallow Pylon need it"}
    return [
        f"Warning: this removes the last of the {biome.label}. "
        f"{needs.get(biome, 'Souls of Night and its boss need an evil biome')}; "
        "--area or --only can keep some."
        for biome in plan.wiped_out
    ]


command = world_command(purify, draws=True, writes="purified")
