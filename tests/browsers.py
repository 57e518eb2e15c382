"""Chromium through Playwright, and one tab of Firefox."""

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


class _FirefoxTab:
    def __init__(self, driver):
        self._driver = driver

    def goto(self, address):
        self._ask(open=address)

    def evaluate(self, expression):
        return self._ask(evaluate=expression)

    def _ask(self, **request):
        print(json.dumps(request), file=self._driver.stdin, flush=True)
        answer = json.loads(self._driver.stdout.readline())
        assert "error" not in answer, answer["error"]
        return answer["value"]


@contextmanager
def launched_chromium():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=["--disable-gpu"])


@contextmanager
def firefox_tab():
    """Needs `npm install`."""
    command = ["node", Path(__file__).with_name("firefox.mjs"), FIREFOX]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen(command, encoding="utf-8", **pipes) as driver:
        yield _FirefoxTab(driver)
