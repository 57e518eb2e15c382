"""Where the underground and the Aether are covered."""

from typing import NamedTuple

from terravane.aether.finding.sites import Search, protected_area
from terravane.seeds.sketch import Sketch
from terravane.world.area import Box
from terravane.world.world import World

_SHELL_MARGIN = 30  # From the protected area to past the thickest shell.
_VEIL_GRID = 400


class AetherCover(NamedTuple):
    box: Box  # What revealing the Aether uncovers.
    veil: Box  # What stays covered until then. Its middle does not point at the Aether.


def above_ground(world: World | Sketch) -> Box:
    """What is no spoiler. A seed's bare ground has nothing to give away."""
    whole = Box(0, 0, world.width, world.height)
    if isinstance(world, Sketch):
        return whole
    return whole._replace(bottom=int(world.layout.surface) + 1).within(whole)


def aether_cover(world: World, x: int, y: int) -> AetherCover:
    whole = world.tiles.box
    box = protected_area(x, y).grown(_SHELL_MARGIN)
    square = Box(0, 0, _VEIL_GRID, _VEIL_GRID).moved(x - x % _VEIL_GRID, y - y % _VEIL_GRID)
    zone = next((zone.box for zone in Search.of(world).zones() if zone.box.holds(x, y)), square)
    veil = zone.grown(box.width // 2).within(whole)
    top = max(veil.top, min(above_ground(world).bottom, y))
    return AetherCover(box.within(whole), veil._replace(top=top))
