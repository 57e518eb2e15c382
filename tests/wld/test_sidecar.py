import gzip
import shutil
import struct
import tracemalloc
import zlib
from copy import copy
from dataclasses import replace

import numpy as np
import pynbt
import pytest
from hypothesis import given
from hypothesis import strategies as st
from specimens import sidecar, specimen, with_sidecar
from support import CASES, case, cli, flat_world, needs_real_worlds, real_world

import terravane
from terravane import AIR, MODDED, WorldFileError, decode, encode
from terravane.wld.codec import reads_back_as
from terravane.wld.sidecar import Limits

NO_CELLS = np.zeros((3, 4), int)


def with_tag(kind, *pieces):
    """A sound sidecar for NO_CELLS that begins with a tag of a mod's own."""
    tags = gzip.decompress(sidecar(NO_CELLS))
    packer = zlib.compressobj(1, wbits=31)
    parts = [tags[:3], bytes([kind]), b"\0\1a", *pieces, tags[3:]]
    return b"".join([*map(packer.compress, parts), packer.flush()])


def test_modded_cells_are_marked_and_never_edited():
    plain = decode(encode(flat_world(3, 4, ground=3)))
    blocks = np.array([[0, 1, 0, 0], [2, 0, 0, 1], [0, 0, 0, 0]])
    world = with_sidecar(plain, sidecar(blocks, walls=blocks[::-1] % 2))
    assert world.mods[:2] == (("ExampleMod",), True)
    assert world.tiles.block.tolist() == [
        [AIR, MODDED, AIR, 1],
        [MODDED, AIR, AIR, 1],
        [AIR, AIR, AIR, 1],
    ]
    assert encode(world) == encode(plain)
    built = terravane.set_tiles(world, block="wood block", wall="wood")
    assert (built.tiles.at(0, 1).block, built.tiles.at(2, 1).wall) == (MODDED, MODDED)
    assert reads_back_as(encode(built), built)


@given(st.integers(0, 10**6), st.sampled_from([0, 0.01, 0.1, 0.9]), st.sampled_from([1, 3, 8, 61]))
def test_cells_are_found_however_the_stream_is_cut(seed, share, piece):
    dice = np.random.default_rng(seed)
    shape = dice.integers(1, 30, 2).tolist()
    blocks, walls = (dice.integers(1, top, shape) * (dice.random(shape) < share) for top in (4, 2))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("terravane.wld.sidecar._UNPACKED_PIECE", piece)
        world = with_sidecar(flat_world(*shape), sidecar(blocks, walls))
    assert world.mods[:2] == (("ExampleMod",), True)
    assert np.array_equal(world.tiles.block == MODDED, blocks > 0)
    assert np.array_equal(world.tiles.wall == MODDED, walls > 0)


def test_every_kind_of_tag_is_passed_over():
    kinds = [pynbt.TAG_Byte(1), pynbt.TAG_Short(2), 3, pynbt.TAG_Long(4), pynbt.TAG_Float(5), 6.0]
    kinds += [pynbt.TAG_Byte_Array(b"7"), "8", [9], {"ten": 10}]
    kinds += [pynbt.TAG_Int_Array([11]), pynbt.TAG_Long_Array([12])]
    data = {
        str(number): {"one": kind, "two": [copy(kind)] * 2} for number, kind in enumerate(kinds)
    }
    assert with_sidecar(flat_world(3, 4), sidecar(NO_CELLS, modData=data)).mods.cells_known


def test_a_mods_items_are_listed_and_stay_out_of_the_wld():
    items = [
        {"mod": "Terraria", "id": 4, "slot": 0},
        {"mod": "Example", "name": "RustyUFOMedallion2", "stack": 3, "slot": 5},
        {"mod": "Example", "name": "BeyondTheLastSlot", "slot": 40},
    ]
    plain = decode(encode(specimen()))
    twld = sidecar(np.zeros((12, 40), int), chests=[{"items": items, "x": 1, "y": 2}])
    world = with_sidecar(plain, twld)
    assert [(item.name, item.stack, item.slot) for item in world.chests[0].items] == [
        ("Iron Broadsword", 1, 0),
        ("Rusty UFO Medallion 2", 3, 5),
        ("Gold Coin", 99, 39),
    ]
    assert encode(world) == encode(plain)
    fewer = replace(world, chests=world.chests[:1])
    assert reads_back_as(encode(fewer), fewer)
    assert decode(encode(fewer)).chests == plain.chests[:1]


