"""The values in an answer. `str()` gives each in words; a page can also go by its type."""

from dataclasses import dataclass
from typing import Any

from terravane.game.biomes import Biome
from terravane.game.units import Layout
from terravane.words import counted, percent


@dataclass(frozen=True)
class Position:
    layout: Layout
    x: int
    y: int

    def __str__(self) -> str:
        return self.layout.position(self.x, self.y)


@dataclass(frozen=True)
class Chance:
    """Or a share of something."""

    value: float
    of: Biome | None = None

    def __str__(self) -> str:
        return percent(self.value)


@dataclass(frozen=True)
class Count:
    number: int
    noun: str = ""

    def __str__(self) -> str:
        return counted(self.number, self.noun) if self.noun else f"{self.number:,}"


Cell = str | Position | Chance | Count


def cell_json(cell: Cell) -> dict[str, Any]:
    match cell:
        case Position(_, x, y):
            return {"type": "position", "text": str(cell), "x": x, "y": y}
        case Chance(value, biome):
            return {"type": "chance", "text": str(cell), "value": value, "of": biome}
        case Count(number):
            return {"type": "count", "text": str(cell), "value": number}
    return {"type": "text", "text": cell}
