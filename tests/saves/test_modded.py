"""A modded world is known for one, with or without its .twld."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from specimens import sidecar, specimen
from support import REAL_WORLDS, cli, drawn, flat_world, needs_real_worlds

import terravane
from terravane import MODDED, Block, Box, RefusedError, Tile, decode, load, save
from terravane.world.records import Chest


def with_chests_in_air(count):
    return replace(flat_world(), chests=tuple(Chest(10 * n, 50) for n in range(count)))


def test_a_sidecar_or_traces_make_a_world_modded():
    save(specimen(), "a.wld")
    assert not load("a.wld").is_modded
    Path("a.twld").write_bytes(sidecar(np.zeros((12, 40), int)))
    assert load("a.wld").is_modded
    assert not load("a.wld").notices
    assert drawn("m", {"m": Tile(wall=MODDED, modded_wall_byte=1)}).is_modded
    assert with_chests_in_air(20).is_modded
    assert not with_chests_in_air(2).is_modded


@pytest.mark.parametrize(
    ("folder", "modded"),
    [
        ("Terraria/tModLoader/Worlds", True),
        ("Terraria/ModLoader/Worlds", True),
        ("userdata/1/105600/remote/tModLoader/worlds", True),
        ("userdata/1/1281930/remote/worlds", True),
        ("userdata/1/105600/remote/worlds", False),
        ("tModLoader/Terraria/Worlds", False),
    ],
)
def test_so_does_its_folder(folder, modded):
    Path(folder).mkdir(parents=True)
    assert load(save(specimen(), f"{folder}/a.wld").path).is_modded == modded


def test_without_its_sidecar_nothing_is_dug_or_built():
    save(world := with_chests_in_air(20), "a.wld")
    with pytest.raises(RefusedError, match="twld is missing"):
        terravane.set_tiles(world, Box.around(300, 20), block=Block.STONE)
    said = cli("quarantine", "a.wld", "--protect", "300,150", "--build", status=1)
    assert ".twld is missing" in said.stderr
    assert [file.name for file in Path().iterdir()] == ["a.wld"]


@needs_real_worlds
@pytest.mark.parametrize(
    ("name", "modded"),
    [
        ("v188-small-corruption-a.pre.wld", True),  # 1.3 leaves no walls: by its chests.
        ("v279-small-crimson-hm-a.wld", True),
        ("v147-small-corruption-workshop-a.wld", False),
        ("v194-small-crimson-a.post.wld", False),
        ("v248-small-crimson-hm-a.wld", False),
    ],
)
def test_real_worlds_by_their_traces_alone(name, modded):
    assert decode((REAL_WORLDS / name).read_bytes()).is_modded == modded
