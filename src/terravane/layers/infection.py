"""The infection that a world has, or that an edit removes."""

from collections.abc import Sequence

from terravane.biomes.pockets import Pocket
from terravane.layers.colours import AMBER, BIOME_COLOURS, GREEN
from terravane.layers.layer import Infection, Layer, Mark, Pin, Ring, Shade
from terravane.world.changes import Changes
from terravane.world.places import places
from terravane.world.world import World

_NAMED_POCKETS = 20


def infection_layer(world: World, pockets: Sequence[Pocket]) -> Layer:
    marks: list[Mark] = [Infection(also={pocket.biome for pocket in pockets})]
    for number, pocket in enumerate(pockets, 1):
        name = f"{number}. {pocket.biome.label}, {pocket.size:,}" * (number <= _NAMED_POCKETS)
        colour = BIOME_COLOURS[pocket.biome]
        marks += [
            Ring(pocket.box, AMBER, legend="Circled: the last pockets, with their tiles"),
            Pin(pocket.x, pocket.y, "pocket", name, colour=colour, box=pocket.box),
        ]
    return Layer("infection", world, [*marks, *map(Pin.of_place, places(world))])


def purify_layer(before: World, after: World, changes: Changes) -> Layer:
    marks: list[Mark] = [Shade(changes.area, GREEN, 0.6, legend="Purified"), Infection()]
    return Layer("purified", after, marks, before=before)
