"""Finding the Aether in a world, and its zones."""

from itertools import islice
from pathlib import Path

import aether_accuracy
import pytest
from support import EXPECTED, cli, cli_json, flat_world, needs_real_worlds, real_names, real_world

import terravane
from terravane import Box, GameVersion, add_aether, aether_zones, find_aether, set_tiles
from terravane.aether.finding.directions import directions_to, hint_at
from terravane.aether.finding.sites import Search
from terravane.game.random_kernel import GameRandom
from terravane.game.units import Layout

SMALL = Layout(4200, 1200, 337, 457)
LATEST = GameVersion(279)


def rock(**header):
    return flat_world(4200, 1200, ground=300, **{"seed": "7", "dungeon_x": 600, **header})


@pytest.fixture(scope="module")
def built():
    return add_aether(rock())


@needs_real_worlds
@pytest.mark.parametrize("name", real_names())
def test_real_worlds(name):
    world, expected = real_world(name), EXPECTED[name]
    aether = find_aether(world)
    assert aether.center == (expected["aether"] and tuple(expected["aether"]))
    assert aether.shimmer + sum(pool.tiles for pool in aether.other_pools) == expected["shimmer"]
    if aether.center:
        assert (aether.zone, aether.counts_as_biome) == ("A", True)
        assert (directions_to(world, *aether.center).screens_inland or 1) > 0
        draft = world.tiles.draft()
        draft.set(liquid=0)
        dry = find_aether(world.with_tiles(draft.finish()))
        assert (dry.center, dry.shimmer, dry.counts_as_biome) == (aether.center, 0, False)


@pytest.mark.parametrize("rows_drained", [0, 4, 30])
def test_an_aether_that_no_seed_explains_is_found_by_its_basin(rows_drained):
    world = add_aether(rock(generator_version=0), at=(1500, 600))
    world = set_tiles(world, Box(1400, 600, 1600, 600 + rows_drained), liquid="none")
    x, y = find_aether(world).center
    assert abs(x - 1500) <= 1
    assert y == 600


def drained_with(world, x, y, change):
    dry = set_tiles(world, Box.around(x, y, 45), liquid="none")
    basin = Box(x - 40, y, x + 41, y + 20)
    return {
        "12 blocks": lambda: set_tiles(dry, Box(x - 6, y + 3, x + 6, y + 4), block="wood"),
        "stone basin": lambda: set_tiles(dry, basin, block="stone"),
        "house and shaft": lambda: aether_accuracy.lived_in(dry, x, y),
        "all wood": lambda: set_tiles(dry, basin._replace(top=y - 25), block="wood"),
    }[change]()


CHANGES = ["12 blocks", "stone basin", "house and shaft", "all wood"]


@pytest.mark.parametrize("change", CHANGES)
def test_an_added_aether_is_found_whatever_is_built_in_it(built, change):
    x, y = find_aether(built).center
    world = drained_with(built.with_header(generator_version=0), x, y, change)
    assert Box.around(x, y, 2).holds(*find_aether(world).center)
    with pytest.raises(terravane.RefusedError, match="already has"):
        add_aether(world)


@needs_real_worlds
@pytest.mark.parametrize("name", ["v279-small-corruption-cjkname-a", "v318-small-corruption-a"])
@pytest.mark.parametrize("change", CHANGES)
def test_the_games_aether_is_found_whatever_is_built_in_it(name, change):
    center = tuple(EXPECTED[f"{name}.wld"]["aether"])
    assert find_aether(drained_with(real_world(f"{name}.wld"), *center, change)).center == center


def test_the_seed_finds_one_whose_corridor_is_walled_up():
    plan = terravane.plan_aether(terravane.sketch_world("1.1.2.436095035").backdrop)
    x, y = plan.center
    world = set_tiles(plan.after, liquid="none")
    world = set_tiles(world, Box(x - 130, y - 14, x + 131, y), block="stone")
    assert find_aether(world).center == (232, 555)


def test_a_tunnel_or_a_hall_in_solid_stone_is_no_aether():
    world = set_tiles(rock(), Box(500, 588, 3900, 600), block="air")
    assert find_aether(set_tiles(world, Box(1000, 700, 1120, 760), block="air")).center is None


