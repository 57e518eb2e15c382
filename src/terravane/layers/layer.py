"""A world with marks on it, which a PNG and a canvas can both draw. Positions are tiles."""

from collections.abc import Callable, Container, Sequence
from dataclasses import KW_ONLY, dataclass, replace
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from terravane.biomes.pockets import infected_ids
from terravane.game.biomes import Biome
from terravane.game.ids import id_table
from terravane.layers.colours import ARRIVAL_COLOURS, BIOME_COLOURS, WHITE, Colour, over_ground
from terravane.layers.spoilers import Spoils as Spoils
from terravane.seeds.sketch import Sketch
from terravane.world.area import Area, Box, Coordinates
from terravane.world.places import Place
from terravane.world.world import World

_STRONGEST_CHANCE = 0.68
_LEGEND_CHANCES = np.array([0.05, 0.25, 0.5, 0.75, 1.0], np.float32)
_CONTEXT = 30  # Tiles round a close-up.


class LegendEntry(NamedTuple):
    text: str
    colours: tuple[Colour, ...]  # One is a swatch, several are a ramp.


@dataclass(frozen=True, eq=False, kw_only=True)
class _Mark:
    legend: str = ""  # Marks that say the same here share an entry.
    spoils: Spoils = Spoils.UNDERGROUND


@dataclass(frozen=True, eq=False)
class Shade(_Mark):
    """A colour over an area. Even a single tile shows, from however far."""

    area: Area
    colour: Colour
    strength: float = 0.8


@dataclass(frozen=True, eq=False)
class Chances(_Mark):
    """A chance for each tile, which changes slowly from one tile to the next."""

    over: Callable[[Coordinates, Coordinates], NDArray[np.float32]]  # A grid of columns and rows.
    colour: Colour
    _: KW_ONLY
    spoils: Spoils = Spoils.NOTHING

    # Fainter in the open sky, where there is little to convert and the labels need room.
    IN_THE_SKY = 0.55

    @staticmethod
    def strength(chances: NDArray[np.float32]) -> NDArray[np.float32]:
        """A little above linear, so that a small chance can still be seen."""
        return np.asarray(_STRONGEST_CHANCE * (0.35 * np.sqrt(chances) + 0.65 * chances))


@dataclass(frozen=True, eq=False)
class Infection(_Mark):
    """The infected blocks of the world underneath, each in its biome's colour."""

    strength: float = 0.8
    also: Container[Biome] = ()  # In the legend, even if too rare to be seen.


class DayBand(NamedTuple):
    first: int
    last: int
    colour: Colour


@dataclass(frozen=True, eq=False)
class Days(_Mark):
    """The day on which each tile is reached. A page can play them."""

    arrival: NDArray[np.integer]  # `[x, y]` over the whole world; 0 or less for no day.
    last: int
    captions: Sequence[str] = ()  # How things stand on each day, from day 0.

    STRENGTH = 0.95

    @cached_property
    def bands(self) -> list[DayBand]:
        steps = min(len(ARRIVAL_COLOURS), self.last)
        return [
            DayBand(self.last * step // steps + 1, self.last * (step + 1) // steps, colour)
            for step, colour in enumerate(ARRIVAL_COLOURS[:steps])
        ]


@dataclass(frozen=True, eq=False)
class Outline(_Mark):
    """A closed line through the top left corners of these tiles."""

    corners: Sequence[tuple[int, int]]
    colour: Colour

    @classmethod
    def of_box(
        cls, box: Box, colour: Colour, *, legend: str = "", spoils: Spoils = Spoils.UNDERGROUND
    ) -> Self:
        left, top, right, bottom = box
        corners = (left, top), (right, top), (right, bottom), (left, bottom)
        return cls(corners, colour, legend=legend, spoils=spoils)


@dataclass(frozen=True, eq=False)
class Ring(_Mark):
    """A circle round a box, however small."""

    box: Box
    colour: Colour


@dataclass(frozen=True, eq=False)
class Pin(_Mark):
    """A named tile. Where there is no room for all the names, the earlier pins keep theirs."""

    x: int
    y: int
    kind: str  # As rows have it: "town", "pylon", "leak"... A "caption" names a whole region.
    name: str
    label: str = ""  # What this layer says of it, such as "55% Crimson".
    colour: Colour = WHITE
    _: KW_ONLY
    box: Box | None = None  # All of the place, if it is more than the tile.
    day: int = 0  # While days are played, the label and the colour wait for this one.

    @classmethod
    def of_place(
        cls,
        place: Place,
        label: str = "",
        colour: Colour = WHITE,
        *,
        day: int = 0,
        legend: str = "",
    ) -> Self:
        """Players know their own places, so these give nothing away."""
        where = place.x, place.y, place.kind, place.name
        return cls(
            *where, label, colour, box=place.box, day=day, legend=legend, spoils=Spoils.NOTHING
        )

    @property
    def text(self) -> str:
        return ": ".join(filter(None, (self.name, self.label)))


Mark = Shade | Chances | Infection | Days | Outline | Ring | Pin


@dataclass(frozen=True, eq=False)
class Layer:
    title: str  # It follows the world's name, as in "Home: Hardmode forecast".
    world: World | Sketch  # What lies underneath.
    marks: Sequence[Mark] = ()  # Later colours go on top; lines and pins go over them all.
    _: KW_ONLY
    focus: Box | None = None  # What a picture shows and a page opens on; by default everything.
    # For an edit, `world` is one side of it and this is the other, so that a page can show both.
    before: World | None = None
    after: World | None = None

    def __post_init__(self) -> None:
        if isinstance(self.world, Sketch):  # A seed does not tell just where its door ends up.
            marks = [
                replace(mark, name=f"{mark.name}, roughly")
                if isinstance(mark, Pin) and mark.kind == "dungeon"
                else mark
                for mark in self.marks
            ]
            object.__setattr__(self, "marks", marks)


def legend_of(mark: Mark, biomes: Container[Biome] = ()) -> list[LegendEntry]:
    """`biomes` are those that the world shows."""
    match mark:
        case Infection():
            shown = (biome for biome in Biome if biome in biomes or biome in mark.also)
            return [LegendEntry(biome.label, (BIOME_COLOURS[biome],)) for biome in shown]
        case Days():
            return [
                LegendEntry(f"Days {first:,}-{last:,}" if first < last else f"Day {last}", (hue,))
                for first, last, hue in mark.bands
            ]
        case Chances():
            ramp = (over_ground(mark.colour, each) for each in mark.strength(_LEGEND_CHANCES))
            return [LegendEntry(f"{mark.legend}: 5% to 100%", tuple(ramp))]
    return [LegendEntry(mark.legend, (mark.colour,))] if mark.legend else []


def infected_by(biome: Biome, blocks: NDArray[np.integer]) -> NDArray[np.bool_]:
    """Which of these blocks `Infection` gives the biome's colour."""
    return np.asarray(id_table(infected_ids(biome))[blocks])


def framed(boxes: Sequence[Box]) -> Box:
    """A focus with room round these boxes, and wider than high, as a screen is."""
    box = Box.enclosing(boxes)
    box = box.grown(_CONTEXT + max(box.shape) // 20)
    wider = max(box.height * 3 // 2 - box.width, 0) // 2
    return Box(box.left - wider, box.top, box.right + wider, box.bottom)
