"""What a seed tells of its world."""

import pytest
from support import needs_real_worlds, real_names, real_world

import terravane
from terravane import AIR, Biome, Block, InputError, RefusedError, forecast, sketch_world
from terravane.seeds.replay import numbers_behind
from terravane.seeds.stored import replay_matches

SEED = "1.1.2.436095035"
ID = 1904902962


@pytest.mark.parametrize(
    ("seed", "world_id", "dungeon", "surface", "rock", "center"),
    [
        ("0.12345", ID, "right", 331, 427, (218, 449)),
        ("1.12345", ID, "right", 361, 451, (218, 474)),
        ("4.12345", ID, "right", 337, 481, (218, 477)),
        ("8.12345", ID, "right", 337, 493, (218, 508)),
        ("16.12345", 1590924033, "left", 337, 427, (3756, 452)),
        ("17.12345", ID, "right", 349, 505, (218, 494)),
        ("25.12345", ID, "left", 361, 481, (3756, 518)),
        ("32.12345", ID, "right", 337, 775, (218, 614)),
        ("49.12345", ID, "left", 361, 769, (3756, 623)),
        ("128.12345", ID, "right", 361, 841, (218, 658)),
        ("0.bring a towel|12345", 1762417683, "right", 337, 421, (252, 502)),
        ("0.mole people|12345", 640807651, "right", 25, 511, (324, 381)),
        ("0.such great heights|12345", 2021354336, "left", 301, 535, (3814, 709)),
        ("33.mole people|such great heights|12345", 1318379897, "right", 25, 733, (443, 567)),
        ("1.such great heights|12345", 2021354336, "left", 301, 523, (3814, 709)),
        ("66.12345", ID, "right", 331, 427, (218, 449)),
    ],
)
def test_secret_seeds(seed, world_id, dungeon, surface, rock, center):
    prediction = terravane.predict_aether(f"1.1.1.{seed}")
    replay = prediction.replay
    assert (replay.world_id, replay.dungeon_on_left) == (world_id, dungeon == "left")
    assert (replay.layout.surface, replay.layout.rock, prediction.center) == (surface, rock, center)


@pytest.mark.parametrize(
    ("seed", "world_id", "on_left", "surface", "rock"),
    [
        ("1.1.1.0.111", 1750784113, False, 337, 457),
        ("2.1.1.0.111", 1750784113, True, 462, 642),
        ("3.1.1.0.2222", 1361186366, True, 649, 883),
    ],
)
def test_published_headers_of_1_4_5(seed, world_id, on_left, surface, rock):
    sketch = sketch_world(seed, made_in="1.4.5")
    assert (sketch.header["world_id"], sketch.dungeon_on_left) == (world_id, on_left)
    assert (sketch.layout.surface, sketch.layout.rock) == (surface, rock)


@pytest.mark.parametrize(("secret", "world_id"), [("drunk", 338652122), ("dont_starve", 5)])
def test_a_world_id_gives_its_seed_back(secret, world_id):
    numbers = numbers_behind(world_id, frozenset([secret]))
    assert numbers
    assert (436095035 in numbers) == (secret == "drunk")


@needs_real_worlds
@pytest.mark.parametrize("name", real_names(lambda facts: facts["aether"]))
def test_real_worlds_confirm_the_replay(name):
    """The Drunk one too, by the number that its id gives back."""
    assert replay_matches(real_world(name)) is ("stitched" not in name)


@pytest.mark.parametrize(
    "change",
    [
        {"world_id": 1},
        {"rock_layer": 500.0},
        {"dungeon_x": 100},
        {"manifest": '{"GenPassResults": [{"Name": "Terrain", "RandNext": 1}]}'},
    ],
)
def test_a_world_can_contradict_the_replay(change):
    world = sketch_world("1.1.1.0.12345").backdrop
    assert (replay_matches(world), replay_matches(world.with_header(**change))) == (True, False)


def test_a_sketch_has_the_header_and_the_ground():
    sketch = sketch_world(SEED)
    assert (sketch.format, sketch.seed, sketch.evil) == (279, "436095035", Biome.CRIMSON)
    assert (sketch.dungeon_known, sketch.dungeon_on_left) == (True, False)
    x, y = sketch.header["spawn_x"], sketch.header["spawn_y"]
    blocks = [sketch.backdrop.tiles.at(x, row).block for row in (y - 1, y, 900)]
    assert blocks == [AIR, Block.DIRT, Block.STONE]


@pytest.mark.parametrize(("seed", "made_in"), [("2.1.1.getfixedboi", None), (SEED, "1.2.4")])
def test_a_sketch_says_what_it_does_not_know(seed, made_in):
    assert not sketch_world(seed, made_in=made_in).dungeon_known


@pytest.mark.parametrize(
    "use",
    [
        lambda sketch: terravane.find_leaks(sketch, "spawn"),
        lambda sketch: terravane.save(sketch, "a.wld"),
        lambda sketch: terravane.simulate_spread(sketch, 1),
        lambda sketch: terravane.quarantine(sketch, "spawn"),
        lambda sketch: terravane.set_tiles(sketch, block="Stone"),
        terravane.encode,
        terravane.purify,
        terravane.freeze,
        terravane.dryad,
        terravane.find_aether,
        terravane.add_aether,
        terravane.start_hardmode,
    ],
)
def test_what_needs_tiles_refuses_a_sketch(use):
    with pytest.raises(RefusedError, match="A seed does not tell"):
        use(sketch_world(SEED))


@pytest.mark.parametrize(
    ("seed", "made_in", "game", "rules", "seeded"),
    [
        (SEED, None, None, 279, True),
        (SEED, "1.4.5", None, 326, False),
        (SEED, "1.4.3", None, 279, True),
        ("1.1.2.0.436095035", None, None, 329, False),
        ("1.1.2.0.436095035", "1.4.4", None, 329, False),
        ("1.1.2.0.436095035", None, "1.4.4", 279, True),
    ],
)
def test_no_game_opens_a_newer_world(seed, made_in, game, rules, seeded):
    result = forecast(sketch_world(seed, made_in=made_in), game=game)
    assert (result.game.format, result.scenarios[0].seeded) == (rules, seeded)
    assert result.world.made_in <= result.game


@pytest.mark.parametrize(("seed", "made_in"), [(SEED, "1.4.5"), ("1.1.1.0.fish mox|5", None)])
def test_an_older_game_than_made_the_world_is_refused(seed, made_in):
    with pytest.raises(InputError, match="cannot open"):
        forecast(sketch_world(seed, made_in=made_in), game="1.4.4")


@pytest.mark.parametrize(
    ("seed", "strike"),
    [
        ("256.5", "none"),
        ("0.double daring dangers|5", "none"),
        ("32.double daring dangers|5", "none"),
        ("32.5", "zone"),
        ("128.5", "zone"),
        ("288.5", "zone"),
        ("0.mole people|5", "v"),
    ],
)
def test_no_v_where_there_is_none(seed, strike):
    assert forecast(sketch_world(f"1.1.1.{seed}")).strike == strike


def test_a_world_born_in_hardmode_has_no_v_to_come():
    assert not forecast(sketch_world("1.1.1.0.too easy|5")).scenarios
