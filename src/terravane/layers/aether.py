"""The Aether: where it is, where it could be, and a new one from close by."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from terravane.aether.finding.directions import Hint, directions_to
from terravane.aether.finding.find import Aether
from terravane.aether.finding.predict import AetherPrediction
from terravane.aether.finding.sites import PARTY
from terravane.aether.finding.zones import AetherZones
from terravane.game.biomes import Biome
from terravane.game.ids import AIR, Liquid, tile_set
from terravane.layers.colours import AMBER, BIOME_COLOURS, GREEN, GREY, NIGHT, PINK
from terravane.layers.layer import Layer, Mark, Outline, Pin, Ring, Shade, Spoils
from terravane.seeds.sketch import Sketch, levelled, sketch_world, terrain_of
from terravane.world.area import Area, Box
from terravane.world.places import places
from terravane.world.world import World

if TYPE_CHECKING:
    from terravane.aether.building.plan import AetherPlan

_ZONE_COLOURS = {"A": GREEN, PARTY: GREEN, "B": AMBER, "C": BIOME_COLOURS[Biome.HALLOW]}
_SHELL_REACH = 70  # A ring round this box clears the shell.
_CLOSE_UP = Box(-240, -125, 240, 125)
_MOST_POOLS_RINGED = 12


def found_layer(world: World, aether: Aether) -> Layer:
    layout = world.layout
    marks = _shimmer(world, world.tiles.box)
    if aether.center:
        x, y = aether.center
        way = directions_to(world, x, y)
        shell = Box.around(x, y, _SHELL_REACH)
        marks += [
            Outline.of_box(Box(way.shaft_x, way.shaft_top, way.shaft_x + 2, y), AMBER),
            Outline.of_box(Box(min(x, way.shaft_x), y - 2, max(x, way.shaft_x), y), AMBER),
            Ring(shell, PINK),
            Pin(x, y, "aether", "Aether", layout.depth(y), PINK, box=shell),
            Pin(
                way.shaft_x,
                way.shaft_top,
                "work",
                f"Dig at {layout.compass(way.shaft_x)}",
                "",
                AMBER,
            ),
        ]
    pools = aether.other_pools[:_MOST_POOLS_RINGED]
    marks += [Ring(pool.box, GREY, legend="Other pools") for pool in pools]
    return Layer("the Aether", world, [*_secret(marks), *_landmarks(world)])


def hint_layer(world: World | Sketch, hints: Sequence[tuple[str, Hint]]) -> Layer:
    """Over level ground: the real map would show the Aether."""
    marks: list[Mark] = []
    for (name, hint), colour in zip(hints, (PINK, AMBER), strict=False):
        box = Box(hint.columns.start, 0, hint.columns.stop, world.height)
        marks += [
            Shade(Area.of_box(box), colour, 0.45, legend=name, spoils=Spoils.NOTHING),
            Outline.of_box(box, colour, spoils=Spoils.NOTHING),
        ]
    return Layer("a hint to the Aether, with the terrain left out", levelled(world), marks)


def prediction_layer(predictions: Sequence[AetherPrediction], names: Sequence[str]) -> Layer:
    """Each version's sites, over the ground that the first version makes."""
    sketch = sketch_world(predictions[0].seed, made_in=predictions[0].made_in)
    marks: list[Mark] = []
    for prediction, name, colour in zip(predictions, names, (PINK, AMBER), strict=False):
        if prediction.center and prediction.replay:
            x, y = prediction.center
            layout, shell = prediction.replay.layout, Box.around(x, y, _SHELL_REACH)
            legend = f"If created in {name}; if it is not there, try the numbers"
            marks += [
                Ring(shell, colour, legend=legend),
                Pin(x, y, "aether", name, layout.readings(x, y), colour, box=shell),
            ]
            for site in prediction.sites[1:]:
                marks.append(Pin(site.x, site.y, "spot", str(site.attempt + 1), "", colour))
    landmarks = _landmarks(sketch) if len(predictions) == 1 else []
    return Layer("the Aether, from the seed", sketch, [*_secret(marks), *landmarks])


def zones_layer(world: World | Sketch, zones: AetherZones) -> Layer:
    marks: list[Mark] = []
    for zone in reversed(zones.zones):  # The wider ones go underneath.
        if not zones.problem(zone):
            colour = _ZONE_COLOURS[zone.name]
            marks += [
                Shade(Area.of_box(zone.box), colour, 0.25, legend=zone.title),
                Outline.of_box(zone.box, colour),
            ]
    if zones.center and zones.protected:
        name = "Predicted Aether" if isinstance(world, Sketch) else "Aether"
        marks += [
            Outline.of_box(zones.protected, PINK, legend="Reserved for it"),
            Pin(*zones.center, "aether", name, "", PINK, box=zones.protected),
        ]
    landmarks = _landmarks(world) if zones.side_known else []
    return Layer(
        "where the game looks for the Aether's place", world, [*_secret(marks), *landmarks]
    )


def added_layer(plan: "AetherPlan") -> Layer:
    world = plan.world
    box = _CLOSE_UP.moved(*plan.center).within(world.tiles.box)
    blocks = world.tiles.look_up(world.tiles.palette["block"], box)
    marks: list[Mark] = [
        Shade(Area(box, blocks == AIR), NIGHT, 0.6),
        Shade(Area(box, np.isin(blocks, tile_set("gem_trees"))), GREEN, legend="Gem trees"),
        *_shimmer(world, box),
        *(Pin(chest.x, chest.y, "chest", "Chest, kept", "", AMBER) for chest in plan.cost.chests),
    ]
    title = "a new Aether" if plan.site else "the Aether refilled"
    return Layer(title, world, _secret(marks), focus=box, before=plan.before)


def _secret(marks: Iterable[Mark]) -> list[Mark]:
    return [replace(mark, spoils=Spoils.AETHER) for mark in marks]


def _shimmer(world: World, box: Box) -> list[Mark]:
    xs, ys = world.tiles.find(world.tiles.palette["liquid"] == Liquid.SHIMMER, box)
    return [Shade(Area.of_cells(xs, ys), PINK, 0.9, legend="Shimmer")] if len(xs) else []


def _landmarks(world: World | Sketch) -> list[Pin]:
    found = places(terrain_of(world))
    return [Pin.of_place(place) for place in found if place.kind in ("spawn", "dungeon")]
