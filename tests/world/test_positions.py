from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import flat_world

import terravane
from terravane import Area, Box, InputError, parse_area, parse_position
from terravane.areas.parsing import parse_areas, parse_column, parse_positions
from terravane.world.places import region, towns
from terravane.world.records import TownNpc

WORLD = flat_world(4200, 1200, ground=300, world_surface=337.0, spawn_x=2100, spawn_y=300)


@pytest.mark.parametrize(
    "text",
    [
        "1240 west, 310 deep",
        "1,240' West, 310' deep",
        "1,240\u2019 West 310\u2019 Caverns",
        "1240w 310d",
        "1240w,310d",
        "1240 ft west and 310 feet below",
        "1.240 WEST / 310 down",
        "1\u00a0240 west; 310 Underground",
        '"310 deep, 1240 west"',
        "1480,492",
        "tile (1480, 492)",
        "x=1480 y=492",
        "1,239' West, 310' deep (tile 1480, 492)",
    ],
)
def test_positions_as_people_type_them(text):
    assert parse_position(WORLD, text) == (1480, 492)


def test_a_compass_reading_alone_is_on_the_ground_under_any_island():
    world = terravane.set_tiles(WORLD, Box(1400, 100, 1500, 120), block="cloud")
    assert parse_position(world, "1240w") == (1480, 300)
    assert parse_position(world, "center, level") == (2100, 337)


@given(st.integers(0, 4199), st.integers(0, 1199))
def test_readings_that_we_print_lead_back_to_their_tile(x, y):
    layout = WORLD.layout
    found = parse_position(WORLD, f"{layout.compass(x)}, {layout.depth(y)}")
    assert found == (2100 if x == 2099 else x, y)  # Two columns read "Center".
    assert parse_position(WORLD, terravane.format_position(WORLD, (x, y))) == (x, y)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("1,240", "one number or two"),
        ("1240", "not a position"),
        ("310 deep", "no Compass reading"),
        ("10 west, 20 east", "not a position"),
        ("9000 west", "outside this world"),
        ("100, 5000", "outside this world"),
        ("", "not a position"),
        ("ocean", "west ocean"),
        ("aether", 'no "aether"'),
    ],
)
def test_bad_positions_name_the_cause(text, cause):
    with pytest.raises(InputError, match=cause):
        parse_position(WORLD, text)


@pytest.mark.parametrize("column", ["1,240' West", "1480", "1,480", "x=1480", 1480])
def test_columns(column):
    assert parse_column(WORLD.layout, column) == 1480


@pytest.mark.parametrize(
    ("text", "box"),
    [
        ("100,200 to 300,400", Box(100, 200, 301, 401)),
        ("300, 400, 100, 200", Box(100, 200, 301, 401)),
        ("100,200:300,400 +10", Box(90, 190, 311, 411)),
        ("1,240' west, 20 up to 1,000' west, 310 deep", Box(1480, 327, 1601, 493)),
        ("1240w..1000w", Box(1480, 0, 1601, 1200)),
        ("Spawn", Box(2080, 280, 2121, 321)),
        ("spawn+100 ft", Box(2050, 250, 2151, 351)),
        ("1240w, 310d + 5", Box(1475, 487, 1486, 498)),
        ("4000,1000 to 9000,9000", Box(4000, 1000, 4200, 1200)),
    ],
)
def test_areas(text, box):
    assert parse_area(WORLD, text).box == box


@pytest.mark.parametrize(
    ("area", "cause"),
    [
        ("atlantis", "not an area"),
        ("towns", 'no "towns"'),
        ("jungle", 'no "jungle"'),
        ("temple", 'no "temple"'),
        ("10w, 10d to 20w", "only one corner"),
        ("5000,1 to 6000,2", "outside"),
        (np.zeros((3, 3), bool), "shape"),
    ],
)
def test_bad_areas_name_the_cause(area, cause):
    with pytest.raises(InputError, match=cause):
        parse_area(WORLD, area)


