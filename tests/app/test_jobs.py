"""Whole jobs in a browser, through both hosts."""

import base64
import hashlib
import io
import json
import os
import zipfile
from pathlib import Path

import pytest
from browsers import FIREFOX, firefox_tab
from PIL import Image
from players import PHONE
from support import REAL_WORLDS, ROOT, cli, cli_json, needs_real_worlds

import terravane


def written(*arguments):
    return Path(cli_json(*arguments)["output"])


def start_hardmode(player):
    player.press("Choose a V")
    player.add_place("Steer clear of", "Nurse's town")
    player.type("Random seed", 7)
    player.press("Start Hardmode")


def hardmode_by_command(world):
    return written("hardmode", world, "--avoid", "Nurse's town", "--random-seed", 7)


@pytest.fixture(params=["file", "local"])
def player(request, visit):
    if request.param == "file":
        return visit(request.getfixturevalue("built_file").as_uri())
    return visit(request.getfixturevalue("server").address)


def test_edits_are_saved_as_the_command_line_saves_them(player, home_world):
    player.give(home_world)  # Before the engine is ready.
    assert cli_json("forecast", home_world)["answer"] in player.text()
    start_hardmode(player)
    expected = hardmode_by_command(home_world)
    assert player.download("Save it") == ("Home_hardmode.wld", expected.read_bytes())
    assert "Worlds folder" in player.text("dialog")

    player.press("Close", "Infection")
    player.type("Days in the game", 3)
    player.type("Random seed", 8)
    player.page.get_by_role("switch", name="Let me keep the result").click()
    player.wait()
    player.press("Let it spread", "Cleanse", "Freeze", "Apply", "Undo", "Undo", "Redo")
    player.press("Purify")
    player.add_place("Where", "jungle")
    player.add_place("Where", "desert")
    player.page.click("#apply")
    player.wait()
    cli("spread", expected, "--days", 3, "--random-seed", 8, "--in-place")
    cli("purify", expected, "--area", "jungle", "--area", "desert", "--in-place")
    renamed = terravane.load(expected).with_header(name="Demo (edited)")
    assert player.download("Save it") == ("Home_edited.wld", terravane.encode(renamed))

    player.press("Close", "Undo", "Open another world", "Try the demo")
    assert "not saved" in player.text("dialog")


def test_every_task_answers_and_a_mishap_loses_nothing(player, home_world, tmp_path):
    (tmp_path / "notes.wld").write_text("not a world")
    player.give(tmp_path / "notes.wld")
    assert "notes.wld" in player.text("#trouble")
    player.press("Try the demo")
    start_hardmode(player)
    player.press("Preview another")
    player.page.set_input_files("#form [type=file]", home_world)
    player.wait()
    assert player.button("Start Hardmode").is_visible()

    for group in player.page.locator("#groups button").all_inner_texts():
        player.press(group)
        for task in player.page.locator("#tasks button").all_inner_texts():
            player.page.locator("#tasks").get_by_text(task, exact=True).click()
            player.wait()
            if task == "What changed":
                player.page.set_input_files("#form [type=file]", home_world)
                player.wait()
                assert player.text()
            assert "bug report" not in player.text("#work").lower(), task

    player.press("Infection", "Play the spread")
    player.page.locator("#form").get_by_text("More options").click()
    player.page.fill('input[aria-label="Times to play it"]', "200")  # So that it cannot end first.
    player.page.fill('input[aria-label="Days in the game"]', "10000")
    player.page.keyboard.press("Enter")
    player.page.wait_for_selector("#progress[value]")
    player.press("Cancel")
    assert "Stopped" in player.text()

    player.press("Aether", "Find it", "Which side")
    assert cli_json("aether", "find", "demo", "--hint", 1)["answer"] in player.text()
    name, picture = player.download("Share", "A picture The map as you see it now, as a PNG.")
    assert name == "Demo_aether_find.png"
    assert len(Image.open(io.BytesIO(picture)).getcolors(1 << 24)) > 50
    with player.page.expect_download() as report:
        player.press("Share")
        player.page.get_by_role("button", name="A report").click()
    assert "in Hardmode" in Path(report.value.path()).read_text("utf-8")


