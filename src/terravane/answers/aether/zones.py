"""Where the game could have put the Aether."""

from typing import TYPE_CHECKING

from terravane.aether.finding.directions import side_of
from terravane.aether.finding.predict import why_none_is_built
from terravane.aether.finding.zones import AetherZones, aether_zones
from terravane.answers.aether.wording import AWAY_FROM_THE_DUNGEON, NONE_IN_THIS_SEED, rules_checked
from terravane.answers.answer import Answer, Row, Section
from terravane.answers.cells import Position
from terravane.game.units import Layout
from terravane.layers.spoilers import Spoils
from terravane.seeds.sketch import Sketch
from terravane.world.area import Box
from terravane.world.world import World

if TYPE_CHECKING:
    from terravane.layers.layer import Layer


def answer_aether_zones(world: World | Sketch) -> Answer:
    return tell_aether_zones(world, aether_zones(world))


def tell_aether_zones(world: World | Sketch, zones: AetherZones) -> Answer:
    facts = zones.to_json()
    has_zones = True
    if isinstance(world, Sketch):
        facts |= world.generation.to_json()
        has_zones = not why_none_is_built(world.generation.made_in, world.generation.secrets)
    assumed = zones.rules.rules_assumed and zones.rules_confirmed is None
    return Answer(
        headline=_headline(zones) if has_zones else NONE_IN_THIS_SEED,
        sections=[*[zone_section(zones)] * has_zones, _the_aether(world, zones)],
        own_notices=rules_checked(world.made_in, zones.rules_confirmed),
        facts=facts,
        about=world,
        rules=zones.rules if assumed else None,
        layer=(lambda: layer_of_zones(world, zones)) if has_zones else None,
        spoils=Spoils.AETHER,
    )


def layer_of_zones(world: World | Sketch, zones: AetherZones) -> "Layer":
    from terravane.layers.aether import zones_layer

    return zones_layer(world, zones)


def zone_section(zones: AetherZones) -> Section:
    layout, rows, text = zones.layout, [], []
    for zone in zones.zones:
        box = zone.box.within(zones.world_box)
        if problem := zones.problem(zone):
            text.append(f"{zone.title}: {problem}.")
        else:
            tiles = f"x {box.left} to {box.right - 1}, y {box.top} to {box.bottom - 1}"
            cells = [zone.title, _columns(layout, box), _rows(layout, box), tiles]
            rows.append(Row(cells, box=box, kind="zone"))
    if not zones.side_known:
        text.append("The Compass readings are exact; the depths are those of a typical world.")
    columns = ["", "Compass", "Depth", "Tiles"]
    return Section("Where the game looks for the middle of the pool", text, rows, columns)


def _the_aether(world: World | Sketch, zones: AetherZones) -> Section:
    if not (zones.center and zones.protected):
        return Section(text=[str(zones.reason)])
    layout, box = zones.layout, zones.protected
    reserved = (
        f"The game reserved {_columns(layout, box)} and {_rows(layout, box)} for it "
        f"({box.width} x {box.height} tiles)."
    )
    return Section(
        "The Aether is probably at" if isinstance(world, Sketch) else "The Aether is at",
        rows=[Row([Position(layout, *zones.center)], [reserved], box, "aether")],
    )


def _headline(zones: AetherZones) -> str:
    usable = [zone for zone in zones.zones if not zones.problem(zone)]
    if not usable:
        return f"The game has no place for an Aether here: {zones.problem(zones.zones[-1])}."
    if not zones.side_known:
        return AWAY_FROM_THE_DUNGEON
    layout, box = zones.layout, usable[0].box.within(zones.world_box)
    where = (
        f"in the {side_of(layout, box.left)}, from {_columns(layout, box)} "
        f"and {_rows(layout, box)}."
    )
    if zones.center is None:
        return f"This world has no Aether. One would belong {where}"
    return f"The game {'' if zones.exact else 'probably '}looked for the Aether's place {where}"


def _columns(layout: Layout, box: Box) -> str:
    return layout.compass_range(box.left, box.right - 1)


def _rows(layout: Layout, box: Box) -> str:
    return layout.depth_range(box.top, box.bottom - 1)
