"""What each of the report's tabs shows."""

import re

import pytest
from pages import DAYS, at, colours, labels, looks_like, pose, press, readout
from playwright.sync_api import expect

import terravane
from terravane import Biome, Block, Box
from terravane.answers.quarantine import tell_quarantine
from terravane.layers.colours import AMBER, ARRIVAL_COLOURS, BIOME_COLOURS
from terravane.words import percent


def test_close_up_tiles_are_crisp_and_in_the_maps_colours(visit, demo):
    page = visit(at(2076, 288, 12) + "&colours=off")
    row = terravane.draw_map(demo, Box(2075, 288, 2078, 289))
    expected = [row.getpixel((n, 0)) for n in range(3)]
    assert len(set(expected)) == 3
    assert list(dict.fromkeys(colours(page, dx=-16, count=32))) == expected


@pytest.mark.parametrize(("x", "y"), [(1243, 301), (2583, 267)])
def test_the_cursor_reads_the_tile_and_its_chances(visit, demo, x, y):
    page = visit(at(x, y))
    said, layout = readout(page), demo.layout
    expect(page.locator(".tooltip strong")).to_have_text(f"{layout.compass(x)}, {layout.depth(y)}")
    assert said["Block"] == Block.name(demo.tiles.at(x, y).block).replace("Air", "None")
    chances = terravane.forecast(demo).chances(x, y)
    for name, chance in zip(("Hallow", "Corruption"), chances, strict=True):
        told = int(re.search(r"\d+", said[f"Chance of {name}"])[0])
        assert told == pytest.approx(100 * chance, abs=1.5)


def test_a_scenario_changes_the_map_the_labels_and_the_list_together(visit, demo):
    town = next(place for place in terravane.places(demo) if place.name == "Nurse's town")
    page, outlook = visit(at(town.x, town.y, 1)), terravane.forecast(demo)
    row = page.locator(".place", has_text=town.name)
    seen = set()
    for number, scenario in enumerate(outlook.scenarios, 1):
        page.locator("#views button").nth(number).click()
        risk = next(r for r in outlook.given(scenario).places if r.place == town)
        label, on_tile = labels(page)[town.name], readout(page)["Chance of Hallow"]
        either, hallow, _ = row.locator(".chance").all_inner_texts()
        assert label.startswith(either)
        assert hallow == percent(risk.hallow)
        at_its_middle, _ = outlook.chances(town.x, town.y, scenario)
        assert int(re.search(r"\d+", on_tile)[0]) == pytest.approx(100 * at_its_middle, abs=1.5)
        seen.add(label)
    assert len(seen) == 3


def test_no_tab_offers_a_v_that_the_chosen_scenario_rules_out(visit, demo):
    page, hallow = visit(""), terravane.plan_hardmode(demo, random_seed=1).stripes[0]
    for number, scenario in enumerate(terravane.forecast(demo).scenarios, 1):
        page.locator("#views button").nth(number).click()
        for name in ("Before/after", "Spread"):
            tab = page.get_by_role("tab", name=name)
            expect(tab).to_be_enabled(enabled=scenario.hallow.side is hallow.side)


def test_the_dryads_figures_are_a_chart_and_the_aether_has_its_zones(visit):
    page = visit("view=spread")
    expect(page.locator(".chart .name")).to_have_text(["Hallow", "Corruption"])
    points = page.locator(".chart polyline").first.get_attribute("points")
    assert len(points.split()) == DAYS + 1
    press(page, "Aether", "tab")
    press(page, "Where the game can put it")
    expect(page.locator("#answer")).not_to_contain_text("First try")
    page.locator(".lead button").click()
    expect(page.locator("#answer")).to_contain_text("First try")


def test_before_is_the_real_world(visit):
    page = visit(at(2585, 285, zoom=12) + "&view=sample")
    assert readout(page)["Block"] == Block.name(Block.EBONSAND)
    assert labels(page)["Nurse's town"] == "Corruption"
    press(page, "Before")
    assert readout(page)["Block"] == Block.name(Block.SAND)
    assert labels(page)["Nurse's town"] == ""
    expect(page.locator(".sides")).to_contain_text("as it is now")


def test_present_infection(visit, demo):
    xs, ys = demo.tiles.find(demo.tiles.palette["block"] == Block.EBONSTONE, Box(0, 0, 4200, 300))
    page = visit(at(xs[0], ys[0]))
    assert not looks_like(page, BIOME_COLOURS[Biome.CORRUPTION])
    press(page, "Infection", "tab")
    assert looks_like(page, BIOME_COLOURS[Biome.CORRUPTION])


def test_the_day_slider_moves_the_spread_and_the_dryad(visit, demo):
    spread = terravane.simulate_spread(demo, DAYS, hardmode=True, random_seed=1)
    x, y = (int(axis[0]) for axis in (spread.arrival[2600:, :300] == 4).nonzero())
    page = visit(at(2600 + x, y) + "&view=spread")
    assert readout(page)["Reached"] == "on day 4"
    for day in (3, 4):
        page.get_by_role("slider").fill(str(day))
        expect(page.locator(".timeline")).to_contain_text(f"{spread.dryad[day].hallow}% Hallow")
        assert looks_like(page, ARRIVAL_COLOURS[1]) == (day == 4)
    page.get_by_role("button", name="Play").click()
    expect(page.locator(".timeline strong")).to_have_text("Day 5")


def test_the_dig_plan_is_shown_and_has_every_step(visit, demo):
    plan = terravane.plan_quarantine(demo, "towns")
    page = visit()
    press(page, "Quarantine", "tab")
    assert pose(page)[2] > 0
    steps = [row for section in tell_quarantine(plan).sections for row in section.rows]
    assert len(steps) >= len(plan.legs) > 0
    expect(page.locator(".details tbody")).to_have_text(
        [
            f"{number}.{''.join(map(str, [*row.cells, *row.details]))}"
            for number, row in enumerate(steps, 1)
        ]
    )
    xs, ys = plan.changes.cells
    dug = (plan.world.tiles.at_each(xs, ys)["block"] == terravane.AIR) & (
        ys > demo.layout.surface + 1
    )
    x, y = xs[dug][dug.sum() // 2], ys[dug][dug.sum() // 2]
    page.evaluate(f"viewer.pose = {{x: {x + 0.5}, y: {y + 0.5}, zoom: 30}}")
    assert "Dig out" in readout(page)
    assert looks_like(page, AMBER)


def test_a_seeds_page_claims_no_tiles(visit):
    page = visit(
        at(2585, 290), html=terravane.report_page(terravane.sketch_world("1.1.1.1395236827"))
    )
    assert list(readout(page)) == [
        f"Chance of {n}" for n in ("jungle", "desert", "Hallow", "Corruption")
    ]
    expect(page.get_by_role("combobox")).to_be_hidden()
    expect(page.locator(".place", has_text="Dungeon")).to_contain_text("roughly")
    press(page, "Show the whole world")
    assert "Dungeon, roughly" in labels(page)
