"""Switching the spread off, and on again."""

from terravane.answers.answer import Answer
from terravane.edits.freeze import plan_freeze
from terravane.world.world import World


def answer_freeze(world: World, *, undo: bool = False) -> Answer:
    plan = plan_freeze(world, undo=undo)
    state = "on" if undo else "off"
    return Answer(
        headline=f"The spread is {'already' if plan.changes_nothing else 'switched'} {state}.",
        facts=plan.to_json(),
        about=world,
        rules=None if undo else plan.game,
        plan=plan,
    )
