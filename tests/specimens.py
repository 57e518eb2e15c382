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
from terravane.world.records import Chest, EntityKind, Item, Room, Sign, TileEntity, TownNpc
from terravane.world.tile import RECORD
from terravane.world.tiles import Tiles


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


def sidecar(blocks, walls=None, mods=("ExampleMod",)):
    """A .twld in the 1.4 layout. `blocks[x, y]` is 0, 1 for a plain block or 2 for a framed one."""

    def cells(values):
        entries = {
            0: bytes(2),
            1: struct.pack("<HB", 700, 0),
            2: struct.pack("<HBhh", 701, 0, 18, 0),
        }
        return pynbt.TAG_Byte_Array(b"".join(entries[value] for value in values.ravel().tolist()))

    def entry(value, framed):
        return pynbt.TAG_Compound(
            {"value": pynbt.TAG_Short(value), "framed": pynbt.TAG_Byte(framed)}
        )

    layers = {
        "tileMap": pynbt.TAG_List(pynbt.TAG_Compound, [entry(700, 0), entry(701, 1)]),
        "tileData": cells(blocks),
        "wallData": cells(np.zeros_like(blocks) if walls is None else walls),
    }
    header = {"usedMods": pynbt.TAG_List(pynbt.TAG_String, list(mods))}
    root = {"0header": pynbt.TAG_Compound(header), "tiles": pynbt.TAG_Compound(layers)}
    packed = io.BytesIO()
    pynbt.NBTFile(value=root).save(packed)
    return gzip.compress(packed.getvalue(), mtime=0)
