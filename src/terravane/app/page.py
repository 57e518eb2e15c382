"""The interface as one page, for either host."""

import base64
import hashlib
import re
from importlib.resources import files
from string import Template
from typing import Any, Literal

from terravane.app.seed_search import SEARCH_CONTROLS
from terravane.app.tasks import SEED_CONTROLS
from terravane.saves.usual import SYSTEMS
from terravane.web.sources import as_script, import_map, styles
from terravane.wld.container import LARGEST_FILE

_RUNNABLE = re.compile(r'<script(?: type="(?:module|importmap)")?(?: async)?>(.*?)</script>', re.S)


def interface(host: Literal["file", "local"], first_request: dict[str, Any] | None = None) -> str:
    """It holds all that the first screen shows, which therefore waits for no engine."""
    setup = {
        "host": host,
        "firstRequest": first_request,
        "largestFile": LARGEST_FILE,
        "seedControls": [control.to_json() for control in SEED_CONTROLS],
        "searchControls": [control.to_json() for control in SEARCH_CONTROLS],
        "systems": [
            system._asdict() | {"folders": [folder._asdict() for folder in system.folders]}
            for system in SYSTEMS
        ],
    }
    template = files("terravane.app").joinpath("page.html").read_text("utf-8")
    return Template(template).substitute(
        styles=styles("web", "app"),
        setup=as_script(setup),
        scripts=script_tags('import "app/main.js";'),
    )


def script_tags(main: str) -> str:
    """Runs the JavaScript `main`, which can import the app's and the viewer's modules."""
    # Without `async`, a module waits until the engine's megabytes below it have been parsed.
    return (
        f'<script type="importmap">{as_script(import_map("web", "app"))}</script>\n'
        f'<script type="module" async>{main}</script>'
    )


def content_policy(page: str, more: str) -> str:
    """Only the page's own scripts run, and nothing comes from or goes to a host but by `more`."""
    digests = (hashlib.sha256(script.encode()).digest() for script in _RUNNABLE.findall(page))
    hashes = " ".join(f"'sha256-{base64.b64encode(digest).decode()}'" for digest in digests)
    return (
        f"default-src 'none'; script-src {hashes} 'wasm-unsafe-eval' data: blob:; "
        "style-src 'unsafe-inline'; img-src data: blob:; base-uri 'none'; form-action 'none'; "
        + more
    )
