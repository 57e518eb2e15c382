"""The report in a real Chromium. Every test also fails on a console message or a request."""

import os
import re
import shutil
from dataclasses import replace
from itertools import combinations
from urllib.parse import parse_qsl, urlsplit

import pytest
from playwright.sync_api import expect, sync_playwright

import terravane
from terravane import Biome, Block, Box, Wall
from terravane.game.units import percent
from terravane.layers.colours import BIOME_COLOURS

_PROGRAMS = ("chromium", "chromium-browser", "google-chrome")
CHROMIUM = next(filter(None, map(shutil.which, _PROGRAMS)), None)
pytestmark = pytest.mark.skipif(
    not CHROMIUM and not os.environ.get("CI"), reason="needs Chromium on the PATH"
)

DEVICES = {
    "desktop": {"viewport": {"width": 1280, "height": 760}},
    "tall": {"viewport": {"width": 1440, "height": 900}},
    "phone": {"viewport": {"width": 375, "height": 720}, "has_touch": True, "is_mobile": True},
}
HOSTILE = "</script></title><img src=//x.invalid onerror=hacked=1><script>hacked=1</script>{{7*7}}"
DAYS = 20


@pytest.fixture(scope="module")
def demo():
    return terravane.demo_world()


@pytest.fixture(scope="module")
def report(demo, tmp_path_factory):
    path = tmp_path_factory.mktemp("report") / "demo.html"
    return terravane.write_report(demo, path, days=DAYS, protect="Guide +40", random_seed=1).path


@pytest.fixture(scope="module")
def devices():
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM, args=["--disable-gpu"])
        yield {name: browser.new_context(**each, offline=True) for name, each in DEVICES.items()}


@pytest.fixture
def visit(devices, report):
    pages, complaints = [], []

    def open_page(address="", *, path=report, device="desktop", motion="reduce"):
        page = devices[device].new_page()
        pages.append(page)
        page.emulate_media(reduced_motion=motion)
        page.on("console", lambda message: complaints.append(message.text))
        page.on("pageerror", complaints.append)
        own = ("data:", path.as_uri())
        page.on("request", lambda sent: sent.url.startswith(own) or complaints.append(sent.url))
        page.goto(f"{path.as_uri()}#{address}")
        return settled(page)

    yield open_page
    for page in pages:
        page.close()
    assert not complaints


def settled(page):
    page.wait_for_selector("#canvas[aria-busy=false]")
    return page


def pose(page):
    """The camera's x, y and zoom, once it is at rest."""
    return settled(page).evaluate(
        "import('report/camera.js').then(({camera}) => [camera.x, camera.y, camera.zoom])"
    )


def at(x, y, zoom=16):
    return f"x={x + 0.5}&y={y + 0.5}&zoom={zoom}"


def middle(page):
    box = page.locator("#canvas").bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def readout(page):
    """What the page says about the tile in the middle."""
    settled(page).mouse.move(*middle(page))
    terms, values = (page.locator(f"#readout {tag}").all_inner_texts() for tag in ("dt", "dd"))
    return dict(zip(terms, values, strict=True))


def colours(page, dx=0, count=1):
    """A row of pixels from the middle of the map."""
    pixels = settled(page).evaluate(
        """([dx, count]) => {
          const copy = new OffscreenCanvas(count, 1).getContext("2d");
          copy.drawImage(canvas, -(canvas.width >> 1) - dx, -(canvas.height >> 1));
          return [...copy.getImageData(0, 0, count, 1).data];
        }""",
        [dx, count],
    )
    return [tuple(pixels[n : n + 3]) for n in range(0, len(pixels), 4)]


def looks_like(page, biome):
    pairs = zip(colours(page)[0], BIOME_COLOURS[biome], strict=True)
    return max(abs(seen - meant) for seen, meant in pairs) < 70


def choose(page, name, value):
    page.locator(f"input[name={name}][value='{value}']").click()


def search(page, text):
    page.fill("#search", text)
    page.keyboard.press("Enter")


def labels_are_apart(page):
    boxes = [label.bounding_box() for label in page.locator(".label:visible").all()]
    edges = [Box(b["x"], b["y"], b["x"] + b["width"], b["y"] + b["height"]) for b in boxes]
    return len(edges) >= 4 and not any(a.overlaps(b) for a, b in combinations(edges, 2))


@pytest.mark.parametrize("device", ["desktop", "tall"])
def test_the_answer_is_on_the_first_screen(visit, device):
    page = visit(device=device)
    expect(page.locator("#verdict")).to_contain_text("1,519' West")
    first = page.locator("#risks li").first
    expect(first).to_contain_text("Nurse")
    for part in (page.locator("#verdict"), page.locator("#canvas"), first):
        expect(part).to_be_in_viewport(ratio=0.99)
    assert labels_are_apart(page)


