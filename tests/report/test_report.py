"""The report's file and command. `test_report_page.py` tries the page in a browser."""

import base64
import json
import re
import sys
import webbrowser
import zlib
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from support import cli, cli_json, flat_world, needs_real_worlds, real_world

import terravane
from terravane import Block, Box, Tile, Wall
from terravane.areas.parsing import parse_position
from terravane.cli import main
from terravane.report import build
from terravane.report.planes import CHUNK, pack_plane
from terravane.saves import folders, naming
from terravane.wld.blank import new_world
from terravane.world.records import Chest, Item, Sign
from terravane.world.tile import RECORD
from terravane.world.tiles import Tiles

SEED = "1.1.1.1395236827"


@pytest.fixture(scope="module")
def demo():
    return terravane.demo_world()


def embedded(path):
    """The page's JSON blocks, by id."""
    blocks = re.findall(
        r'<script type="application/json" id="(.+?)">(.*?)</script>', Path(path).read_text("utf-8")
    )
    return {name: json.loads(text) for name, text in blocks}


def report_of(world, **options):
    options = {"days": 3, "random_seed": 1} | options
    return embedded(terravane.write_report(world, "page.html", **options).path)


def unpack(plane):
    kept = np.array(plane["kept"])
    raw = np.frombuffer(zlib.decompress(base64.b64decode(plane["data"])), np.uint8)
    raw = raw.reshape(kept.sum(), plane["bytes"], CHUNK, CHUNK).astype(np.uint32)
    chunks = np.zeros((len(kept), CHUNK, CHUNK), np.uint32)
    chunks[kept] = sum(raw[:, byte] << 8 * byte for byte in range(plane["bytes"]))
    rows = plane["down"] * CHUNK
    return chunks.reshape(-1, plane["down"], CHUNK, CHUNK).swapaxes(1, 2).reshape(-1, rows)


def same_names(page, kinds, world):
    """Whether a plane of kinds names every block and wall as the world does."""
    described = page["report"]["kinds"]
    names = np.array(described["names"])
    pairs = kinds[: world.width, : world.height].astype(np.int64) << 32 | world.tiles.grid
    kind, index = np.divmod(np.unique(pairs), 1 << 32)
    records = world.tiles.palette[index]
    blocks = [Block.name(id_) if id_ != terravane.AIR else "None" for id_ in records["block"]]
    return names[np.take(described["block"], kind)].tolist() == blocks and names[
        np.take(described["wall"], kind)
    ].tolist() == [*map(Wall.name, records["wall"])]


@pytest.mark.parametrize("largest", [1, 255, 256, 65_535, 70_000])
def test_a_plane_comes_back_as_it_was(largest):
    values = np.random.default_rng(0).integers(largest + 1, size=(300, 530))
    values[:CHUNK, :CHUNK] = 0
    plane = pack_plane(lambda box: values[box.slices], Box(0, 0, 300, 530), largest=largest)
    assert plane["kept"] == [False, *[True] * 5]
    assert np.array_equal(unpack(plane)[:300, :530], values)


def test_holds_what_the_library_computes(demo):
    page = report_of(demo)
    spread = terravane.simulate_spread(demo, 3, hardmode=True, random_seed=1)
    before = unpack(page["plane-tiles"])
    assert same_names(page, before, demo)
    assert same_names(page, before ^ unpack(page["plane-sample"]), spread.start)

    days = unpack(page["plane-arrivals"])[: demo.width, : demo.height] >> 2
    assert np.array_equal(days, spread.arrival.clip(0))
    hallow = page["report"]["spread"]["dryad"][0]["percents"]
    assert hallow == [day.hallow for day in spread.dryad]

    step = page["report"]["forecast"]["step"]
    expected = terravane.forecast(demo).evil[::step, ::step]
    evil = unpack(page["plane-chances-0"])[: expected.shape[0], : expected.shape[1]] >> 8
    assert abs(evil / 255 - expected).max() < 0.006
    assert np.array_equal(evil == 0, expected == 0)


def test_the_same_random_seed_gives_the_same_file(demo):
    pages = [terravane.write_report(demo, days=2, random_seed=5).path.read_bytes() for _ in "ab"]
    assert pages[0] == pages[1]


def test_without_spoilers_the_file_has_nothing_from_below(demo):
    secret = Sign(900, 700, "buried words")
    page = report_of(
        replace(demo, signs=(*demo.signs, secret)), spoilers=False, protect="Nurse +90"
    )
    data, text = page["report"], Path("page.html").read_text("utf-8")
    top = int(demo.layout.surface) + 1
    for name in ("tiles", "sample", "arrivals", "works"):
        plane = unpack(page[f"plane-{name}"])
        assert plane[:, :top].any()
        assert not plane[:, top:].any()
    assert (data["aether"], data["zones"]) == (None, [])
    assert "Starfury" in text
    x, y = terravane.find_aether(demo).center
    for spoiler in ("Muramasa", "Hellstone", "Shimmer", secret.text):
        assert spoiler not in text
    assert f"{demo.layout.compass(x)}, {demo.layout.depth(y)}" not in text.replace("&#39;", "'")


