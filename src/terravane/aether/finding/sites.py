"""Where the game looks for a place for the Aether, and the places that a seed makes it try."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import count
from typing import Any, NamedTuple

from terravane.game.random_kernel import GameRandom
from terravane.game.units import Layout
from terravane.game.versions import LAST_1_4_4, GameVersion
from terravane.world.area import Box
from terravane.world.world import Summary

FIRST_WITH_AETHER = GameVersion(269)
PARTY = "Celebrationmk10"
LAST_PARTY_TRY = 9_999
LAST_ZONE_B_TRY = 20_000
PROTECTED_REACH = 100
WORLD_BORDER = 50  # No part of a site's square may be this near the world's edge.

_ZONE_A_LOWERED = GameVersion(273)
_OCEAN_GAP = 200


class AetherZone(NamedTuple):
    """Where the centre may be. In a world that is too narrow or too low, the box is empty."""

    name: str
    box: Box

    @property
    def title(self) -> str:
        """For players: which of the game's tries it takes."""
        return {"A": "First try", PARTY: "First tries", "B": "Later tries"}.get(
            self.name, "Last resort"
        )


class Site(NamedTuple):
    """One try of the game's: a centre, and the shape that goes with it."""

    x: int
    y: int
    attempt: int  # From 0.
    zone: str
    fanged: bool  # A low roof with stone fangs; otherwise a high, smooth dome.
    radius: int
    dome_radius: int
    dome_squash: float
    pool_share: float
    corridor_height: int

    @property
    def center(self) -> tuple[int, int]:
        return self.x, self.y

    @property
    def variant(self) -> str:
        return "fanged" if self.fanged else "domed"

    @property
    def pool_radius(self) -> int:
        return int(self.radius * self.pool_share)

    @property
    def square(self) -> Box:
        """What the game checks before it builds."""
        return Box.around(self.x, self.y, self.radius)


class Search(NamedTuple):
    """All that decides the zones."""

    layout: Layout
    on_left: bool
    made_in: GameVersion
    party: bool = False

    @classmethod
    def of(cls, world: Summary) -> "Search":
        """A world from before the Aether is searched as today's game would."""
        made_in = world.made_in if born_with_aether(world) else None
        version = made_in or max(GameVersion(world.format), LAST_1_4_4)
        return cls(
            world.layout, not world.dungeon_on_left, version, world.flag("tenth_anniversary")
        )

    def zones(self) -> list[AetherZone]:
        """In the order in which they are tried."""
        width, height = self.layout.width, self.layout.height
        surface, rock = self.layout.surface, self.layout.rock
        middle = int(surface + rock) // 2
        bottom = min(int(2 * (height - 250) + rock) // 3, height - 460)
        if bottom <= middle + 50:
            bottom = middle + 100

        def zone(name: str, west_share: float, east_share: float, top: int, end: int) -> AetherZone:
            if self.on_left:
                return AetherZone(name, Box(_OCEAN_GAP, top, int(width * west_share), end))
            return AetherZone(name, Box(int(width * east_share), top, width - _OCEAN_GAP, end))

        first_top = middle + (50 if self.made_in >= _ZONE_A_LOWERED else 20)
        zones = [
            zone("A", 0.11, 0.89, first_top, bottom),
            zone("B", 0.11, 0.89, middle + 20, bottom),
            zone("C", 0.2, 0.8, int(surface) + 120, bottom),
        ]
        if self.party:
            top, end = int(surface) + 150, int(surface + rock + 200) // 2
            zones[0] = zone(PARTY, 0.11, 0.89, top, end if end > top else top + 50)
        return zones

    def sites(self, random: GameRandom) -> Iterator[Site]:
        """The game's tries, without end. After each, `random` is where building it would begin."""
        first, second, last = _zones_of(self)
        last_in_first = LAST_PARTY_TRY if self.party else 0
        for attempt in count():
            if attempt <= last_in_first:
                name, box = first
            else:
                name, box = second if attempt <= LAST_ZONE_B_TRY else last
            y = random.between(box.top, box.bottom)
            x = random.between(box.left, box.right)
            if self.party and attempt == 0:  # The first row was drawn for zone A, and is dropped.
                y = random.between(box.top, box.bottom)
            fanged = random.below(2) == 0
            dome_share = (0.55 if fanged else 0.6) * (1.05 - random.fraction() * 0.1)
            squash = (2.0 if fanged else 1.3) * (1.05 - random.fraction() * 0.1)
            pool_share = 0.3 * (1 - random.fraction() * 0.1)
            radius = random.between(105, 125)
            corridor = random.between(9, 13)
            dome = int(radius * dome_share)
            yield Site(x, y, attempt, name, fanged, radius, dome, squash, pool_share, corridor)

    def zone_at(self, x: int, y: int) -> str | None:
        return next((zone.name for zone in self.zones() if zone.box.holds(x, y)), None)


# A list of seeds has few different layers.
_zones_of = lru_cache(maxsize=4096)(Search.zones)


def born_with_aether(world: Summary) -> bool:
    """Whether the version that created the world knew the Aether."""
    return world.made_in is not None and world.made_in >= FIRST_WITH_AETHER


def protected_area(x: int, y: int) -> Box:
    """What the generator reserves around the centre, against some of its later structures."""
    return Box(x, y, x, y).grown(PROTECTED_REACH)


def center_json(layout: Layout, center: tuple[int, int] | None) -> dict[str, Any]:
    if center is None:
        return dict.fromkeys(("x", "y", "compass", "depth"))
    x, y = center
    return {"x": x, "y": y, "compass": layout.compass(x), "depth": layout.depth(y)}
