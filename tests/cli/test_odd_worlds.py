"""Whatever a readable file says, every command answers or refuses in words."""

from dataclasses import replace
from random import Random

import pytest
from click.testing import CliRunner
from specimens import specimen

import terravane
from terravane import Block, Box
from terravane.cli.main import main
from terravane.world.records import Chest, EntityKind, Room, Sign, TileEntity, TownNpc

COMMANDS = [
    "info --map a.png",
    "map",
    "forecast --map a.png",
    "hardmode --again --avoid spawn --least-harmful --map a.png",
    "aether find --map a.png",
    "aether zones --map a.png",
    "aether add --another --map a.png",
    "spread --days 2 --runs 1 --hardmode --map a.png",
    "leaks --protect spawn --map a.png",
    "quarantine --protect towns --build --purify --map a.png",
    "quarantine --contain all --map a.png",
    "spray --map a.png",
    "purify --map a.png",
    "freeze",
    "prepare --map a.png",
    "changes --spray --protect spawn --map a.png odd.wld",
    "report --days 2 --protect spawn --no-open",
]


def odd_world(seed):
    """Random tiles, under a header and records that point anywhere."""
    dice = Random(seed)
    width, height = dice.choice([(1, 1), (3, 50), (40, 9), (120, 90), (700, 60), (90, 700)])
    world = specimen(dice.choice([102, 194, 248, 279, 319]), width, height, seed)

    def number(limit, wildest=2**31 - 1):
        return dice.choice(
            [0, -1, limit - 1, limit, wildest, -wildest, *dice.choices(range(limit), k=6)]
        )

    def spot(wildest=2**31 - 1):
        return number(width, wildest), number(height, wildest)

    header = dict(
        zip(("spawn_x", "spawn_y", "dungeon_x", "dungeon_y"), (*spot(), *spot()), strict=True)
    )
    header |= {layer: number(height, 99_999) + 0.5 for layer in ("world_surface", "rock_layer")}
    flags = (
        "hardmode",
        "crimson",
        "remix",
        "drunk",
        "tenth_anniversary",
        "skyblock",
        "not_the_bees",
    )
    header |= {flag: dice.random() < 0.3 for flag in flags if flag in world.header}
    pylon = dice.randrange(width), dice.randrange(height)
    if world.format >= 248:
        fields = {
            "block": Block.TELEPORTATION_PYLON,
            "frame_x": 54 * dice.randrange(-1, 13),
            "frame_y": 0,
        }
        world = terravane.set_tiles(replace(world, chests=()), Box.around(*pylon), **fields)
        entities = (
            TileEntity(EntityKind.PYLON, n, *at) for n, at in enumerate((pylon, spot(32767)))
        )
        world = replace(world, entities=tuple(entities), rooms=(Room(22, *spot()),))
    pixels = [0.0, 1e30, float("nan"), float("-inf"), 100.0]
    npcs = [
        TownNpc(dice.choice([17, 22, 9999]), "", *dice.choices(pixels, k=2), False, *spot())
        for _ in range(4)
    ]
    return replace(
        world.with_header(**header),
        npcs=tuple(npcs),
        chests=(Chest(*spot(), items=specimen().chests[0].items),),
        signs=(Sign(*spot(), "x"),),
    )


@pytest.mark.parametrize("seed", [*range(12), 24])
def test_no_command_crashes(seed):
    terravane.save(odd_world(seed), "odd.wld")
    for command in COMMANDS:
        result = CliRunner().invoke(main, [*command.split(), "odd.wld"], catch_exceptions=False)
        assert result.exit_code in (0, 1, 3), (command, result.output)
        assert result.output
