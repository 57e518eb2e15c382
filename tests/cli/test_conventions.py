"""What all commands share: copies, errors, batches, and other people's text."""

import gzip
import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from specimens import specimen
from support import REAL_WORLDS, TERRAVANE, cli, cli_json, drawn, flat_world, needs_real_worlds

import terravane
from terravane import load


@pytest.fixture
def path():
    Path("Wörlds here").mkdir()
    return terravane.save(
        flat_world(4200, 400, name="Home", seed="1"), "Wörlds here/My World.wld"
    ).path


def test_a_copy_goes_beside_the_original_under_a_new_name(path):
    original = path.read_bytes()
    said = cli("hardmode", f'"{path}"').output
    assert "minimap" in said
    assert "beds" in said
    cli("hardmode", path)
    copies = {file.name: load(file).name for file in path.parent.glob("*_*")}
    assert copies == {
        "My World_hardmode.wld": "Home (hardmode)",
        "My World_hardmode_2.wld": "Home (hardmode 2)",
    }
    assert path.read_bytes() == original


def test_output_and_in_place_keep_the_name(path):
    cli("hardmode", path, "-o", "out.wld")
    assert "already exists" in cli("hardmode", path, "-o", "out.wld", status=1).output
    assert "already exists" in cli("hardmode", path, "-o", path, status=1).output
    assert "can overwrite" in cli("hardmode", path, "--in-place").output
    assert [(w.name, w.hardmode) for w in (load("out.wld"), load(path))] == [("Home", True)] * 2
    assert "Nothing was changed" in cli("restore", path).output
    assert load(path).hardmode
    cli("restore", path, "--latest")
    assert not load(path).hardmode


def test_a_deleted_world_can_be_restored(path):
    cli("freeze", path, "--in-place")
    path.unlink()
    cli("restore", path, 1)
    assert load(path).name == "Home"


def test_a_dry_run_writes_only_its_picture(path):
    assert cli_json("hardmode", path, "--dry-run", "--in-place", "--map", "v.png")["output"] is None
    assert sorted(file.name for file in Path().rglob("*.*")) == ["My World.wld", "v.png"]


def test_the_demo_is_copied_to_the_current_folder():
    assert Path(cli_json("freeze", "demo")["output"]) == Path.cwd() / "Demo_frozen.wld"
    assert "no file" in cli("freeze", "demo", "--in-place", status=1).output


def test_a_picture_replaces_only_our_own(path):
    Path("photo.png").write_bytes(b"\x89PNG of a cat")
    assert "already exists" in cli("info", path, "--map", "photo.png", status=1).output
    cli("info", path, "--map", "photo.png", "--overwrite")
    cli("map", path, "-o", "photo.png")
    assert "must end in .png" in cli("info", path, "--map", path, status=2).output


def test_the_games_backup_can_be_read_and_its_copy_is_a_world(path):
    backup = path.rename(f"{path}.bak")
    assert Path(cli_json("freeze", backup)["output"]).name == "My World_frozen.wld"


@pytest.mark.parametrize(
    ("name", "contents", "cause"),
    [
        ("a.plr", bytes(range(200, 256)), "a player"),
        ("a.wld", bytes(5000), ".wld.bak"),
        ("a.wld", terravane.encode(specimen())[:900], "cut short"),
        ("missing.wld", None, "no file or world"),
        ("no/such.wld", None, "does not exist"),
        ("x" * 5000, None, "no file or world"),
    ],
    ids=range(6),
)
def test_an_error_is_one_line_on_standard_error(name, contents, cause):
    if contents:
        Path(name).write_bytes(contents)
    result = cli("info", name, "--json", status=1)
    assert (result.stdout, result.stderr.count("\n")) == ("", 1)
    assert cause in result.stderr


@pytest.mark.parametrize(
    "arguments",
    [
        ["forecast"],
        ["nonsense"],
        ["hardmode", "demo", "-o", "a.wld", "--in-place"],
        ["forecast", "demo", "--seed", "1"],
        ["info", "demo", "demo", "--map", "a.png"],
    ],
)
def test_wrong_usage(arguments):
    assert "Usage:" in cli(*arguments, status=2).stderr


def test_slips_get_a_hint():
    assert "needs quotes" in cli("info", "My", "World", status=1).stderr
    assert "Did you mean 'forecast'" in cli("forcast", status=2).stderr
    assert cli_json("info", "Demo")["name"] == "Demo"


