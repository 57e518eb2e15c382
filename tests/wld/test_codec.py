import gzip
import struct
import tracemalloc
import zlib
from dataclasses import replace

import numpy as np
import pytest
from fuzzing import fuzz
from hypothesis import given
from hypothesis import strategies as st
from specimens import specimen
from support import drawn, flat_world

import terravane
from terravane import Block, Box, SaveError, Tile, WorldFileError, cores, decode, encode
from terravane.wld.codec import reads_back_as
from terravane.wld.container import CONSOLE_SIGNATURE, read_prelude, wrap


def records(world):
    return world.tiles.palette[world.tiles.grid]


def tile_section(world):
    data = encode(world)
    return data[slice(*read_prelude(data).pointers[1:3])]


@pytest.mark.parametrize("format_", range(88, 330))
def test_every_format_round_trips(format_):
    world = specimen(format_, seed=format_)
    again = decode(encode(world))
    assert np.array_equal(records(again), records(world))
    for field in ("format", "header", "chests", "signs", "npcs", "entities", "rooms", "powers"):
        assert getattr(again, field) == getattr(world, field)


@given(st.integers(0, 10**6), st.integers(1, 5), st.sampled_from([1, 15, 16, 17, 256, 257, 700]))
def test_tiles_round_trip_at_any_size(seed, width, height):
    world = specimen(319, width, height, seed)
    assert np.array_equal(records(decode(encode(world))), records(world))


@pytest.mark.parametrize(
    ("tile", "expected"),
    [
        (Tile(), "00"),
        (Tile(0), "02 00"),
        (Tile(4, frame_x=22, frame_y=258), "02 04 1600 0201"),
        (Tile(397, wall=256), "27 01 40 8d01 00 01"),
        (Tile(liquid=4, liquid_amount=127), "09 01 80 7f"),
        (
            Tile(1, 2, block_paint=3, wall_paint=4, liquid=2, liquid_amount=5),
            "17 01 18 01 03 02 04 05",
        ),
        (Tile(shape=5, wires=15, flags=63), "01 5f 27 1e"),
    ],
)
def test_records_have_the_formats_bytes(tile, expected):
    assert tile_section(drawn("t", {"t": tile})) == bytes.fromhex(expected)


def test_runs():
    assert tile_section(flat_world(1, 256, ground=0)) == bytes.fromhex("42 01 ff")
    assert tile_section(flat_world(1, 40000, ground=0)) == bytes.fromhex("82 01 ff7f 82 01 3f1c")
    sensors = drawn("s s", {"s": Block.LOGIC_SENSOR})
    assert tile_section(sensors) == 2 * bytes.fromhex("22 a701 0000 0000")


def test_a_world_with_200_000_distinct_records():
    world = flat_world(500, 400, ground=0)
    draft = world.tiles.draft()
    xs, ys = np.indices((500, 400), np.int32).reshape(2, -1)
    draft.set_each(xs, ys, block=Block.TORCHES, frame_x=xs, frame_y=ys)
    again = decode(encode(world.with_tiles(draft.finish())))
    assert len(again.tiles.palette) == 200_000
    assert np.array_equal(again.tiles.frame_x.ravel(), xs)
    after = terravane.start_hardmode(terravane.set_tiles(again, Box(0, 0, 500, 300), wall="wood"))
    assert reads_back_as(encode(after), after)


def test_the_magic_the_container_and_odd_bytes_are_kept():
    data = encode(specimen().with_header(name="bad \udcff text"))
    odd = data.replace(b"relogic", b"xindong") + b"trailing"
    for original in (odd, CONSOLE_SIGNATURE + struct.pack("<i", len(odd)) + zlib.compress(odd, 1)):
        world = decode(original)
        assert encode(world) == original
        edited = encode(world.with_header(hardmode=True))
        assert edited[:4] == original[:4]
        assert encode(decode(edited).with_header(hardmode=False)) in (odd, wrap(odd))


