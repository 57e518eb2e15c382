"""A route for the Clentaminator, as a checklist."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from terravane.answers.answer import Answer, Row, Section
from terravane.answers.cells import Count, Position
from terravane.defence.spraying.passes import HOURS, SIDES, SprayPass, Sweep
from terravane.defence.spraying.plan import Leftover, SprayPlan, plan_spray
from terravane.defence.spraying.steps import Danger, SprayStep
from terravane.edits.consequences import WORTH_TELLING
from terravane.game.biomes import Biome, Region
from terravane.game.ids import Block
from terravane.game.units import FEET_PER_TILE, MINUTES_PER_DAY, Layout
from terravane.game.versions import Era
from terravane.notices import ASK, Notice, Remedy, note
from terravane.words import capitalised, counted, listed
from terravane.world.area import Box
from terravane.world.world import World

if TYPE_CHECKING:
    from terravane.layers.layer import Layer

_LIQUIDS = ("lava", "water", "honey")
_HAZARDS = {
    **{liquid: liquid for liquid in _LIQUIDS},
    "sand": "sand overhead",
    "build": "a building close by",
    "shimmer": "shimmer close by",
}
_HARDMODE_PICKAXE = 100  # Whoever owns a sprayer has this much power, so no step mentions less.


def answer_spray(world: World, **options: Any) -> Answer:
    """The options are those of `plan_spray`."""
    return tell_spray(plan_spray(world, **options))


def tell_spray(plan: SprayPlan) -> Answer:
    def layer() -> "Layer":
        from terravane.layers.spray import spray_layer

        return spray_layer(plan)

    sections = []
    if plan.steps:
        steps = [_step_row(plan, step) for step in plan.steps]
        sections += [
            Section("Before you start", list(_briefing(plan))),
            Section("Shafts, most urgent first", rows=steps, numbered=True),
        ]
    if plan.leftovers:
        rows = [_leftover_row(plan, leftover) for leftover in plan.leftovers]
        sections.append(Section("Out of reach of the shafts", rows=rows, numbered=True))
    # That the infection goes is the aim, and no news. Its price is among the warnings.
    losses = replace(plan.losses, wiped_out=())
    return Answer(
        headline=f"{_headline(plan)} {losses.summary}".strip(),
        sections=sections,
        own_notices=[*losses.after_summary(plan.losses.notices), *_notes(plan)],
        facts=plan.to_json(),
        about=plan.world,
        rules=plan.game,
        layer=layer,
    )


def _headline(plan: SprayPlan) -> str:
    if not plan.infected:
        return "There is nothing there to spray." if plan.staying else "Nothing needs spraying."
    blocks = counted(plan.infected, "infected block")
    if not plan.steps:
        return f"No shaft can reach the {blocks}, so clean {_them(plan.infected)} by hand."
    goal = f"To clean {blocks}" if plan.staying else "To reach 0%"
    work = [f"dig {counted(plan.shafts, 'shaft')} ({counted(plan.dig, 'block')})"] * bool(plan.dig)
    work.append(f"spray {plan.solution:,} Green Solution (about {plan.gold:,} gold)")
    if plan.leftovers:
        by_hand = counted(sum(leftover.blocks for leftover in plan.leftovers), "block")
        work.append(f"clean {by_hand} by hand")
    return f"{goal}, {listed(work)}."


def _them(number: int) -> str:
    return "it" if number == 1 else "them"


def _briefing(plan: SprayPlan) -> Iterator[str]:
    pickaxe = [f"a {plan.pickaxe.name} or better" if plan.pickaxe else "any pickaxe"]
    tools = [f"the {plan.sprayer.name}", *pickaxe * bool(plan.dig), "rope", "a Compass"]
    yield f"Bring {listed([*tools, 'a Depth Meter'])}."
    if plan.dig:
        yield "A shaft is 2 blocks wide: the one at its reading, and the next to the east."
        if plan.shafts < len(plan.steps):
            yield f"You only dig in {plan.shafts} of the {len(plan.steps)} steps."
    if any(step.tunnel for step in plan.steps):
        yield "A tunnel is 3 high, with its floor at the depth given. Bridge any cave on its way."
    if any(hazard.kind in _LIQUIDS for step in plan.steps for hazard in step.hazards):
        yield "Wall off any liquid before you dig into it, or it follows you down."
    if plan.passes:
        yield "To spray, aim level, hold the button and drop at full speed. Do one side at a time."
    if plan.sweeps:
        yield "To sweep, stop on a rope, hold the button and turn your aim. 12 o'clock is up."
    if not plan.world.frozen:
        yield f"The plan allows for a day of spread ({MINUTES_PER_DAY} minutes of play)."
        if plan.dig:
            yield "If the digging takes longer, save and ask again: the new plan uses your shafts."
        yield "Spray it all in one go, since whatever is left spreads back."


def _step_row(plan: SprayPlan, step: SprayStep) -> Row:
    layout = plan.world.layout
    details = [*_digging(plan, step), *_on_the_way(layout, step)]
    for side in SIDES:
        falls = [_fall(layout, one) for one in step.passes if one.side == side]
        details += [f"Spray {side} {listed(falls)}."] * bool(falls)
    details += [_sweep(layout, one) for one in step.sweeps]
    if step.mushrooms:
        details.append(
            f"That turns {counted(step.mushroom_grass, 'block')} of mushroom grass into jungle "
            f"grass, at {_depths(layout, step.mushrooms)}. {_for_mushrooms(plan, step)}"
        )
    place = f"At {layout.compass(step.shaft.left)}"
    return Row([f"{place}: {_why(step.threats)}"], details, step.box, "work")


def _fall(layout: Layout, one: SprayPass) -> str:
    return f"from {layout.depth(one.top)} to {layout.depth(one.bottom)}"


def _sweep(layout: Layout, one: Sweep) -> str:
    arc = "all the way round" if one.hours == HOURS else f"from {one.start} to {one.end} o'clock"
    lasting = counted(one.seconds, "second")
    return f"Stop at {layout.depth(one.y)}, and sweep clockwise {arc} in {lasting}."


def _why(threats: Sequence[Danger]) -> str:
    if not threats:
        return "clean for now, but the infection is heading here"
    threat = threats[0]
    feet = FEET_PER_TILE * threat.distance
    near = f"{feet:,}' from" if feet else "in"
    return f"{threat.biome.label} {near} {threat.place}"


def _digging(plan: SprayPlan, step: SprayStep) -> Iterator[str]:
    """A floor's depth is what the Depth Meter shows to a player who stands on it."""
    layout, shaft, start, tunnel = plan.world.layout, step.shaft, step.start, step.tunnel
    if start and tunnel:
        column = layout.compass(start.left)
        origin = f"in shaft {step.from_step}" if step.from_step else f"outside, at {column}"
        is_dug = step.from_step and start.within(plan.steps[step.from_step - 1].shaft) == start
        way = f"{'Go' if is_dug else 'Dig'} to {layout.depth(tunnel.bottom)}"
        if start.left != shaft.left:
            heading = "west" if shaft.left < start.left else "east"
            way += f", then tunnel {heading} to {layout.compass(shaft.left)}"
        yield f"Start {origin}. {way}."
    span = f"from {layout.depth(shaft.top)} to {layout.depth(shaft.bottom)}"
    if not step.dig:
        yield f"There is nothing to dig {span}." if step.passes or tunnel else "Dig nothing here."
        return
    needs = ""
    if step.hardest is not None and step.pickaxe and step.pickaxe.power > _HARDMODE_PICKAXE:
        needs = f" Its {Block.name(step.hardest)} needs a {step.pickaxe.name}."
    yield f"Dig the shaft {span}: {counted(step.dig, 'block')}{' in all' * bool(tunnel)}.{needs}"


