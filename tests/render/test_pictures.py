import numpy as np
import pytest
from PIL import Image
from support import cli, drawn, flat_world

import terravane
from terravane import MODDED, Area, Block, Box, Tile, draw_map
from terravane.layers.layer import Layer, Shade
from terravane.render.labels import drawable
from terravane.render.picture import render


@pytest.mark.parametrize(
    ("tile", "colour"),
    [
        (Tile(Block.STONE, 4, liquid=1, liquid_amount=255), (128, 128, 128)),
        (Tile(wall=4, liquid=2, liquid_amount=33), (253, 32, 3)),
        (Tile(wall=4, liquid=2, liquid_amount=32), (73, 51, 36)),
        (Tile(Block.STONE, 4, flags=4), (73, 51, 36)),
        (Tile(Block.STONE, block_paint=1), (128, 0, 0)),
        (Tile(Block.DIRT, block_paint=30), (104, 148, 180)),
        (Tile(wall=4, wall_paint=30), (91, 102, 109)),
        (Tile(MODDED), (122, 112, 140)),
        (Tile(), (50, 40, 255)),
    ],
)
def test_map_colours(tile, colour):
    assert draw_map(drawn("t", {"t": tile}, flat_world())).getpixel((0, 0)) == colour


def test_sizes():
    assert draw_map(flat_world(8400, 100)).size == (4200, 50)
    assert draw_map(flat_world(4201, 101)).size == (2101, 51)
    assert draw_map(flat_world(), "10,10 to 29,19", scale=4).size == (80, 40)
    assert draw_map(flat_world(), scale=0.02).size == (8, 6)
    with pytest.raises(terravane.InputError, match="over"):
        draw_map(flat_world(), scale=64)


def test_a_smaller_map_averages():
    world = drawn("sd ds", {"s": Block.STONE, "d": Block.DIRT})
    assert draw_map(world, scale=0.5).getpixel((0, 0)) == (139, 117, 101)


def test_a_single_shaded_tile_shows_in_a_large_world():
    world = flat_world(8400, 400)
    shade = Shade(Area.of_box(Box.around(4003, 201)), (255, 0, 0), 1)
    plain, shaded = (np.array(render(Layer("", world, marks))) for marks in ([], [shade]))
    assert (plain != shaded).any(axis=2).sum() == 1


def test_a_long_subtitle_takes_more_lines():
    short, long = (render(Layer("", flat_world()), "word " * count) for count in (1, 100))
    assert long.width == short.width
    assert long.height >= short.height + 64


def test_names_are_cut_down_to_what_the_font_has():
    assert drawable("Tumba (Ágil)\n世界") == "Tumba (Agil)"


def test_the_forecast_is_drawn_where_its_chances_are():
    cli("forecast", "demo", "--map", "f.png")
    with Image.open("f.png") as image:
        assert image.width <= 4200
        red, green, blue = np.array(image, int).transpose(2, 1, 0)
    row = 128 + 800 // 2
    hallow, evil = (
        np.flatnonzero(m[:, row]).mean()
        for m in (green - red > 50, (red - green > 45) & (blue > red))
    )
    assert 2 * (hallow - 124) == pytest.approx(1176 + 480, abs=60)
    assert 2 * (evil - 124) == pytest.approx(2759 - 480, abs=100)
    assert blue[int(evil), row] > 150
