"""A barrier: what to dig, and what to line."""

from terravane.defence.barriers.plan import QuarantinePlan
from terravane.game.ids import AIR, Block
from terravane.layers.colours import AMBER, GREEN, GREY, PINK
from terravane.layers.layer import Infection, Layer, Mark, Outline, Pin, Shade, Spoils, framed
from terravane.world.area import Area

_NAMED = 16


def quarantine_layer(plan: QuarantinePlan) -> Layer:
    inside, colour = ("Shut in", GREY) if plan.contains else ("Protected", GREEN)
    marks: list[Mark] = [Shade(plan.enclosed, colour, 0.16, legend=inside), Infection(0.6)]
    marks += [Outline(corners, colour, spoils=Spoils.NOTHING) for corners in plan.rings]
    xs, ys = plan.changes.cells
    old, new = (world.tiles.at_each(xs, ys)["block"] for world in (plan.before, plan.world))
    solid = Block.having("solid")
    worked = (old != new) & (solid[old] | solid[new]) & plan.band.holds_each(xs, ys)
    for name, block, hue in (("Dig out", AIR, AMBER), ("Place lining", plan.lining, PINK)):
        where = (new == block) & worked
        if where.any():
            marks.append(Shade(Area.of_cells(xs[where], ys[where]), hue, 1, legend=name))
    for number, leg in enumerate(plan.legs, 1):
        name = f"{number}. {leg.kind}" if len(plan.legs) <= _NAMED else str(number)
        marks.append(Pin(*leg.box.center, "work", name, box=leg.box))
    focus = framed([plan.enclosed.box, *(leg.box for leg in plan.legs)])
    return Layer("quarantine", plan.before, marks, focus=focus, after=plan.world)