def _on_the_way(layout: Layout, step: SprayStep) -> Iterator[str]:
    found = []
    for kind, name in _HAZARDS.items():
        boxes = [box for each, box in step.hazards if each == kind]
        depths = [_depths(layout, box) for box in boxes if box == box.within(step.shaft)]
        spots = [f"at {listed(dict.fromkeys(depths))}"] * bool(depths)
        spots += ["on the way in"] * (len(depths) < len(boxes))
        found += [f"{name} {', and '.join(spots)}"] * bool(spots)
    if found:
        yield f"Look out for {'; '.join(found)}."


def _depths(layout: Layout, box: Box) -> str:
    """Such as "20' to 64' deep"."""
    top, bottom = layout.depth(box.top), layout.depth(box.bottom - 1)
    if top == bottom:
        return top
    return f"{top.removesuffix(' ' + bottom.split()[-1])} to {bottom}"


def _powder_cleans(plan: SprayPlan, *biomes: Biome) -> bool:
    return plan.game.era >= Era.V1_4_5 or Biome.HALLOW not in biomes


def _for_mushrooms(plan: SprayPlan, step: SprayStep) -> str:
    if _powder_cleans(plan, *step.biomes):
        return "To spare it, use Purification Powder there instead."
    return "Dark Blue Solution turns it back."


def _leftover_row(plan: SprayPlan, leftover: Leftover) -> Row:
    layout, box = plan.world.layout, leftover.box
    how = "go there and spray"
    if leftover.near_kept and _powder_cleans(plan, *leftover.biomes):
        how = "use Purification Powder, or spray with your back to what you keep"
    elif leftover.near_kept:
        how = "spray with your back to what you keep, and mine out the rest"
    columns = layout.compass_range(box.left, box.right - 1)
    return Row(
        [
            Position(layout, leftover.x, leftover.y),
            Count(leftover.blocks, "block"),
            listed(biome.label for biome in leftover.biomes),
        ],
        [f"{capitalised(how)}: {columns}, {_depths(layout, box)}."],
        box,
        "pocket",
    )


def _notes(plan: SprayPlan) -> Iterator[Notice]:
    world, losses = plan.world, plan.losses
    if not plan.infected:
        return
    kept = tuple(dict.fromkeys(area.name for area in plan.kept if area.name))
    if stopped := tuple(pylon.name for pylon in losses.pylons_stopped):
        yield note("", Remedy("keep every pylon working", keep=kept + stopped))
    elif losses.wiped_out and not kept:
        yield note("", Remedy("keep a patch of Hallow or evil", keep=ASK))
    if Region.MUSHROOM not in kept and any(b.share >= WORTH_TELLING for b in losses.biomes):
        yield note("", Remedy("spare the mushroom biomes", keep=(*kept, Region.MUSHROOM.value)))
    if plan.staying and not world.frozen:
        yield note(
            f"That leaves {counted(plan.staying, 'infected block')}, which can spread back.",
            Remedy("plan a barrier", task="quarantine"),
        )
    if world.flag("remix"):
        yield note("In most Don't dig up worlds, nobody sells solution: bring it from another.")
    elif not world.flag("downed_any_mech"):
        more = "" if world.hardmode else " The Wall of Flesh will also add much more to spray."
        yield note(f"The Steampunker sells solution only after a mechanical boss.{more}")