def test_towns_are_chains_of_homes_and_can_be_named():
    homes = [(17, 1000), (18, 1100), (22, 1050), (20, 3000), (37, 500)]
    npcs = [TownNpc(id_, f"Name{id_}", 0, 0, False, x, 300) for id_, x in homes]
    world = replace(WORLD, npcs=(*npcs, TownNpc(19, "", 0, 0, True, 2000, 300)))
    assert [town.name for town in towns(world)] == ["Guide's town", "Dryad's town"]
    assert len(parse_areas(world, "towns")) == 2
    assert parse_area(world, "Guide's town").box == parse_areas(world, "towns")[0].box
    assert parse_position(world, "nurse") == (1100, 300)
    assert (
        parse_area(world, "nurse+0").box
        == parse_area(world, "NAME18+0").box
        == Box.around(1100, 300)
    )
    assert parse_area(world, "Nurse's town+0").box == Box(1000, 300, 1101, 301)


def test_infected_jungle_is_still_the_jungle():
    world = terravane.set_tiles(WORLD, Box(1024, 320, 1280, 640), block="jungle grass")
    world = terravane.set_tiles(world, Box(1280, 320, 1536, 640), block="CrimsonJungleGrass")
    assert terravane.dryad(terravane.purify(world, area="jungle")).is_pure


def test_a_region_leaves_out_scraps_and_beaches():
    world = WORLD
    for box in (Box(1024, 320, 1536, 640), Box(3008, 320, 3040, 352), Box(0, 320, 352, 640)):
        world = terravane.set_tiles(world, box, block="sand")
    desert = region(world, "desert")
    assert (desert.box, desert.size) == (Box(1024, 320, 1536, 640), 512 * 320)


def test_the_oceans_together_and_by_their_sides():
    world = terravane.set_tiles(WORLD, Box(0, 290, 250, 320), block="air", liquid="water")
    west, east = parse_areas(world, "ocean")
    assert (west.box.left, west.box.right, east.box.left, east.box.right) == (0, 380, 3820, 4200)
    assert (
        parse_area(world, "the left ocean").box == parse_area(world, "West Ocean").box == west.box
    )
    assert parse_positions(world, "ocean") == [(250, 300), (3819, 300)]


def test_the_temple_is_not_what_a_player_built_of_its_bricks():
    temple = Box(3000, 600, 3200, 700)
    world = terravane.set_tiles(WORLD, temple, block="LihzahrdBrick")
    world = terravane.set_tiles(world, temple.grown(-8), block="air", wall="LihzahrdBrickUnsafe")
    world = terravane.set_tiles(world, Box(100, 280, 150, 300), block="LihzahrdBrick")
    area = parse_area(world, "temple")
    assert (area.box, area.size) == (temple, 200 * 100)
    assert Box.around(*temple.center, 8).holds(*parse_position(world, "the Jungle Temple"))


def test_the_mushroom_biomes_place_is_in_its_largest_patch():
    large, small = Box(1024, 640, 1280, 704), Box(3008, 640, 3072, 704)
    world = terravane.set_tiles(WORLD, [large, small], block="mushroom grass")
    assert parse_area(world, "mushroom").size == (256 + 64) * 64
    assert large.holds(*parse_position(world, "mushroom biome"))


def test_the_aether_is_a_place_in_a_file_and_in_a_seed():
    demo, sketch = terravane.demo_world(), terravane.sketch_world("1.1.2.436095035")
    assert parse_position(demo, "aether") == (3949, 575)
    assert not terravane.find_aether(terravane.set_tiles(demo, "aether", liquid="none")).shimmer
    assert parse_position(sketch, "the Aether") == (232, 555)
    with pytest.raises(InputError, match="seed does not tell"):
        parse_position(sketch, "temple")


def test_every_name_in_the_menu_is_an_area():
    demo = terravane.demo_world()
    names = terravane.area_names(demo)
    assert {"spawn", "towns", "jungle", "aether", "east ocean", "Guide's town"} <= set(names)
    assert all(parse_area(demo, name).size for name in names)
    assert terravane.area_names(WORLD)[-3:] == ["ocean", "west ocean", "east ocean"]
    assert not {"towns", "jungle", "aether"} & set(terravane.area_names(WORLD))


def test_an_empty_area_does_not_stretch_a_union():
    box = Box(50, 60, 70, 80)
    assert Area.union([Area.of_box(Box(0, 0, 0, 0)), Area.of_box(box)]).box == box
