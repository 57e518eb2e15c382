"""A plane of numbers, packed small for the page. `scripts/planes.js` unpacks it."""

import base64
import zlib

import numpy as np
from numpy.typing import NDArray

BLOCK = 256


def deflate_plane(values: NDArray[np.unsignedinteger]) -> str:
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
