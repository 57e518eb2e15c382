"""Where infection gets into an area."""

from terravane.defence.leaks.find import LeakReport
from terravane.layers.colours import AMBER, GREEN, ORANGE, WHITE
from terravane.layers.layer import Infection, Layer, Mark, Pin, Ring, Shade, framed
from terravane.world.area import Box

_NAMED = 16


def leaks_layer(inspection: LeakReport) -> Layer:
    world = inspection.world
    focus = framed([inspection.area.box, *(leak.box for leak in inspection.leaks)])
    exposed = inspection.exposed(focus.within(world.tiles.box))
    marks: list[Mark] = [
        Shade(inspection.area, GREEN, 0.2, legend="Protected area"),
        Shade(exposed, ORANGE, 0.55, legend="Infection can get here"),
        Infection(),
    ]
    for number, leak in enumerate(inspection.leaks, 1):
        if leak.is_crossing:
            marks.append(Shade(leak.tiles, WHITE, 1, legend="First infected past the barrier"))
        name = f"{number}. {leak.reason}" * (number <= _NAMED)
        marks += [
            Ring(Box.around(leak.x, leak.y, 2), AMBER),
            Pin(leak.x, leak.y, "leak", name, colour=AMBER, box=leak.box),
        ]
    return Layer("leaks", world, marks, focus=focus)