def test_the_veil_does_not_point_at_the_aether(demo):
    aether = report_of(demo, days=0)["report"]["aether"]
    box, veil = Box(*aether["box"]), Box(*aether["veil"])
    assert box.within(veil) == box
    assert box.center == tuple(n - 1 for n in terravane.find_aether(demo).center)
    assert abs(veil.center[0] - box.center[0]) > 20


def test_a_world_with_more_kinds_of_tile_than_16_bits_hold():
    plain = np.flatnonzero(Block.having("solid") & ~Block.having("frame_important"))[:280]
    records = np.array([Tile(block, wall) for block in plain for wall in range(250)], RECORD)
    grid = np.arange(len(records), dtype=np.uint32).reshape(len(plain), 250)
    world = new_world(Tiles(grid, records), hardmode=True)
    page = report_of(world, days=0)
    assert page["plane-tiles"]["bytes"] == 3
    assert same_names(page, unpack(page["plane-tiles"]), world)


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
    data = report_of(world, spoilers=spoilers)["report"]
    assert (len(data["compass"]), len(data["depth"])) == (world.width, world.height)


@needs_real_worlds
@pytest.mark.parametrize(
    "name",
    [
        "v094-small-corruption-hm-a.wld",
        "v279-small-corruption-a.pre.wld",
        "v318-small-corruption-a.wld",
    ],
)
def test_real_worlds(name):
    world = real_world(name)
    page = report_of(world)
    assert same_names(page, unpack(page["plane-tiles"]), world)
    assert (page["report"]["forecast"] is None) == world.hardmode
    held = sum(len(holder["items"]) for holder in page["report"]["holders"])
    assert held == sum(len(each.items) for each in (*world.chests, *world.entities))


def test_the_command_answers_and_names_the_file():
    output = cli("report", "demo", "--days", 1, "--random-seed", 3).stdout
    assert output.startswith(cli_json("forecast", "demo")["verdict"])
    assert "random seed 3" in output
    assert "Report: Demo.html" in output
    assert embedded("Demo.html")["report"]["spread"]["days"] == 1


@pytest.mark.parametrize("name", ["flat.wld", "FLAT.WLD"])
def test_a_world_file_alone_gets_its_report(name):
    Path(name).write_bytes(terravane.encode(flat_world()))
    assert cli_json(name)["output"] == f"{name[:4]}.html"
    assert embedded(f"{name[:4]}.html")["report"]["width"] == 400


def test_a_missing_world_file_is_not_called_a_missing_command():
    assert "No such command" not in cli("missing.wld", status=1).stderr


@pytest.mark.parametrize(
    ("terminal", "options", "opens"),
    [(True, [], True), (False, [], False), (True, ["--no-open"], False), (False, ["--open"], True)],
)
def test_opens_the_page_from_a_terminal(monkeypatch, terminal, options, opens):
    opened = []
    monkeypatch.setattr(webbrowser, "open", opened.append)
    fake = type("Sys", (), {"stdout": type("Stream", (), {"isatty": lambda: terminal})})
    cli("report", "--help")
    monkeypatch.setattr(sys.modules["terravane.cli.commands.report"], "sys", fake)
    terravane.save(flat_world(), "flat.wld")
    cli("report", "flat.wld", *options)
    assert opened == [Path("flat.html").resolve().as_uri()] * opens


def test_replaces_its_own_page_and_no_other():
    terravane.save(flat_world(), "flat.wld")
    cli("report", "flat.wld")
    cli("report", "flat.wld")
    Path("flat.html").write_text("<!doctype html><title>Mine</title>")
    assert "--overwrite" in cli("report", "flat.wld", status=1).stderr
    assert "Mine" in Path("flat.html").read_text()
    cli("report", "flat.wld", "--overwrite")
    assert "report" in embedded("flat.html")


def test_goes_elsewhere_when_the_current_folder_takes_no_files(monkeypatch, tmp_path):
    write_file = naming.write_file

    def write_unless_here(path, contents, **options):
        with naming.as_save_error(path):
            if not path.is_absolute():
                raise PermissionError
        write_file(path, contents, **options)

    monkeypatch.setattr(naming, "write_file", write_unless_here)
    monkeypatch.setattr(build.tempfile, "tempdir", str(tmp_path))
    path = terravane.write_report(flat_world()).path
    assert path.parent.parent == tmp_path
    assert "report" in embedded(path)
    with pytest.raises(terravane.SaveError):
        terravane.write_report(flat_world(), "chosen.html")


