"""What the infection did between two saves."""

from collections.abc import Sequence

import numpy as np

from terravane.defence.watching.alarms import Alarm, AlarmLevel
from terravane.defence.watching.compare import InfectionChanges
from terravane.defence.watching.progress import PlanProgress
from terravane.layers.colours import AMBER, BIOME_COLOURS, GREEN, PINK, WHITE
from terravane.layers.layer import Infection, Layer, Mark, Pin, Ring, Shade
from terravane.world.area import Area
from terravane.world.places import places

_RINGED_POCKETS = 15


def changes_layer(changes: InfectionChanges, plans: Sequence[PlanProgress]) -> Layer:
    marks: list[Mark] = [Infection(0.6)]
    # What one biome took from another is in both, and ends up in the later colour.
    for by_biome, colour, legend in (
        (changes.lost_cells, GREEN, "No longer infected"),
        (changes.gained_cells, AMBER, "Newly infected"),
    ):
        xs, ys = np.concatenate([*by_biome.values()], axis=1)
        marks += [Shade(Area.of_cells(xs, ys), colour, 0.9, legend=legend)] if len(xs) else []
    marks += map(_alarm_pin, changes.alarms)
    for plan in plans:
        marks += [
            Pin(*step.box.center, "work", f"Step {step.number}", colour=PINK, box=step.box)
            for step in plan.steps_left
        ]
        marks += [Shade(plan.left, PINK, 0.9, legend="Still to do")] if plan.left.size else []
    for number, pocket in enumerate(changes.new_pockets[:_RINGED_POCKETS], 1):
        name, colour = f"{number}. {pocket.biome.label}", BIOME_COLOURS[pocket.biome]
        marks.append(Pin(pocket.x, pocket.y, "pocket", name, colour=colour, box=pocket.box))
        marks.append(Ring(pocket.box, WHITE, legend="Circled: new"))
    alarmed = {(alarm.place.kind, alarm.place.name) for alarm in changes.alarms}
    marks += [Pin.of_place(p) for p in places(changes.new) if (p.kind, p.name) not in alarmed]
    return Layer("what changed", changes.new, marks, before=changes.old)


def _alarm_pin(alarm: Alarm) -> Pin:
    if alarm.biome is None:
        lost = "loses a home" if alarm.homes_lost else "stops working"
        return Pin.of_place(alarm.place, lost, AMBER)
    label = alarm.biome.label + " is near" * (alarm.danger is AlarmLevel.NEAR)
    return Pin.of_place(alarm.place, label, BIOME_COLOURS[alarm.biome])
