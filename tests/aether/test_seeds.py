"""Pasted seeds, their replay, and the Aether that they predict."""

import csv
import io
import json
import os
import subprocess
import sys

import aether_accuracy
import pytest
from PIL import Image
from support import case, cli, cli_json, needs_real_worlds, real_names, real_world

from terravane import predict_aether
from terravane.aether.finding.predict import FIRST_SITE_RECORD

SEED = "1.1.2.436095035"


@pytest.mark.parametrize(
    ("seed", "made_in", "on_left", "surface", "rock", "center"),
    [
        (SEED, None, False, 337, 427, (232, 555)),
        ("2.1.1.748851262", None, True, 493, 805, (6146, 1034)),
        ("3.1.1.870771933", None, False, 600, 858, (659, 1165)),
        ("3.1.1.870771933", "1.4.5", True, 588, 876, (7935, 1169)),
        ("3.1.1.0.870771933", None, True, 588, 876, (7935, 1169)),
    ],
)
def test_known_seeds(seed, made_in, on_left, surface, rock, center):
    prediction = predict_aether(seed, made_in=made_in)
    replay = prediction.replay
    assert (replay.dungeon_on_left, replay.layout.surface, replay.layout.rock) == (
        on_left,
        surface,
        rock,
    )
    assert prediction.center == center


def test_the_id_and_the_shape_follow_too():
    prediction = predict_aether(SEED)
    assert prediction.replay.world_id == 338652122
    assert (prediction.sites[0].variant, prediction.sites[0].radius) == ("domed", 107)


@needs_real_worlds
def test_real_worlds_follow_from_their_seeds():
    names = real_names(lambda facts: facts["aether"])
    names = [name for name in names if ".post." not in name and "stitched" not in name]
    worlds = [*map(real_world, names), case("third-candidate-v279.wld")]
    results = [aether_accuracy.predicted(world) for world in worlds]
    assert results[-1] == (True, 3)
    assert all(same_header and candidate in (1, 2, 3) for same_header, candidate in results)
    assert (sum(candidate == 1 for _, candidate in results), len(results)) == FIRST_SITE_RECORD


@pytest.mark.parametrize(
    ("seed", "made_in", "exists"),
    [
        ("1.1.1.celebrationmk10", None, True),
        ("1.1.1.32.5", "1.4.4", True),
        ("1.1.1.0.mole people|", None, True),
        ("1.1.1.0.double daring dangers|5", None, False),
        ("1.1.1.264.5", None, False),
        (SEED, "1.4.3", False),
        ("1.1.1.256.5", None, False),
    ],
)
def test_seeds_that_give_no_place(seed, made_in, exists):
    prediction = predict_aether(seed, made_in=made_in)
    assert (prediction.center, prediction.exists) == (None, exists)
    assert prediction.reason


def test_both_versions_are_shown_until_one_is_named():
    both = cli_json("aether", "find", "--seed", "870771933", "--size", "large", "--map", "a.png")
    sides = [(a["made_in"], a["dungeon"], a["x"]) for a in both["answers"]]
    assert sides == [("1.4.6", "west", 7935), ("1.4.4", "east", 659)]
    with Image.open("a.png") as picture:
        assert picture.width > 1000
    one = cli_json("aether", "find", "--seed", "3.1.1.0.870771933", "--made-in", "1.4.4")
    assert (one["x"], one["y"], len(one["answers"])) == (659, 1165, 1)


def test_a_secret_seed_gets_the_zones_of_both_sides():
    data = cli_json("aether", "find", "--seed", "1.1.1.NOT THE BEES", "--map", "a.png")
    assert data["x"] is None
    assert {zone["left"] for zone in data["zones"] if zone["name"] == "A"} == {200, 3738}


@pytest.mark.parametrize("form", [[], ["--json"], ["--csv"], ["--map", "a.png"]])
@pytest.mark.parametrize("degree", [1, 2, 3])
def test_a_seeds_hint_gives_no_more_away(degree, form):
    said = cli("aether", "find", "--seed", SEED, "--hint", degree, *form).output
    assert "555" not in said
    assert "436'" not in said
    assert ("232" in said or "3,735" in said) == (degree == 3)


@pytest.mark.parametrize(
    "contents",
    [
        f"{SEED}\n\n2.1.1.748851262".encode(),
        f"{SEED}\r\n2.1.1.748851262\r\n".encode("utf-16"),
        f'Seed\r\n"{SEED}"\r\n""\r\n2.1.1.748851262\r\n'.encode("utf-8-sig"),
        b"Ours;;\n;;\nSize;Seed;Made in\nsmall;436095035;1.4.4\nMedium;748851262;1.4.4\n",
        f"note\tseed\r\u00e9, a\t{SEED}\r\t2.1.1.748851262\r".encode(),
    ],
)
def test_seed_lists_as_people_save_them(contents):
    rows = json.loads(cli("aether", "find", "--seed-file", "-", "--json", stdin=contents).stdout)
    assert [(row["x"], row["y"]) for row in rows] == [(232, 555), (6146, 1034)]


