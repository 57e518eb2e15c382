"""How much of a plan is done, and what is left."""

from collections.abc import Mapping
from typing import Any

from terravane.answers.answer import Row, Section
from terravane.answers.cells import Position
from terravane.areas.parsing import Areas, parse_areas
from terravane.defence.watching.compare import InfectionChanges
from terravane.defence.watching.progress import PlanProgress, StepLeft, spray_progress
from terravane.game.units import Layout
from terravane.layers.spoilers import Spoils
from terravane.words import counted, listed, percent

_NAMES = {"barrier": "barrier", "spray": "spraying"}
_GOT_OUT = "infection has got out", "Purify it, or dig it out."


def progress_of_plans(
    changes: InfectionChanges,
    protect: Areas,
    contain: Areas | bool,
    spray: Mapping[str, Any] | None,
    *,
    bombs: bool,
) -> list[PlanProgress]:
    """Each planner is slow to import, and is seldom asked for."""
    plans = []
    if (areas := parse_areas(changes.old, protect)) or contain is not False:
        from terravane.defence.watching.barrier_progress import barrier_progress

        plans.append(barrier_progress(changes, areas, contain, bombs=bombs))
    if spray is not None:
        from terravane.defence.spraying.plan import plan_spray

        route = plan_spray(changes.old, game=changes.game, **spray)
        plans.append(spray_progress(route, changes.new))
    return plans


def progress_in_words(plan: PlanProgress) -> str:
    name, faults = _NAMES[plan.kind], _faults(plan)
    if plan.steps_left:
        left = f"{len(plan.steps_left):,} of its {counted(plan.steps, 'step')} to go"
        already = " It holds already." * (plan.kind == "barrier" and not faults)
        return f"The {name} is {percent(plan.done)} done, with {left}.{already}"
    done = f"The {name} is done" if plan.steps else f"The {name} needed no work"
    if faults:
        return f"{done}, but {listed(faults)}."
    return f"{done}, and it holds." if plan.kind == "barrier" else f"{done}."


def _faults(plan: PlanProgress) -> list[str]:
    if plan.kind == "spray":
        return [f"{counted(plan.left.size, 'infected block')} escaped it"] * bool(plan.left.size)
    faults = []
    if plan.escapes:
        is_out = not all(leak.is_crossing for leak in plan.escapes)
        faults.append(_GOT_OUT[0] if is_out else "infection can still get out")
    if plan.check and not plan.check.holds_but_for_the_v:
        of_what = " what you protect" * (plan.escapes is not None)
        faults.append(f"infection is inside{of_what} or can get in")
    return faults


def progress_section(plan: PlanProgress, layout: Layout) -> Section:
    rows = [_row(step, layout) for step in plan.steps_left] or _leak_rows(plan, layout)
    return Section(f"What is left of the {_NAMES[plan.kind]}", rows=rows, spoils=Spoils.UNDERGROUND)


def _leak_rows(plan: PlanProgress, layout: Layout) -> list[Row]:
    told = [
        (leak, (leak.cause, leak.fix) if leak.is_crossing else _GOT_OUT)
        for leak in plan.escapes or ()
    ]
    if plan.check and not plan.check.holds_but_for_the_v:
        told += [(leak, (leak.cause, leak.fix)) for leak in plan.check.worst_first]
    return [
        Row([Position(layout, leak.x, leak.y), cause], [fix], leak.box, "leak")
        for leak, (cause, fix) in told
    ]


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
