"""A barrier, as steps that a player can dig by."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from terravane.answers.answer import Answer, Row, Section
from terravane.answers.leaks import reservations, what_it_rests_on
from terravane.areas.parsing import Areas
from terravane.defence.barriers.barrier import DigStep, Leg
from terravane.defence.barriers.plan import QuarantinePlan, plan_quarantine
from terravane.game.ids import Block
from terravane.game.units import Layout
from terravane.notices import ASK, Notice, Remedy, note, warning
from terravane.words import counted, listed
from terravane.world.world import World

if TYPE_CHECKING:
    from terravane.layers.layer import Layer

_BLOCKS_NAMED = 5
_WORK = {
    "": "Dig a {}",
    "west": "Line the {}'s west side",
    "east": "Line the {}'s east side",
    "ceiling": "Line the {}'s ceiling",
    "floor": "Line the {}'s floor",
    "all": "Plug the {}",
}


def answer_quarantine(
    world: World, protect: Areas | None = None, *, build: bool = False, **options: Any
) -> Answer:
    """The options are those of `plan_quarantine`."""
    plan = plan_quarantine(world, protect, **options)
    if build:
        plan.apply()  # Even where there is nothing to dig, a guard must be heard.
    return tell_quarantine(plan, build=build)


def tell_quarantine(plan: QuarantinePlan, *, build: bool = False) -> Answer:
    """Without `build`, it is a plan to dig by hand, and the answer holds no edit."""

    def layer() -> "Layer":
        from terravane.layers.quarantine import quarantine_layer

        return quarantine_layer(plan)

    assumed = map(note, plan.check.other_ways_in) if plan.contains else what_it_rests_on(plan.check)
    sentences = _verdict(plan), _work(plan), plan.consequences.summary
    return Answer(
        headline=" ".join(filter(None, sentences)),
        sections=[_steps(plan)] if plan.legs else [],
        own_notices=[*plan.notices, *(() if build else _by_hand(plan)), *assumed],
        facts=plan.to_json(),
        about=plan.before,
        rules=plan.game,
        plan=plan if build else None,
        layer=layer,
    )


def _verdict(plan: QuarantinePlan) -> str:
    kinds = [leg.kind for leg in plan.legs]
    legs = listed(counted(kinds.count(kind), kind) for kind in sorted({*kinds}))
    if plan.contains:
        shut_in = "There is nothing to dig: the infection is shut in already."
        return f"{legs} will hold the infection in." if legs else shut_in
    holds = f"{legs} will keep the infection out"
    if not legs:
        holds = "There is nothing to dig: no infection can get in from outside"
    if plan.infected_inside:
        blocks = counted(plan.infected_inside, "infected block")
        return f"{holds}, but you must also purify the {blocks} inside."
    if not plan.check.holds_but_for_the_v:
        return f"{legs or 'This plan'} will not keep all of the infection out."
    return f"{holds}{reservations(plan.check)}."


def _work(plan: QuarantinePlan) -> str:
    work = {
        f"dig {counted(plan.dug.total(), 'block')}": plan.dug.total(),
        f"place {plan.placed:,} {Block.name(plan.lining)}": plan.placed,
        f"purify {counted(plan.purified, 'tile')} inside": plan.purified,
    }
    told = listed(words for words, amount in work.items() if amount)
    return told and f"In all: {told}."


def _steps(plan: QuarantinePlan) -> Section:
    how = []
    if plan.placed:
        how.append(
            f"To line or plug is to fill those tiles with {Block.name(plan.lining)}, or any brick "
            "or wood. Do it as you dig, so that no liquid or sand gets loose, and never dig it out."
        )
    how.append(
        "The ground between the steps is part of the barrier: get there from the clean side."
    )
    layout = plan.before.layout
    return Section(
        "The steps",
        text=how,
        columns=["Do", "Compass", "Depth Meter", "Tiles"],
        rows=[_row(layout, leg, step) for leg in plan.legs for step in leg.stretches],
        numbered=True,
    )


def _row(layout: Layout, leg: Leg, step: DigStep) -> Row:
    left, top, right, bottom = step.box
    cells = [
        _WORK[step.side].format(leg.kind),
        _from_to(layout.compass(left), layout.compass(right - 1)),
        _from_to(layout.depth(top), layout.depth(bottom - 1)),
        _from_to(f"{left}, {top}", f"{right - 1}, {bottom - 1}"),
    ]
    return Row(cells, box=step.box, kind="work")


def _from_to(first: str, last: str) -> str:
    return first if first == last else f"{first} to {last}"


def _by_hand(plan: QuarantinePlan) -> Iterator[Notice]:
    if not plan.is_within_reach:
        yield warning("Some of it is too near the world's edge to dig by hand.")
    if plan.dug:
        commonest = [f"{n:,} {Block.name(id_)}" for id_, n in plan.dug.most_common()]
        others = ["others"] if commonest[_BLOCKS_NAMED:] else []
        yield note(f"You will dig {listed([*commonest[:_BLOCKS_NAMED], *others])}.")
    if plan.legs and not plan.contains:
        yield note("", Remedy("check your work afterwards", task="leaks", protect=ASK))
    if not plan.changes_nothing and not plan.after.refusal:
        yield note("", Remedy("get a world with all this done", build=True))
