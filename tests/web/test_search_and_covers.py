"""Searching, chests, and what stays covered."""

from dataclasses import replace

import pytest
from pages import at, colours, labels, middle, pose, press, readout, search
from playwright.sync_api import expect
from support import flat_world

import terravane
from terravane import Block, Box
from terravane.world.records import Chest, ModItem, Mods, Sign

HOSTILE = "</script></title><img src=//x.invalid onerror=hacked=1><script>hacked=1</script>$name"


def test_spoilers_stay_covered_until_asked_for(visit, demo):
    x, y = terravane.find_aether(demo).center
    page = visit(at(x, y + 3) + "&view=aether")
    covered = colours(page)
    for switch in ("Underground", "Aether"):
        assert readout(page) == {"Tile": "Covered"}
        assert colours(page) == covered
        page.get_by_role("combobox").fill("shimmer")
        expect(page.get_by_role("option")).to_have_count(0)
        expect(page.locator("#answer")).not_to_contain_text("East")
        expect(page.locator(".legend li")).to_have_count(0)
        press(page, switch, "switch")
    assert readout(page)["Liquid"] == "Shimmer"
    expect(page.locator(".headline")).to_contain_text(demo.layout.compass(x))


def test_the_address_cannot_reveal_what_was_left_out(visit):
    html = terravane.report_page(flat_world(), days=0, spoilers=False)
    page = visit(at(200, 200) + "&underground=shown&aether=shown", html=html)
    assert readout(page)["Tile"] == "Left out"
    expect(page.get_by_role("switch", name="Underground")).to_have_count(0)


def test_the_last_pockets_are_listed_and_counted_wherever_they_hide(visit, demo):
    x, y = terravane.find_aether(demo).center
    world = terravane.purify(demo)
    for spot in ((900, 300), (930, 300), (900, 800), (x - 150, y)):
        world = terravane.set_tiles(world, Box.around(*spot), block="ebonstone")
    page = visit("view=infection", html=terravane.report_page(world, days=0))
    expect(page.locator(".headline")).to_contain_text("4 places")
    assert len([name for name in labels(page) if "Corruption" in name]) == 2
    for listed, rest, reveal in (
        (2, "2 are covered", "Show the underground"),
        (3, "1 is under the Aether's cover", "Show the Aether"),
    ):
        expect(page.locator(".place")).to_have_count(listed)
        expect(page.locator(".held-back")).to_contain_text(rest)
        press(page, reveal)
    expect(page.locator(".place")).to_have_count(4)
    search(page, "infected")
    expect(page.locator(".stepper")).to_contain_text("1 of 4")


def test_search_steps_through_blocks(visit):
    page = visit("underground=shown")
    search(page, "shadow  ORBS")
    for count in ("1 of 5", "2 of 5"):
        expect(page.locator(".stepper")).to_contain_text(count)
        assert readout(page)["Block"] == Block.name(Block.SHADOW_ORBS)
        press(page, "Next hit")
    for _ in range(3):
        press(page, "Previous hit")
    expect(page.locator(".stepper")).to_contain_text("5 of 5")
    press(page, "Underground", "switch")
    expect(page.locator(".stepper")).to_be_hidden()


def test_search_finds_an_npc_and_a_plural(visit, demo):
    page = visit("underground=shown")
    search(page, "dryad")
    home = next(npc for npc in demo.npcs if npc.kind == "Dryad")
    assert pose(page)[:2] == pytest.approx([home.home_x, home.home_y], abs=2)
    search(page, "mirrors")
    expect(page.locator(".card .match")).to_contain_text("Mirror")


def test_a_reveal_keeps_the_search_on_its_chest(visit):
    page = visit()
    search(page, "recall")
    press(page, "Previous hit")
    expect(page.locator(".stepper")).to_contain_text("3 of 3")
    place, before = page.locator(".card p").first.inner_text(), pose(page)
    press(page, "Underground", "switch")
    expect(page.locator(".stepper")).to_contain_text(f"of 10{place}")
    expect(page.locator(".card")).to_contain_text(place)
    assert pose(page) == before


@pytest.mark.parametrize(
    ("items", "readable", "says"),
    [
        ((ModItem(2, 0, 0, "Calamity", "RustyMedallion"),), True, "Rusty Medallion"),
        ((), True, "Empty"),
        ((), False, "A mod's items are not shown."),
    ],
)
def test_a_mods_items(visit, items, readable, says):
    mods = Mods(("Calamity",), readable, b"")
    world = replace(flat_world(), chests=(Chest(50, 98, "", items),), mods=mods)
    page = visit(at(50, 98), html=terravane.report_page(world, days=0))
    page.mouse.click(*middle(page))
    expect(page.locator(".card")).to_contain_text(says)
    assert ("Empty" in page.locator(".card").inner_text()) == (says == "Empty")


def test_other_peoples_text_stays_text(visit, demo):
    npc = replace(demo.npcs[0], name=f"{HOSTILE}\udc80<!--", home_x=9, home_y=99)
    world = replace(
        flat_world(name=HOSTILE),
        chests=(Chest(90, 98, HOSTILE),),
        signs=(Sign(50, 98, f"{HOSTILE}!"),),
        npcs=(npc,),
    )
    page = visit(at(50, 98) + "&view=infection", html=terravane.report_page(world, days=0))
    expect(page.locator("h1")).to_have_text(HOSTILE)
    expect(page.locator(".headline")).to_contain_text(HOSTILE)
    assert page.title().startswith(HOSTILE)
    page.mouse.click(*middle(page))
    expect(page.locator(".card .words")).to_have_text(f"{HOSTILE}!")
    page.get_by_role("combobox").fill("hacked")
    expect(page.get_by_role("option")).to_contain_text([HOSTILE] * 3)
    page.keyboard.press("Enter")
    expect(page.locator(".card strong")).to_have_text(HOSTILE)
    assert page.evaluate("[window.hacked, document.images.length]") == [None, 0]
