"""Reading a report's file, and driving a page that holds a viewer."""

import base64
import json
import re
import zlib

import numpy as np

from terravane.report.planes import BLOCK

PORTRAIT, ON_ITS_SIDE = {"width": 375, "height": 720}, {"width": 780, "height": 360}
DEVICES = {
    "desktop": {"viewport": {"width": 1280, "height": 720}},
    "tall": {"viewport": {"width": 1440, "height": 900}},
    "phone": {"viewport": PORTRAIT, "has_touch": True, "is_mobile": True},
    "phone on its side": {"viewport": ON_ITS_SIDE, "has_touch": True, "is_mobile": True},
}
DAYS = 10


class Frozen:
    """What a report's HTML holds."""

    def __init__(self, html):
        self.data = json.loads(re.search(r'id="report">(.*?)</script>', html)[1])
        self.planes = re.findall(r'<script type="text/plain">(.*?)</script>', html)
        self.world = self.data["world"]["data"]
        self.tabs = {tab["id"]: tab["views"] for tab in self.data["tabs"]}

    def answer(self, tab, number=0):
        return self.tabs[tab][number]["answer"]

    def layer(self, tab, number=0):
        return self.tabs[tab][number]["layer"]

    def plane(self, parcel, plane):
        frozen = parcel["buffers"][plane["buffer"]]
        strips = [
            inflate_strip(self.planes[n], frozen["bytes"], count) for n, count in frozen["strips"]
        ]
        left, top, right, bottom = plane["box"]
        return np.concatenate(strips).reshape(right - left, bottom - top)


def inflate_strip(text, size, length):
    packed = np.frombuffer(zlib.decompress(base64.b64decode(text)), np.uint8)
    values, (blocks, rest) = np.zeros(length, np.uint32), divmod(length, BLOCK)
    for byte in range(size):
        kept = np.append(packed[:blocks].view(np.bool_).repeat(BLOCK), np.ones(rest, np.bool_))
        lane, packed = np.split(packed[blocks:], [kept.sum()])
        values[kept] |= lane.astype(np.uint32) << 8 * byte
    assert not len(packed)
    return values


def settled(page):
    page.wait_for_selector("html:has(canvas):not(:has([aria-busy=true]))")
    return page


def at(x, y, zoom=16):
    """The address of a close look at a tile."""
    return f"x={x + 0.5}&y={y + 0.5}&zoom={zoom}"


def pose(page):
    return settled(page).evaluate("[viewer.pose.x, viewer.pose.y, viewer.pose.zoom]")


def labels(page):
    """What the map says of each place that it names."""
    return {each["name"]: each["label"] for each in settled(page).evaluate("viewer.labels")}


def middle(page):
    box = page.locator("canvas").first.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def readout(page):
    """What the page says about the tile in the middle."""
    settled(page).mouse.move(*middle(page))
    terms, values = (page.locator(f".tooltip {tag}").all_inner_texts() for tag in ("dt", "dd"))
    return dict(zip(terms, values, strict=True))


def colours(page, dx=0, count=1, canvas=0):
    """A row of pixels from the middle of the map."""
    pixels = settled(page).evaluate(
        """([dx, count, number]) => {
          const canvas = document.querySelectorAll("canvas")[number];
          const copy = new OffscreenCanvas(count, 1).getContext("2d");
          copy.drawImage(canvas, -(canvas.width >> 1) - dx, -(canvas.height >> 1));
          return [...copy.getImageData(0, 0, count, 1).data];
        }""",
        [dx, count, canvas],
    )
    return [tuple(pixels[n : n + 3]) for n in range(0, len(pixels), 4)]


def looks_like(page, colour):
    return max(abs(seen - meant) for seen, meant in zip(colours(page)[0], colour, strict=True)) < 75


def press(page, name, role="button"):
    page.get_by_role(role, name=name, exact=True).first.click()
    settled(page)


def search(page, text):
    page.get_by_role("combobox").fill(text)
    page.keyboard.press("Enter")
    settled(page)


def swipe(page, *moments):
    """Each moment gives how far right of the map's middle each finger is."""
    (x, y), session = middle(page), page.context.new_cdp_session(page)
    kinds = ["touchStart", *["touchMove"] * (len(moments) - 1), "touchEnd"]
    for kind, offsets in zip(kinds, [*moments, []], strict=True):
        points = [{"x": x + dx, "y": y, "id": n} for n, dx in enumerate(offsets)]
        session.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
