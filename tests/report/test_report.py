"""What the report's page holds. The tests in `web/` try it in a browser."""

from dataclasses import replace

import numpy as np
import pytest
from pages import Frozen, inflate_strip
from support import cli, flat_world, needs_real_worlds, real_world

import terravane
from terravane import Block, Box, Tile, Wall
from terravane.report.planes import BLOCK, deflate_strip
from terravane.wld.blank import new_world
from terravane.world.records import Chest, Item, Mods, Sign
from terravane.world.tile import RECORD
from terravane.world.tiles import Tiles

SEED = "1.1.1.1395236827"
DAYS = 3


@pytest.fixture(scope="module")
def demo():
    return terravane.demo_world()


@pytest.fixture(scope="module")
def page(demo):
    return report_of(demo, protect="towns")


def report_of(world, **options):
    return Frozen(terravane.report_page(world, **{"days": DAYS, "random_seed": 1} | options))


def same_names(page, world, layer=None):
    """Whether the page names every block and wall as the world does."""
    terrain = page.world["terrain"]
    kinds, numbers = terrain["kinds"], page.plane(page.data["world"], terrain["plane"])
    if layer:
        edit = layer["data"]["edit"]
        patch, under = page.plane(layer, edit["plane"]), numbers[Box(*edit["plane"]["box"]).slices]
        under[patch > 0] = patch[patch > 0] + len(kinds["block"])
        kinds = {trait: kinds[trait] + edit["kinds"][trait] for trait in kinds}
    # Any tile of a record stands for the others, once all of them are known to be named alike.
    names = np.unique([*zip(kinds["block"], kinds["wall"], strict=True)], False, True, axis=0)
    named, by_record = names[1].ravel()[numbers], np.full(len(world.tiles.palette), -1)
    by_record[world.tiles.grid] = named
    used = by_record >= 0
    meant = [
        [Block.name(block) * (block != terravane.AIR), Wall.name(wall) * (wall != 0)]
        for block, wall in world.tiles.palette[used][["block", "wall"]].tolist()
    ]
    alike = np.array_equal(by_record[world.tiles.grid], named)
    return alike and names[0][by_record[used]].tolist() == meant


def assert_says_what_the_terminal_does(told, *command):
    """Word for word, but for the terminal's flags and the rows that it folds away."""
    said = " ".join(cli(*command, status=3 * (command[0] == "leaks")).stdout.split())
    words = [told["headline"], *(n["text"] for n in told["notices"] if n["level"] == "warning")]
    for section in told["sections"]:
        words += [section["title"], *section["text"], *section["columns"]]
        for row in section["rows"][: section["mostShown"]]:
            words += [f"{row['number']}."] * section["numbered"]
            words += [*(cell["text"] for cell in row["cells"]), *row["details"]]
    for text in [*words, *(n["text"] for n in told["notices"] if n["level"] == "note")]:
        assert text in said
        said = said.replace(text, "", 1)
    # What is left of the terminal's words is only its way to offer more.
    rest = [part.strip(" :") for part in said.replace("--json lists", "").split(". ")]
    assert [part for part in rest if part and not part.startswith(("To ", "and "))] == []


def test_a_world_in_hardmode_has_its_spraying_route(page):
    world = terravane.set_tiles(
        flat_world(hardmode=True), Box(150, 150, 200, 180), block="Ebonstone"
    )
    terravane.save(world, "a.wld")
    assert_says_what_the_terminal_does(report_of(world).answer("spray"), "spray", "a.wld")
    assert "spray" not in {*page.tabs, *report_of(world, spoilers=False).tabs}


@pytest.mark.parametrize(
    ("tab", "command"),
    [
        ("forecast", "forecast demo"),
        ("infection", "info demo"),
        ("prepare", "prepare demo"),
        ("spread", f"spread demo --hardmode --days {DAYS} --random-seed 1"),
        ("leaks", "leaks demo --protect towns"),
        ("quarantine", "quarantine demo --protect towns"),
        ("aether", "aether find demo"),
    ],
)
def test_the_page_and_the_terminal_say_the_same(page, tab, command):
    assert_says_what_the_terminal_does(page.answer(tab), *command.split())


