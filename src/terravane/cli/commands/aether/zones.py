"""`terravane aether zones`."""

from typing import TYPE_CHECKING, Any

from terravane.aether.finding.directions import side_of
from terravane.aether.finding.sites import PARTY
from terravane.aether.finding.zones import AetherZones, aether_zones
from terravane.cli.answer import Answer
from terravane.cli.command import world_command
from terravane.cli.commands.aether.wording import center_data, version_name
from terravane.cli.seeds import on_a_sketch
from terravane.cli.terminal import table
from terravane.game.units import Layout
from terravane.seeds.sketch import Sketch
from terravane.world.area import Box
from terravane.world.world import World

if TYPE_CHECKING:
    from terravane.layers.layer import Layer

_TRIES = {"A": "the first", PARTY: "the first 10,000", "B": "up to the 20,001st", "C": "the rest"}


def zones(world: World | Sketch) -> Answer:
    found, layout = aether_zones(world), world.layout
    lines = [_headline(layout, found), "", *zone_table(layout, found), ""]
    if found.center and found.protected:
        verb = "is probably" if isinstance(world, Sketch) else "is"
        lines += [
            f"The Aether {verb} at {layout.position(*found.center)}.",
            f"Its protected area is {_columns(layout, found.protected)}, "
            f"{_rows(layout, found.protected)} (200 x 200 tiles).",
        ]
    else:
        lines.append(str(found.reason))
    lines.append(
        f"The zones bound its centre, by the rules of {version_name(found.rules)}. "
        "The shell reaches up to 124 tiles further."
    )

    def picture() -> "Layer":
        from terravane.layers.aether import zones_layer

        return zones_layer(world, found)

    data = center_data(layout, found.center) | {
        "exact": found.exact,
        "rules": version_name(found.rules),
        "zones": zones_data(found),
        "protected": found.protected and found.protected._asdict(),
        "reason": found.reason,
    }
    return Answer(lines, data, picture)


def zone_table(layout: Layout, found: AetherZones) -> list[str]:
    rows = [["Zone", "Tries", "Compass", "Depth", "Tiles"]]
    problems = []
    for zone in found.zones:
        box = zone.box.within(found.world_box)
        if problem := found.problem(zone):
            problems.append(f"  There is no zone {zone.name}: {problem}.")
        else:
            tiles = f"x {box.left} to {box.right - 1}, y {box.top} to {box.bottom - 1}"
            rows.append(
                [zone.name, _TRIES[zone.name], _columns(layout, box), _rows(layout, box), tiles]
            )
    if not found.exact:
        problems.append(
            "  The Compass readings are exact; the depths are those of a typical world."
        )
    return (table(rows) if rows[1:] else []) + problems


def zones_data(found: AetherZones) -> list[dict[str, Any]]:
    return [
        {"name": zone.name, **zone.box._asdict(), "problem": found.problem(zone)}
        for zone in found.zones
    ]


def _headline(layout: Layout, found: AetherZones) -> str:
    usable = [zone for zone in found.zones if not found.problem(zone)]
    if not usable:
        return f"The game has no place for an Aether here: {found.problem(found.zones[-1])}."
    if not found.exact:
        return "The Aether is near the ocean on the side away from the dungeon."
    box = usable[0].box.within(found.world_box)
    return (
        f"The game looks first in the {side_of(layout, box.left)}, from {_columns(layout, box)} "
        f"and {_rows(layout, box)}. The zones are exact."
    )


def _columns(layout: Layout, box: Box) -> str:
    return f"{layout.compass(box.left)} to {layout.compass(box.right - 1)}"


def _rows(layout: Layout, box: Box) -> str:
    return f"{layout.depth(box.top)} to {layout.depth(box.bottom - 1)}"


command = world_command(
    "zones",
    zones,
    """Where the game could have put the Aether.

    \b
    terravane aether zones My_World --map zones.png
    """,
    [],
    draws=True,
    from_seed=on_a_sketch(zones),
)
