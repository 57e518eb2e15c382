"""`terravane hardmode`."""

from typing import Any

import click

from terravane.answers.changes import change_sections
from terravane.cli.answer import Answer
from terravane.cli.command import world_command
from terravane.cli.options import AREA_HELP, GAME, LAYOUT, RANDOM_SEED, SIDE
from terravane.cli.text import section_lines
from terravane.game.biomes import Biome
from terravane.hardmode.plan import HardmodePlan, PlaceOutcome, plan_hardmode
from terravane.hardmode.scenarios import Strike
from terravane.hardmode.verdict import DRUNK_NOTE
from terravane.words import counted, listed
from terravane.world.world import World

_START_HELP = "Where the {} stripe starts, at the top of the sky: a Compass reading or a tile's x."


def hardmode(world: World, **options: Any) -> Answer:
    plan = plan_hardmode(world, **options)
    headline = _headline(plan)

    def picture() -> Any:
        from terravane.layers.hardmode import hardmode_layer

        return hardmode_layer(plan)

    lines = [
        headline,
        *_stripe_lines(plan),
        "",
        *_place_lines(plan),
        *(line for s in change_sections(plan.changes) for line in ("", *section_lines(s))),
        "",
        *_notes(plan),
    ]
    return Answer(
        lines, _data(plan), picture, plan.world, cautions=_cautions(plan), suffix="hardmode"
    )


def _headline(plan: HardmodePlan) -> str:
    layout = plan.world.layout
    tiles = counted(plan.changes.count, "tile")
    if plan.strike is not Strike.V:
        what = (
            "its Hallow takes one end of the underground"
            if plan.areas
            else "only cave walls are added"
        )
        return f"This world's secret seed gives it no V: {what}. {tiles} change."
    landed = [
        f"the {biome.label} at {layout.compass(sum(span) // 2)}"
        for biome, span in plan.on_the_ground.items()
        if span
    ]
    harms = [
        f"{verb} {counted(number, noun)}"
        for verb, number, noun in (
            ("evicts", sum(len(outcome.evicted) for outcome in plan.places), "NPC"),
            ("stops", sum(outcome.pylon_stopped for outcome in plan.places), "pylon"),
        )
        if number
    ]
    harm = f" It {listed(harms)}." if harms else ""
    return f"The V puts {listed(landed) or 'nothing on the ground'}. {tiles} change.{harm}"


def _stripe_lines(plan: HardmodePlan) -> list[str]:
    layout = plan.world.layout
    lines = (
        []
        if plan.before.hardmode
        else ["The ancient spirits of light and dark have been released."]
    )
    for stripe in plan.stripes:
        span = plan.on_the_ground[stripe.biome]
        ground = (
            f"covers the ground from {layout.compass(span[0])} to {layout.compass(span[1])}"
            if span
            else "misses the ground"
        )
        lines.append(
            f"  {stripe.biome.label}: {stripe.width} tiles wide, starts at "
            f"{layout.compass(stripe.start_x)} (tile {stripe.start_x}), {ground}."
        )
    lines.append(f"  {counted(plan.patches, 'patch', 'patches')} of biome wall in caves.")
    return lines


def _place_lines(plan: HardmodePlan) -> list[str]:
    layout = plan.world.layout
    lines = [
        f"{o.place.name}, at {layout.position(o.place.x, o.place.y)}: " + "; ".join(_harms(o))
        for o in plan.places
        if _harms(o)
    ] or ["No town or pylon is hit, and no home is lost."]
    lines += [
        f"Not avoided: {name} ({counted(tiles, 'tile')})." for name, tiles in plan.conflicts.items()
    ]
    missed = [area.name for area in plan.avoided if area.name not in plan.conflicts]
    for verb, names in (("Avoided", missed), ("Spared", [area.name for area in plan.spared])):
        if names:
            lines.append(f"{verb}: {'; '.join(names)}.")
    if plan.spared and any(o.evicted or o.pylon_stopped for o in plan.places if not o.hit_by):
        lines.append(
            "Homes and pylons feel what is near, too: spare a wider margin, as in towns+90."
        )
    return lines


