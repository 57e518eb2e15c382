"""JSON with binary planes beside it. `scripts/types.d.ts` describes the JSON."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from terravane.cores import on_both_cores
from terravane.layers.colours import Colour
from terravane.world.area import Box

Json = dict[str, Any]

_TILES_IN_A_STRIP = 1 << 18


@dataclass(frozen=True, eq=False)
class Plane:
    """A number from 0 for each tile of a box. Worked out in strips, since one can be huge."""

    box: Box
    size: int  # Of each number, in bytes.
    over: Callable[[Box], NDArray[Any]]  # Those of a strip, `[x, y]`.

    @classmethod
    def of(cls, values: NDArray[Any], box: Box) -> "Plane":
        return cls(box, values.itemsize, lambda strip: values[strip.slices_in(box)])

    @property
    def strips(self) -> list[Box]:
        return self.box.strips(_TILES_IN_A_STRIP)

    def flat(self, strip: Box) -> NDArray[np.unsignedinteger]:
        """Contiguous and little-endian, so that a host can send the bytes as they are."""
        return np.ascontiguousarray(self.over(strip), f"<u{self.size}").ravel()

    def whole(self) -> NDArray[np.unsignedinteger]:
        values = np.empty(self.box.shape, f"<u{self.size}")

        def fill(strip: Box) -> None:
            values[strip.slices_in(self.box)] = self.over(strip)

        on_both_cores(fill, self.strips)
        return values.ravel()


@dataclass(eq=False)
class Parcel:
    data: Json = field(default_factory=dict)
    planes: list[Plane] = field(default_factory=list)

    def add(self, plane: Plane) -> Json:
        """Returns its name in JSON."""
        self.planes.append(plane)
        return {"box": plane.box, "buffer": len(self.planes) - 1, "bytes": plane.size}

    def buffers(self) -> list[NDArray[np.unsignedinteger]]:
        return [plane.whole() for plane in self.planes]


def colour_number(colour: Colour) -> int:
    return int.from_bytes(colour)