def test_clicking_a_place_flies_to_it(visit, demo):
    page = visit(motion="no-preference")
    page.click("#risks >> text=Jungle Pylon")
    x, y, zoom = pose(page)
    assert (x - 0.5, y - 0.5) == pytest.approx(demo.pylons[-1][1:])
    assert zoom > 4
    expect(page.locator(".label.selected")).to_have_text("Jungle Pylon")


def test_the_mouse_zooms_about_the_cursor_and_drags(visit):
    page = visit(at(2000, 300, 2))
    x, y = middle(page)
    page.mouse.move(x + 200, y)
    page.mouse.wheel(0, -440)
    expect(page).to_have_url(re.compile("zoom=8"))
    expect(page.locator("#readout p")).to_contain_text("tile 2100, 300")

    before = pose(page)
    page.mouse.down()
    page.mouse.move(x + 120, y + 40, steps=3)
    page.mouse.up()
    assert pose(page) == pytest.approx([before[0] + 10, before[1] - 5, 8])


def test_the_keyboard_steers(visit):
    page = visit(at(2000, 300, 2))
    for key in ("+", "ArrowRight", "ArrowDown"):
        page.keyboard.press(key)
    assert pose(page) == pytest.approx([2023, 323, 4])
    page.keyboard.press("0")
    assert pose(page)[:2] == pytest.approx([2100, 600])


def test_fingers_pinch_drag_and_tap(visit):
    page = visit(at(2000, 300, 2), device="phone")
    x, y = middle(page)
    session = page.context.new_cdp_session(page)

    def swipe(*moments):
        kinds = ["touchStart", *["touchMove"] * (len(moments) - 1), "touchEnd"]
        for kind, offsets in zip(kinds, [*moments, []], strict=True):
            points = [{"x": x + dx, "y": y, "id": n} for n, dx in enumerate(offsets)]
            session.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})

    page.touchscreen.tap(x, y)
    expect(page.locator("#readout")).to_contain_text("tile 2000, 300")
    swipe([-30, 30], [-60, 60], [-90, 90])
    expect(page).to_have_url(re.compile(r"x=2000\..&y=300\..&zoom=6"))
    swipe([0], [30], [60])
    expect(page).to_have_url(re.compile(r"x=1990\..&y=300\..&zoom=6"))


def test_close_up_tiles_are_crisp_and_in_the_maps_colours(visit, demo):
    page = visit(at(2076, 288, 12) + "&view=terrain&marks=")
    row = terravane.draw_map(demo, Box(2075, 288, 2078, 289))
    expected = [row.getpixel((n, 0)) for n in range(3)]
    seen = colours(page, dx=-16, count=32)
    assert len(set(expected)) == 3
    assert list(dict.fromkeys(seen)) == expected


def test_the_view_is_kept_in_the_address(visit):
    page = visit(at(2000, 300, 2))
    page.click("#zoom-in")
    choose(page, "view", "spread")
    page.fill("#day", "7")
    choose(page, "mark", "pylon")
    expect(page).to_have_url(re.compile("day=7.*marks="))
    assert dict(parse_qsl(urlsplit(page.url).fragment))["zoom"] == "4.00"
    page.reload()
    assert pose(page) == pytest.approx([2000.5, 300.5, 4])
    expect(page.locator("#today")).to_have_text("Day 7")
    expect(page.locator("input[value=pylon]")).not_to_be_checked()


def test_a_mangled_address_shows_the_whole_world(visit):
    page = visit("x=NaN&y=1e999&zoom=-3&view=constructor&scenario=99&day=x&marks=%")
    assert pose(page)[:2] == pytest.approx([2100, 600])


@pytest.mark.parametrize(("x", "y"), [(1243, 301), (2583, 267), (11, 300)])
def test_the_cursor_reads_the_tile_and_its_chances(visit, demo, x, y):
    page = visit(at(x, y))
    said, tile, layout = readout(page), demo.tiles.at(x, y), demo.layout
    expect(page.locator("#readout strong")).to_have_text(f"{layout.compass(x)}, {layout.depth(y)}")
    expect(page.locator("#readout p")).to_have_text(f"Surface · tile {x}, {y}")
    assert said["Block"] == Block.name(tile.block).replace("Air", "None")
    assert said["Wall"] == Wall.name(tile.wall)
    assert said["Liquid"] == ("Water" if tile.liquid else "None")
    chances = terravane.forecast(demo).chances(x, y)
    for name, chance in zip(("Hallow", "Corruption"), chances, strict=True):
        assert int(re.search(r"\d+", said[name])[0]) == pytest.approx(100 * chance, abs=1.5)