def test_a_modded_worlds_page_warns_as_the_terminal_does():
    world = terravane.set_tiles(flat_world(hardmode=True), Box(20, 100, 30, 110), block="ebonstone")
    world = replace(world, chests=tuple(Chest(10 * n, 20) for n in range(1, 7)))
    terravane.save(world, "modded.wld")
    world = terravane.load("modded.wld")
    page = report_of(world, protect=(area := "150,130 to 249,199"))
    for tab in page.tabs:
        warnings = [n["text"] for n in page.answer(tab)["notices"] if n["level"] == "warning"]
        assert any("modded blocks look like air" in text for text in warnings), tab
    assert_says_what_the_terminal_does(
        page.answer("leaks"), "leaks", "modded.wld", "--protect", area
    )
    in_terminal = cli("quarantine", "modded.wld", "--protect", area).stdout
    assert in_terminal.startswith(page.answer("quarantine")["headline"])


def test_the_sample_v_is_the_terminals_and_is_called_a_sample(page, demo):
    told = cli("hardmode", "demo", "--dry-run", "--random-seed", 1).stdout.splitlines()[0]
    assert page.answer("sample")["headline"] == f"One way that the seed's V can go. {told}"
    modded = replace(flat_world(), mods=Mods(("Calamity",), True, b""))
    assert "Mods can add" in str(report_of(modded, days=0).answer("sample")["notices"])


@pytest.mark.parametrize("spoilers", [True, False])
def test_the_page_lists_every_step_of_a_dig_plan(spoilers):
    world = terravane.set_tiles(flat_world(hardmode=True), Box(20, 100, 30, 110), block="ebonstone")
    area = Box(150, 130, 250, 200)
    plan = terravane.plan_quarantine(world, area)
    page = report_of(world, protect=area, days=0, spoilers=spoilers)
    steps = page.answer("quarantine")["sections"][0]
    assert (steps["mostShown"], steps["spoils"]) == (None, "nothing")
    boxes = [list(step.box) for leg in plan.legs for step in leg.stretches]
    assert [row["box"] for row in steps["rows"]] == boxes != []


@pytest.mark.parametrize("largest", [1, 255, 65_535, 70_000])
@pytest.mark.parametrize("length", [1, BLOCK, 5 * BLOCK + 7])
def test_a_plane_comes_back_as_it_was(largest, length):
    values = np.random.default_rng(0).integers(largest + 1, size=length)
    values[BLOCK : 3 * BLOCK] = 0
    values = values.astype(np.min_scalar_type(largest))
    assert np.array_equal(inflate_strip(deflate_strip(values), values.itemsize, length), values)


def test_holds_what_the_library_computes(page, demo):
    spread = terravane.simulate_spread(demo, DAYS, hardmode=True, random_seed=1)
    assert same_names(page, demo)
    assert same_names(page, spread.start, page.layer("sample"))

    layer = page.layer("spread")
    (days,) = (mark for mark in layer["data"]["marks"] if mark["type"] == "days")
    assert np.array_equal(page.plane(layer, days["plane"]), spread.arrival.clip(0))

    layer = page.layer("forecast")
    _, evil = (mark for mark in layer["data"]["marks"] if mark["type"] == "chances")
    expected = terravane.forecast(demo).evil[:: evil["step"], :: evil["step"]]
    levels = page.plane(layer, evil["plane"])[: expected.shape[0], : expected.shape[1]]
    assert abs(levels / 255 - expected).max() < 0.006
    assert np.array_equal(levels == 0, expected == 0)


def test_the_same_random_seed_gives_the_same_page():
    world = flat_world(1400, 600)
    assert len({terravane.report_page(world, days=2, random_seed=5) for _ in "ab"}) == 1