@pytest.mark.parametrize(
    ("contents", "cause"),
    [(b"caf\xe9\n", "UTF-8"), (b"\n\n", "empty"), (f"{SEED},mine".encode(), "several cells")],
)
def test_unreadable_lists_name_the_cause(contents, cause):
    assert cause in cli("aether", "find", "--seed", "-", stdin=contents, status=1).output


@pytest.mark.parametrize(
    "typed", [f"{SEED}.", f"{SEED} (small)", f"Seed: {SEED}", "Seed: 436095035", f'"{SEED}"']
)
def test_litter_round_a_seed_is_taken_off_and_owned_up_to(typed):
    data = cli_json("aether", "find", "--seed", typed, "--size", "small", "--made-in", "1.4.4")
    assert (data["x"], data["y"], data["seed_is_text"]) == (232, 555, False)
    assert data["seed_as_read"] in (SEED, "436095035")
    assert any(typed in notice["text"] for notice in data["notices"])


def test_a_doubtful_seed_is_refused_unless_it_is_insisted_on():
    arguments = "aether", "find", "--seed", "1.1.2.436,095,035"
    assert "--literal" in cli(*arguments, status=1).output
    assert "taken as text" in cli(*arguments, "--literal").output.splitlines()[1]


@pytest.mark.parametrize(
    "contents",
    [
        "1. 436095035\n- 436095035\n436095035 # near the sea",
        "Seed,World Size\n436095035,Small\n436095035,S\n436095035,small world",
    ],
)
def test_a_lists_marks_comments_and_sizes(contents):
    size = "large" if "Size" in contents else "small"
    options = "--size", size, "--made-in", "1.4.4", "--json"
    rows = json.loads(cli("aether", "find", "--seed", "-", *options, stdin=contents).stdout)
    assert [(row["seed_as_read"], row["x"], row["y"]) for row in rows] == [
        ("436095035", 232, 555)
    ] * 3


def test_csv_tells_how_each_seed_was_read():
    said = cli("aether", "find", "--seed", "1.1.1.hi", "1.1.1.6.5", "--csv").stdout
    assert said.startswith("seed,size,made_in,dungeon,x,y,compass,depth,note,error,")
    text, secret = csv.DictReader(io.StringIO(said))
    assert (text["seed_is_text"], text["rules_assumed"]) == ("True", "False")
    assert (secret["seed_is_text"], secret["rules_assumed"]) == ("False", "True")
    assert secret["secret_seeds"] == "Not the bees; For the worthy"
    assert "For the worthy is unmeasured" in secret["remarks"]


def test_csv_keeps_any_script_under_an_old_code_page():
    arguments = "aether", "find", "--seed", "1.1.1.\u4e16\u754c", "--csv"
    written = subprocess.check_output(
        [sys.executable, "-m", "terravane", *arguments],
        env=os.environ | {"PYTHONIOENCODING": "cp1252"},
    )
    assert written.startswith(b"\xef\xbb\xbfseed,")
    again = cli("aether", "find", "--seed", "-", "--csv", stdin=written).stdout
    assert again.lstrip("\ufeff").splitlines() == written.decode("utf-8-sig").splitlines()
    assert again.splitlines()[1].startswith("1.1.1.\u4e16\u754c,small")


def test_further_seeds_need_no_option_of_their_own():
    rows = cli_json("aether", "find", "--seed", SEED, "2.1.1.748851262")
    assert [row["x"] for row in rows] == [232, 6146]
    assert "quotes" in cli("aether", "find", "--seed", "my", "seed", status=2).output


def test_a_bad_seed_stops_no_other():
    said = cli("aether", "find", "--seed", "12", "--seed", SEED, status=1).output
    assert "--size" in said.splitlines()[3]
    assert "3,735' West" in said.splitlines()[4]


def test_csv_keeps_a_formula_as_text_and_reads_back():
    options = "--size", "small", "--made-in", "1.4.5", "--csv"
    said = cli("aether", "find", "--seed", "=A1,B1", "--seed", "-7", *options).stdout
    assert [row["seed"] for row in csv.DictReader(io.StringIO(said))] == ["'=A1,B1", "-7"]
    assert cli("aether", "find", "--seed", "-", "--csv", stdin=said).stdout == said


@pytest.mark.parametrize(
    "arguments",
    [
        [],
        ["demo", "--csv"],
        ["--seed", SEED, "--csv", "--json"],
        ["--seed", SEED, "--seed", SEED, "--map", "a.png"],
    ],
)
def test_wrong_usage(arguments):
    assert "Error" in cli("aether", "find", *arguments, status=2).output


def test_versions_that_agree_give_one_answer():
    said = cli("aether", "find", "--seed", "1.1.1.0.1395236827", "--hint", 1).output
    assert said.startswith("The Aether is probably on the east side of the world.\n")
    assert "--made-in" not in said


def test_a_table_of_hints_has_a_heading_for_each_column():
    said = cli("aether", "find", "--seed", "1.1.2.436095035", "1.1.1.7", "--hint", 1).output
    heading, first = said.splitlines()[2:4]
    assert heading.split() == ["Seed", "Size", "Made", "in", "Dungeon", "Aether"]
    assert first[heading.index("Aether") :] == "on the west side of the world"