def test_scenarios_change_the_forecast(visit, demo):
    page = visit(at(1600, 720, 1))
    outlook = terravane.forecast(demo)
    assert looks_like(page, Biome.HALLOW)
    for number, scenario in enumerate(outlook.scenarios, 1):
        choose(page, "scenario", number)
        hallow, _ = outlook.chances(1600, 720, scenario)
        assert readout(page)["Hallow"] == f"{percent(float(hallow))} chance"
    assert not looks_like(page, Biome.HALLOW)


def test_before_and_after(visit):
    page = visit(at(2585, 285) + "&view=sample")
    assert readout(page)["Block"] == Block.name(Block.EBONSAND)
    choose(page, "when", "before")
    assert readout(page)["Block"] == Block.name(Block.SAND)


@pytest.mark.parametrize("view", ["infection", "quarantine"])
def test_present_infection(visit, demo, view):
    xs, ys = demo.tiles.find(demo.tiles.palette["block"] == Block.EBONSTONE, Box(0, 0, 4200, 300))
    page = visit(at(xs[0], ys[0]) + "&view=terrain")
    assert not looks_like(page, Biome.CORRUPTION)
    choose(page, "view", view)
    assert looks_like(page, Biome.CORRUPTION)


def test_the_day_slider_moves_the_spread_and_the_dryad(visit, demo):
    spread = terravane.simulate_spread(demo, DAYS, hardmode=True, random_seed=1)
    x, y = (int(axis[0]) for axis in (spread.arrival[2600:, :300] == 5).nonzero())
    page = visit(at(2600 + x, y) + "&view=spread")
    assert readout(page)["Infected"] == "on day 5"
    for day in (4, 5, DAYS):
        page.fill("#day", str(day))
        expect(page.locator("#figures")).to_contain_text(f"{spread.dryad[day].hallow}% Hallow")
        assert looks_like(page, Biome.CORRUPTION) == (day >= 5)
    expect(page.locator("#chart polyline")).to_have_count(2)
    page.click("#play")
    expect(page.locator("#today")).not_to_have_text(f"Day {DAYS}")


def test_leaks_and_the_plan(visit, demo):
    plan = terravane.plan_quarantine(demo, "Guide +40")
    xs, ys = plan.changes.cells
    dug = (plan.world.tiles.at_each(xs, ys)["block"] == terravane.AIR) & (ys < 330)
    page = visit(at(xs[dug][0], ys[dug][0]) + "&view=quarantine")
    expect(page.locator("#leak-verdict")).to_contain_text("not sealed")
    expect(page.locator("#plan-verdict")).to_contain_text(f"Dig {plan.dug.total():,} blocks")
    assert readout(page)["Plan"] == "Dig out"
    page.locator(".places button:has(.leak)").first.click()
    expect(page.locator(".label.selected")).to_be_visible()


def test_markers_can_be_switched_off(visit):
    page = visit()
    label = page.locator(".label", has_text="Dungeon")
    expect(label).to_be_visible()
    choose(page, "mark", "dungeon")
    expect(label).to_be_hidden()


def test_spoilers_stay_covered_until_asked_for(visit, demo):
    x, y = terravane.find_aether(demo).center
    page = visit(at(x, y + 3) + "&view=terrain")
    covered = colours(page)
    for switch in ("underground", "aether"):
        assert readout(page)["Tile"] == "Covered"
        assert colours(page) == covered
        page.fill("#search", "shimmer")
        expect(page.get_by_role("option")).to_have_count(0)
        expect(page.locator("#aether")).to_be_hidden()
        choose(page, switch, "shown")
    assert readout(page)["Liquid"] == "Shimmer"
    assert colours(page) != covered
    expect(page.locator("#aether")).to_contain_text(demo.layout.compass(x))


def test_the_address_cannot_reveal_what_was_left_out(visit, demo, tmp_path):
    path = terravane.write_report(demo, tmp_path / "safe.html", days=0, spoilers=False).path
    page = visit(at(2000, 700) + "&underground=shown&aether=shown", path=path)
    assert readout(page)["Tile"] == "Left out"
    expect(page.locator(".spoilers")).to_have_count(0)


def test_search_steps_through_blocks(visit):
    page = visit("underground=shown")
    search(page, "shadow  ORB")
    for count in ("1 of 5", "2 of 5"):
        expect(page.locator("#stepper")).to_contain_text(count)
        assert readout(page)["Block"] == Block.name(Block.SHADOW_ORBS)
        page.click("#next-hit")
    for _ in range(3):
        page.click("#previous-hit")
    expect(page.locator("#stepper")).to_contain_text("5 of 5")
    choose(page, "underground", "shown")
    expect(page.locator("#stepper")).to_be_hidden()


