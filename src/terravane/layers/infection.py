"""The infection that a world has, or that an edit removes."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from terravane.biomes.pockets import Pocket
from terravane.layers.colours import AMBER, BIOME_COLOURS, GREEN
from terravane.layers.layer import Infection, Layer, Mark, Pin, Ring, Shade
from terravane.world.places import places
from terravane.world.world import World

if TYPE_CHECKING:
    from terravane.edits.purify import PurifyPlan

_NAMED_POCKETS = 15
_RINGED_POCKETS = 300
_PLAIN_TO_SEE = 60  # Tiles across.


def infection_layer(world: World, pockets: Sequence[Pocket]) -> Layer:
    marks: list[Mark] = [Infection(also={pocket.biome for pocket in pockets})]
    for number, pocket in enumerate(pockets[:_RINGED_POCKETS], 1):
        name = f"{number}. {pocket.biome.label}, {pocket.size:,}" * (number <= _NAMED_POCKETS)
        colour = BIOME_COLOURS[pocket.biome]
        marks.append(Pin(pocket.x, pocket.y, "pocket", name, colour=colour, box=pocket.box))
        if max(pocket.box.shape) < _PLAIN_TO_SEE:
            marks.append(Ring(pocket.box, AMBER, legend="Circled: a small pocket"))
    return Layer("infection", world, [*marks, *map(Pin.of_place, places(world))])


def purify_layer(plan: "PurifyPlan") -> Layer:
    marks: list[Mark] = [Shade(plan.changes.area, GREEN, 0.6, legend="Purified"), Infection()]
    marks += [Shade(area, AMBER, 0.2, legend="Spared") for area in plan.spared]
    marks += map(Pin.of_place, places(plan.before))
    return Layer("purified", plan.after, marks, before=plan.before)
