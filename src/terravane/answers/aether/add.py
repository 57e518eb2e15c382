"""Building an Aether, or filling its pool again."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from terravane.aether.building.add import plan_aether
from terravane.aether.building.plan import AetherPlan
from terravane.aether.building.survey import Claim
from terravane.aether.finding.sites import protected_area
from terravane.answers.aether.wording import what_it_brings
from terravane.answers.answer import Answer, Row, Section, not_empty
from terravane.layers.spoilers import Spoils
from terravane.notices import Remedy, note
from terravane.words import counted
from terravane.world.area import Box
from terravane.world.world import World

if TYPE_CHECKING:
    from terravane.layers.layer import Layer

_KEPT = {
    Claim.GENERATED: "traps, tracks, hives and treasure",
    Claim.TRAIL: "torches, ropes and shafts",
    Claim.MODDED: "modded blocks and walls",
    Claim.BUILT: "blocks that a player may have placed",
}


def answer_aether_add(world: World, **options: Any) -> Answer:
    """The options are those of `plan_aether`."""
    return tell_aether_add(plan_aether(world, **options))


def tell_aether_add(plan: AetherPlan) -> Answer:
    where = plan.before.layout.position(*plan.center)
    if plan.changes_nothing:
        headline = f"The Aether's pool at {where} is already full."
        return Answer(
            headline=headline,
            facts=plan.to_json(),
            about=plan.before,
            plan=plan,
            spoils=Spoils.AETHER,
        )
    done = (
        f"The new Aether is at {where}." if plan.site else f"The Aether at {where} is full again."
    )
    sections = [
        Section(text=[_what_is_added(plan), what_it_brings(plan.game)]),
        Section("Lost", rows=_losses(plan)),
        Section("Kept, with room around them", rows=list(_kept(plan))),
    ]
    only_one = plan.site and plan.existing.center is None
    return Answer(
        headline=f"{done} {plan.consequences.summary}".strip(),
        sections=not_empty(sections),
        own_notices=[note("", Remedy("get the way there", task="aether find"))] * bool(only_one),
        facts=plan.to_json(),
        about=plan.before,
        rules=plan.game if plan.site else None,
        plan=plan,
        layer=lambda: _layer(plan),
        spoils=Spoils.AETHER,
    )


def _layer(plan: AetherPlan) -> "Layer":
    from terravane.layers.aether import added_layer

    return added_layer(plan)


def _what_is_added(plan: AetherPlan) -> str:
    shimmer = f"{counted(plan.shimmer, 'tile')} of shimmer"
    if plan.site is None:
        return f"It gains {shimmer}."
    if plan.extra_pools:
        shimmer += f", counting {counted(plan.extra_pools, 'Celebrationmk10 pool')} below"
    roof = "stone spikes on its roof" if plan.site.fanged else "a high, round roof"
    return f"It is a cavern with {roof}, {counted(plan.gem_trees, 'gem tree')} and {shimmer}."


def _losses(plan: AetherPlan) -> list[Row]:
    cost, box = plan.cost, protected_area(*plan.center)
    losses = {
        "ore and gems": cost.ore,
        "water, lava or honey": cost.liquid,
        "pots, plants and rubble": cost.scenery,
    }
    return [
        Row([f"{counted(tiles, 'tile')} of {what}"], box=box, kind="aether")
        for what, tiles in losses.items()
        if tiles
    ]


def _kept(plan: AetherPlan) -> Iterator[Row]:
    for claim, tiles in plan.cost.kept.items():
        box = protected_area(*plan.center)
        yield Row([f"{counted(tiles, 'tile')} of {_KEPT[claim]}"], box=box, kind="aether")
    for chest in plan.cost.chests:
        cells = [f"the chest at {plan.before.layout.position(chest.x, chest.y)}, with its items"]
        yield Row(cells, box=Box.around(chest.x, chest.y, 1), kind="chest")