@pytest.mark.parametrize(
    ("twld", "damaged"),
    [
        (b"", True),
        (b"not gzip", True),
        (sidecar(NO_CELLS)[:-1], True),
        (sidecar(NO_CELLS)[:-8] + bytes(8), True),
        (sidecar(np.zeros((2, 2), int)), False),
        (with_tag(13), False),
    ],
    ids=["empty", "junk", "cut short", "checksum", "other size", "no such tag"],
)
def test_an_unreadable_sidecar_stops_digging(twld, damaged):
    world = with_sidecar(flat_world(3, 4, ground=3), twld)
    assert (world.mods.cells_known, world.mods.damaged) == (False, damaged)
    with pytest.raises(terravane.RefusedError, match="cannot be read"):
        terravane.set_tiles(world, block="air")


def test_a_mods_own_data_takes_no_memory():
    twld = with_tag(9, struct.pack(">bi", 10, 10**7), *[b"\1\0\1a\7\0" * 10**5] * 100)
    world = flat_world(3, 4)
    tracemalloc.start()
    assert with_sidecar(world, twld).mods.cells_known
    assert tracemalloc.get_traced_memory()[1] < 2_000_000
    tracemalloc.stop()


@pytest.mark.parametrize(
    ("twld", "limits", "cause"),
    [
        (with_tag(7, struct.pack(">i", 2**31 - 1)), Limits(), "1,024 MiB unpacked"),
        (with_tag(10, b"\x0a\0\0" * 10**6), Limits(), "512 levels"),
        (with_tag(9, struct.pack(">bi", 9, 1) * 600), Limits(), "512 levels"),
        (with_tag(9, struct.pack(">bi", 10, 999), bytes(999)), Limits(values=900), "900 values"),
        (gzip.compress(bytes(2 << 20)), Limits(unpacked=1 << 20), "1 MiB unpacked"),
        (sidecar(NO_CELLS, mods=["A" * 999] * 1100), Limits(kept=1 << 20), "1 MiB of chests"),
    ],
    ids=range(6),
)
def test_a_bomb_is_refused_by_the_limit_that_it_passes(twld, limits, cause):
    with pytest.raises(WorldFileError, match=f"limit of {cause}"):
        with_sidecar(flat_world(3, 4), twld, limits)


@needs_real_worlds
def test_real_sidecars():
    modern = real_world("v279-small-corruption-a.post.wld")
    assert "CalamityMod" in modern.mods.names
    assert 340_000 < (modern.tiles.block == MODDED).sum() < 350_000
    modded_chests = [c for c in modern.chests if modern.tiles.at(c.x, c.y).block == MODDED]
    assert "Dubious Plating" in {item.name for chest in modded_chests for item in chest.items}
    old = real_world("v188-small-corruption-a.post.wld")
    assert not old.mods.cells_known
    assert "Crystal Staff" in {item.name for chest in old.chests for item in chest.items}


@needs_real_worlds
def test_a_sidecar_with_20_million_numbers_loads_and_is_restored(tmp_path):
    assert case("big-sidecar-v279.wld").mods.cells_known
    assert case("big-sidecar-v279.wld").sidecar_problem is None
    for suffix in (".wld", ".twld"):
        shutil.copyfile(CASES / f"big-sidecar-v279{suffix}", tmp_path / f"A{suffix}")
    cli("freeze", "A.wld", "--in-place")
    cli("restore", "A.wld", "--latest")
    for suffix in (".wld", ".twld"):
        original = (CASES / f"big-sidecar-v279{suffix}").read_bytes()
        assert (tmp_path / f"A{suffix}").read_bytes() == original
