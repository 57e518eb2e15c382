"""Putting the scripts, the engine and the content policy into a page."""

import base64
import hashlib
import html
import json
import re

from app_build.cache import ROOT
from app_build.engine import Engine

_CHARSET = '<meta charset="utf-8">'
_RUNNABLE = re.compile(r'<script(?: type="(?:module|importmap)")?(?: async)?>(.*?)</script>', re.S)


def script_tags(main: str) -> str:
    """Runs the JavaScript `main`, which imports `PACKAGE/scripts/NAME.js` as `PACKAGE/NAME.js`."""
    modules = {}
    for path in sorted((ROOT / "src" / "terravane").glob("*/scripts/*.js")):
        name = f"{path.parent.parent.name}/{path.name}"
        source = f"{path.read_text('utf-8')}//# sourceURL={name}"
        modules[name] = f"data:text/javascript;base64,{_base64(source.encode())}"
    # Without `async`, a module waits until the engine's megabytes below it have been parsed.
    return (
        f'<script type="importmap">{json.dumps({"imports": modules})}</script>\n'
        f'<script type="module" async>{main}</script>'
    )


def with_engine(page: str, engine: Engine) -> str:
    """A whole page, with the policy at its start and the engine at its end."""
    start, charset, rest = page.partition(_CHARSET)
    body, body_end, end = rest.rpartition("</body>")
    if not (charset and body_end):
        raise ValueError(f"The page needs {_CHARSET} and </body>.")
    policy = f'\n<meta http-equiv="Content-Security-Policy" content="{_policy(page)}">'
    parts = "".join(
        f'<script type="application/gzip" data-engine="{name}">{_base64(part)}</script>\n'
        for name, part in engine.parts.items()
    )
    notices = f'<pre id="licences" hidden>{html.escape(engine.notices)}</pre>\n'
    return "".join([start, charset, policy, body, parts, notices, body_end, end])


def _policy(page: str) -> str:
    """Nothing may come from or go to any host. The worker inherits this."""
    hashes = " ".join(
        f"'sha256-{_base64(hashlib.sha256(script.encode()).digest())}'"
        for script in _RUNNABLE.findall(page)
    )
    return (
        f"default-src 'none'; script-src {hashes} 'wasm-unsafe-eval' data: blob:; "
        "worker-src data: blob:; style-src 'unsafe-inline'; img-src data: blob:; "
        "base-uri 'none'; form-action 'none'"
    )


def _base64(contents: bytes) -> str:
    return base64.b64encode(contents).decode()
