"""A barrier: what to dig, and what to line."""

from terravane.defence.barriers.plan import QuarantinePlan
from terravane.game.ids import Block
from terravane.layers.colours import AMBER, GREEN, GREY, PINK
from terravane.layers.layer import Infection, Layer, Mark, Pin, Shade, Spoils, framed


def quarantine_layer(plan: QuarantinePlan) -> Layer:
    sides = (plan.protected, GREEN, "Protected"), (plan.shut_in, GREY, "Shut in")
    marks: list[Mark] = [
        Shade(area, colour, 0.16, legend=name) for area, colour, name in sides if area.size
    ]
    marks.append(Infection(0.6))
    work = plan.barrier.work  # Shown under any cover, as its steps are told.
    for name, tiles, hue in (
        ("Dig out", work.to_dig.without(work.to_place), AMBER),
        (f"Place {Block.name(plan.lining)}", work.to_place, PINK),
    ):
        if tiles.size:
            marks.append(Shade(tiles, hue, 1, legend=name, spoils=Spoils.NOTHING))
    numbers = {
        piece: str(number)
        for number, step in enumerate(plan.steps, 1)
        for piece in (step, *step.pieces[:1])
    }
    for leg in plan.legs:
        label = ", ".join(numbers[step] for step in leg.stretches if step in numbers)
        marks.append(Pin(*leg.box.center, "work", label, box=leg.box, spoils=Spoils.NOTHING))
    near = plan.check.area.box if plan.protects else plan.shut_in.box
    focus = framed([near, *(leg.box for leg in plan.legs)])
    return Layer("quarantine", plan.before, marks, focus=focus, after=plan.after)
