"""Getting around the report's map by mouse, keyboard and touch."""

import re
from itertools import combinations

import pytest
from pages import at, labels, middle, pose, press, settled, swipe
from playwright.sync_api import expect

from terravane import Box


@pytest.mark.parametrize("device", ["desktop", "tall", "phone", "phone on its side"])
def test_the_answer_and_the_map_are_on_the_first_screen(visit, device):
    page = visit(device=device)
    for part in (page.locator(".headline"), page.locator("canvas"), page.get_by_role("tab").last):
        expect(part).to_be_in_viewport(ratio=0.99)
    boxes = [Box(*each["box"]) for each in page.evaluate("viewer.labels")]
    assert len(boxes) >= 4
    assert not any(a.overlaps(b) for a, b in combinations(boxes, 2))


@pytest.mark.parametrize("device", ["phone", "phone on its side"])
def test_every_tab_fits_a_phone(visit, device):
    page = visit("aether=shown", device=device)
    for tab in page.get_by_role("tab").all():
        tab.tap()
        width = settled(page).evaluate("document.documentElement.scrollWidth")
        assert width == page.viewport_size["width"]
        assert page.locator("canvas").bounding_box()["height"] > 200
    page.locator(".place").last.tap()
    expect(page.locator("canvas")).to_be_in_viewport(ratio=0.99)


def test_a_row_flies_to_its_place(visit, demo):
    page = visit(motion="no-preference")
    press(page, "Jungle Pylon")
    x, y, zoom = pose(page)
    assert (x - 0.5, y - 0.5) == pytest.approx(demo.pylons[-1][1:])
    assert zoom > 4


def test_a_flight_to_where_the_map_already_is_ends_at_once(visit):
    frames_until_drawn = """async () => {
      let frames = 0;
      const count = () => requestAnimationFrame(() => frames++ < 1000 && count());
      count();
      viewer.flyToFocus();
      await viewer.drawn();
      return frames;
    }"""
    assert settled(visit(motion="no-preference")).evaluate(frames_until_drawn) <= 2


def test_the_spawn_does_not_hide_the_town_built_there(visit):
    assert {"Spawn", "Guide's town"} <= labels(visit(device="tall")).keys()


def test_the_mouse_zooms_about_the_cursor_and_drags(visit):
    page = visit(at(2000, 300, 2))
    x, y = middle(page)
    page.mouse.move(x + 200, y)
    page.mouse.wheel(0, -440)
    expect(page).to_have_url(re.compile("zoom=8"))
    expect(page.locator(".tooltip p")).to_contain_text("tile 2100, 300")

    before = pose(page)
    page.mouse.down()
    page.mouse.move(x + 120, y + 40, steps=3)
    page.mouse.up()
    assert pose(page) == pytest.approx([before[0] + 10, before[1] - 5, 8])
    expect(page.locator(".card")).to_be_hidden()


def test_the_keyboard_goes_from_tile_to_tile_and_opens_a_chest(visit, demo):
    chest = next(chest for chest in demo.chests if chest.name == "Armoury")
    page = visit(at(chest.x - 2, chest.y - 1, 12))
    surface = page.get_by_role("application")
    page.keyboard.press("Tab")
    surface.focus()
    assert surface.evaluate("(each) => getComputedStyle(each, '::after').borderTopWidth") == "2px"
    for key, dx, dy in (("ArrowRight", -1, -1), ("ArrowRight", 0, -1), ("ArrowDown", 0, 0)):
        page.keyboard.press(key)
        expect(page.locator(".card")).to_contain_text(f"tile {chest.x + dx}, {chest.y + dy}")
    page.keyboard.press("Enter")
    expect(page.locator(".card li")).to_contain_text([item.name for item in chest.items])
    page.keyboard.press("Escape")
    expect(page.locator(".card")).to_be_hidden()
    for _ in range(6):
        page.keyboard.press("Shift+ArrowRight")
    assert pose(page)[0] > chest.x + 20
    page.keyboard.press("0")
    assert pose(page) == pytest.approx([2100, 600, 0])


def test_the_keyboard_changes_tabs(visit):
    page = visit()
    page.get_by_role("tab").first.press("ArrowLeft")
    expect(page.get_by_role("tab", selected=True)).to_have_text("Aether")
    expect(page.get_by_role("tab", selected=True)).to_be_focused()


def test_a_tapped_tiles_card_stays_with_it_until_closed(visit):
    page = visit(at(2000, 300, 2), device="phone")
    page.touchscreen.tap(*middle(page))
    swipe(page, [-30, 30], [-60, 60], [-90, 90])
    expect(page).to_have_url(re.compile(r"x=2000\..&y=300\..&zoom=6"))
    swipe(page, [0], [30], [60])
    expect(page).to_have_url(re.compile(r"x=1990\..&y=300\..&zoom=6"))
    expect(page.locator(".card")).to_contain_text("tile 2000, 300")
    press(page, "Close")
    expect(page.locator(".card")).to_be_hidden()


def test_the_view_is_kept_in_the_address(visit):
    page = visit(at(2000, 300, 2))
    press(page, "Zoom in")
    press(page, "Spread", "tab")
    page.get_by_role("slider").fill("7")
    expect(page).to_have_url(re.compile(r"x=2000.5&y=300.5&zoom=4.00&view=spread&day=7$"))
    page = visit(page.url.partition("#")[2])
    assert pose(page) == pytest.approx([2000.5, 300.5, 4])
    expect(page.locator(".timeline strong")).to_have_text("Day 7")


def test_a_mangled_address_shows_the_whole_world(visit):
    page = visit("x=NaN&y=1e999&zoom=-3&view=constructor&scenario=99&day=x&when=%")
    assert pose(page) == pytest.approx([2100, 600, 0])
