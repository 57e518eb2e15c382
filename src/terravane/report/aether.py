"""The Aether and its zones for the page."""

from terravane.aether.finding.zones import AetherZones, aether_zones
from terravane.report.contents import Contents
from terravane.world.area import Box

_SHELL_MARGIN = 30  # From the protected area to past the thickest shell.
_VEIL_GRID = 400


def add_aether(contents: Contents) -> None:
    contents.data |= {"aether": None, "zones": []}
    if not contents.spoilers:
        return
    found = aether_zones(contents.subject)
    whole = contents.world.tiles.box
    contents.data["zones"] = [
        {"name": f"Zone {zone.name}", "box": zone.box.within(whole)}
        for zone in found.zones
        if not found.problem(zone)
    ]
    contents.words["aether"] = {"reason": found.reason}
    if found.center and found.protected:
        x, y = found.center
        box = found.protected.grown(_SHELL_MARGIN)
        veil = _veil(found, x, y).grown(box.width // 2).within(whole)
        veil = veil._replace(top=max(veil.top, min(contents.above_ground.bottom, y)))
        contents.data["aether"] = {
            "box": box.within(whole),
            "protected": found.protected.within(whole),
            "veil": veil if contents.has_tiles else None,
        }
        contents.notes.append(
            "Do not dig straight down to the Aether: water turns its shimmer to Aetherium. "
            '"terravane aether find" gives the driest way.'
        )
        number = contents.add_place("aether", "Aether", x, y, box)
        contents.words["aether"] = {"x": x, "y": y, "number": number}


def _veil(found: AetherZones, x: int, y: int) -> Box:
    """Somewhere that holds the centre, but whose own middle does not give it away."""
    left, top = x - x % _VEIL_GRID, y - y % _VEIL_GRID
    square = Box(left, top, left + _VEIL_GRID, top + _VEIL_GRID)
    return next((zone.box for zone in found.zones if zone.box.holds(x, y)), square)
