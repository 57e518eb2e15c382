"""Pictures of the Aether: where it is, where it could be, and a new one from close by."""

from collections.abc import Sequence

import numpy as np
from PIL.Image import Image

from terravane.aether.building.add import AetherPlan
from terravane.aether.finding.directions import Hint, directions_to
from terravane.aether.finding.find import Aether
from terravane.aether.finding.predict import AetherPrediction
from terravane.aether.finding.sites import PARTY
from terravane.aether.finding.zones import AetherZones
from terravane.game.biomes import Biome
from terravane.game.ids import AIR, Liquid, tile_set
from terravane.render.colours import AMBER, BIOME_COLOURS, GREEN, GREY, NIGHT, PINK
from terravane.render.picture import Picture
from terravane.seeds.sketch import Sketch, levelled, sketch_world, terrain_of
from terravane.world.area import Area, Box
from terravane.world.places import places
from terravane.world.world import World

_ZONE_COLOURS = {"A": GREEN, PARTY: GREEN, "B": AMBER, "C": BIOME_COLOURS[Biome.HALLOW]}
_SHELL_REACH = 70  # A ring round this box clears the shell.
_CLOSE_UP = Box(-240, -125, 240, 125)
_MOST_POOLS_RINGED = 12


def draw_found(world: World, aether: Aether) -> Image:
    layout = world.layout
    subtitle = layout.position(*aether.center) if aether.center else "This world has none"
    picture = Picture(world, "the Aether", subtitle)
    _shade_shimmer(picture, world)
    if aether.center:
        x, y = aether.center
        way = directions_to(world, x, y)
        picture.outline(Box(way.shaft_x, way.shaft_top, way.shaft_x + 2, y), AMBER)
        picture.outline(Box(min(x, way.shaft_x), y - 2, max(x, way.shaft_x), y), AMBER)
        picture.ring(Box.around(x, y, _SHELL_REACH), PINK)
        picture.label(x, y, f"Aether: {layout.depth(y)}", PINK)
        picture.label(way.shaft_x, way.shaft_top, f"Dig at {layout.compass(way.shaft_x)}", AMBER)
    for pool in aether.other_pools[:_MOST_POOLS_RINGED]:
        picture.ring(pool.box, GREY)
    if aether.other_pools:
        picture.legend("Other pools", GREY)
    _label_landmarks(picture, world)
    return picture.image()


def draw_hints(world: World | Sketch, hints: Sequence[tuple[str, Hint]]) -> Image:
    """Over level ground: the real map would show the Aether."""
    picture = Picture(levelled(world), "a hint to the Aether", "The terrain is left out")
    for (name, hint), colour in zip(hints, (PINK, AMBER), strict=False):
        box = Box(hint.columns.start, 0, hint.columns.stop, world.height)
        picture.shade(Area.of_box(box), colour, 0.45)
        picture.outline(box, colour)
        picture.legend(name, colour)
    return picture.image()


def draw_predictions(predictions: Sequence[AetherPrediction], names: Sequence[str]) -> Image:
    """Each version's sites, over the ground that the first version makes."""
    sketch = sketch_world(predictions[0].seed, made_in=predictions[0].made_in)
    picture = Picture(sketch, "the Aether", "Predicted from the seed. Caves and seas are not shown")
    for prediction, name, colour in zip(predictions, names, (PINK, AMBER), strict=False):
        if prediction.center and prediction.replay:
            x, y = prediction.center
            layout = prediction.replay.layout
            picture.ring(Box.around(x, y, _SHELL_REACH), colour)
            picture.label(x, y, f"{name}: {layout.compass(x)}, {layout.depth(y)}", colour)
            picture.legend(f"If created in {name}; the numbers are its next candidates", colour)
            for site in prediction.sites[1:]:
                picture.label(site.x, site.y, str(site.attempt + 1), colour)
    if len(predictions) == 1:
        _label_landmarks(picture, sketch)
    return picture.image()


def draw_zones(world: World | Sketch, zones: AetherZones) -> Image:
    subtitle = "Where its centre can be" + ("" if zones.exact else ", on either side. Depths vary")
    picture = Picture(world, "the Aether's zones", subtitle)
    drawn = [zone for zone in zones.zones if not zones.problem(zone)]
    for zone in reversed(drawn):  # The wider ones go underneath.
        picture.shade(Area.of_box(zone.box), _ZONE_COLOURS[zone.name], 0.25)
        picture.outline(zone.box, _ZONE_COLOURS[zone.name])
    for name in dict.fromkeys(zone.name for zone in drawn):
        picture.legend(f"Zone {name}", _ZONE_COLOURS[name])
    if zones.center and zones.protected:
        picture.outline(zones.protected, PINK)
        name = "Predicted Aether" if isinstance(world, Sketch) else "Aether"
        picture.label(*zones.center, name, PINK)
        picture.legend("Protected area, 200 x 200", PINK)
    if zones.exact:
        _label_landmarks(picture, world)
    return picture.image()


def draw_plan(plan: AetherPlan) -> Image:
    world = plan.world
    title = "a new Aether" if plan.site else "the Aether refilled"
    box = _CLOSE_UP.moved(*plan.center)
    picture = Picture(world, title, world.layout.position(*plan.center), box)
    blocks = world.tiles.look_up(world.tiles.palette["block"], picture.box)
    picture.shade(Area(picture.box, blocks == AIR), NIGHT, 0.6)
    picture.shade(Area(picture.box, np.isin(blocks, tile_set("gem_trees"))), GREEN)
    picture.legend("Gem trees", GREEN)
    _shade_shimmer(picture, world)
    for chest in plan.cost.chests:
        picture.label(chest.x, chest.y, "Chest, kept", AMBER)
    return picture.image()


def _shade_shimmer(picture: Picture, world: World) -> None:
    xs, ys = world.tiles.find(world.tiles.palette["liquid"] == Liquid.SHIMMER, picture.box)
    if len(xs):
        picture.shade(Area.of_cells(xs, ys), PINK, 0.9)
        picture.legend("Shimmer", PINK)


def _label_landmarks(picture: Picture, world: World | Sketch) -> None:
    for place in places(terrain_of(world)):
        if place.kind in ("spawn", "dungeon"):
            picture.label(place.x, place.y, place.name)
