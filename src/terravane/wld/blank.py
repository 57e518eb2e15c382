"""A new world, for tiles that did not come from a file."""

from types import MappingProxyType
from typing import Any

from terravane.game.ids import Block
from terravane.game.units import PIXELS_PER_TILE
from terravane.game.versions import LAST_1_4_4
from terravane.wld.header import BANNERS, TREE_TOPS, zeroed_header
from terravane.wld.sections import DEFAULT_POWERS
from terravane.world.tiles import Tiles
from terravane.world.world import World

_POWERS_SINCE = 220
_NPC_KINDS = 688
_MORNING = 13500.0
_NO_MANIFEST = '{"GenPassResults":[],"Version":null,"GitSHA":null,"FinalHash":null}'


def new_world(tiles: Tiles, *, format: int = LAST_1_4_4.format, **header: Any) -> World:
    """A world around `tiles`, with the header of a freshly generated one, but for `header`."""
    powers = DEFAULT_POWERS if format >= _POWERS_SINCE else {}
    fields = MappingProxyType(new_header(*tiles.box.shape, format))
    return World(format, fields, tiles, powers=powers).with_header(**header)


def new_header(width: int, height: int, format: int) -> dict[str, Any]:
    fresh = {
        "name": "World",
        "generator_version": format << 32 | 1,
        "width": width,
        "height": height,
        "right": PIXELS_PER_TILE * width,
        "bottom": PIXELS_PER_TILE * height,
        "tree_x": (width,) * 3,
        "cave_back_x": (width,) * 3,
        "spawn_x": width // 2,
        "spawn_y": height // 4,
        "world_surface": float(height * 3 // 10),
        "rock_layer": float(height * 4 // 10),
        "time": _MORNING,
        "day_time": True,
        "cultist_delay": 86400,
        "kill_counts": (0,) * _NPC_KINDS,
        "claimable_banners": (0,) * BANNERS,
        "tree_tops": (0,) * TREE_TOPS,
        "manifest": _NO_MANIFEST,
        "ore_copper": Block.COPPER,
        "ore_iron": Block.IRON,
        "ore_silver": Block.SILVER,
        "ore_gold": Block.GOLD,
        "ore_cobalt": -1,
        "ore_mythril": -1,
        "ore_adamantite": -1,
    }
    return {name: fresh.get(name, zero) for name, zero in zeroed_header(format).items()}
