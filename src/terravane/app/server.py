"""The app, served to this computer's own browser. `scripts/remote.js` is the other end.

A request's body is a line of JSON with the sizes of its buffers, a line with the request, and the
buffers. An answer is lines of progress, a line with the outcome, and the buffers.
"""

import json
import secrets
from collections.abc import Sequence
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Lock
from typing import Any

from terravane.app.hosting import Cancelled, outcome_of
from terravane.app.local import LocalWorkspace
from terravane.app.page import content_policy, interface
from terravane.errors import InputError
from terravane.saves.paths import explained
from terravane.wld.container import LARGEST_FILE

_LOOPBACK = "127.0.0.1"
_LARGEST_BODY = 2 * LARGEST_FILE + (1 << 20)  # A world and its .twld.


class AppServer(ThreadingHTTPServer):
    """Each tab has a workspace of its own. `world` is opened at once, or "demo"."""

    # On Windows, reusing an address would let another program share the port.
    allow_reuse_address = False

    def __init__(self, port: int = 0, world: Path | str | None = None) -> None:
        try:
            super().__init__((_LOOPBACK, port), _Handler)
        except OSError as error:
            raise InputError(f"Port {port} cannot be used: {explained(error)}") from error
        self.host = f"{_LOOPBACK}:{self.server_port}"
        self.token = secrets.token_urlsafe(24)
        self.given: Sequence[Path] = [world] if isinstance(world, Path) else []
        first = {"do": "open_path", "path": str(world)} if self.given else {"do": "open_demo"}
        self.page = interface("local", first if world else None)
        self.workspaces: dict[str, LocalWorkspace] = {}
        self.one_at_a_time = Lock()

    @property
    def address(self) -> str:
        return f"http://{self.host}/{self.token}/"


class _Handler(BaseHTTPRequestHandler):
    server: AppServer

    def do_GET(self) -> None:
        if self._admitted() == "":
            policy = content_policy(self.server.page, "connect-src 'self'; frame-ancestors 'none'")
            self._begin("text/html; charset=utf-8", {"Content-Security-Policy": policy})
            self.wfile.write(self.server.page.encode())
        else:
            self._refuse()

    def do_POST(self) -> None:
        action, _, tab = (self._admitted() or "").partition("/")
        length = self.headers.get("Content-Length", "")
        if action not in ("call", "close") or "Origin" not in self.headers:
            self._refuse()
        elif not length.isdecimal() or int(length) > _LARGEST_BODY:
            self.send_error(HTTPStatus.REQUEST_ENTITY_TOO_LARGE)
        elif action == "close":
            self.server.workspaces.pop(tab, None)
            self._begin("text/plain")
        else:
            self._call(tab, self.rfile.read(int(length)))

    def log_message(self, format: str, *args: Any) -> None:
        """Silent: every address holds the token."""

    def _admitted(self) -> str | None:
        """The path after the token, if the request comes from our own page or the address bar."""
        server = self.server
        token, _, rest = self.path.removeprefix("/").partition("/")
        # Another site's name can be made to lead here, and its pages can send requests here.
        is_ours = self.headers.get_all("Host") == [server.host] and self.headers.get_all(
            "Origin"
        ) in (None, [f"http://{server.host}"])
        has_token = secrets.compare_digest(token.encode(), server.token.encode())
        return rest if is_ours and has_token else None

    def _refuse(self) -> None:
        self.send_error(HTTPStatus.FORBIDDEN, explain="Open the address that Terravane printed")

    def _call(self, tab: str, body: bytes) -> None:
        try:
            request, buffers = _unframed(body)
        except (ValueError, TypeError):
            self.send_error(HTTPStatus.BAD_REQUEST)
            return
        workspace = self.server.workspaces.setdefault(tab, LocalWorkspace(self.server.given))
        self._begin("application/octet-stream")

        def report(fraction: float, stage: str) -> None:
            if not self._send({"kind": "progress", "fraction": fraction, "stage": stage}):
                raise Cancelled  # The page has hung up.

        with self.server.one_at_a_time:
            outcome = outcome_of(lambda told: workspace.call(request, buffers, told), report)
        sizes = [len(buffer) for buffer in outcome.buffers]
        self._send({"kind": outcome.kind, "text": outcome.text, "sizes": sizes}, *outcome.buffers)

    def _begin(self, content_type: str, more: dict[str, str] | None = None) -> None:
        self.send_response(HTTPStatus.OK)
        headers = {
            "Content-Type": content_type,
            "Cache-Control": "no-store",
            "Referrer-Policy": "same-origin",
            "X-Content-Type-Options": "nosniff",
        }
        for name, value in (headers | (more or {})).items():
            self.send_header(name, value)
        self.end_headers()

    def _send(self, line: dict[str, Any], *buffers: Any) -> bool:
        """Says whether anyone is still listening."""
        try:
            for part in (f"{json.dumps(line)}\n".encode(), *buffers):
                self.wfile.write(part)
        except ConnectionError:
            return False
        return True


def _unframed(body: bytes) -> tuple[str, list[bytes]]:
    sizes, request, rest = body.split(b"\n", 2)
    buffers, start = [], 0
    for size in json.loads(sizes):
        buffers.append(rest[start : start + size])
        start += size
    if start != len(rest):
        raise ValueError("The buffers are not of the sizes given.")
    return request.decode(), buffers
