from dataclasses import replace

import numpy as np
import pytest
from support import CASES, EXPECTED, REAL_WORLDS, needs_real_worlds, real_names, real_world

import terravane
from terravane import Block, Box, Liquid
from terravane.wld.container import unwrap
from terravane.world.tiles import Tiles

pytestmark = needs_real_worlds


def test_the_real_worlds_are_there():
    assert len(real_names()) > 30


@pytest.mark.parametrize("name", real_names())
def test_facts_bytes_and_edits(name):
    world = real_world(name)
    counts, palette = world.tiles.count(), world.tiles.palette
    found = {
        "format": world.format,
        "name": world.name,
        "seed": world.seed,
        "width": world.width,
        "height": world.height,
        "surface": world.layout.surface,
        "rock": world.layout.rock,
        "dungeon_x": world.header["dungeon_x"],
        "crimson": world.evil == "crimson",
        "hardmode": world.hardmode,
        "blocks": counts[palette["block"] >= 0].sum(),
        "stone": counts[palette["block"] == Block.STONE].sum(),
        "shimmer": counts[palette["liquid"] == Liquid.SHIMMER].sum(),
        "chests": len(world.chests),
        "signs": len(world.signs),
        "town_npcs": len(world.npcs),
        "pylons": len(world.pylons),
    }
    assert found == {key: EXPECTED[name][key] for key in found}
    assert terravane.encode(world) == (REAL_WORLDS / name).read_bytes()

    edited = terravane.set_tiles(world, Box(0, 0, world.width, 1), wires=1)
    again = terravane.decode(terravane.encode(edited))
    assert again.format == world.format
    for number, (old, new) in enumerate(
        zip(world.stored.sections, again.stored.sections, strict=True)
    ):
        assert (old == new) == (number != 1)
    rest = Box(0, 1, world.width, world.height)
    for field in ("block", "frame_x", "shape", "liquid_amount"):
        old, new = (w.tiles.look_up(w.tiles.palette[field].clip(-1), rest) for w in (world, again))
        assert np.array_equal(old, new)


@pytest.mark.parametrize(
    "name",
    [
        "v094-small-corruption-hm-a.wld",
        "v155-small-corruption-hm-a.wld",
        "v248-small-crimson-hm-a.wld",
        "v279-small-corruption-console-a.wld",
        "v319-medium-crimson-workshop-hm-a.wld",
    ],
)
def test_writing_from_scratch_gives_the_games_own_bytes(name):
    world = real_world(name)
    lists = ("chests", "signs", "npcs", "entities", "rooms", "held_plates")
    anew = replace(
        world,
        tiles=Tiles(world.tiles.grid, world.tiles.palette),
        powers=dict(world.powers),
        **{field: (*getattr(world, field),) for field in lists},
    )
    assert unwrap(terravane.encode(anew)) == unwrap((REAL_WORLDS / name).read_bytes())


def test_the_oldest_is_refused_by_name():
    with pytest.raises(terravane.WorldFileError, match="too old: format 73"):
        terravane.load(REAL_WORLDS / "v073-850x500-corruption-a.wld")


@pytest.mark.parametrize(("format_", "game"), [(326, "1.4.5.8"), (329, "1.4.6.1")])
def test_the_newest_layouts_hold_the_same_world(format_, game):
    name = f"laid-out-as-{format_}.wld"
    world, original = terravane.load(CASES / name), real_world("v318-small-corruption-a.wld")
    assert (str(world.played_in()), world.format_problem) == (game, None)
    assert terravane.encode(world) == (CASES / name).read_bytes()
    assert np.array_equal(world.tiles.palette, original.tiles.palette)
    assert np.array_equal(world.tiles.grid, original.tiles.grid)
    assert world.stored.fields == original.stored.fields
    new = ["more_lightning_seed", "no_lightning_seed", *["no_spiders_seed"] * (format_ > 326)]
    assert world.header == {**original.header, **dict.fromkeys(new, False)}
