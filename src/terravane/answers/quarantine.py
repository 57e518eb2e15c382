"""A barrier, as steps that a player can dig by."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from terravane.answers.answer import Answer, Row, Section, not_empty
from terravane.answers.cells import Count
from terravane.answers.leaks import as_typed, reservations, what_it_rests_on
from terravane.areas.parsing import Areas
from terravane.defence.barriers.barrier import DigStep
from terravane.defence.barriers.plan import QuarantinePlan, plan_quarantine
from terravane.defence.barriers.stakes import DAYS_ALLOWED
from terravane.defence.barriers.trenches import WIDTH
from terravane.defence.leaks.jungle import is_jungle
from terravane.edits.comparing import look_ahead
from terravane.game.digging import TILES_PER_BOMB
from terravane.game.ids import Block
from terravane.game.pickaxes import pickaxe_needed
from terravane.game.units import FEET_PER_TILE, SILVER_PER_GOLD, Layout
from terravane.notices import ASK, Notice, Remedy, note, warning
from terravane.words import counted, listed, percent
from terravane.world.area import Box
from terravane.world.world import World

if TYPE_CHECKING:
    from terravane.layers.layer import Layer

_NEARLY_ALL = 0.9
_PLACE = "Compass", "Depth Meter", "Tiles"
_SIDES = {"west": "west side", "east": "east side", "ceiling": "ceiling", "floor": "floor"}
_LINING = {
    **{side: f"Line the {{}}'s {name}" for side, name in _SIDES.items()},
    "each": "Line the {} as follows",
    "all": "Fill in the {}",
}
_BOTH_SIDES = {
    "shaft": "Line both sides of the shaft",
    "tunnel": "Line the tunnel's ceiling and floor",
}
_WALL_OFF = "Wall off lava, water and honey before you break through to them."
# What each is called, and what to do about it.
_HAZARDS = {
    "lava": ("Lava", _WALL_OFF),
    "water": ("Water", _WALL_OFF),
    "honey": ("Honey", _WALL_OFF),
    "sand": (
        "Sand or silt",
        "Sand and silt fall: dig them out, or swap their lowest row for brick as you pass.",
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
    looked = look_ahead(world)
    plan = plan_quarantine(world, protect, **options)
    looked()
    if build:
        plan.apply()  # Even where there is nothing to dig, a guard must be heard.
    return tell_quarantine(plan, build=build, protect=protect)


def tell_quarantine(
    plan: QuarantinePlan, *, build: bool = False, protect: Areas | None = None
) -> Answer:
    """Without `build`, it is a plan to dig by hand, and the answer holds no edit.

    `protect` is the area as it was asked for, so that a check can be offered for it.
    """

    def layer() -> "Layer":
        from terravane.layers.quarantine import quarantine_layer

        return quarantine_layer(plan)

    assumed = (
        map(note, plan.check.other_ways_in) if not plan.protects else what_it_rests_on(plan.check)
    )
    sentences = _verdict(plan), _work(plan), plan.consequences.summary
    afterwards = [] if build else [_purifying_last(plan)]
    return Answer(
        headline=" ".join(filter(None, sentences)),
        sections=not_empty([_purifying_first(plan), _steps(plan), *afterwards]),
        own_notices=[*plan.notices, *(() if build else _by_hand(plan, protect or ())), *assumed],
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
        only = listed(f"the {biome.label}" for biome in plan.held_in)
        what = "the infection" if plan.check.sealed else only
        shut_in = f"There is nothing to dig: {what} cannot spread much further."
        gives_up = f", and give up {plan.given_up.in_words}" * plan.given_up.is_dear
        return f"{legs} will hold {what} in{gives_up}." if legs else shut_in
    kept = plan.check.jungle_kept
    of_the_jungle = "" if kept is None else f" of {percent(kept)} of the jungle"
    if kept is not None and not is_jungle(plan.check.area):
        of_the_jungle += ", and out of the rest that you protect"
    holds = f"{legs} will keep the infection out{of_the_jungle}"
    if plan.contains:
        of_what = of_the_jungle or " of what you protect"
        holds = f"{legs} will hold the infection in, and keep it out{of_what}"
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


def _purifying_first(plan: QuarantinePlan) -> Section:
    rows = [
        Row([Count(blocks), *_place(plan.before.layout, box)], box=box, kind="pocket")
        for box, blocks, _ in plan.places_to_purify
        if blocks
    ]
    grows = f"Clean all of each place: it leaves room for {DAYS_ALLOWED} more days of spread."
    text = [grows] if rows and not plan.before.frozen else []
    return Section("Purify or dig out first", text, rows, ["Blocks", *_PLACE])


def _purifying_last(plan: QuarantinePlan) -> Section:
    boxes = [place.box for place in plan.places_to_purify if place.is_fed and plan.steps]
    rows = [Row(_place(plan.before.layout, box), box=box, kind="pocket") for box in boxes]
    text = ["Infection may get in here before the barrier is closed."] * bool(rows)
    return Section("Purify last, if need be", text, rows, _PLACE)


def _steps(plan: QuarantinePlan) -> Section:
    layout, steps, rows = plan.before.layout, plan.steps, []
    for before, step in zip((None, *steps), steps, strict=False):
        details = [*_leading_to(plan, before, step), *_on_the_way(layout, step)]
        rows.append(Row(_cells(layout, step), details, box=step.box, kind="work"))
    text = list(_how(plan)) if rows else []
    return Section("The steps", text, rows, ["Do", *_PLACE], numbered=True)


def _leading_to(plan: QuarantinePlan, before: DigStep | None, step: DigStep) -> Iterator[str]:
    starts = before is None or before.stretch != step.stretch
    if starts and (stretches := plan.steps[-1].stretch) > 1:
        own = [each for each in plan.steps if each.stretch == step.stretch]
        work = [counted(len(own), "step")]
        if blocks := sum(each.blocks for each in own if each.work == "dig"):
            work.append(f"{counted(blocks, 'block')} to dig")
        yield f"This starts stretch {step.stretch} of {stretches}: {listed(work)}."
    if step.is_way_down:
        yield "This only leads to the barrier: skip it if you have a way there."
    elif step.cover and starts:
        feet = FEET_PER_TILE * step.cover
        yield f"It begins {feet:,}' under the ground: get there from the clean side."
    elif starts and step.box.bottom > plan.before.layout.rock and step.heading == "up":
        yield "Get there by the Underworld."
    if step.work == "dig":
        if before and not starts and not before.box.grown(1).overlaps(step.box):
            yield f"First go {_way_between(before, step)}: that needs no digging."
        if not step.blocks:
            yield "It is open already."
    elif not any(each.work == "dig" and each.box.overlaps(step.box) for each in plan.steps):
        yield f"There is no {step.kind} to dig here: just place the blocks."


def _way_between(before: DigStep, step: DigStep) -> str:
    (_, (x, y)), ((to_x, to_y), _) = (_corners(each.box, each.heading) for each in (before, step))
    across, down = "east" if to_x > x else "west", "down" if to_y > y else "up"
    ways = [way for way, far in ((across, to_x - x), (down, to_y - y)) if abs(far) >= WIDTH]
    return listed(ways) or "on"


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
            "Shafts and tunnels are 3 blocks across. To line a side, fill the row on that side "
            f"with {Block.name(plan.lining)}, or any brick or wood. Leave chests where they are. "
            "Do it on the way back, since you may not fit afterwards."
        )
    if any(step.along for step in plan.steps):
        yield "A lining that goes back over several steps follows them, between its two readings."
    met = {hazard.kind for step in plan.steps for hazard in step.hazards}
    yield from dict.fromkeys(advice for kind, (_, advice) in _HAZARDS.items() if kind in met)


def _duration(minutes: int) -> str:
    hours, rest = divmod(minutes, 60)
    parts = [counted(hours, "hour")] * bool(hours) + [counted(rest, "minute")] * bool(rest)
    return " ".join(parts)


def _cells(layout: Layout, step: DigStep) -> list[str]:
    if step.along:
        first, *_, last = (_corners(piece.box, piece.heading) for piece in step.pieces)
        work = "Line both sides, from step {1} back to {0}".format(*step.along)
        return [work, *_readings(layout, first[0], last[1])]
    if step.work == "dig":
        work = f"{'Blast' if step.bombs else 'Dig'} a {step.kind} {step.heading}"
    elif step.side == "both":
        work = _BOTH_SIDES[step.kind]
    else:
        work = _LINING[step.side].format(step.kind)
    return [work, *_readings(layout, *_corners(step.box, step.heading))]


def _on_the_way(layout: Layout, step: DigStep) -> Iterator[str]:
    for piece in () if step.along else step.pieces:
        compass, depth, tiles = _readings(layout, *_corners(piece.box, piece.heading))
        yield f"Its {_SIDES[piece.side]}: {compass}; {depth}; tiles {tiles}."
    along = 1 if step.kind == "shaft" else 0
    for kind, (name, _) in _HAZARDS.items():
        boxes = [box for each, box in step.hazards if each == kind]
        as_met = boxes[:: -1 if step.heading in ("west", "up") else 1]
        if spots := [_readings(layout, *_corners(box, step.heading))[along] for box in as_met]:
            yield f"{name}: {'; '.join(spots)}."
    if step.hardest is not None:
        yield f"{Block.name(step.hardest)}: needs a {pickaxe_needed()[step.hardest].name}."


def _place(layout: Layout, box: Box) -> list[str]:
    return _readings(layout, *_corners(box))


def _corners(box: Box, heading: str = "") -> list[tuple[int, int]]:
    """The one to start at, and the other."""
    xs = (box.left, box.right - 1)[:: -1 if heading == "west" else 1]
    ys = (box.top, box.bottom - 1)[:: -1 if heading == "up" else 1]
    return list(zip(xs, ys, strict=True))


def _readings(layout: Layout, *corners: tuple[int, int]) -> list[str]:
    readings = [(layout.compass(x), layout.depth(y), f"{x}, {y}") for x, y in corners]
    return [" to ".join(dict.fromkeys(ends)) for ends in zip(*readings, strict=True)]


def _by_hand(plan: QuarantinePlan, protect: Areas) -> Iterator[Notice]:
    if not plan.is_within_reach:
        yield warning("Some of it is too near the world's edge to dig by hand.")
    if plan.legs:
        yield note(
            "Beyond its ends the barrier is the sky, the Underworld or blocks that cannot be "
            "infected. Do not bridge it anywhere with stone, dirt, mud, sand or ice."
        )
    if plan.legs and (plan.check.jungle_kept or 1) < _NEARLY_ALL:
        yield note(
            "Ask again once it is dug: more of the jungle may be worth a barrier of its own."
        )
    if plan.given_up.is_dear and not plan.protects:
        yield note("", Remedy("keep a place out of it", protect=ASK))
    if plan.legs and plan.protects:
        yield note(
            "", Remedy("check your work afterwards", task="leaks", protect=as_typed(protect))
        )
    if not plan.changes_nothing and not plan.after.refusal:
        yield note("", Remedy("get a world with all this done", build=True))