def test_a_crash_of_the_engine_keeps_the_edits(visit, built_file, home_world):
    player = visit(built_file.as_uri())
    player.give(home_world)
    start_hardmode(player)
    player.page.workers[0].evaluate("() => { self.onmessage = () => { throw new Error('lost') } }")
    player.press("Aether", "Which side")
    assert player.download("Save")[1] == hardmode_by_command(home_world).read_bytes()


@needs_real_worlds
def test_a_modded_world_comes_and_goes_as_a_zip(visit, built_file, tmp_path):
    pair = [REAL_WORLDS / f"v279-small-corruption-a.post.{end}" for end in ("wld", "twld")]
    with zipfile.ZipFile(tmp_path / "both.zip", "w") as archive:
        for path in pair:
            archive.write(path, f"Worlds/Mine{path.suffix}")
    player = visit(built_file.as_uri())
    player.give(tmp_path / "both.zip")
    assert player.text().startswith("After 30 days")
    player.press("Cleanse", "Purify")
    player.page.click("#apply")
    player.wait()
    _, contents = player.download("Save it")
    zipfile.ZipFile(tmp_path / "both.zip").extractall(tmp_path)
    expected = written("purify", tmp_path / "Worlds" / "Mine.wld")
    with zipfile.ZipFile(io.BytesIO(contents)) as archive:
        saved = {name: archive.read(name) for name in archive.namelist()}
    assert saved == {p.name: p.read_bytes() for p in (expected, expected.with_suffix(".twld"))}


def test_a_listed_world_is_saved_in_place_and_restored(visit, server, home_world, demo_file):
    expected = Path("expected.wld")
    cli("hardmode", home_world, "--avoid", "Nurse's town", "--random-seed", 7, "-o", expected)
    player = visit(server.address)
    player.page.locator("#worlds .option").click()
    player.wait()
    start_hardmode(player)
    player.press("Save it")
    player.page.get_by_role("button", name="Into the world itself").click()
    player.page.wait_for_selector("dialog .told")
    assert home_world.read_bytes() == expected.read_bytes()

    player.press("Close", "Open another world", "Backups of Demo")
    player.page.get_by_role("button", name="Go back to").click()
    player.page.get_by_role("button", name="Yes, go back").click()
    player.page.wait_for_selector("dialog .told")
    assert home_world.read_bytes() == demo_file


def test_the_map_gives_areas_and_starts_and_steps_are_ticked(visit, server):
    player = visit(server.address)
    page = player.page
    player.press("Try the demo", "Choose a V")
    before = player.text()
    page.get_by_role("slider", name="Corruption").press("Home")
    player.wait()
    assert player.text() != before
    player.press("Start over")
    assert not player.button("Start over").is_visible()

    player.press("Defend", "Plan a barrier", "Remove Towns", "Show the whole world")
    player.press("Draw")
    box = page.locator("#viewer .surface").bounding_box()
    x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    page.mouse.move(x - 20, y - 80)
    page.mouse.down()
    page.mouse.move(x + 20, y - 40, steps=3)
    page.mouse.up()
    player.wait()
    assert " West to " in player.text(".tag")
    page.get_by_label("Step 1 is done").first.check()
    player.press("Check a trench", "Plan a barrier")
    assert page.get_by_label("Step 1 is done").first.is_checked()

    page.emulate_media(media="print")
    assert not player.button("After").is_visible()
    swatch = page.locator(".legend i").first
    assert swatch.evaluate("each => getComputedStyle(each).printColorAdjust") == "exact"
    page.emulate_media(media="screen")
    player.press("Hardmode", "Get ready")
    assert not player.button("Roll again").is_visible()