def _harms(outcome: PlaceOutcome) -> list[str]:
    harms = [f"hit by the {biome.label}" for biome in outcome.hit_by]
    if outcome.evicted:
        harms.append(f"too much evil for the {listed(npc.kind for npc in outcome.evicted)} to stay")
    return [*harms, "stops working"] if outcome.pylon_stopped else harms


def _notes(plan: HardmodePlan) -> list[str]:
    notes = [
        f"By the rules of Terraria {plan.game}, with --random-seed {plan.random_seed}. "
        "The counts are exact."
    ]
    if plan.choice.follows_seed:
        notes.append("The sides and starts are the seed's. In the game, too, the wander is chance.")
    elif not plan.choice.could_be_rolled:
        notes.append("The game could not have rolled these starts.")
    elif plan.choice.other_layout:
        notes.append(
            "This is not the seed's V but one of the other layout, which the game gives after "
            "creating a world with its dungeon on the other side. --layout forbids that."
        )
    if plan.limited_by_format:
        notes.append(
            "The file is older than that game, so blocks that it cannot hold were left out."
        )
    if plan.world.flag("drunk") and plan.areas.keys() - {Biome.HALLOW}:
        notes.append(f"{DRUNK_NOTE} --evil chooses.")
    return notes


def _cautions(plan: HardmodePlan) -> list[str]:
    if plan.before.hardmode:
        return []
    cautions = [
        "The Wall of Flesh can still be fought for its loot, and makes no second V. "
        'But the world will never award the achievement "It\'s Hard!".'
    ]
    if plan.world.flag("dual_dungeons_seed"):
        cautions.append("Nor will that fight open the dungeons' unbreakable walls.")
    return cautions


def _data(plan: HardmodePlan) -> dict[str, Any]:
    return {
        "name": plan.before.name,
        "game": str(plan.game),
        "random_seed": plan.random_seed,
        "strike": plan.strike,
        "follows_seed": plan.choice.follows_seed,
        "could_be_rolled": plan.choice.could_be_rolled,
        "stripes": [
            {
                "biome": s.biome,
                "side": s.side,
                "start_x": s.start_x,
                "width": s.width,
                "ground_x": plan.on_the_ground[s.biome],
            }
            for s in plan.stripes
        ],
        "patches": plan.patches,
        "conflicts": plan.conflicts,
        "changes": plan.changes.to_json(),
        "places": [
            {
                **o.place.facts,
                "hit_by": o.hit_by,
                "evicted": [npc.kind for npc in o.evicted],
                "pylon_stopped": o.pylon_stopped,
            }
            for o in plan.places
        ],
    }


command = world_command(
    "hardmode",
    hardmode,
    """Start Hardmode, as the game would or as you choose.

    \b
    terravane hardmode My_World
    terravane hardmode My_World --avoid towns --avoid jungle --dry-run --map v.png
    """,
    [
        click.Option(["--hallow"], type=SIDE, help="Which stripe is the Hallow."),
        click.Option(["--left-start"], metavar="COLUMN", help=_START_HELP.format("left")),
        click.Option(["--right-start"], metavar="COLUMN", help=_START_HELP.format("right")),
        click.Option(
            ["--evil"],
            type=click.Choice(["corruption", "crimson"], case_sensitive=False),
            help="[default: the world's own]",
        ),
        click.Option(
            ["--only"],
            type=click.Choice(["hallow", "evil"], case_sensitive=False),
            help="Run one stripe.",
        ),
        click.Option(
            ["--avoid"],
            metavar="AREA",
            multiple=True,
            help=f"Pick a V that the game could roll and that misses this. {AREA_HELP}",
        ),
        click.Option(
            ["--least-harmful"],
            is_flag=True,
            help="If no V misses it all, take the one that touches least.",
        ),
        click.Option(
            ["--spare"], metavar="AREA", multiple=True, help="Run the V, but leave this as it is."
        ),
        click.Option(
            ["--again"], is_flag=True, help="Place a V in a world that is already in Hardmode."
        ),
        click.Option(
            ["--allow-modded"],
            is_flag=True,
            help="Go ahead though the mods' own Hardmode steps are skipped.",
        ),
        LAYOUT,
        GAME,
        RANDOM_SEED,
    ],
    draws=True,
    writes=True,
)
