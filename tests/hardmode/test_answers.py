import json
from functools import cache

import numpy as np
import pytest
from specimens import sidecar, with_sidecar
from support import case, cli, flat_world, needs_real_worlds, real_world, snapshot

import terravane
from terravane import Block, Box, forecast, set_tiles, sketch_world
from terravane.answers.forecast import answer_forecast, scenario_names, tell_forecast
from terravane.answers.hardmode import answer_hardmode
from terravane.cli.text import answer_lines
from terravane.layers.layer import Pin

DEMO = terravane.demo_world()
SMALL = flat_world(4200, 1200, ground=300, seed="1395236827", dungeon_x=3600, dungeon_y=300)


@cache
def jungle():
    return set_tiles(SMALL, Box(2304, 384, 2816, 512), block=Block.JUNGLE_GRASS)


def text(answer):
    return "\n".join(answer_lines(answer)) + "\n"


ANSWERS = {
    "forecast-demo": lambda: answer_forecast(DEMO),
    "forecast-dice-roll": lambda: answer_forecast(DEMO, game="1.4.6"),
    "forecast-spot": lambda: answer_forecast(DEMO, at="1240 west, 310 deep"),
    "forecast-spots": lambda: answer_forecast(DEMO, game="1.4.4", at=["1240 west", "center"]),
    "forecast-your-v": lambda: answer_forecast(DEMO, left_start=700, hallow="right"),
    "forecast-jungle": lambda: answer_forecast(jungle().with_header(drunk=True)),
    "forecast-after": lambda: answer_forecast(terravane.start_hardmode(jungle(), random_seed=1)),
    "forecast-no-v-found": lambda: answer_forecast(SMALL.with_header(hardmode=True)),
    "forecast-zone": lambda: answer_forecast(SMALL.with_header(remix=True)),
    "forecast-bare-seed": lambda: answer_forecast(sketch_world("436095035", "small")),
    "hardmode-demo": lambda: answer_hardmode(DEMO, random_seed=1),
    "hardmode-chosen": lambda: answer_hardmode(
        jungle(), avoid=["towns", "0,600 to 2100,609"], least_harmful=True, random_seed=1
    ),
}


@pytest.mark.parametrize("name", ANSWERS)
def test_the_words(name):
    answer = ANSWERS[name]()
    snapshot(name, text(answer))
    assert json.loads(json.dumps(answer.to_json()))["answer"] == answer.headline
    assert not any(word in text(answer) for word in ("layout", "rolled"))


def test_the_headline_gives_the_version_only_where_that_is_open():
    low = flat_world(4200, 40, ground=10, seed="1")
    modded = with_sidecar(low, sidecar(np.zeros((4200, 40), int), mods=["A"]))
    for open_ in (low, sketch_world("1.1.1.5"), sketch_world("5", "small")):
        assert all(version in answer_forecast(open_).headline for version in ("1.4.4", "1.4.5"))
        assert "1.4." not in answer_forecast(open_, game="1.4.4").headline
    for settled in (modded, sketch_world("1.1.1.0.5")):
        assert "1.4." not in answer_forecast(settled).headline


def test_no_seed_is_cited_that_is_not_stored():
    world = flat_world(4200, 40, ground=10, format=155)
    assert "90% chance" in answer_forecast(world, game="1.4.4").headline
    for game in (None, "1.3.5", "1.4.4", "1.4.5"):
        assert "seed" not in text(answer_forecast(world, game=game))
        assert "seed" not in text(answer_hardmode(world, game=game)).replace("--random-seed", "")


@pytest.mark.parametrize(
    ("seed", "words"),
    [
        ("1.1.1.0.too easy|5", "No V is still to come"),
        ("1.1.1.256.5", "gives it no V"),
        ("1.1.1.get fixed boi", "gives it no V: the Hallow will take"),
        ("1.1.1.1.5", "flips at every dawn"),
        ("1.1.1.2.5", "hives"),
        ("1.1.1.4.5", "The V works as usual with For the worthy"),
        ("1.1.1.0.fish mox|5", "the first evil"),
    ],
)
def test_what_a_secret_seed_does_to_the_v(seed, words):
    sketch = sketch_world(seed)
    answer = answer_forecast(sketch)
    assert words in text(answer)
    assert answer.facts.items() >= sketch.generation.to_json().items()


def test_a_scenario_changes_the_list_and_the_labels_together():
    outlook = forecast(DEMO)
    for scenario, name in zip(outlook.scenarios, scenario_names(outlook), strict=True):
        answer = tell_forecast(outlook.given(scenario))
        assert answer.headline.startswith(f"{name}: ")
        rows = [row for section in answer.sections for row in section.rows if row.kind == "town"]
        pins = [m for m in answer.layer().marks if isinstance(m, Pin) and m.kind == "town"]
        assert [row.cells[0] for row in rows] == [pin.name for pin in pins]
        assert pins[0].label.startswith(f"{rows[0].cells[2]} ")


def test_every_scenario_has_its_own_name():
    assert len({*scenario_names(forecast(SMALL))}) == 6


@needs_real_worlds
@pytest.mark.parametrize("name", ["laid-out-as-326.wld", "laid-out-as-329.wld"])
def test_the_newest_formats_get_the_answers_of_1_4_5(name):
    for task, options in ((answer_forecast, {}), (answer_hardmode, {"random_seed": 1})):
        old, new = (
            task(w, **options) for w in (real_world("v318-small-corruption-a.wld"), case(name))
        )
        assert (new.headline, new.sections) == (old.headline, old.sections)
        assert {**new.facts, "game": None} == {**old.facts, "game": None}
        assert text(new).count("is assumed to follow") == ("329" in name)


def test_a_tiny_chance_is_said_in_words():
    said = cli("forecast", "--seed", "1.1.1.1395236827", "--at", "1240 west").output
    assert "has under a 1% chance" in said
