"""Starting Hardmode, as the game would or as the player chooses."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from terravane.answers.answer import Answer, Row, Section, not_empty
from terravane.answers.cells import Position
from terravane.answers.changed_blocks import change_sections
from terravane.hardmode.ground import stretch_in_words
from terravane.hardmode.plan import HardmodePlan, PlaceOutcome, plan_hardmode
from terravane.hardmode.scenarios import NO_V, Strike
from terravane.notices import Notice, Remedy, note
from terravane.words import counted, listed
from terravane.world.world import World

if TYPE_CHECKING:
    from terravane.layers.layer import Layer

_ANNOUNCEMENT = "The ancient spirits of light and dark have been released."


def answer_hardmode(world: World, **options: Any) -> Answer:
    """The options are those of `plan_hardmode`."""
    return tell_hardmode(plan_hardmode(world, **options))


def tell_hardmode(plan: HardmodePlan) -> Answer:
    def layer() -> "Layer":
        from terravane.layers.hardmode import hardmode_layer

        return hardmode_layer(plan)

    announced = Section(text=[] if plan.before.hardmode else [_ANNOUNCEMENT])
    sections = announced, _stripes(plan), _places(plan), _kept(plan), *change_sections(plan.changes)
    return Answer(
        headline=f"{_taken_back(plan)} {_where(plan)} {plan.consequences.summary}".strip(),
        sections=not_empty(sections),
        own_notices=list(_notices(plan)),
        facts=plan.to_json(),
        about=plan.before,
        rules=plan.game,
        plan=plan,
        layer=layer,
    )


def _taken_back(plan: HardmodePlan) -> str:
    if plan.taken_back is None:
        return ""
    blocks = sum(plan.taken_back.blocks.values())
    if not blocks:
        return "No V was found to take back."
    return f"The old V is gone, with what spread from it: {counted(blocks, 'block')}."


def _where(plan: HardmodePlan) -> str:
    if plan.strike is not Strike.V:
        zone = "the Hallow takes one end of the underground"
        return f"{NO_V}: {zone if plan.areas else 'Hardmode adds only some cave walls'}."
    landed = listed(
        f"the {biome.label} at {plan.before.layout.compass(span.middle)}"
        for biome, span in plan.on_the_ground.items()
        if span
    )
    return f"The {'new ' * bool(plan.taken_back)}V puts {landed or 'nothing on the ground'}."


def _stripes(plan: HardmodePlan) -> Section:
    layout, rows = plan.before.layout, []
    for stripe in plan.stripes:
        span = plan.on_the_ground[stripe.biome]
        ground = f"covers {stretch_in_words(layout, span)}" if span else "misses the ground"
        start = f"{layout.compass(stripe.start_x)} (tile {stripe.start_x})"
        rows.append(
            Row(
                (stripe.biome.label, ground),
                [f"It is {counted(stripe.width, 'tile')} wide, and starts in the sky at {start}."],
                box=span.box_on(plan.ground) if span else None,
                kind="stripe",
            )
        )
    return Section("Where the stripes meet the ground", rows=rows)


def _places(plan: HardmodePlan) -> Section:
    layout = plan.before.layout
    rows = [
        Row(
            (place.name, Position(layout, place.x, place.y), _what_befell(outcome)),
            box=place.box,
            kind=place.kind,
        )
        for outcome in plan.places_by_harm
        if (place := outcome.place) and (outcome.hit_by or outcome.has_loss)
    ]
    if rows:
        return Section("Your places", rows=rows)
    is_settled = any(outcome.place.kind in ("town", "pylon") for outcome in plan.places)
    return Section(text=["No town or pylon is hit, and no NPC loses a home."] * is_settled)


def _what_befell(outcome: PlaceOutcome) -> str:
    effects = [f"hit by the {listed(biome.label for biome in outcome.hit_by)}"] * bool(
        outcome.hit_by
    )
    if outcome.evicted:
        effects.append(f"{counted(len(outcome.evicted), 'NPC loses', 'NPCs lose')} a home")
    return "; ".join([*effects, "stops working"] if outcome.pylon_stopped else effects)


def _kept(plan: HardmodePlan) -> Section:
    avoided = [area for area in plan.avoided if area.name not in plan.conflicts]
    return Section(
        text=[
            f"{verb}: {listed(dict.fromkeys(area.name for area in areas))}."
            for verb, areas in (("Avoided", avoided), ("Spared", plan.spared))
            if areas
        ]
    )


def _notices(plan: HardmodePlan) -> Iterator[Notice]:
    lost = plan.consequences
    if plan.taken_back:
        kept = sum(plan.taken_back.kept.values())
        others = f" So do {counted(kept, 'infected block')} that did not come from the V."
        yield note(
            "Your loot, your builds and the evil that the world began with all stay."
            + others * (kept > 1)
        )
    if (lost.homes_lost or lost.pylons_stopped) and not plan.spared:
        yield note("", Remedy("keep every home and pylon working", spare=_at_stake(plan)))
    if plan.choice.follows_seed and plan.before.seed:
        yield note(
            f"The stripes start where Terraria {plan.game.short_name} would start them for this "
            "world's seed."
        )
    elif plan.choice.other_layout:
        yield note(
            "The game makes such a V only if the last world that it created has its dungeon on the "
            "other side."
        )
    elif not plan.choice.could_be_rolled:
        yield note("The game itself would never start the stripes there.")
    yield note(
        f"This goes by the rules of Terraria {plan.game}.",
        Remedy("get exactly this again", random_seed=plan.random_seed),
    )


def _at_stake(plan: HardmodePlan) -> tuple[str, ...]:
    kinds = dict.fromkeys(outcome.place.kind for outcome in plan.places if outcome.has_loss)
    return tuple(f"{kind}s" for kind in kinds)
