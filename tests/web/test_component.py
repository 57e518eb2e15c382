"""The viewer and the panel as an app uses them: given raw buffers, at any time."""

import base64
import io
import json

import pytest
from pages import colours, middle, press, readout, settled, swipe
from PIL import Image
from playwright.sync_api import expect
from support import flat_world

import terravane
from terravane import Area, Block, Box
from terravane.answers.answer import Answer, Row, Section
from terravane.answers.cells import Chance, Position
from terravane.layers.layer import Days, Layer, Pin, Shade
from terravane.layers.spoilers import Spoils
from terravane.notices import Remedy, note, warning
from terravane.web.exhibit import Exhibit
from terravane.web.sources import import_map, styles

HOST = f"""<!doctype html><meta name="viewport" content="width=device-width">
<style>{styles("web")}</style><script type="importmap">{json.dumps(import_map("web"))}</script>
<div id="a" style="height: 400px"></div><div id="b" style="height: 200px"></div><div id="c"></div>
<script type="module">
  import {{ Viewer }} from "web/viewer.js";
  import {{ Panel }} from "web/panel.js";
  const bytesOf = (text) => Uint8Array.from(atob(text), (letter) => letter.charCodeAt(0)).buffer;
  const parcel = ([json, buffers]) => ({{ data: JSON.parse(json), buffers: buffers.map(bytesOf) }});
  Object.assign(window, {{ Viewer, Panel, parcel, viewer: new Viewer(a), heard: [] }});
</script>"""
STONE, MUD = flat_world(), flat_world(500, 320, block=Block.MUD)
RED = (255, 0, 0)


def give(page, method, parcel, to="viewer"):
    sent = json.dumps(parcel.data), [base64.b64encode(each).decode() for each in parcel.buffers()]
    page.evaluate(f"(sent) => {to}.{method}(parcel(sent))", list(sent))


def look_at(page, x, y, zoom=10):
    page.evaluate(f"viewer.pose = {{x: {x + 0.5}, y: {y + 0.5}, zoom: {zoom}}}")
    settled(page)


@pytest.fixture
def host(open_html):
    def open_host(**how):
        page = open_html(HOST, **how)
        give(page, "setWorld", Exhibit(STONE).world())
        look_at(page, 200, 110)
        return page

    return open_host


def test_another_world_leaves_nothing_of_the_last(host):
    page = host()
    shade = Shade(Area.of_box(Box(0, 0, 400, 300)), RED, 1, legend="All red")
    give(page, "setLayer", Exhibit(STONE).layer(Layer("", STONE, [shade])))
    page.get_by_role("combobox").fill("stone")
    expect(page.get_by_role("option")).to_have_count(1)
    press(page, "Underground", "switch")
    assert colours(page) == [RED]

    give(page, "setWorld", Exhibit(MUD).world())
    look_at(page, 200, 110)
    assert readout(page) == {"Block": "Mud Block"}
    assert colours(page) == [terravane.draw_map(MUD).getpixel((200, 110))]
    expect(page.locator(".legend li")).to_have_count(0)
    assert page.evaluate("viewer.choices.underground") is False
    page.get_by_role("combobox").fill("stone")
    expect(page.get_by_role("option")).to_have_count(0)


def test_two_viewers_share_nothing(host):
    page = host()
    page.evaluate("window.second = new Viewer(b); 0")
    give(page, "setWorld", Exhibit(MUD).world(), to="second")
    page.evaluate("second.pose = {x: 30, y: 110, zoom: 10}")
    assert colours(page) != colours(page, canvas=1)
    assert page.evaluate("[viewer.pose.x, second.pose.x]") == [200.5, 30]
    page.evaluate("second.dispose()")
    expect(page.locator("canvas")).to_have_count(1)


def test_a_plan_has_two_sides(host):
    page, after = host(), terravane.set_tiles(STONE, Box(190, 105, 210, 115), block="mud")
    give(page, "setLayer", Exhibit(STONE).layer(Layer("", after, before=STONE)))
    assert readout(page) == {"Block": "Mud Block"}
    press(page, "Before")
    assert readout(page) == {"Block": "Stone Block"}


def test_a_single_shaded_tile_shows_from_afar(host):
    page, wide = host(), flat_world(4200, 300, world_surface=200.0)
    tile = Area.of_box(Box.around(2103, 151))
    lone = Area(tile.box.grown(9), tile.mask_over(tile.box.grown(9)))
    give(page, "setWorld", Exhibit(wide).world())
    give(page, "setLayer", Exhibit(wide).layer(Layer("", wide, [Shade(lone, RED, 1)])))
    look_at(page, 2102, 150, zoom=0.34)
    assert any(red - green > 80 for red, green, _ in colours(page, -2, 5))