def test_a_whole_job_by_keyboard_alone(visit, server):
    player = visit(server.address)
    player.press_by_keyboard("Try the demo", "Cleanse", "Freeze", "Apply", "Undo", "Redo", "Save")
    assert player.page.locator("dialog").is_visible()
    player.page.keyboard.press("Escape")
    assert "Redone: Freeze." in player.text()


def test_a_seed_on_a_phone(visit, server):
    player = visit(server.address, **PHONE)
    player.page.fill("#seed", "1395236827")
    player.press("Look", "Say which", "Small")
    expected = cli_json("forecast", "--seed", "1395236827", "--size", "small")
    assert expected["answer"] in player.text()
    assert player.page.evaluate("document.documentElement.scrollWidth") == 390


def test_seeds_are_found_as_by_the_command_and_opened(player):
    player.press("Find me a seed", "Small", "1.4.4 or tModLoader")
    for label, value in (("Seeds to find", 2), ("Random seed", 5)):
        player.type(label, value)
    player.press("Search")
    player.page.locator("#found canvas").nth(1).wait_for()
    wishes = "--size small --game 1.4.4 --jungle-risk 10 --count 2 --random-seed 5"
    seeds = [each["seed"] for each in cli_json("seeds", *wishes.split())["seeds"]]
    assert player.page.locator("#found code").all_inner_texts() == seeds
    player.press(f"Open {seeds[1]}")
    expected = cli_json("forecast", "--seed", seeds[1], "--made-in", "1.4.4")
    assert expected["answer"] in player.text()


def test_a_worlds_name_stays_text(visit, server, home_world):
    name = '<img src="x" id="markup"></script>'
    home_world.write_bytes(terravane.encode(terravane.load(home_world).with_header(name=name)))
    player = visit(server.address)
    player.page.get_by_text(name).click()
    player.wait()
    player.press("Infection", "Where it is")
    assert name in player.text()
    assert player.page.locator("#markup").count() == 0


@pytest.mark.skipif(
    not (FIREFOX and (ROOT / "node_modules" / "puppeteer-core").exists())
    and not os.environ.get("CI"),
    reason="needs Firefox, and npm install",
)
def test_a_short_pass_in_firefox(built_file, home_world):
    script = """(async () => {
      const part = (id) => document.getElementById(id);
      const until = async (done) => { while (!done()) await new Promise(requestAnimationFrame) };
      const press = async (words) => {
        const find = () => [...document.querySelectorAll("button")].findLast(
          (it) => it.offsetParent && it.textContent === words && it.ariaDisabled !== "true");
        await until(find);
        find().click();
      };
      await until(() => part("systems").children.length);
      const given = new DataTransfer();
      given.items.add(new File([Uint8Array.from(atob(WORLD), (c) => c.charCodeAt(0))], "Home.wld"));
      part("files").files = given.files;
      part("files").dispatchEvent(new Event("change"));
      await until(() => performance.getEntriesByName("answer-drawn").length);
      const forecast = document.querySelector("#answer .headline").textContent;
      await press("Cleanse");
      await press("Purify");
      await until(() => !part("pending").hidden);
      await press("Purify");
      const saved = new Promise((take) => { URL.createObjectURL = (blob) => (take(blob), "#") });
      HTMLAnchorElement.prototype.click = () => {};
      await press("Save it");
      const digest = await crypto.subtle.digest("SHA-256", await (await saved).arrayBuffer());
      return [forecast, [...new Uint8Array(digest)]];
    })()""".replace("WORLD", json.dumps(base64.b64encode(home_world.read_bytes()).decode()))
    with firefox_tab() as tab:
        tab.goto(built_file.as_uri())
        forecast, digest = tab.evaluate(script)
    assert forecast == cli_json("forecast", home_world)["answer"]
    assert bytes(digest) == hashlib.sha256(written("purify", home_world).read_bytes()).digest()
