"""A plane of numbers, packed small for the page. `scripts/planes.js` unpacks it."""

import base64
import zlib
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from terravane.cores import on_both_cores
from terravane.web.parcel import Json, Plane
from terravane.world.area import Box

BLOCK = 256


@dataclass(frozen=True)
class FrozenPlane:
    size: int  # Of each number, in bytes.
    strips: list[tuple[str, int]]  # The text of each, and how many numbers it holds.

    def to_json(self, elements: dict[str, int]) -> Json:
        """Adds its texts to `elements`, and names them by their numbers there."""
        strips = [(elements.setdefault(text, len(elements)), count) for text, count in self.strips]
        return {"bytes": self.size, "strips": strips}


def freeze_plane(plane: Plane) -> FrozenPlane:
    def freeze(strip: Box) -> tuple[str, int]:
        values = plane.flat(strip)
        return deflate_strip(values), len(values)

    return FrozenPlane(plane.size, on_both_cores(freeze, plane.strips))


def deflate_strip(values: NDArray[np.unsignedinteger]) -> str:
    """The low bytes, then the next, and so on, in Base64.

    Each of those is a flag for every whole block, the blocks that are not all zero, and the rest.
    """
    # Terrain is mostly runs, once the low and high bytes are apart. Looking for nothing but runs
    # is both quicker and smaller here than the usual search for repeats.
    deflater = zlib.compressobj(strategy=zlib.Z_RLE)
    whole = len(values) - len(values) % BLOCK
    parts = []
    lane = np.empty(len(values), np.uint8)
    for byte in range(values.itemsize):
        np.right_shift(values, 8 * byte, out=lane, casting="unsafe")
        blocks = lane[:whole].reshape(-1, BLOCK)
        kept = np.bitwise_or.reduce(blocks.view(np.uint64), axis=1) != 0
        parts += [
            deflater.compress(part.data) for part in (kept, blocks[kept].ravel(), lane[whole:])
        ]
    return base64.b64encode(b"".join([*parts, deflater.flush()])).decode()
