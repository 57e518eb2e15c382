"""What goes into a page. Each layer adds its own part."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from terravane.biomes.pockets import infected_ids
from terravane.game.biomes import Biome
from terravane.game.ids import id_map
from terravane.game.versions import GameVersion
from terravane.layers.colours import Colour
from terravane.report.planes import Values, pack_plane
from terravane.seeds.sketch import Sketch, terrain_of
from terravane.world.area import Box
from terravane.world.world import World

# The page knows biomes by these numbers, and 0 as none.
BIOME_NUMBERS = {biome: number for number, biome in enumerate(Biome, 1)}


@dataclass
class Contents:
    subject: World | Sketch
    game: GameVersion
    spoilers: bool
    data: dict[str, Any] = field(default_factory=dict)  # As `scripts/types.d.ts` describes it.
    words: dict[str, Any] = field(default_factory=dict)  # For the template.
    planes: dict[str, dict[str, Any]] = field(default_factory=dict)
    places: list[dict[str, Any]] = field(default_factory=list)
    outlines: list[dict[str, Any]] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    @property
    def world(self) -> World:
        return terrain_of(self.subject)

    @property
    def has_tiles(self) -> bool:
        return not isinstance(self.subject, Sketch)

    @property
    def above_ground(self) -> Box:
        """What is no spoiler. A seed's bare ground has nothing to give away."""
        whole = self.world.tiles.box
        rows = int(self.world.layout.surface) + 1 if self.has_tiles else whole.height
        return Box(0, 0, whole.width, rows).within(whole)

    @property
    def included(self) -> Box:
        """The tiles that the file may tell about."""
        return self.world.tiles.box if self.spoilers else self.above_ground

    def add_plane(self, name: str, values: Values, largest: int, base: str | None = None) -> None:
        """Adds a plane that tells about tiles, and so keeps to the rule on spoilers."""
        whole = self.world.tiles.box
        self.planes[name] = pack_plane(
            values, whole, largest=largest, only=self.included, base=base
        )

    def add_outline(
        self, view: str, corners: Sequence[tuple[int, int]], biome: Biome | None = None
    ) -> None:
        """A dashed shape in one view. It lies on top of any cover."""
        self.outlines.append({"view": view, "corners": corners, "biome": _number(biome)})

    def add_place(
        self,
        kind: str,
        name: str,
        x: int,
        y: int,
        box: Box | None = None,
        threat: Biome | None = None,
        chance: str = "",
    ) -> int:
        """Puts a pin on the map, and returns the number by which a button can lead there."""
        self.places.append(
            {
                "kind": kind,
                "name": name,
                "x": x,
                "y": y,
                "box": box or Box.around(x, y),
                "threat": _number(threat),
                "chance": chance,
            }
        )
        return len(self.places) - 1


def biome_numbers_by_block() -> NDArray[np.int16]:
    return id_map({id_: n for biome, n in BIOME_NUMBERS.items() for id_ in infected_ids(biome)}, 0)


def colour_number(colour: Colour) -> int:
    return int.from_bytes(colour)


def _number(biome: Biome | None) -> int:
    return BIOME_NUMBERS[biome] if biome else 0
