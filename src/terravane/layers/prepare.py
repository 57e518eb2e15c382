"""What to move and dig before the fight, over the chances of the V."""

from terravane.defence.preparing.approach import DAYS
from terravane.defence.preparing.exposure import PlaceChances
from terravane.defence.preparing.plan import Preparation
from terravane.defence.preparing.shafts import WORTH_DIGGING
from terravane.game.biomes import Biome
from terravane.layers.colours import AMBER, BIOME_COLOURS, GREEN, WHITE
from terravane.layers.hardmode import chance_marks
from terravane.layers.layer import Infection, Layer, Mark, Pin, Shade, Spoils
from terravane.words import percent
from terravane.world.area import Area
from terravane.world.places import REGIONS


def prepare_layer(plan: Preparation) -> Layer:
    marks: list[Mark] = [*chance_marks(plan.forecast), Infection(0.6)]
    for number, move in enumerate(plan.moves, 1):
        if to := move.to:
            name = f"{number}. Move here"
            marks.append(
                Pin(to.x, to.y, "safe", name, "", GREEN, box=to.box, spoils=Spoils.NOTHING)
            )
    number = len(plan.moves)
    for step in plan.shafts:
        box, number = step.shaft.box, number + (not step.can_wait)
        name, colour = ("Dig later", WHITE) if step.can_wait else (f"{number}. Dig", AMBER)
        marks.append(Shade(Area.of_box(box), colour, 1, spoils=Spoils.NOTHING))
        marks.append(Pin(box.left, box.bottom, "work", name, "", colour, box=box))
    marks += [
        _pin(each, plan.world.evil) for each in plan.chances if each.place.kind not in REGIONS
    ]
    return Layer("before the fight", plan.world, marks)


def _pin(chances: PlaceChances, evil: Biome) -> Pin:
    for biome, chance in ((evil, chances.evil[-1]), (Biome.HALLOW, chances.hallow[-1])):
        if chance >= WORTH_DIGGING:
            label = f"{percent(chance)} {biome.label}"
            return Pin.of_place(chances.place, label, BIOME_COLOURS[biome])
    legend = f"Under {percent(WORTH_DIGGING)} within {DAYS[-1]} days"
    return Pin.of_place(chances.place, colour=GREEN, legend=legend)
