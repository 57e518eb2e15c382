"""Tiles as the Compass and the Depth Meter read them."""

import math
from dataclasses import dataclass

FEET_PER_TILE = 2
PIXELS_PER_TILE = 16
MINUTES_PER_DAY = 24
SILVER_PER_GOLD = 100
UNDERWORLD_ROWS = 200
OUT_OF_REACH = 41  # The camera stops this far from the world's edge, and the player with it.
_SPACE_SHARE = 0.35


def compass_words(feet_east: int) -> str:
    return f"{abs(feet_east):,}' {'East' if feet_east > 0 else 'West'}" if feet_east else "Center"


def depth_words(feet_deep: int) -> str:
    return f"{abs(feet_deep):,}' {'deep' if feet_deep > 0 else 'up'}" if feet_deep else "Level"


@dataclass(frozen=True)
class Layout:
    """A world's size and the rows where its layers begin: all that the instruments go by."""

    width: int
    height: int
    surface: float
    rock: float

    def feet_east(self, x: int) -> int:
        return FEET_PER_TILE * x + 1 - self.width

    def feet_deep(self, y: int) -> int:
        return int(FEET_PER_TILE * (y - self.surface))

    def column_at(self, feet_east: float) -> int:
        return math.floor((self.width + feet_east) / FEET_PER_TILE)

    def row_at(self, feet_deep: float) -> int:
        return math.floor(self.surface + feet_deep / FEET_PER_TILE + 0.5)

    def compass(self, x: int) -> str:
        """Such as "1,241' West"."""
        feet = self.feet_east(x)
        return compass_words(0 if abs(feet) <= 1 else feet)

    def depth(self, y: int) -> str:
        """Such as "310' deep", "40' up" or "Level"."""
        return depth_words(self.feet_deep(y))

    def readings(self, x: int, y: int) -> str:
        """Such as "1,241' West, 310' deep"."""
        return f"{self.compass(x)}, {self.depth(y)}"

    def position(self, x: int, y: int) -> str:
        """Both readings, with the tile beside them."""
        return f"{self.readings(x, y)} (tile {x}, {y})"

    def compass_range(self, first: int, last: int) -> str:
        """Such as "900' West to 700' West"; one reading where both ends have the same."""
        return " to ".join(dict.fromkeys(map(self.compass, (first, last))))

    def depth_range(self, first: int, last: int) -> str:
        return " to ".join(dict.fromkeys(map(self.depth, (first, last))))

    @property
    def space_ends(self) -> float:
        return _SPACE_SHARE * self.surface

    @property
    def underworld(self) -> int:
        return self.height - UNDERWORLD_ROWS

    def layer(self, y: int) -> str:
        if y > self.underworld:
            return "Underworld"
        if y > self.rock:
            return "Cavern"
        if y > self.surface:
            return "Underground"
        return "Surface" if y > self.space_ends else "Space"