def test_a_backup_that_is_named_is_the_one_restored(path):
    path.with_name(f"{path.name}.bak").write_bytes(
        terravane.encode(load(path).with_header(name="Old"))
    )
    cli("freeze", path, "--in-place")
    cli("restore", f"{path}.bak")
    assert load(path).name == "Old"


def test_a_newer_format_warns_without_spoiling_the_json():
    Path("new.wld").write_bytes((400).to_bytes(4, "little") + terravane.encode(specimen(329))[4:])
    result = cli("info", "new.wld", "--json")
    facts = json.loads(result.stdout)
    assert (facts["format"], result.stderr) == (400, "")
    assert sum("format, 400" in notice["text"] for notice in facts["notices"]) == 1
    assert cli("freeze", "new.wld").output.count("format, 400") == 1


def test_an_unreadable_sidecar_is_mentioned(path):
    path.with_suffix(".twld").write_bytes(gzip.compress(b"\x0a\0\0\0"))
    assert ".twld cannot be read" in cli("forecast", path).output
    path.with_suffix(".twld").write_bytes(bytes(500))
    assert ".twld is damaged" in cli("forecast", path).output


def test_a_missing_sidecar_is_mentioned():
    terravane.save(
        drawn("m", {"m": terravane.Tile(wall=terravane.MODDED, modded_wall_byte=1)}), "a.wld"
    )
    assert ".twld is missing" in cli("info", "a.wld").output


def test_a_batch_has_a_row_for_each_and_a_bad_file_stops_nothing(path):
    terravane.save(specimen(), path.with_name("Other.wld"))
    path.with_name("Bad.wld").write_bytes(b"junk")
    run = subprocess.run(
        [*TERRAVANE, "freeze", path.parent, path, "gone.wld"], capture_output=True, check=False
    )
    assert run.returncode == 1
    *rows, footer = run.stdout.splitlines()
    assert [b"Error" in row for row in rows] == [True, False, False, True]
    assert b"minimap" in footer
    assert len(list(path.parent.glob("*_frozen*"))) == 2
    listed = json.loads(subprocess.check_output([*TERRAVANE, "info", path, "demo", "--json"]))
    assert [(world["file"], world["name"]) for world in listed] == [
        (str(path), "Home"),
        ("demo", "Demo"),
    ]


def test_names_stay_text():
    name = "\x1b]0;x\x07[bold]../../a\r\nb\u202e\udcff"
    terravane.save(flat_world(name=name, seed="\x1b[2J"), "a.wld")
    said = cli("info", "a.wld", "--map", "a.png").output + cli("freeze", "a.wld").output
    assert "[bold]../../a??b" in said
    assert all(letter == "\n" or letter.isprintable() for letter in said)
    assert cli_json("info", "a.wld")["name"] == name
    assert sorted(file.name for file in Path().iterdir()) == ["a.png", "a.wld", "a_frozen.wld"]


def test_output_survives_a_legacy_console():
    terravane.save(specimen(), "a.wld")
    environment = os.environ | {"PYTHONIOENCODING": "cp437"}
    said = subprocess.check_output([*TERRAVANE, "info", "a.wld"], env=environment)
    assert said.decode("cp437").startswith("Spécimen ??")


def test_output_survives_a_closed_pipe(path):
    reader, writer = os.pipe()
    os.close(reader)
    run = subprocess.run(
        [*TERRAVANE, "freeze", path], stdout=writer, stderr=subprocess.PIPE, check=False
    )
    os.close(writer)
    assert run.stderr == b""
    assert load(path.with_name("My World_frozen.wld")).frozen


def test_importing_the_package_loads_nothing_heavy():
    script = "import sys, terravane; print('numpy' in sys.modules, 'load' in dir(terravane))"
    assert subprocess.check_output([sys.executable, "-c", script]).split() == [b"False", b"True"]


@needs_real_worlds
def test_info_has_the_keys_that_scripts_rely_on():
    expected = {
        "name": "El Arrecife de Villanos",
        "format": 279,
        "width": 4200,
        "height": 1200,
        "seed": "1690735787",
        "evil": "crimson",
        "hardmode": True,
        "dryad": {"hallow": 7, "corruption": 1, "crimson": 14},
    }
    assert cli_json("info", REAL_WORLDS / "v279-small-crimson-hm-a.wld").items() >= expected.items()