def test_the_way_goes_round_ebonstone_or_names_it():
    patch = set_tiles(rock(), Box(320, 400, 350, 410), block="Ebonstone")
    way = directions_to(patch, 250, 560)
    assert (way.shaft_x, way.hard_blocks) == (351, ())
    way = directions_to(set_tiles(patch, Box(0, 420, 900, 430), block="Crimstone"), 250, 560)
    assert (way.shaft_x, way.to_json()["hard_blocks"]) == (351, ["Crimstone Block"])


def test_a_players_tank_is_no_aether():
    world = set_tiles(rock(), Box(3800, 600, 3864, 615), block="air", liquid="shimmer")
    aether = find_aether(world)
    assert aether.center is None
    assert [pool.tiles for pool in aether.other_pools] == [64 * 15]


def test_shimmer_behind_blocks_does_not_make_the_biome(built):
    x, y = find_aether(built).center
    roped = set_tiles(built, Box(x - 40, y, x + 20, y + 20), block="rope")
    assert find_aether(built).counts_as_biome
    assert find_aether(roped).shimmer == find_aether(built).shimmer
    assert not find_aether(roped).counts_as_biome


@pytest.mark.parametrize(
    ("header", "why"),
    [
        ({"generator_version": 248 << 32}, "before 1.4.4"),
        ({"format": 319, "skyblock": True}, "Skyblock"),
    ],
)
def test_says_why_there_is_none(header, why):
    terravane.save(flat_world(**header), "w.wld")
    said = cli("aether", "find", "w.wld").output
    assert why in said
    assert "aether add" in said
    assert cli_json("aether", "find", "w.wld")["x"] is None


@pytest.mark.parametrize(
    ("degree", "elsewhere"), [(1, (3200, 700)), (2, (3720, 500)), (3, (3850, 700))]
)
def test_a_hint_is_the_same_wherever_else_the_aether_could_be(degree, elsewhere):
    answers = []
    for center in ((3850, 560), elsewhere):
        terravane.save(add_aether(rock(), at=center), "w.wld", overwrite=True)
        arguments = "aether", "find", "w.wld", "--hint", degree
        said = cli(*arguments, "--map", "hint.png").output
        answers.append((said, cli_json(*arguments), Path("hint.png").read_bytes()))
    assert answers[0] == answers[1]


def test_every_hint_holds_the_column():
    for x in range(SMALL.width):
        assert all(x in hint_at(SMALL, x, degree).columns for degree in (1, 2, 3))
        assert len(hint_at(SMALL, x, 2).columns) <= 200


@pytest.mark.parametrize("mirrored", [False, True])
@pytest.mark.parametrize(
    ("obstacle", "fill", "shaft", "wet_tiles"),
    [
        (Box(0, 0, 1, 1), {"block": "stone"}, 330, 0),
        (Box(0, 280, 360, 320), {"block": "air", "liquid": "water"}, 372, 0),
        (Box(320, 400, 350, 410), {"block": "air", "liquid": "lava"}, 353, 0),
        (Box(320, 100, 350, 110), {"block": "air", "liquid": "water"}, 330, 0),
        (Box(320, 400, 400, 410), {"block": "lihzahrd brick"}, 403, 0),
        (Box(300, 400, 900, 402), {"block": "air", "liquid": "water"}, 330, 14),
        (Box(300, 558, 305, 560), {"block": "air", "liquid": "water"}, 330, 10),
    ],
    ids=["nothing", "ocean", "lava", "sky lake", "temple", "wide lake", "in the tunnel"],
)
def test_the_way_keeps_clear_of_liquid(obstacle, fill, shaft, wet_tiles, mirrored):
    x = 250
    if mirrored:
        x, shaft = 4199 - x, 4199 - shaft
        obstacle = obstacle._replace(left=4200 - obstacle.right, right=4200 - obstacle.left)
    way = directions_to(set_tiles(rock(), obstacle, **fill), x, 560)
    assert (way.shaft_x, way.wet_tiles) == (shaft, wet_tiles)


