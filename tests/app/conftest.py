"""The app's two hosts. Each test also fails on an error in the page, or a request to elsewhere."""

import os
from contextlib import ExitStack
from pathlib import Path
from threading import Thread

import pytest
from players import Player
from support import ROOT

import terravane
from terravane.app.server import AppServer
from terravane.saves.folders import save_folder


@pytest.fixture(scope="session")
def demo_file():
    return terravane.encode(terravane.demo_world())


@pytest.fixture
def home_world(demo_file):
    """The demo, as the one world in the game's folder."""
    path = save_folder() / "Worlds" / "Home.wld"
    path.parent.mkdir(parents=True)
    path.write_bytes(demo_file)
    return path


@pytest.fixture(scope="session")
def built_file():
    path = ROOT / "terravane.html"
    if not path.exists():
        pytest.skip("needs: python tools/build_app.py terravane.html")
    package = Path(terravane.__file__).parent
    sources = [p for p in package.rglob("*") if p.suffix in (".py", ".js", ".css", ".html")]
    is_stale = path.stat().st_mtime < max(source.stat().st_mtime for source in sources)
    if is_stale and not os.environ.get("CI"):
        pytest.skip("terravane.html is older than the sources: build it again")
    return path


@pytest.fixture
def server():
    with AppServer() as running:
        Thread(target=running.serve_forever, args=[0.01], daemon=True).start()
        yield running
        running.shutdown()


@pytest.fixture
def visit(chromium):
    complaints = []
    with ExitStack() as stack:

        def open_app(address, **device):
            context = stack.enter_context(chromium.new_context(reduced_motion="reduce", **device))
            page = context.new_page()
            own = ("data:", "blob:", address)
            page.on("pageerror", complaints.append)
            page.on("request", lambda sent: sent.url.startswith(own) or complaints.append(sent.url))
            page.goto(address)
            return Player(page)

        yield open_app
    assert not complaints