@pytest.mark.parametrize("typed", ["faye", "dryad"])
def test_search_finds_an_npc(visit, demo, typed):
    page = visit()
    search(page, typed)
    home = next(npc for npc in demo.npcs if npc.kind == "Dryad")
    assert pose(page)[:2] == pytest.approx([home.home_x, home.home_y], abs=2)


def test_search_finds_items_only_where_the_player_has_looked(visit):
    page = visit()
    search(page, "recall")
    expect(page.locator("#stepper")).to_contain_text("1 of 3")
    expect(page.locator("#holder .match")).to_contain_text("Recall Potion")
    choose(page, "underground", "shown")
    expect(page.locator("#stepper")).to_contain_text("1 of 10")


def test_clicking_a_chest_shows_what_it_holds(visit, demo):
    chest = next(chest for chest in demo.chests if chest.name == "Armoury")
    page = visit(at(chest.x + 1, chest.y + 1))
    page.mouse.click(*middle(page))
    expect(page.locator("#holder h2")).to_have_text("Armoury")
    expect(page.locator("#holder li")).to_contain_text([item.name for item in chest.items])
    page.keyboard.press("Escape")
    expect(page.locator("#holder")).to_be_hidden()


def test_other_peoples_text_stays_text(visit, demo, tmp_path):
    chest, sign = demo.chests[0]._replace(name=HOSTILE), demo.signs[0]._replace(text=HOSTILE)
    npcs = (replace(demo.npcs[0], name=f"{HOSTILE}\udc80<!--"), *demo.npcs[1:])
    world = replace(demo.with_header(name=HOSTILE), chests=(chest,), signs=(sign,), npcs=npcs)
    path = terravane.write_report(world, tmp_path / "hostile.html", days=0).path
    page = visit(at(sign.x, sign.y), path=path)
    expect(page.locator("h1")).to_have_text(HOSTILE)
    assert page.title().startswith(HOSTILE)
    page.mouse.click(*middle(page))
    expect(page.locator("#holder li")).to_have_text(HOSTILE)
    page.fill("#search", "hacked")
    expect(page.get_by_role("option")).to_contain_text([HOSTILE] * 2)
    search(page, chest.items[0].name)
    expect(page.locator("#holder h2")).to_have_text(HOSTILE)
    assert page.evaluate("[window.hacked, document.images.length]") == [None, 0]


def test_the_world_fills_its_pane_in_a_tall_window(visit, demo):
    page = visit("view=spread", device="tall")
    pane = page.locator("#canvas").bounding_box()
    assert demo.width * demo.height * pose(page)[2] ** 2 > 0.7 * pane["width"] * pane["height"]
    expect(page.locator("#day")).to_be_in_viewport(ratio=0.99)


def test_the_covers_name_keeps_clear_of_the_controls(visit):
    page = visit(device="phone")
    name = """async (controls) => (await import("report/lettering.js"))
      .drawCoverNames(canvas.getContext("2d"), controls)"""
    (usual,) = page.evaluate(name, [])
    (moved,) = page.evaluate(name, [usual])
    assert not Box(*moved).overlaps(Box(*usual))


def test_fits_a_phone(visit):
    page = visit(device="phone")
    tabs = page.locator(".tabs label").all()
    assert len({tab.bounding_box()["y"] for tab in tabs}) == 1
    expect(tabs[-1]).to_be_in_viewport(ratio=0.99)
    expect(page.locator("#verdict")).to_be_in_viewport(ratio=0.99)
    expect(page.locator("#canvas")).to_be_in_viewport(ratio=0.99)
    assert labels_are_apart(page)
    for tab in page.locator("input[name=view]").all():
        tab.tap()
        assert settled(page).evaluate("document.documentElement.scrollWidth") == 375
    page.tap("#risks >> text=Dungeon")
    expect(page.locator("#canvas")).to_be_in_viewport(ratio=0.99)


def test_a_seeds_page_claims_no_tiles(visit, tmp_path):
    sketch = terravane.sketch_world("1.1.1.1395236827")
    path = terravane.write_report(sketch, tmp_path / "seed.html").path
    page = visit(at(2585, 290), path=path)
    assert list(readout(page)) == ["Hallow", "Corruption"]
    choose(page, "aether", "shown")
    expect(page.locator("#aether")).to_contain_text("Most likely")


def test_a_hardmode_world_opens_on_its_infection(visit, demo, tmp_path):
    world = terravane.start_hardmode(demo, random_seed=1)
    page = visit(path=terravane.write_report(world, tmp_path / "after.html", days=2).path)
    expect(page.locator(".tabs span")).to_have_text(["Infection", "Spread", "Terrain"])
    expect(page.locator("#risks li").first).to_contain_text("evil now")