def test_an_area_is_dragged_tapped_or_keyed(host):
    page = host()
    x, y = middle(page)
    ask = "void viewer.pickArea().then((box) => heard.push(box))"
    page.evaluate(ask)
    page.mouse.move(x + 50, y - 20)
    page.mouse.down()
    page.mouse.move(x - 30, y + 10, steps=3)
    page.mouse.up()
    page.evaluate(ask)
    page.mouse.click(x, y)
    page.mouse.click(x + 100, y + 20)
    page.evaluate(ask)
    for key in ("Enter", "ArrowLeft", "ArrowLeft", "ArrowUp", "Enter"):
        page.keyboard.press(key)
    page.evaluate(ask)
    page.keyboard.press("Escape")
    boxes = [[197, 108, 206, 112], [200, 110, 211, 113], [198, 109, 201, 111], None]
    assert page.evaluate("heard") == boxes
    assert page.evaluate("viewer.pose.x") == 200.5


def test_a_finger_picks_an_area_and_a_point(host):
    page = host(device="phone")
    page.evaluate("void viewer.pickPoint().then((point) => heard.push(point))")
    page.touchscreen.tap(*middle(page))
    page.wait_for_function("heard.length")
    page.evaluate("void viewer.pickArea().then((box) => heard.push(box))")
    swipe(page, [-50], [0], [50])
    assert page.evaluate("heard") == [{"x": 200, "y": 110}, [195, 110, 206, 111]]


def test_a_handle_keeps_to_its_range(host):
    page = host()
    page.evaluate(
        """viewer.addEventListener("handle", ({detail}) => heard.push(detail));
        viewer.setHandles([{id: "l", name: "Start", x: 200, y: 110, least: 190, most: 205,
                            colour: 255}])"""
    )
    x, y = middle(page)
    page.mouse.move(x, y)
    page.mouse.down()
    for dx in (30, 200):
        page.mouse.move(x + dx, y + 40)
    page.mouse.up()
    for key in ("ArrowLeft", "Home"):
        page.get_by_role("slider", name="Start").press(key)
    moves = [(each["x"], each["done"]) for each in page.evaluate("heard")]
    assert moves == [(203, False), (205, False), (205, True), (204, True), (190, True)]


def test_the_view_is_exported_with_its_marks(host):
    page = host()
    marks = [Shade(Area.of_box(Box(0, 0, 400, 115)), RED, 1, legend="Red")]
    give(page, "setLayer", Exhibit(STONE).layer(Layer("red", STONE, marks)))
    png = page.evaluate(
        "viewer.exportPng('word '.repeat(90)).then(async (b) => [...new Uint8Array("
        "await b.arrayBuffer())])"
    )
    with Image.open(io.BytesIO(bytes(png))) as picture:
        assert picture.width == 1280
        assert picture.height > page.locator("canvas").bounding_box()["height"] + 100
        assert picture.convert("RGB").getpixel((640, 200)) == RED


def test_a_pins_label_waits_for_its_day(host):
    page = host()
    days = Days(STONE.tiles.grid.astype("i2"), 9)
    pin = Pin(200, 110, "town", "Home", "day 5", day=5)
    give(page, "setLayer", Exhibit(STONE).layer(Layer("", STONE, [days, pin])))
    for day, label in ((4, ""), (5, "day 5")):
        page.get_by_role("slider", name="Day").fill(str(day))
        assert settled(page).evaluate("viewer.labels[0].label") == label


def test_the_panel_lays_out_any_answer(host):
    page = host()
    rows = [
        Row([f"<b>{y}</b>", Position(STONE.layout, 50, y), Chance(0.25)], [f"under {y}"], box)
        for y in (100, 101, 102, 250)
        for box in [Box.around(50, y)]
    ]
    answer = Answer(
        headline="Yes.",
        sections=[Section("T", rows=rows, numbered=True, most_shown=2, spoils=Spoils.UNDERGROUND)],
        own_notices=[warning("Careful.", Remedy("go on", again=True)), note("", Remedy("stop"))],
    )
    show = "([answer, host]) => new Panel(c, viewer, eval(host)).setAnswer(JSON.parse(answer))"
    packed = json.dumps(Exhibit(STONE).answer(answer))
    page.evaluate(show, [packed, "({})"])
    expect(page.locator(".notice")).to_have_text(["Careful."])

    page.evaluate(show, [packed, "({onRemedy: (remedy) => heard.push(remedy.options)})"])
    press(page, "Go on")
    assert page.evaluate("heard") == [{"again": True}]
    for shown, more in ((2, "Show 1 more"), (3, "Show the underground")):
        expect(page.locator("#c tbody")).to_have_count(shown)
        press(page, more)
    expect(page.locator("#c tbody").last).to_contain_text("4.<b>250</b>")
    page.click("text=under 250")
    assert settled(page).evaluate("[viewer.pose.x, viewer.pose.y]") == [50.5, 250.5]
