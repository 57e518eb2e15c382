"""Removing infection."""

from typing import TYPE_CHECKING, Any

from terravane.answers.answer import Answer
from terravane.answers.changed_blocks import change_sections
from terravane.answers.info import dryad_says
from terravane.edits.purify import PurifyPlan, plan_purify
from terravane.words import counted
from terravane.world.world import World

if TYPE_CHECKING:
    from terravane.layers.layer import Layer


def answer_purify(world: World, **options: Any) -> Answer:
    """The options are those of `plan_purify`."""
    return tell_purify(plan_purify(world, **options))


def tell_purify(plan: PurifyPlan) -> Answer:
    says = dryad_says(plan.dryad)
    if plan.changes_nothing:
        headline = f"There is nothing there to purify. The Dryad says {says}."
    else:
        done = f"Purifying changes {counted(plan.changes.count, 'tile')}"
        headline = f"{done}, and the Dryad then says {says}. {plan.consequences.summary}".strip()

    def layer() -> "Layer":
        from terravane.layers.infection import purify_layer

        return purify_layer(plan)

    return Answer(
        headline=headline,
        sections=change_sections(plan.changes),
        facts=plan.to_json(),
        about=plan.before,
        rules=plan.game,
        plan=plan,
        layer=layer,
    )