def test_reading_back_does_not_trust_where_a_column_is_said_to_start():
    world = flat_world()
    contents = encode(world)
    offsets = decode(contents).tiles.stored.offsets
    assert reads_back_as(contents, world, {0: 0, 7: offsets[7]})
    # The columns of a flat world are alike, so each half by itself would pass.
    assert not reads_back_as(contents, world, {0: 0, 7: offsets[6]})
    assert not reads_back_as(contents, world, {0: 0, 7: offsets[8]})


@pytest.mark.parametrize("width", [1, 2, 3, 7])
def test_reading_back_looks_at_every_column(width, monkeypatch):
    monkeypatch.setattr(cores, "_WORTH_SPLITTING", 0)
    contents = encode(flat_world(width, 9, ground=4))
    world = decode(contents)
    assert encode(world) == contents
    for x in range(width):
        edited = terravane.set_tiles(world, Box.around(x, 8), wires=1)
        assert np.array_equal(records(decode(encode(edited))), records(edited))
        for middle in range(width):
            starts = {0: 0, middle: world.tiles.stored.offsets[middle]}
            assert reads_back_as(contents, world, starts)
            assert not reads_back_as(contents, edited, starts)


def test_reading_back_notices_a_wrong_tile():
    world = flat_world()
    assert not reads_back_as(encode(terravane.set_tiles(world, Box.around(5, 5), wires=1)), world)


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", r"\.wld\.bak"),
        (bytes(9000), r"\.wld\.bak"),
        (gzip.compress(b"x", mtime=0), r"\.twld"),
        (b"PK\x03\x04 and so on", "zip"),
        (struct.pack("<i", 39) + bytes(99), "too old"),
        (struct.pack("<i", 279) + b"relogic\x01" + bytes(99), "minimap"),
        (struct.pack("<i", 279) + b"relogic\x03" + bytes(99), "player"),
        (b"Just some text", "not a Terraria world"),
        (CONSOLE_SIGNATURE + struct.pack("<i", 2**31 - 1) + zlib.compress(bytes(99)), "limit"),
        (CONSOLE_SIGNATURE + struct.pack("<i", 10) + zlib.compress(bytes(10**6)), "damaged"),
    ],
    ids=range(10),
)
def test_other_files_are_refused_by_name(data, cause):
    with pytest.raises(WorldFileError, match=cause):
        decode(data)


def test_a_file_cut_anywhere_is_refused():
    data = encode(specimen().with_header(kill_counts=()))
    for length in range(len(data)):
        with pytest.raises(WorldFileError):
            decode(data[:length])


@pytest.mark.parametrize(("size", "cause"), [(16000, "limits"), (15000, "damaged")])
def test_a_huge_claimed_size_is_refused_in_little_memory(size, cause):
    data = encode(specimen()).replace(struct.pack("<ii", 40, 12), struct.pack("<ii", size, size), 1)
    tracemalloc.start()
    with pytest.raises(WorldFileError, match=cause):
        decode(data)
    assert tracemalloc.get_traced_memory()[1] < 5_000_000
    tracemalloc.stop()


@pytest.mark.parametrize(
    "fields", [{"liquid": "shimmer"}, {"block": "CorruptJungleGrass"}, {"wall": 340}]
)
def test_nothing_is_written_that_the_format_lacks(fields):
    with pytest.raises(SaveError, match=r"1\.4\.3\.6 cannot hold"):
        encode(terravane.set_tiles(decode(encode(specimen(248))), **fields))


def test_the_format_cannot_be_changed():
    with pytest.raises(SaveError, match="format cannot be changed"):
        encode(replace(decode(encode(specimen(248))), format=279))


def test_damaged_files_raise_only_our_own_error():
    outcomes = fuzz(8000, seed=0)
    assert min(outcomes["read"], outcomes["refused"]) > 1000
