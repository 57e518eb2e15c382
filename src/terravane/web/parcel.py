"""JSON with binary planes beside it. `scripts/types.d.ts` describes the JSON."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from terravane.layers.colours import Colour
from terravane.world.area import Box

Json = dict[str, Any]


@dataclass(eq=False)
class Parcel:
    data: Json = field(default_factory=dict)
    # Flat, contiguous and little-endian, so that a host can send their bytes as they are.
    buffers: list[NDArray[np.unsignedinteger]] = field(default_factory=list)

    def add_plane(self, values: NDArray[Any], box: Box) -> Json:
        """Takes an array `[x, y]` of numbers from 0 over `box`, and returns its name in JSON."""
        self.buffers.append(np.ascontiguousarray(values).view(f"u{values.itemsize}").ravel())
        return {"box": box, "buffer": len(self.buffers) - 1, "bytes": values.itemsize}


def colour_number(colour: Colour) -> int:
    return int.from_bytes(colour)