@pytest.mark.parametrize("windows", [True, False])
def test_a_dropped_worlds_page_goes_beside_it(monkeypatch, windows):
    monkeypatch.setattr(main, "_FILES_CAN_BE_DROPPED", windows)
    Path("Worlds").mkdir()
    terravane.save(flat_world(), "Worlds/flat.wld")
    cli(Path("Worlds/flat.wld").resolve())
    assert list(Path().rglob("*.html")) == [Path("Worlds/flat.html" if windows else "flat.html")]


@pytest.mark.parametrize("options", [[], ["--beside-world"]])
def test_the_page_stays_out_of_steam_cloud(monkeypatch, tmp_path, options):
    cloud, local = tmp_path / "userdata/1/105600/remote/worlds", tmp_path / "saves/Worlds"
    for folder in (cloud, local):
        folder.mkdir(parents=True)
    monkeypatch.setattr(folders, "save_folder", lambda: local.parent)
    monkeypatch.chdir(cloud)
    Path("flat.wld").write_bytes(terravane.encode(flat_world()))
    cli("report", "flat.wld", *options)
    assert list(tmp_path.rglob("*.html")) == [local / "flat.html"]


def test_a_hardmode_page_tells_what_is_infected_now_and_next():
    world = flat_world(hardmode=True)
    x, y = parse_position(world, "spawn")

    def told(distance):
        patch = Box(x + distance, y, x + distance + 30, y + 30)
        infected = terravane.set_tiles(world, patch, block="ebonstone")
        infected = terravane.set_tiles(
            infected, patch._replace(left=x, right=patch.left), block="stone"
        )
        verdict = terravane.write_report(infected, "page.html", days=2, random_seed=1).verdict
        data = embedded("page.html")["report"]
        spawn = next(place for place in data["places"] if place["kind"] == "spawn")
        return verdict, data["biomes"][spawn["threat"]]["name"]

    (now, marked), (soon, unmarked), (never, _) = map(told, (10, 22, 150))
    assert (marked, unmarked) == ("Corruption", "")
    assert "Evil is at Spawn now" in now
    assert "Most at risk: Spawn, with evil on day 1" in soon
    assert "reaches no town, pylon or spawn by day 2" in never


def test_the_page_names_what_was_asked_for_and_its_odds_add_up(demo):
    works = report_of(demo, protect="towns", days=0)["report"]["quarantine"]["works"]
    text = Path("page.html").read_text("utf-8")
    assert "Leaks into <bdi>towns</bdi>" in text
    assert re.findall(r"<small>(.+?)</small>", text) == ["90%", "5%", "5%"]
    assert len({work["colour"] for work in works}) == len(works)


def test_without_spoilers_leaks_below_are_said_to_be_left_out():
    world = flat_world(hardmode=True)
    top = int(world.layout.surface) + 20
    world = terravane.set_tiles(world, Box(100, top, 110, top + 10), block="ebonstone")
    report_of(world, protect=Box(95, top - 5, 115, top + 15), spoilers=False, days=0)
    text = Path("page.html").read_text("utf-8")
    assert "Every leak is underground" in text
    assert "more place" not in text


def test_without_spoilers_the_hallows_zone_does_not_outline_evil():
    clean = flat_world(1400, 600, format=279, remix=True, dungeon_x=1200)
    patched = terravane.set_tiles(clean, Box(230, 350, 270, 390), block="ebonstone")

    def chances(world, spoilers):
        return unpack(report_of(world, spoilers=spoilers, days=0)["plane-chances-0"])

    assert not np.array_equal(chances(patched, True), chances(clean, True))
    assert np.array_equal(chances(patched, False), chances(clean, True))


def test_a_seed_gives_the_forecast_and_the_aether():
    answer = cli_json("report", "--seed", SEED)
    data = embedded(answer["output"])["report"]
    assert answer["verdict"].startswith(cli_json("forecast", "--seed", SEED)["verdict"])
    aether = next(place for place in data["places"] if place["kind"] == "aether")
    assert (aether["x"], aether["y"]) == terravane.predict_aether(SEED).center
    assert (data["hasTiles"], data["spread"], answer["random_seed"]) == (False, None, None)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--seed", SEED, "--protect", "spawn"], "A seed does not tell the blocks"),
        (["demo", "--protect", "nowhere"], "is not an area"),
    ],
)
def test_refuses_what_it_cannot_show(arguments, cause):
    assert cause in cli("report", *arguments, status=1).stderr
    assert not list(Path().glob("*.html"))
