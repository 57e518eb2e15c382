"""A number for each tile, packed small for the page. `scripts/data.js` unpacks it."""

import base64
import zlib
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from terravane.world.area import Box

CHUNK = 256

# The values of the tiles in a box, as an array `[x, y]`.
Values = Callable[[Box], NDArray[np.integer]]


def pack_plane(
    values: Values, whole: Box, *, largest: int, only: Box | None = None, base: str | None = None
) -> dict[str, Any]:
    """The values in square chunks; outside `only` they are zero and are never asked for.

    A chunk of zeros is left out. With a `base`, the page XORs the values with that plane's.
    """
    size = max(-(-largest.bit_length() // 8), 1)
    lefts, tops = range(0, whole.width, CHUNK), range(0, whole.height, CHUNK)
    # Terrain is mostly runs, once the low and high bytes are apart. Looking for nothing but runs
    # is both quicker and smaller here than the usual search for repeats.
    deflater = zlib.compressobj(strategy=zlib.Z_RLE)
    kept, parts = [], []
    for left in lefts:
        for top in tops:
            square = Box(left, top, left + CHUNK, top + CHUNK)
            box = square.within(whole).within(only or whole)
            chunk = np.zeros(square.shape, np.uint32 if size > 2 else np.uint16)
            if not box.is_empty:
                chunk[box.slices_in(square)] = values(box)
            kept.append(bool(chunk.any()))
            for byte in range(size if kept[-1] else 0):
                parts.append(deflater.compress((chunk >> 8 * byte).astype(np.uint8).data))
    data = base64.b64encode(b"".join([*parts, deflater.flush()])).decode()
    return {"base": base, "bytes": size, "down": len(tops), "kept": kept, "data": data}
