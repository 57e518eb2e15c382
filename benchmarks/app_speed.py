"""Times the built app in Chromium beside the peer, and rewrites the table of docs/app.md."""

import argparse
import os
import platform
import shutil
from pathlib import Path

from markdown import DOCS, fill, table
from playwright.sync_api import Browser, Page, sync_playwright
from timing import peer
from workloads import WORLDS

_RUNS = 3
_EDITS = 10
_MOST_BYTES, _MOST_MEBIBYTES = 16e6, 1024

_MARK = """async (name) => {
  while (!performance.getEntriesByName(name).length) await new Promise((go) => setTimeout(go, 50));
  return performance.getEntriesByName(name)[0].startTime / 1000;
}"""
_ON_CHOOSING = "addEventListener('change', () => performance.mark('chosen'), { capture: true })"
_IDLE = """async () => {
  do await new Promise((go) => setTimeout(go, 200)); while (document.body.ariaBusy === "true");
}"""
# Frames a second, while each frame pans and zooms the map; or, for the limit, while none does.
_FRAMES = """async (moves) => {
  const { viewer } = (await import("app/main.js")).desk;
  viewer.choose({ underground: true });
  await viewer.drawn();
  const start = await new Promise(requestAnimationFrame);
  let now = start;
  for (let frame = 0; frame < 180; frame++) {
    const zoom = 0.2 * 16 ** Math.sin((Math.PI * frame) / 180);
    if (moves) viewer.pose = { x: 3000 + 8 * frame, y: 600 + frame, zoom };
    now = await new Promise(requestAnimationFrame);
  }
  return 180_000 / (now - start);
}"""


def open_world(browser: Browser, app: Path, world: Path) -> tuple[Page, list[float]]:
    """The seconds to the first screen and the engine; from choosing to the map; to the answer."""
    page = browser.new_page(viewport={"width": 1440, "height": 900})
    page.add_init_script(_ON_CHOOSING)
    page.goto(app.as_uri())
    first, ready = (page.evaluate(_MARK, name) for name in ("first-screen", "engine-ready"))
    page.wait_for_timeout(1500)  # A player looks for the file.
    page.set_input_files("#files", world)
    chosen, drawn, told = (page.evaluate(_MARK, n) for n in ("chosen", "map-drawn", "answer-drawn"))
    return page, [first, ready, drawn - chosen, told - drawn]


def best_times(browser: Browser, app: Path, world: Path) -> list[float]:
    runs = []
    for _ in range(_RUNS):
        page, times = open_world(browser, app, world)
        page.close()
        runs.append(times)
    return [min(each) for each in zip(*runs, strict=True)]


def edit_ten_times(page: Page) -> None:
    def press(selector: str, words: str = "") -> None:
        page.locator(selector, has_text=words).first.click()
        page.evaluate(_IDLE)

    for number in range(_EDITS // 2):
        press("#groups button", "Hardmode")
        press("#tasks button", "Choose a V")
        if number:
            press("#answer button", "Place another")
        press("#apply")
        press("#groups button", "Cleanse")
        press("#tasks button", "Purify")
        press("#apply")


def peak_mebibytes(browser: Browser) -> float:
    """Of the process that holds the page and its worker, as Linux has recorded it."""
    processes = browser.new_browser_cdp_session().send("SystemInfo.getProcessInfo")["processInfo"]
    statuses = (Path(f"/proc/{p['id']}/status") for p in processes if p["type"] == "renderer")
    return max(int(each.read_text().split("VmHWM:")[1].split()[0]) for each in statuses) / 1024


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("app", type=Path, help="terravane.html")
    parser.add_argument("folder", type=Path, help="of the real worlds")
    given = parser.parse_args()
    app = given.app.resolve()
    small, large = (given.folder.resolve() / WORLDS[size] for size in ("small", "large"))
    load = peer("load", large, 3)[0].seconds
    with sync_playwright() as playwright:
        chromium = shutil.which("chromium") or shutil.which("google-chrome")
        browser = playwright.chromium.launch(executable_path=chromium, args=["--disable-gpu"])
        first, ready, map_large, answer = best_times(browser, app, large)
        map_small = best_times(browser, app, small)[2]
        page, _ = open_world(browser, app, large)
        limit, frames = page.evaluate(_FRAMES, False), page.evaluate(_FRAMES, True)
        edit_ten_times(page)
        peak, version = peak_mebibytes(browser), browser.version

    timed = [
        ("First screen", first, 0.5),
        ("Engine ready", ready, 3),
        ("Chosen file to whole map, large", map_large, 0.8),
        ("The same, small", map_small, 0.4),
        ("Then the forecast on screen, large", answer, 0.8),
    ]
    size = app.stat().st_size
    rows = [
        *((n, f"{s:.2f} s, {s / load:.2f}x", f"{most}x", s <= most * load) for n, s, most in timed),
        ("Dragging and zooming", f"{frames:.0f} frames/s", f"{limit:.0f}", frames > limit - 1),
        ("The file", f"{size / 1e6:.1f} MB", "16 MB", size <= _MOST_BYTES),
        ("Peak memory, large, ten edits", f"{peak:,.0f} MiB", "1 GiB", peak < _MOST_MEBIBYTES),
    ]
    figures = table(
        ["", "Measured", "Target", "Met"], [(*row, "yes" if met else "no") for *row, met in rows]
    )
    text = (
        f"{figures}\n\nBest of {_RUNS}, in Chromium {version} without a GPU, on {os.cpu_count()} "
        f"{platform.machine()} cores. 1x is [the peer](performance.md)'s bare load\nof the large "
        f"world in the same run: {load:.2f} s. The load average was {os.getloadavg()[0]:.1f}."
    )
    print(text)
    fill(DOCS / "app.md", "app", text)


if __name__ == "__main__":
    main()
