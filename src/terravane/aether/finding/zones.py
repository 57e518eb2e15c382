"""Where a world's Aether could have been generated."""

from dataclasses import dataclass
from typing import Any

from terravane.aether.finding.find import find_aether
from terravane.aether.finding.predict import predict_aether
from terravane.aether.finding.sites import AetherZone, Search, center_json, protected_area
from terravane.game.units import Layout
from terravane.game.versions import GameVersion
from terravane.seeds.sketch import Sketch
from terravane.seeds.stored import confirms_assumed_rules
from terravane.world.area import Box
from terravane.world.world import World


@dataclass(frozen=True)
class AetherZones:
    # In the game's order and by its formulas, so a box may be empty or reach out of the world.
    zones: tuple[AetherZone, ...]
    # False for a seed that cannot be replayed: the zones of both sides are then given, for typical
    # layers.
    side_known: bool
    center: tuple[int, int] | None  # The real Aether, or for a sketch the predicted one.
    reason: str | None  # Why there is no centre.
    rules: GameVersion
    layout: Layout
    # For a file whose version's rules are only assumed: whether its seed bears them out.
    rules_confirmed: bool | None = None

    @property
    def exact(self) -> bool:
        return self.side_known and self.rules_confirmed is not False

    @property
    def world_box(self) -> Box:
        return Box(0, 0, self.layout.width, self.layout.height)

    @property
    def protected(self) -> Box | None:
        return protected_area(*self.center) if self.center else None

    def problem(self, zone: AetherZone) -> str | None:
        """Why no centre can lie in a zone."""
        if zone.box.width <= 0:
            return "the world is too narrow for it"
        if zone.box.height <= 0 or not zone.box.overlaps(self.world_box):
            return "the world's layers leave no rows for it"
        return None

    def to_json(self) -> dict[str, Any]:
        return center_json(self.layout, self.center) | {
            "exact": self.exact,
            "rules": self.rules.short_name,
            "rules_confirmed": self.rules_confirmed,
            "zones": [
                {"name": zone.name, **zone.box._asdict(), "problem": self.problem(zone)}
                for zone in self.zones
            ],
            "protected": self.protected and self.protected._asdict(),
            "reason": self.reason,
        }


def aether_zones(world: World | Sketch) -> AetherZones:
    """The zones of a world, or of the `sketch_world` of a seed."""
    search = Search.of(world)
    zones = search.zones()
    if not isinstance(world, Sketch):
        found = find_aether(world)
        return AetherZones(
            tuple(zones),
            True,
            found.center,
            found.reason,
            search.made_in,
            world.layout,
            confirms_assumed_rules(world),
        )
    if not world.dungeon_known:
        zones = search._replace(on_left=True).zones() + search._replace(on_left=False).zones()
    predicted = predict_aether(world.pasted, made_in=world.generation.made_in)
    return AetherZones(
        tuple(zones),
        world.dungeon_known,
        predicted.center,
        predicted.reason,
        search.made_in,
        world.layout,
    )