def test_from_a_seed_the_way_is_inland_of_the_beach():
    said = cli("aether", "find", "--seed", "1.1.2.436095035").output
    assert f"Go to {SMALL.compass(392)}." in said
    assert "Tunnel west. The middle of the pool is 320' away" in said
    assert "Aetherium" in said


def test_a_second_aether_is_told_from_a_tank_and_owns_its_specks(built):
    world = add_aether(built, another=True, at=(1500, 600))
    (pool,) = find_aether(world).other_pools
    for box in (Box(1463, 612, 1464, 613), Box(900, 600, 964, 615)):
        world = set_tiles(world, box, block="air", liquid="shimmer")
    terravane.save(world, "w.wld")
    pools = cli_json("aether", "find", "w.wld")["other_pools"]
    told = {each["tiles"]: each["aether_shaped"] for each in pools}
    assert told == {64 * 15: False, pool.tiles + 1: True}
    assert cli("aether", "find", "w.wld").output.count("shaped like an Aether") == 1


def test_directions_in_the_demo():
    data = cli_json("aether", "find", "demo", "--map", "a.png")
    assert (data["x"], data["y"], data["compass"], data["depth"]) == (
        3949,
        575,
        "3,699' East",
        "476' deep",
    )
    assert data["directions"]["screens_inland"] > 0
    assert data["directions"]["layer"] == "Cavern"
    assert sum(data["gem_trees"].values()) >= 5
    zones = cli_json("aether", "zones", "demo", "--map", "b.png")
    assert zones["protected"] == {"left": 3849, "top": 475, "right": 4049, "bottom": 675}


@pytest.mark.parametrize(
    ("search", "boxes"),
    [
        (
            Search(SMALL, True, LATEST),
            [(200, 447, 462, 740), (200, 417, 462, 740), (200, 457, 840, 740)],
        ),
        (
            Search(SMALL, False, GameVersion(272)),
            [(3738, 417, 4000, 740)] * 2 + [(3360, 457, 4000, 740)],
        ),
        (Search(SMALL, True, LATEST, party=True), [(200, 487, 462, 497)]),
        (Search(Layout(4200, 1200, 337, 400), True, LATEST, party=True), [(200, 487, 462, 537)]),
        (Search(Layout(4200, 1200, 500, 900), True, LATEST), [(200, 750, 462, 800)]),
        (Search(Layout(8400, 2400, 600, 858), False, LATEST), [(7476, 779, 8200, 1719)]),
    ],
)
def test_zones(search, boxes):
    assert [zone.box for zone in search.zones()][: len(boxes)] == boxes


@pytest.mark.parametrize(
    ("party", "counts"),
    [
        (False, {"A": 1, "B": 20_000, "C": 9}),
        (True, {"Celebrationmk10": 10_000, "B": 10_001, "C": 9}),
    ],
)
def test_each_zone_gets_its_tries(party, counts):
    search = Search(SMALL, True, LATEST, party)
    sites = list(islice(search.sites(GameRandom(3)), 20_010))
    assert [site.zone for site in sites] == [name for name, n in counts.items() for _ in range(n)]
    boxes = dict(search.zones())
    assert all(boxes[site.zone].holds(site.x, site.y) for site in sites)


def test_a_sketch_has_its_predicted_aether():
    assert aether_zones(terravane.sketch_world("1.1.2.436095035")).center == (232, 555)
    assert "--made-in 1.4.4" in cli("aether", "zones", "--seed", "1.1.2.0.436095035").output


@pytest.mark.parametrize(
    ("world", "words"),
    [
        (flat_world(900, 1200), "too narrow"),
        (flat_world(4, 3, ground=1), "too narrow"),
        (flat_world(4200, 300, world_surface=900.0, rock_layer=950.0), "no rows"),
    ],
)
def test_odd_worlds_get_an_explanation(world, words):
    terravane.save(world, "w.wld")
    assert words in cli("aether", "zones", "w.wld", "--map", "a.png").output
    assert "no Aether" in cli("aether", "find", "w.wld", "--map", "b.png").output