def test_without_spoilers_the_file_has_nothing_from_below(demo):
    secret, top = Sign(900, 700, "buried words"), int(demo.layout.surface) + 1
    world = terravane.set_tiles(demo, Box.around(777, 888), block="crimstone")
    world = replace(world, signs=(*demo.signs, secret))
    html = terravane.report_page(world, days=DAYS, spoilers=False, protect="Nurse +90")
    page = Frozen(html)
    tiles = page.plane(page.data["world"], page.world["terrain"]["plane"])
    assert tiles[:, :top].all()
    assert not tiles[:, top:].any()
    for tab in page.tabs:
        layer = page.layer(tab)["data"]
        edits = [edit for edit in (layer["edit"], (layer["other"] or {}).get("edit")) if edit]
        told = [*edits, *(mark for mark in layer["marks"] if mark["spoils"] != "nothing")]
        boxes = [each.get("box") or each.get("plane", {}).get("box") for each in told]
        assert all(box[3] <= top for box in boxes if box), tab
    assert (page.world["aether"], "aether" in page.tabs) == (None, False)
    assert page.answer("infection")["sections"][0]["leftOut"] > 0
    assert "Starfury" in html
    pocket, aether = "777, 888", "{}, {}".format(*terravane.find_aether(demo).center)
    for spoiler in ("Muramasa", "Hellstone", "Shimmer", "Crimstone", secret.text, pocket, aether):
        assert spoiler not in html


def test_without_spoilers_the_hallows_zone_does_not_outline_evil():
    clean = flat_world(1400, 600, format=279, remix=True, dungeon_x=1200)
    patched = terravane.set_tiles(clean, Box(230, 350, 270, 390), block="ebonstone")

    def chances(world, spoilers):
        page = report_of(world, spoilers=spoilers, days=0)
        planes = page.layer("forecast")["buffers"]
        return [page.planes[number] for plane in planes for number, _ in plane["strips"]]

    assert chances(patched, True) != chances(clean, True)
    assert chances(patched, False) == chances(clean, False)


def test_the_veil_does_not_point_at_the_aether(page, demo):
    box, veil = (Box(*page.world["aether"][name]) for name in ("box", "veil"))
    assert box.within(veil) == box
    assert box.holds(*terravane.find_aether(demo).center)
    assert abs(veil.center[0] - box.center[0]) > 20


def test_a_world_with_more_kinds_of_tile_than_16_bits_hold():
    plain = np.flatnonzero(Block.having("solid") & ~Block.having("frame_important"))[:280]
    records = np.array([Tile(block, wall) for block in plain for wall in range(250)], RECORD)
    grid = np.arange(len(records), dtype=np.uint32).reshape(len(plain), 250)
    world = new_world(Tiles(grid, records), hardmode=True)
    page = report_of(world, days=0)
    assert page.world["terrain"]["plane"]["bytes"] == 4
    assert same_names(page, world)


@pytest.mark.parametrize(
    "world",
    [
        new_world(Tiles.empty(1, 1)),
        new_world(Tiles.empty(300, 200), hardmode=True),
        flat_world(world_surface=900.0, rock_layer=950.0),
        flat_world(world_surface=-5.0),
        replace(flat_world(), chests=(Chest(5, 5, "", (Item(99_999),)), Chest(-4, 9000))),
    ],
    ids=["one tile", "empty", "surface below the bottom", "no surface", "stray chests"],
)
@pytest.mark.parametrize("spoilers", [True, False])
def test_odd_worlds(world, spoilers):
    data = report_of(world, spoilers=spoilers).world
    assert (len(data["compass"]), len(data["depth"])) == (world.width, world.height)


@needs_real_worlds
@pytest.mark.parametrize("name", ["v094-small-corruption-hm-a", "v279-small-corruption-a.pre"])
def test_real_worlds(name):
    world = real_world(f"{name}.wld")
    page = report_of(world)
    assert same_names(page, world)
    assert next(iter(page.tabs)) == ("spread" if world.hardmode else "forecast")
    held = sum(len(holder["items"]) for holder in page.world["holders"])
    assert held == sum(len(each.items) for each in (*world.chests, *world.entities))


def test_the_page_says_what_it_was_told():
    assert "restart the game" in terravane.report_page(flat_world(), days=0, restarted=True)
    assert "restart the game before" not in terravane.report_page(flat_world(), days=0)


def test_a_seed_gives_the_forecast_and_the_aether():
    page = report_of(terravane.sketch_world(SEED))
    assert (list(page.tabs), page.world["hasTiles"]) == (["forecast", "aether"], False)
    assert page.answer("aether")["spoils"] == "aether"
    assert_says_what_the_terminal_does(page.answer("forecast"), "forecast", "--seed", SEED)
    assert_says_what_the_terminal_does(page.answer("aether"), "aether", "find", "--seed", SEED)
