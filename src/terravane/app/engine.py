"""The one function that the app's page calls."""

import json
from collections.abc import Callable

from terravane import decode


def call(
    request_json: str, buffers: list[bytes], progress: Callable[[float, str], None]
) -> tuple[str, list[memoryview]]:
    """The name, size and grid of the world in the first buffer."""
    progress(0, "Reading the world")
    world = decode(buffers[0])
    reply = {"name": world.name, "width": world.width, "height": world.height}
    return json.dumps(reply), [world.tiles.grid.data]
