"""Small worlds with a bit of everything in them, and sidecars for them."""

import gzip
import io
import struct
from dataclasses import replace
from random import Random

import numpy as np
import pynbt

from terravane import Block, GameVersion, Tile
from terravane.wld.blank import new_world
from terravane.wld.columns import encode_tiles
from terravane.wld.container import Prelude
from terravane.wld.sidecar import read_sidecar, with_mods
from terravane.wld.stored import read_outline
from terravane.world.records import Chest, EntityKind, Item, Room, Sign, TileEntity, TownNpc
from terravane.world.tile import RECORD
from terravane.world.tiles import StoredColumns, Tiles

LATER = 340  # A format that no game has yet.
HEADER, TILES, CHESTS, SIGNS, NPCS, ENTITIES, PLATES, ROOMS, BESTIARY, POWERS, FOOTER = range(11)
NEW_BLOCK, NEW_OBJECT, NEW_WALL = 760, 761, 400


def random_tile(dice, format_):
    """Any tile that the format can hold."""
    game, modern = GameVersion(format_), format_ >= 269
    block = dice.choice([-1, 0, 1, dice.randrange(game.block_count)])
    wall = dice.choice([0, 0, dice.randrange(game.wall_count)])
    liquid = dice.choice([0, 0, 0, dice.randint(1, 3 + modern)])
    framed = Block.having("frame_important")[block]
    fancy = dice.random() < 0.3
    return Tile(
        block=block,
        wall=wall,
        frame_x=dice.randint(-20, 2000) if framed else 0,
        frame_y=dice.randint(-20, 2000) if framed else 0,
        block_paint=dice.randrange(31) if fancy and block >= 0 else 0,
        wall_paint=dice.randrange(31) if fancy and wall else 0,
        liquid=liquid,
        liquid_amount=dice.randint(1, 255) if liquid else 0,
        shape=dice.choice([0, 0, dice.randrange(6)]),
        wires=dice.randrange(16 if format_ >= 168 else 8) if fancy else 0,
        flags=dice.randrange(64 if modern else 4) if fancy else 0,
    )


def specimen(format_=279, width=12, height=40, seed=0):
    dice = Random(seed)
    kinds = [random_tile(dice, format_) for _ in range(30)]
    cells = []
    while len(cells) < width * height:
        cells += [dice.choice(kinds)] * dice.choice([1, 1, 2, 7, 17, dice.randint(1, height)])
    draft = Tiles.empty(width, height).draft()
    xs, ys = np.indices((width, height), np.int32).reshape(2, -1)
    draft.put(xs, ys, np.array(cells[: width * height], RECORD))
    sword = Item(4, 1, 81, 0)
    frame = TileEntity(EntityKind.ITEM_FRAME, 0, 5, 6, struct.pack("<hBh", 4, 81, 1), (sword,))
    dummy = TileEntity(EntityKind.TARGET_DUMMY, 0, 5, 6)
    return replace(
        new_world(draft.finish(), format=format_, name="Spécimen 世界", world_id=seed),
        chests=(Chest(1, 2, "Loot", (sword, Item(73, 99, 0, 39))), Chest(3, 4)),
        signs=(Sign(2, 3, "A sign, long enough to need two bytes for its length. " * 3),),
        npcs=(TownNpc(22, "Andrew", 32.0, 48.0, False, 2, 5, 0 if format_ >= 213 else None),),
        entities=(frame,) if format_ >= 122 else (dummy,) if format_ >= 116 else (),
        held_plates=((1, 1),) if format_ >= 170 else (),
        rooms=(Room(22, 2, 5),) if format_ >= 189 else (),
    )


class Later:
    """A file of the newest format, taken apart so as to invent a later one."""

    def __init__(self, data):
        outline = read_outline(data)
        self.sections = [bytes(section) for section in outline.sections]
        self.spans = outline.header.spans
        self.framed = outline.prelude.framed

    def insert(self, section, at, new):
        old = self.sections[section]
        at = len(old) if at is None else at
        self.sections[section] = old[:at] + new + old[at:]
        return self

    def field(self, new, before=None):
        """Of several, add the last one first."""
        return self.insert(HEADER, self.spans[before].start if before else None, new)

    def section(self, new, before):
        self.sections.insert(before, new)
        return self

    def entity(self, x=7, y=8):
        """One of a new kind, before all the others."""
        entities = self.sections[ENTITIES]
        count = struct.pack("<i", struct.unpack_from("<i", entities)[0] + 1)
        self.sections[ENTITIES] = count + struct.pack("<Bihh", 11, 99, x, y) + b"new" + entities[4:]
        return self

    def tiles(self, tiles):
        """Tiles that may hold NEW_BLOCK, NEW_OBJECT and NEW_WALL."""
        self.framed = np.append(self.framed, np.arange(len(self.framed), 770) == NEW_OBJECT)
        as_read = StoredColumns(b"", None, np.ones(tiles.width, bool), len(tiles.palette))
        pieces = encode_tiles(Tiles(tiles.grid, tiles.palette, as_read), self.framed, LATER)
        self.sections[TILES] = b"".join(pieces.values())
        return self

    def file(self, format_=LATER):
        prelude = Prelude.new(format_, self.framed, len(self.sections))
        return prelude.with_sections([*map(len, self.sections)]) + b"".join(self.sections)


def tag(value):
    """NBT for a dict, list, string or number."""
    if isinstance(value, dict):
        return pynbt.TAG_Compound({name: tag(part) for name, part in value.items()})
    if isinstance(value, list):
        entries = [tag(entry) for entry in value]
        return pynbt.TAG_List(type(entries[0]) if entries else pynbt.TAG_Byte, entries)
    kinds = {str: pynbt.TAG_String, int: pynbt.TAG_Int, float: pynbt.TAG_Double}
    return kinds[type(value)](value) if type(value) in kinds else value


def sidecar(blocks, walls=None, mods=("ExampleMod",), **more):
    """A .twld in the 1.4 layout. `blocks[x, y]` is 0, 1 for a plain block or 2 for a framed one."""

    def cells(values):
        entries = {
            0: bytes(2),
            1: struct.pack("<HB", 700, 0),
            2: struct.pack("<HBhh", 701, 0, 18, 0),
            3: struct.pack("<HBhh", 768, 0, 0, 0),  # Framed too, and nearly all zeros.
        }
        return pynbt.TAG_Byte_Array(b"".join(entries[value] for value in values.ravel().tolist()))

    def entry(value, framed):
        return pynbt.TAG_Compound(
            {"value": pynbt.TAG_Short(value), "framed": pynbt.TAG_Byte(framed)}
        )

    layers = {
        "tileData": cells(blocks),
        "tileMap": [entry(700, 0), entry(701, 1), entry(768, 1)],
        "wallData": cells(np.zeros_like(blocks) if walls is None else walls),
    }
    root = tag({"0header": {"usedMods": list(mods)}, **more, "tiles": layers})
    packed = io.BytesIO()
    pynbt.NBTFile(value=root).save(packed)
    return gzip.compress(packed.getvalue(), mtime=0)


def with_sidecar(world, twld, *limits):
    return with_mods(world, twld, read_sidecar(twld, world.width * world.height, *limits))
