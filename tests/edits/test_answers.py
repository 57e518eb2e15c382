"""What `info`, `purify` and `freeze` tell a player."""

import pytest
from support import cli, cli_json, flat_world, snapshot

import terravane
from terravane import Block, Box, set_tiles


@pytest.mark.parametrize(
    ("name", "arguments"),
    [
        ("info-demo", ["info", "demo"]),
        ("purify-demo", ["purify", "demo", "--dry-run"]),
        ("purify-nothing", ["purify", "demo", "--only", "hallow"]),
        ("freeze-demo", ["freeze", "demo", "--dry-run"]),
        ("freeze-already", ["freeze", "demo", "--undo"]),
    ],
)
def test_the_demo(name, arguments):
    snapshot(name, cli(*arguments).output)


def test_pockets_are_listed_while_the_dryad_says_one_percent():
    world = set_tiles(flat_world(4200, 300), Box(0, 200, 100, 260), block=Block.EBONSTONE)
    world = set_tiles(world, Box.around(300, 100), block=Block.GOLF_GRASS_HALLOWED)
    terravane.save(world, "a.wld")
    snapshot("info-pockets", cli("info", "a.wld", "--map", "a.png").output)
    assert [pocket["size"] for pocket in cli_json("info", "a.wld")["pockets"]] == [6000, 1]


def test_only_walls_are_left():
    terravane.save(set_tiles(flat_world(), Box(0, 200, 10, 210), wall=3), "a.wld")
    snapshot("info-walls", cli("info", "a.wld").output)
