import subprocess
import sys
from collections.abc import Mapping
from types import UnionType
from typing import Literal, Union, get_args, get_origin

import pytest

from terravane import Biome, Block, Wall
from terravane.defence.barriers import digging
from terravane.defence.reach import squares
from terravane.game.aether_tables import AetherTables, BlockGroup, aether_tables
from terravane.game.biome_records import BiomeTables, Family
from terravane.game.biomes import biome_tables
from terravane.game.datafiles import read_as
from terravane.game.ids import (
    BlockEntry,
    BlockFlag,
    Npc,
    NpcEntry,
    NpcFlag,
    WallEntry,
    WallFlag,
    item_names,
)
from terravane.game.misc import Misc, TileSet, misc_tables
from terravane.game.versions import Era


def misfits(value, kind, path="table"):
    """The paths at which a value is not what its annotation says."""
    origin, parts = get_origin(kind), get_args(kind)
    if origin in (Union, UnionType):
        return min((misfits(value, part, path) for part in parts), key=len)
    if origin is Literal:
        return [] if value in parts else [path]
    if type(value) not in {Mapping: [dict], float: [float, int]}.get(
        origin or kind, [origin or kind]
    ):
        return [path]
    if origin is Mapping:
        inner = [(key, parts[0], key) for key in value]
        inner += [(each, parts[1], key) for key, each in value.items()]
    elif origin is tuple:
        kinds = parts[:1] * len(value) if parts[-1] is ... else parts
        inner = zip(value, kinds, range(len(value)), strict=True)
    else:
        fields = kind.__annotations__ if isinstance(value, tuple) else {}
        inner = [(getattr(value, name), part, name) for name, part in fields.items()]
    return [at for each, part, key in inner for at in misfits(each, part, f"{path}.{key}")]


@pytest.mark.parametrize("era", Era)
def test_the_biome_tables_of_each_era_are_what_their_records_say(era):
    assert not misfits(biome_tables(era), BiomeTables)


def test_the_other_tables_are_what_their_records_say():
    assert not misfits(misc_tables(), Misc)
    assert not misfits(aether_tables(), AetherTables)
    assert not misfits(item_names(), Mapping[int, str])
    for catalog, entry in ((Block, BlockEntry), (Wall, WallEntry), (Npc, NpcEntry)):
        assert not misfits(catalog.entries, Mapping[int, entry])


def test_a_wrong_key_or_value_does_not_pass():
    row = {"pure": 1, "infected": {"corruption": 25}, "also": [179]}
    assert read_as(Family, row) == Family(1, {Biome.CORRUPTION: 25}, (179,))
    with pytest.raises(TypeError, match="colour"):
        read_as(Family, row | {"colour": "grey"})
    with pytest.raises(KeyError, match="corrupt"):
        read_as(Family, row | {"infected": {"corrupt": 25}})
    assert misfits(read_as(Family, row | {"also": ["moss"]}), Family) == ["table.also.0"]


def test_every_name_that_mypy_accepts_is_in_the_tables():
    assert set(get_args(TileSet)) == misc_tables().tile_sets.keys()
    assert set(get_args(BlockGroup)) == aether_tables().groups.keys()
    for catalog, flags in ((Block, BlockFlag), (Wall, WallFlag), (Npc, NpcFlag)):
        assert all(catalog.having(flag).any() for flag in get_args(flags))


@pytest.mark.parametrize("era", Era)
def test_barriers_and_squares_are_shaped_for_the_spreads_reach(era):
    assert biome_tables(era).spread.reach <= min(digging.WIDTH, squares.SIDE)


def test_importing_reads_no_table():
    program = (
        "import sys\n"
        "sys.addaudithook(lambda event, args: event == 'open' and print(args[0]))\n"
        "from terravane import World, load, dryad, simulate_spread, find_aether, forecast\n"
    )
    opened = subprocess.check_output([sys.executable, "-c", program], text=True).splitlines()
    assert opened
    assert not [path for path in opened if path.endswith(".json")]
