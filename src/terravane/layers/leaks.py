"""Where infection gets into an area."""

from terravane.defence.leaks.report import LeakReport
from terravane.layers.colours import AMBER, GREEN, ORANGE, WHITE
from terravane.layers.layer import Infection, Layer, Mark, Pin, Ring, Shade, framed
from terravane.world.area import Box

_NAMED = 16


def leaks_layer(report: LeakReport) -> Layer:
    world = report.world
    focus = framed([report.area.box, *(leak.box for leak in report.leaks)])
    exposed = report.exposed(focus.within(world.tiles.box))
    marks: list[Mark] = [
        Shade(report.area, GREEN, 0.2, legend="Protected area"),
        Shade(exposed, ORANGE, 0.55, legend="Infection can get here"),
        Infection(),
    ]
    for number, leak in enumerate(report.worst_first, 1):
        if leak.is_crossing:
            marks.append(Shade(leak.tiles, WHITE, 1, legend="First infected past the barrier"))
        name = f"{number}. {leak.reason}" * (number <= _NAMED)
        marks += [
            Ring(Box.around(leak.x, leak.y, 2), AMBER),
            Pin(leak.x, leak.y, "leak", name, colour=AMBER, box=leak.box),
        ]
    for npc in report.at_risk.npcs if report.holds_but_for_the_v else ():
        marks.append(Pin(npc.home_x, npc.home_y, "town", npc.kind, "can lose a home", AMBER))
    for pylon in report.at_risk.pylons if report.holds_but_for_the_v else ():
        marks.append(Pin(pylon.x, pylon.y, "pylon", pylon.name, "can stop working", AMBER))
    return Layer("leaks", world, marks, focus=focus)
