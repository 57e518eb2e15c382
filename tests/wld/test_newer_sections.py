"""Invented later formats with new ids, records and sections."""

import struct
from dataclasses import replace
from functools import cache
from pathlib import Path

import numpy as np
import pytest
from specimens import (
    BESTIARY,
    CHESTS,
    FOOTER,
    NEW_BLOCK,
    NEW_OBJECT,
    NEW_WALL,
    NPCS,
    POWERS,
    SIGNS,
    TILES,
    Later,
    specimen,
)
from support import CASES, cli, cli_json, drawn, flat_world, needs_real_worlds

import terravane
from terravane import Block, Box, NewerFormatWarning, RefusedError, SaveError, Tile, decode, encode
from terravane.layers.colours import tile_colours
from terravane.wld.codec import reads_back_as
from terravane.world.records import EntityKind, TileEntity
from terravane.world.tile import is_solid

pytestmark = pytest.mark.filterwarnings("ignore::terravane.NewerFormatWarning")

KNOWN = specimen(329)
DATA = encode(KNOWN)
RECORDS = ("chests", "signs", "npcs", "entities", "held_plates", "rooms", "powers")
NEW_POWER = struct.pack("<?Hi", True, 15, 7)
NEW_TILES = {"b": NEW_BLOCK, "o": Tile(NEW_OBJECT, frame_x=18), "w": Tile(wall=NEW_WALL)}


def opened(later, warning):
    with pytest.warns(NewerFormatWarning, match=warning):
        world = decode(later.file())
    assert encode(world) == later.file()
    return world


@pytest.mark.parametrize("before", range(TILES, FOOTER + 2))
@pytest.mark.parametrize("new", [b"\0", bytes(2), bytes(4), bytes(12), b"\1\0\0\0new" * 999])
def test_a_new_section_anywhere_is_kept_and_misleads_nothing(before, new):
    world = opened(Later(DATA).section(new, before), "a new section")
    for name in RECORDS:
        if name in world.unread.records:  # An empty list beside a section could be that section.
            assert (not getattr(world, name), new) in ((True, bytes(2)), (True, bytes(4)))
        else:
            assert getattr(world, name) == getattr(KNOWN, name)

    def edit(world):
        return terravane.freeze(terravane.set_tiles(world, wires=1)).with_header(name="Copy")

    assert encode(edit(world)) == Later(encode(edit(KNOWN))).section(new, before).file()
    assert reads_back_as(encode(edit(world)), edit(world))


@pytest.mark.parametrize(
    ("section", "at", "name", "loss"),
    [
        (CHESTS, 10, "chests", "what chests hold"),
        (CHESTS, -85, "chests", "what chests hold"),
        (SIGNS, -8, "signs", "words on signs"),
        (NPCS, -2, "npcs", "towns"),
    ],
)
@pytest.mark.parametrize("new", [b"\0", b"\1", bytes(4)])
def test_a_changed_record_costs_only_its_section(section, at, name, loss, new):
    world = opened(Later(DATA).insert(section, at, new), f"may miss .*{loss}")
    for field in RECORDS:
        assert getattr(world, field) == (() if field == name else getattr(KNOWN, field))
    frozen = terravane.freeze(world)
    assert encode(frozen) == Later(encode(terravane.freeze(KNOWN))).insert(section, at, new).file()
    assert reads_back_as(encode(frozen), frozen)
    with pytest.raises(SaveError, match=f"(?i)world's {name}"):
        encode(replace(world, **{name: getattr(KNOWN, name)}))


def test_a_changed_bestiary_costs_nothing():
    world = opened(Later(DATA).insert(BESTIARY, None, b"new"), r"its bestiary\. The game's")
    assert not world.unread.records


def test_nothing_is_dug_blind_to_unread_chests():
    known = drawn("cc cc", {"c": Block.CONTAINERS}, flat_world(format=329), at=(50, 98))
    world = decode(Later(encode(known)).insert(CHESTS, None, b"new").file())
    for box in (Box.around(50, 98), Box.around(51, 100)):
        with pytest.raises(RefusedError, match="stores its chests in a new way"):
            encode(terravane.set_tiles(world, box, block="air"))
    with pytest.raises(RefusedError, match="world's chests"):
        terravane.add_aether(world)
    elsewhere = terravane.set_tiles(world, Box.around(60, 100), block="air")
    assert decode(encode(elsewhere)).tiles.at(60, 100) == Tile()


