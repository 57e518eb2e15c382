"""`terravane quarantine`."""

from typing import Any

import click

from terravane.cli.answer import Answer
from terravane.cli.command import world_command
from terravane.cli.commands.leaks import judged_by, leak_data
from terravane.cli.options import AREA_HELP, GAME
from terravane.cli.terminal import table
from terravane.defence.barriers.digging import DigStep
from terravane.defence.barriers.plan import (
    DEFAULT_LINING,
    Leg,
    QuarantinePlan,
    plan_quarantine,
    require_buildable,
)
from terravane.game.ids import Block
from terravane.game.units import Layout, percent
from terravane.words import counted, listed
from terravane.world.area import Box
from terravane.world.world import World

_MOST_STEPS = 120
_NAMED_BLOCKS = 5
_LININGS = {
    "west": "line the west side",
    "east": "line the east side",
    "ceiling": "line the ceiling",
    "floor": "line the floor",
    "all": "wall up all three",
}


def quarantine(
    world: World, protect: tuple[str, ...], contain: str | None, build: bool, **options: Any
) -> Answer:
    if bool(protect) == (contain is not None):
        raise click.UsageError("Give either --protect AREA or --contain.")
    if build:
        world.require_known_cells()
    plan = plan_quarantine(world, protect or None, contain=contain or not protect, **options)
    if build:
        require_buildable(plan)
    headline = _headline(plan)

    def picture() -> Any:
        from terravane.layers.quarantine import quarantine_layer

        return quarantine_layer(plan)

    lines = [headline, *_caveats(plan), *_leg_lines(plan), "", *judged_by(plan.check)]
    changed = plan.changes.count > 0
    if changed and not build:
        lines.append("Nothing was written; --build writes a world with all this done.")
    return Answer(
        lines, _data(plan), picture, plan.world if build and changed else None, suffix="quarantined"
    )


def _headline(plan: QuarantinePlan) -> str:
    if not plan.legs:
        if plan.contains:
            return "There is nothing to dig: the infection is shut in already."
        return "There is nothing to dig: no infection can get in from outside."
    kinds = [leg.kind for leg in plan.legs]
    legs = listed(counted(kinds.count(kind), kind) for kind in sorted({*kinds}))
    does = "hold the infection in" if plan.contains else "keep the infection out"
    dug = counted(plan.dug.total(), "block")
    return f"{legs} will {does}: dig {dug} and place {plan.placed:,} {Block.name(plan.lining)}."


def _caveats(plan: QuarantinePlan) -> list[str]:
    lines = []
    if plan.infected_inside:
        lines.append(
            f"But it holds {counted(plan.infected_inside, 'infected block')} already, which must "
            "be dug out or purified. --purify does that."
        )
    if plan.purified:
        lines.append(f"Inside it, {counted(plan.purified, 'tile')} must be purified too.")
    if plan.v_may_land_inside:
        chance = percent(max(plan.chance_of_the_v, 1e-6))
        lines.append(
            f"But the V may land inside ({chance}), and no barrier stops that. "
            "If it does, purify the inside afterwards."
        )
    if not plan.is_within_reach:
        lines.append("Some of it is too near the world's edge to dig by hand; --build can do it.")
    if plan.contains and plan.places_inside:
        names = "; ".join(place.name for place in plan.places_inside)
        lines.append(f"Shut in with it: {names}. --protect can ring those.")
    if plan.contains and not plan.check.sealed:
        lines.append("Other infection is left outside it.")
    return lines


def _leg_lines(plan: QuarantinePlan) -> list[str]:
    if not plan.legs:
        return []
    layout, lines, steps = plan.before.layout, [], 0
    for number, leg in enumerate(plan.legs, 1):
        if steps < _MOST_STEPS:
            steps += len(leg.stretches)
            rows = [_step(layout, leg, stretch) for stretch in leg.stretches]
            work = f"dig {leg.dug:,}, place {leg.placed:,}"
            lines += ["", f"{number}. {_title(layout, leg)}: {work}", *table(rows, indent="     ")]
        else:
            lines += ["", f"And {len(plan.legs) - number + 1} more, which --json lists."]
            break
    commonest = [f"{n:,} {Block.name(block)}" for block, n in plan.dug.most_common(_NAMED_BLOCKS)]
    others = ["others"] if len(plan.dug) > _NAMED_BLOCKS else []
    return [
        *lines,
        "",
        "Each is three tiles wide. The ground between the stretches is safe only while it is left",
        "alone: tunnel to them from the clean side, and run `terravane leaks` when you are done.",
        "Line first, so that no liquid or sand gets loose. Any brick or wood will do, and clay,",
        "snow or ore that is already in the lining's place can stay.",
        *([f"To dig: {listed([*commonest, *others])}."] if commonest else []),
    ]


def _title(layout: Layout, leg: Leg) -> str:
    x, y = leg.middle
    if leg.kind == "shaft":
        return f"Shaft at {layout.compass(x)} (columns {x - 1}-{x + 1})"
    return f"Tunnel at {layout.depth(y)} (rows {y - 1}-{y + 1})"


def _step(layout: Layout, leg: Leg, stretch: DigStep) -> list[str]:
    left, top, right, bottom = stretch.box
    unit, first, last = (
        ("row", top, bottom - 1) if leg.kind == "shaft" else ("column", left, right - 1)
    )
    reading = layout.depth if leg.kind == "shaft" else layout.compass
    work = _LININGS.get(stretch.side, "dig out")
    if first == last:
        return [work, f"at {reading(first)}", f"({unit} {first})"]
    return [work, f"{reading(first)} to {reading(last)}", f"({unit}s {first}-{last})"]


def _data(plan: QuarantinePlan) -> dict[str, Any]:
    def boxed(thing: Leg | DigStep) -> dict[str, Any]:
        return {k: v._asdict() if isinstance(v, Box) else v for k, v in vars(thing).items()}

    return {
        "name": plan.before.name,
        **leak_data(plan.check),
        "contains": plan.contains,
        "dig": plan.dug.total(),
        "place": plan.placed,
        "lining": Block.name(plan.lining),
        "dig_by_block": {Block.name(block): tiles for block, tiles in plan.dug.most_common()},
        "rings": plan.rings,
        "legs": [boxed(leg) | {"stretches": [*map(boxed, leg.stretches)]} for leg in plan.legs],
        "infected_inside": plan.infected_inside,
        "purified": plan.purified,
        "v_may_land_inside": plan.v_may_land_inside,
    }


command = world_command(
    "quarantine",
    quarantine,
    """Plan a barrier that can be dug by hand, or build it.

    \b
    terravane quarantine My_World --protect towns --map plan.png
    """,
    [
        click.Option(
            ["--protect"], metavar="AREA", multiple=True, help=f"Keep infection out. {AREA_HELP}"
        ),
        click.Option(
            ["--contain"],
            metavar="[WHAT]",
            is_flag=False,
            flag_value="all",
            help="Hold the infection in: all of it, hallow, corruption, crimson, evil, "
            "or that in an AREA.",
        ),
        click.Option(["--build"], is_flag=True, help="Write the world with the barrier in it."),
        click.Option(
            ["--purify"], is_flag=True, help="Also cleanse all that a protecting barrier encloses."
        ),
        click.Option(
            ["--lining"],
            metavar="BLOCK",
            default=DEFAULT_LINING,
            help=f"[default: {DEFAULT_LINING}]",
        ),
        GAME,
    ],
    draws=True,
    writes=True,
    only_with="build",
)
