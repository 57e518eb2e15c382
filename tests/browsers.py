"""One tab of Chromium or of Firefox, with the same two methods."""

import json
import shutil
import subprocess
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import sync_playwright


def _first_on_path(*programs):
    return next(filter(None, map(shutil.which, programs)), None)


CHROMIUM = _first_on_path("chromium", "chromium-browser", "google-chrome")
FIREFOX = _first_on_path("firefox-esr", "firefox")


class _ChromiumTab:
    def __init__(self, page):
        self.open = page.goto
        self.evaluate = page.evaluate


class _FirefoxTab:
    def __init__(self, driver):
        self._driver = driver

    def open(self, address):
        self._ask(open=address)

    def evaluate(self, expression):
        return self._ask(evaluate=expression)

    def _ask(self, **request):
        print(json.dumps(request), file=self._driver.stdin, flush=True)
        answer = json.loads(self._driver.stdout.readline())
        assert "error" not in answer, answer["error"]
        return answer["value"]


@contextmanager
def chromium_tab():
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM, args=["--disable-gpu"])
        yield _ChromiumTab(browser.new_page())


@contextmanager
def firefox_tab():
    """Needs `npm install`."""
    command = ["node", Path(__file__).with_name("firefox.mjs"), FIREFOX]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen(command, encoding="utf-8", **pipes) as driver:
        yield _FirefoxTab(driver)
