"""How much of a plan is done, and what is left."""

from collections.abc import Mapping
from typing import Any

from terravane.answers.answer import Row, Section
from terravane.answers.cells import Position
from terravane.areas.parsing import Areas, parse_areas
from terravane.defence.watching.compare import InfectionChanges
from terravane.defence.watching.progress import (
    PlanProgress,
    StepLeft,
    barrier_progress,
    spray_progress,
)
from terravane.game.units import Layout
from terravane.layers.spoilers import Spoils
from terravane.words import counted, listed, percent

_NAMES = {"barrier": "barrier", "spray": "spraying"}


def progress_of_plans(
    changes: InfectionChanges, protect: Areas, spray: Mapping[str, Any] | None, *, bombs: bool
) -> list[PlanProgress]:
    """Each planner is slow to import, and is seldom asked for."""
    old, new, game = changes.old, changes.new, changes.game
    plans = []
    if areas := parse_areas(old, protect):
        from terravane.defence.barriers.plan import barrier_around
        from terravane.defence.leaks.find import find_leaks

        barrier = barrier_around(old, areas, game, bombs=bombs)
        plans.append(barrier_progress(barrier, find_leaks(new, areas, game=game)))
    if spray is not None:
        from terravane.defence.spraying.plan import plan_spray

        plans.append(spray_progress(plan_spray(old, game=game, **spray), new))
    return plans


def progress_in_words(plan: PlanProgress) -> str:
    name, check = _NAMES[plan.kind], plan.check
    holds = check is not None and check.holds_but_for_the_v
    if plan.steps_left:
        left = f"{len(plan.steps_left):,} of its {counted(plan.steps, 'step')} to go"
        already = " It holds already." * holds
        return f"The {name} is {percent(plan.done)} done, with {left}.{already}"
    done = f"The {name} is done" if plan.steps else f"The {name} needed no work"
    if check is None:
        missed = f", but {counted(plan.left.size, 'infected block')} escaped it" * bool(
            plan.left.size
        )
        return f"{done}{missed}."
    return f"{done}, and it holds." if holds else f"{done}, but infection is inside or can get in."


def progress_section(plan: PlanProgress, layout: Layout) -> Section:
    title = f"What is left of the {_NAMES[plan.kind]}"
    rows = [_row(step, layout) for step in plan.steps_left]
    if not rows and plan.check and not plan.check.holds_but_for_the_v:
        rows = [
            Row([Position(layout, leak.x, leak.y), leak.cause], [leak.fix], leak.box, "leak")
            for leak in plan.check.worst_first
        ]
    return Section(title, rows=rows, spoils=Spoils.UNDERGROUND)


def _row(step: StepLeft, layout: Layout) -> Row:
    work = {"dig": step.dig, "place": step.place, "spray": step.spray}
    left, top, right, bottom = step.box
    cells = (
        f"Step {step.number}",
        listed(f"{verb} {counted(blocks, 'block')}" for verb, blocks in work.items() if blocks),
        layout.compass_range(left, right - 1),
        layout.depth_range(top, bottom - 1),
    )
    return Row(cells, box=step.box, kind="work")
