"""Putting the engine and the content policy into a page."""

import base64
import html

from app_build.engine import Engine
from terravane.app.page import content_policy

_CHARSET = '<meta charset="utf-8">'


def with_engine(page: str, engine: Engine) -> str:
    """A whole page, with the policy at its start and the engine at its end."""
    start, charset, rest = page.partition(_CHARSET)
    body, body_end, end = rest.rpartition("</body>")
    if not (charset and body_end):
        raise ValueError(f"The page needs {_CHARSET} and </body>.")
    rules = content_policy(page, "worker-src data: blob:")  # The worker inherits it.
    policy = f'\n<meta http-equiv="Content-Security-Policy" content="{rules}">'
    parts = "".join(
        f'<script type="application/gzip" data-engine="{name}">{_base64(part)}</script>\n'
        for name, part in engine.parts.items()
    )
    notices = f'<pre id="licences" hidden>{html.escape(engine.notices)}</pre>\n'
    return "".join([start, charset, policy, body, parts, notices, body_end, end])


def _base64(contents: bytes) -> str:
    return base64.b64encode(contents).decode()
