"""A barrier, as steps that a player can dig by."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from terravane.answers.answer import Answer, Row, Section
from terravane.answers.cells import Count
from terravane.answers.leaks import reservations, what_it_rests_on
from terravane.areas.parsing import Areas
from terravane.defence.barriers.barrier import DigStep
from terravane.defence.barriers.plan import QuarantinePlan, plan_quarantine
from terravane.defence.barriers.stakes import DAYS_ALLOWED
from terravane.game.digging import TILES_PER_BOMB
from terravane.game.ids import Block
from terravane.game.pickaxes import pickaxe_needed
from terravane.game.units import FEET_PER_TILE, SILVER_PER_GOLD, Layout
from terravane.notices import ASK, Notice, Remedy, note, warning
from terravane.words import counted, listed, percent
from terravane.world.area import Box
from terravane.world.clusters import clusters
from terravane.world.places import ground_row
from terravane.world.world import World

if TYPE_CHECKING:
    from terravane.layers.layer import Layer

_ONE_POCKET = _NEAR_THE_SURFACE = 12  # Tiles.
_PLACE = "Compass", "Depth Meter", "Tiles"
_LINING = {
    "west": "Line the {}'s west side",
    "east": "Line the {}'s east side",
    "ceiling": "Line the {}'s ceiling",
    "floor": "Line the {}'s floor",
    "all": "Fill in the {}",
}
_BOTH_SIDES = {
    "shaft": "Line both sides of the shaft",
    "tunnel": "Line the tunnel's ceiling and floor",
}
# What each is called, and what to do about it.
_HAZARDS = {
    "lava": ("Lava", "Wall off lava, water and honey before you break through to them."),
    "water": ("Water", "Wall off lava, water and honey before you break through to them."),
    "honey": ("Honey", "Wall off lava, water and honey before you break through to them."),
    "sand": (
        "Sand or silt",
        "Sand and silt fall: where a ceiling is to be lined, do that as you go.",
    ),
    "hive": ("A hive", "Leave a hive's larva alone: breaking it calls the Queen Bee."),
    "orb": ("An orb or heart", "Leave orbs and hearts alone: every third one calls a boss."),
    "bulb": ("Plantera's bulb", "Leave Plantera's bulbs alone: breaking one calls her."),
    "standing": ("Wood or brick", "Wood and brick cannot be infected: leave them, or dig through."),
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

    assumed = (
        map(note, plan.check.other_ways_in) if not plan.protects else what_it_rests_on(plan.check)
    )
    sentences = _verdict(plan), _work(plan), plan.consequences.summary
    return Answer(
        headline=" ".join(filter(None, sentences)),
        sections=[*_purifying(plan), *_steps(plan)],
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
    if not plan.protects:
        shut_in = "There is nothing to dig: the infection is shut in already."
        gives_up = f", and give up {plan.given_up.in_words}" * plan.given_up.is_dear
        return f"{legs} will hold the infection in{gives_up}." if legs else shut_in
    kept = plan.check.jungle_kept
    of_the_jungle = "" if kept is None else f" of {percent(kept)} of the jungle"
    keep = "hold the infection in and keep it" if plan.contains else "keep the infection"
    holds = f"{legs} will {keep} out{of_the_jungle}"
    if not legs:
        holds = f"There is nothing to dig: infection is kept out{of_the_jungle} already"
    if plan.infected_inside:
        blocks = counted(plan.infected_inside, "infected block")
        return f"{holds}, but you must also purify the {blocks} inside."
    if not plan.check.holds_but_for_the_v:
        if not legs and kept is not None:
            return "No barrier would save enough of the jungle: the evil is all through it."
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


def _purifying(plan: QuarantinePlan) -> Iterator[Section]:
    pockets = sorted(clusters(*plan.to_purify, _ONE_POCKET), key=lambda each: -len(each.members))
    layout = plan.before.layout
    rows = [
        Row([Count(len(members)), *_place(layout, box)], box=box, kind="pocket")
        for members, box, _ in pockets
    ]
    if rows:
        yield Section("Purify or dig out first", columns=["Blocks", *_PLACE], rows=rows)


def _steps(plan: QuarantinePlan) -> Iterator[Section]:
    if not plan.steps:
        return
    layout, several = plan.before.layout, plan.steps[-1].stretch > 1
    rows = []
    for before, step in zip((None, *plan.steps), plan.steps, strict=False):
        details = list(_on_the_way(layout, step))
        if before is None or before.stretch != step.stretch:
            details[:0] = _start(plan.before, step, several)
        elif step.work == "dig" and not before.box.grown(1).overlaps(step.box):
            details.insert(0, "The way here from the last step needs no digging.")
        rows.append(_row(layout, step, details))
    yield Section(
        "The steps", text=list(_how(plan)), columns=["Do", *_PLACE], rows=rows, numbered=True
    )


def _start(world: World, step: DigStep, several: bool) -> Iterator[str]:
    if several:
        yield f"This starts stretch {step.stretch}."
    cover = step.box.top - ground_row(world, step.box.center[0])
    if cover > _NEAR_THE_SURFACE and step.box.top < world.layout.underworld:
        feet = FEET_PER_TILE * cover
        yield f"It begins {feet:,}' under the ground: get there from the clean side."


def _how(plan: QuarantinePlan) -> Iterator[str]:
    effort = plan.effort
    pickaxe = f"a {effort.pickaxe.name} or better" if effort.pickaxe else ""
    if effort.bombs:
        gold = f"{effort.silver / SILVER_PER_GOLD:,.1f} gold"
        needs = listed(filter(None, (f"{counted(effort.bombs, 'Bomb')} ({gold})", pickaxe)))
        yield f"You need {needs}. It takes about {_duration(effort.minutes)}."
        yield f"Set one off every {TILES_PER_BOMB} tiles along the middle, and dig out the rest."
    else:
        takes = f"it takes about {_duration(effort.minutes)}"
        needs = f"You need {pickaxe}" if pickaxe else "Any pickaxe will do"
        yield f"{needs}. With a {effort.timed_with} {takes}."
    if not plan.before.frozen:
        yield f"The route leaves room for {DAYS_ALLOWED} more days of spread."
    if any(step.work == "line" for step in plan.steps):
        yield (
            f"To line a side is to fill that one of the three rows with "
            f"{Block.name(plan.lining)}, or any brick or wood, around any chest or other object. "
            "Do it on the way back, since you may not fit afterwards."
        )
    met = {hazard.kind for step in plan.steps for hazard in step.hazards}
    yield from dict.fromkeys(advice for kind, (_, advice) in _HAZARDS.items() if kind in met)


def _duration(minutes: int) -> str:
    hours, rest = divmod(minutes, 60)
    parts = [counted(hours, "hour")] * bool(hours) + [counted(rest, "minute")] * bool(rest)
    return " ".join(parts)


def _row(layout: Layout, step: DigStep, details: list[str]) -> Row:
    if step.work == "dig":
        work = f"{'Blast' if step.bombs else 'Dig'} a {step.kind} {step.heading}"
    elif step.along:
        work = "Line both sides of steps {} to {}".format(*step.along)
    else:
        work = (
            _BOTH_SIDES[step.kind] if step.side == "both" else _LINING[step.side].format(step.kind)
        )
    heading = "" if step.along else step.heading
    return Row([work, *_place(layout, step.box, heading)], details, box=step.box, kind="work")


def _on_the_way(layout: Layout, step: DigStep) -> Iterator[str]:
    along = 1 if step.kind == "shaft" else 0
    for kind, (name, _) in _HAZARDS.items():
        if spots := [_place(layout, box)[along] for each, box in step.hazards if each == kind]:
            yield f"{name}: {'; '.join(spots)}."
    if step.hardest is not None:
        yield f"{Block.name(step.hardest)}: needs a {pickaxe_needed()[step.hardest].name}."


def _place(layout: Layout, box: Box, heading: str = "") -> list[str]:
    """From one corner to the other."""
    xs = (box.left, box.right - 1)[:: -1 if heading == "west" else 1]
    ys = (box.top, box.bottom - 1)[:: -1 if heading == "up" else 1]
    corners = zip(xs, ys, strict=True)
    readings = [(layout.compass(x), layout.depth(y), f"{x}, {y}") for x, y in corners]
    return [" to ".join(dict.fromkeys(ends)) for ends in zip(*readings, strict=True)]


def _by_hand(plan: QuarantinePlan) -> Iterator[Notice]:
    if not plan.is_within_reach:
        yield warning("Some of it is too near the world's edge to dig by hand.")
    if plan.legs:
        yield note(
            "Beyond its ends the barrier is the sky, the Underworld or blocks that cannot be "
            "infected. Do not bridge it anywhere with stone, dirt, mud, sand or ice."
        )
    if plan.given_up.is_dear and not plan.protects:
        yield note("", Remedy("keep a place out of it", protect=ASK))
    if plan.legs and plan.protects:
        yield note("", Remedy("check your work afterwards", task="leaks", protect=ASK))
    if not plan.changes_nothing and not plan.after.refusal:
        yield note("", Remedy("get a world with all this done", build=True))
