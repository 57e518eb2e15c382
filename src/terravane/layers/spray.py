"""A spraying route: where to dig, and what the spray covers."""

from terravane.defence.spraying.plan import SprayPlan
from terravane.layers.colours import AMBER, GREEN, GREY, PINK
from terravane.layers.layer import Infection, Layer, Mark, Pin, Ring, Shade, Spoils, framed
from terravane.world.area import Area


def spray_layer(plan: SprayPlan) -> Layer:
    marks: list[Mark] = [Shade(area, GREY, 0.3, legend="Kept") for area in plan.kept]
    if plan.steps:
        marks.append(Shade(plan.swept, GREEN, 0.22, legend="Sprayed"))
    marks.append(Infection(0.6))
    for number, step in enumerate(plan.steps, 1):
        way = Area.union(Area.of_box(box) for box in step.boxes)
        marks.append(Shade(way, AMBER, 1, legend="Shafts and tunnels", spoils=Spoils.NOTHING))
        top = step.shaft.left, step.shaft.top
        marks.append(Pin(*top, "work", str(number), box=step.box, spoils=Spoils.NOTHING))
    marks += [Ring(spot.box, PINK, legend="Circled: clean by hand") for spot in plan.leftovers]
    boxes = [area.box for step in plan.steps for area in step.swept]
    boxes += [spot.box for spot in plan.leftovers]
    focus = framed(boxes) if boxes and plan.area else None
    return Layer("spraying route", plan.world, marks, focus=focus)
