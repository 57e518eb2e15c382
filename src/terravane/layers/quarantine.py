"""A barrier: what to dig, and what to line."""

from terravane.defence.barriers.plan import QuarantinePlan
from terravane.game.ids import Block
from terravane.layers.colours import AMBER, GREEN, GREY, PINK
from terravane.layers.layer import Infection, Layer, Mark, Outline, Pin, Shade, Spoils, framed


def quarantine_layer(plan: QuarantinePlan) -> Layer:
    inside, colour = ("Shut in", GREY) if plan.contains else ("Protected", GREEN)
    marks: list[Mark] = [Shade(plan.enclosed, colour, 0.16, legend=inside), Infection(0.6)]
    marks += [Outline(corners, colour, spoils=Spoils.NOTHING) for corners in plan.rings]
    work = plan.barrier.work  # Shown under any cover, as its steps are told.
    for name, tiles, hue in (
        ("Dig out", work.to_dig.without(work.to_place), AMBER),
        (f"Place {Block.name(plan.lining)}", work.to_place, PINK),
    ):
        if tiles.size:
            marks.append(Shade(tiles, hue, 1, legend=name, spoils=Spoils.NOTHING))
    last = 0
    for leg in plan.legs:
        first, last = last + 1, last + len(leg.stretches)
        numbers = f"{first}-{last}" if first < last else str(last)
        marks.append(Pin(*leg.box.center, "work", numbers, box=leg.box, spoils=Spoils.NOTHING))
    focus = framed([plan.enclosed.box, *(leg.box for leg in plan.legs)])
    return Layer("quarantine", plan.before, marks, focus=focus, after=plan.after)
