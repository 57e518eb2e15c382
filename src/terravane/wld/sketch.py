"""As much of a world as its seed alone tells."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from terravane.game.biomes import Biome
from terravane.game.ids import Block
from terravane.game.pasted import Seed, parse_seed
from terravane.game.units import Layout
from terravane.game.versions import GameVersion
from terravane.wld.blank import new_world
from terravane.wld.header import zeroed_header
from terravane.world.tile import RECORD, Tile
from terravane.world.tiles import Tiles
from terravane.world.world import World

_GROUND_ABOVE_SURFACE = 70  # Rows, in a sketch that has only typical levels.
_TYPICAL_DUNGEON_SHARE = 0.15


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Sketch(World):
    """A header and bare ground: no caves, oceans, biomes or buildings."""

    pasted: Seed
    # False for most secret seeds and before 1.4.4. The ground is then flat, the layers are typical
    # ones, and the dungeon is on the left only because it has to be somewhere.
    dungeon_known: bool

    @property
    def evil_known(self) -> bool:
        """False for a bare seed, whose sketch says Corruption."""
        return self.pasted.evil is not None


def sketch_world(
    seed: str | int | Seed, size: str | None = None, made_in: str | GameVersion | None = None
) -> Sketch:
    """The world that a pasted seed implies.

    `made_in` is the version that created it: by default 1.4.4 for the four-part form, and
    otherwise the newest. `sketch.pasted.versions()` lists those that may have.
    """
    seed = seed if isinstance(seed, Seed) else parse_seed(seed, size)
    version = seed.versions(made_in)[0]
    replay = seed.replay(version)
    layout = replay.layout if replay else seed.typical_layout()
    if replay:
        outline, dungeon_x = replay.outline, replay.dungeon_x
    else:
        outline = _level_outline(layout)
        dungeon_x = int(layout.width * _TYPICAL_DUNGEON_SHARE)

    header = {
        "name": f"Seed {seed.text}",
        "seed": seed.text,
        "world_id": replay.world_id if replay else 0,
        "game_mode": seed.game_mode,
        "crimson": seed.evil is Biome.CRIMSON,
        "world_surface": float(layout.surface),
        "rock_layer": float(layout.rock),
        "spawn_y": int(outline[layout.width // 2, 0]),
        "dungeon_x": dungeon_x,
        "dungeon_y": int(outline[dungeon_x, 0]),
        **dict.fromkeys(seed.secrets, True),
    }
    stored = {name: header[name] for name in header.keys() & zeroed_header(version.format)}
    world = new_world(_bare_ground(outline, layout.height), format=version.format, **stored)
    return Sketch(**vars(world), pasted=seed, dungeon_known=replay is not None)


def levelled(world: World) -> World:
    """The world with level ground in place of its tiles: a backdrop that gives nothing away."""
    return world.with_tiles(_bare_ground(_level_outline(world.layout), world.height))


def _level_outline(layout: Layout) -> NDArray[np.int16]:
    rows = np.clip(sorted([layout.surface - _GROUND_ABOVE_SURFACE, layout.rock]), 0, layout.height)
    return np.tile(rows.astype(np.int16), (layout.width, 1))


def _bare_ground(outline: NDArray[np.int16], height: int) -> Tiles:
    palette = np.array([Tile(), Tile(Block.DIRT), Tile(Block.STONE)], RECORD)
    lengths = np.diff(outline, prepend=0, append=height)
    runs = np.tile(np.arange(len(palette), dtype=np.uint16), len(outline))
    return Tiles(runs.repeat(lengths.ravel()).reshape(-1, height), palette)