def test_pylons_are_found_behind_a_new_kind_of_entity():
    key = {
        letter: Tile(Block.TELEPORTATION_PYLON, frame_x=54 + n % 3 * 18, frame_y=n // 3 * 18)
        for n, letter in enumerate("abcdefghijkl")
    }
    known = drawn("abc def ghi jkl", key, flat_world(format=329), at=(50, 96))
    known = replace(known, entities=(TileEntity(EntityKind.PYLON, 0, 50, 96),))
    world = opened(Later(encode(known)).entity(), "a change in its tile entities")
    assert (world.entities, world.pylons) == ((), (("Jungle", 50, 96),))
    after = terravane.start_hardmode(world, random_seed=1)
    expected = terravane.start_hardmode(known, random_seed=1)
    assert encode(after) == Later(encode(expected)).entity().file()
    assert reads_back_as(encode(after), after)
    with pytest.raises(RefusedError, match="tile entities"):
        encode(terravane.set_tiles(world, block="air"))


def test_a_new_power_stops_freezing_only_if_it_hides_the_switch():
    after = opened(Later(DATA).insert(POWERS, -1, NEW_POWER), r"Journey settings\. The game's")
    expected = Later(encode(terravane.freeze(KNOWN))).insert(POWERS, -1, NEW_POWER).file()
    assert encode(terravane.freeze(after)) == expected
    assert reads_back_as(expected, terravane.freeze(after))
    before = opened(Later(DATA).insert(POWERS, 4, NEW_POWER), "may miss the switch")
    with pytest.raises(RefusedError, match="Journey settings"):
        terravane.freeze(before)


@pytest.mark.parametrize("format_", [329, 340])
def test_new_ids_are_drawn_and_survive_edits(format_):
    known = flat_world(format=329)
    later = Later(encode(known)).tiles(drawn("bow", NEW_TILES, known, at=(50, 150)).tiles)
    with pytest.warns(NewerFormatWarning, match="2 new blocks and a new wall"):
        world = decode(later.file(format_))
    xs, ys = np.int32([50, 51, 52]), np.int32([150] * 3)
    new = world.tiles.at_each(xs, ys)
    assert not tile_colours(new)[1].any()
    assert is_solid(new).tolist() == [True, True, False]
    for edited in (
        terravane.set_tiles(world, block="air", wall="none"),
        terravane.set_tiles(world, block="wood block", wall="wood"),
        terravane.purify(terravane.start_hardmode(world)),
    ):
        assert reads_back_as(encode(edited), edited)
        block, thing, wall = (decode(encode(edited)).tiles.at(x, 150) for x in xs)
        assert (block.block, thing.block, thing.frame_x) == (NEW_BLOCK, NEW_OBJECT, 18)
        assert wall.wall == NEW_WALL


@pytest.mark.parametrize(("wall", "sealed"), [(Block.GRAY_BRICK, True), (NEW_BLOCK, False)])
def test_a_new_block_is_no_barrier(wall, sealed):
    known, area = flat_world(format=329, hardmode=True), Box(190, 190, 210, 210)
    draft = known.tiles.draft()
    draft.set(Box(100, 200, 105, 205), block=Block.EBONSTONE)
    draft.set(area.grown(5), block=Block.GRAY_BRICK)
    draft.set(area, block=Block.STONE)
    draft.set(Box(185, 200, 190, 201), block=wall)
    world = decode(Later(encode(known)).tiles(draft.finish()).file())
    assert terravane.find_leaks(world, area).sealed == sealed
    if not sealed:
        walled = decode(encode(terravane.plan_quarantine(world, protect=area).world))
        assert terravane.find_leaks(walled, area).sealed
        assert walled.tiles.at(187, 200).block == NEW_BLOCK


@pytest.mark.parametrize("record", ["01 80", "01 01 01 20", "11 01 80 ff"])
def test_a_column_with_a_new_property_is_never_rewritten(record):
    later = Later(encode(flat_world(2, 1, format=329)))
    later.sections[TILES] = bytes.fromhex(f"{record} 00")
    world = opened(later, "a new property of tiles")
    assert bytes.fromhex(f"{record} 01 02") in encode(
        terravane.set_tiles(world, Box.around(1, 0), wires=1)
    )
    with pytest.raises(SaveError, match="world's tiles"):
        encode(terravane.set_tiles(world, wires=1))


@cache
def everything_new():
    data = (CASES / "laid-out-as-329.wld").read_bytes()
    tiles = drawn("bow bow", NEW_TILES, decode(data), at=(2000, 600)).tiles
    later = Later(data).field(b"after").field(b"\0", "manifest").tiles(tiles).entity()
    return later.insert(POWERS, -1, NEW_POWER).section(b"new section", FOOTER).file()


@needs_real_worlds
@pytest.mark.parametrize(
    "command",
    [
        ["info"],
        ["forecast"],
        ["aether", "find"],
        ["aether", "zones"],
        ["leaks", "--protect", "jungle"],
        ["map", "-o", "map.png"],
        ["report", "-o", "report.html", "--no-open"],
        ["hardmode", "-o", "out.wld"],
        ["aether", "add", "--another", "-o", "out.wld"],
        ["spread", "--days", "2", "-o", "out.wld"],
        ["quarantine", "--protect", "spawn", "-o", "out.wld"],
        ["purify", "-o", "out.wld"],
        ["freeze", "-o", "out.wld"],
    ],
    ids=lambda command: " ".join(command[:2]),
)
def test_every_command_works_on_a_real_world_with_all_of_it(command):
    Path("new.wld").write_bytes(everything_new())
    result = cli(*command, "new.wld", status=3 * (command[0] == "leaks"))
    assert result.output.count("Not understood, and kept as found") == 1
    if "out.wld" in command:
        before, after = decode(everything_new()), terravane.load("out.wld")
        assert after.format_problem == before.format_problem
        assert after.stored.sections[CHESTS:POWERS] == before.stored.sections[CHESTS:POWERS]
        assert cli_json("info", "out.wld")["chests"] == len(before.chests) > 0
