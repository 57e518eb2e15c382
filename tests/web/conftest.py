"""One Chromium for all these tests. Each also fails on a console message or a request."""

from itertools import count

import pytest
from pages import DAYS, DEVICES, settled

import terravane


@pytest.fixture(scope="session")
def devices(chromium):
    return {name: chromium.new_context(**each, offline=True) for name, each in DEVICES.items()}


@pytest.fixture(scope="session")
def demo():
    return terravane.demo_world()


@pytest.fixture(scope="session")
def report(demo):
    return terravane.report_page(demo, days=DAYS, protect="towns", random_seed=1)


@pytest.fixture
def open_html(devices, tmp_path):
    pages, complaints, numbers = [], [], count()

    def open_page(html, address="", device="desktop", motion="reduce"):
        path = tmp_path / f"page{next(numbers)}.html"
        path.write_text(html, "utf-8")
        page = devices[device].new_page()
        pages.append(page)
        page.emulate_media(reduced_motion=motion)
        page.on("console", lambda message: complaints.append(message.text))
        page.on("pageerror", complaints.append)
        own = ("data:", path.as_uri())
        page.on("request", lambda sent: sent.url.startswith(own) or complaints.append(sent.url))
        page.goto(f"{path.as_uri()}#{address}")
        return page

    yield open_page
    for page in pages:
        page.close()
    assert not complaints


@pytest.fixture
def visit(open_html, report):
    """Opens a report, by default the demo's. Its viewer is then `viewer`."""

    def open_report(address="", *, html=report, **how):
        page = open_html(html, address, **how)
        page.evaluate("import('report/main.js').then(({viewer}) => { window.viewer = viewer })")
        return settled(page)

    return open_report
