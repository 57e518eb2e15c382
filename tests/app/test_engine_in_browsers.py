"""The built engine at a file: address, driven through the bridge as a page would."""

import json
import re
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from importlib.util import find_spec
from pathlib import Path

import pytest

from app_build import downloads
from app_build.engine import Engine, build_engine
from app_build.page import with_engine
from terravane.app.page import script_tags

pytestmark = pytest.mark.skipif(not find_spec("ziglang"), reason="needs the extra `app`")

MAIN = """
import { startEngine } from "app/bridge.js";
window.engine = startEngine();
window.python = async (...values) => (await engine.call(...values)).reply;
window.failure = (promise) => promise.then(() => null, (e) => ({ name: e.name, ...e }));
"""
FOR_A_MINUTE = "import time\nend = time.monotonic() + 60\nwhile time.monotonic() < end: "


def write_page(path, engine):
    page = f'<!doctype html><meta charset="utf-8"><body><h1>Test</h1>{script_tags(MAIN)}</body>'
    path.write_text(with_engine(page, engine), "utf-8")
    return path.as_uri()


@pytest.fixture(scope="module")
def engine():
    probe = Path(__file__).with_name("probe_engine.py").read_bytes()
    return build_engine({"terravane/app/engine.py": probe})


@pytest.fixture(scope="module")
def address(engine, tmp_path_factory):
    return write_page(tmp_path_factory.mktemp("app") / "probe.html", engine)


@pytest.fixture(scope="module")
def tab(chromium):
    with chromium.new_page() as page:
        yield page


def evaluate(tab, script, **constants):
    declared = "".join(f"const {name} = {json.dumps(value)};" for name, value in constants.items())
    return tab.evaluate(f"(async () => {{ {declared} {script} }})()")


def visit(tab, address):
    tab.goto("about:blank")
    tab.goto(address)
    evaluate(tab, "while (!window.engine) await new Promise(setTimeout);")


@pytest.fixture
def run(tab, address):
    """Runs JavaScript in the probe's page. Tests share the page, as a player's tasks do."""
    if tab.evaluate("location.href") != address:
        visit(tab, address)
    return lambda script, **constants: evaluate(tab, script, **constants)


def test_the_package_lacks_only_the_libraries_of_other_doors(run):
    code = """
import importlib, pathlib
root, reply = pathlib.Path(terravane.__file__).parent, []
for path in root.rglob("*"):
    if path.suffix in (".pyc", ".so") and not path.name.startswith("__"):
        name = ".".join(path.relative_to(root.parent).parts).rsplit(".", len(path.suffixes))[0]
        try:
            importlib.import_module(name)
        except ModuleNotFoundError as error:
            reply.append(error.name)
"""
    missing = set(run("return python(code);", code=code))
    assert missing == {"PIL"}


def test_buffers_are_transferred_in_and_come_back_in_row_order(run):
    code = """
import numpy as np
grid = np.frombuffer(buffers[0], np.uint16).reshape(2, 2)
reply, results = type(buffers[0]).__name__, [grid, grid.T, grid[:0], b"", bytearray(b"ab")]
"""
    script = """
        const sent = Uint16Array.of(1, 2, 3, 4).buffer;
        const { reply, buffers } = await engine.call(code, [sent]);
        return [sent.byteLength, reply, buffers.map((each) => [...new Uint16Array(each)])];"""
    assert run(script, code=code) == [0, "bytes", [[1, 2, 3, 4], [1, 3, 2, 4], [], [], [0x6261]]]


def test_calls_run_in_order_and_report_their_own_progress(run):
    script = """
        const seen = [];
        await Promise.all(["a", "b"].map((name) =>
          python(`progress(0, "one"); progress(0.5, "two")`, [], {
            onProgress: (...values) => seen.push([name, ...values].join()),
          }).then(() => seen.push(name))));
        return seen;"""
    assert run(script) == ["a,0,one", "a,0.5,two", "a", "b,0,one", "b,0.5,two", "b"]


@pytest.mark.parametrize(
    "work",
    [
        "progress(0, '')",
        "import numpy; numpy.frompyfunc(progress, 2, 1)([0, 1], '')",
        "\n  try: progress(0, '')\n  except Exception: pass",
    ],
    ids=["plain", "below compiled code", "inside except"],
)
def test_cancelling_stops_the_call_and_keeps_the_state(run, work):
    script = """
        await python("kept['world'] = 'safe'");
        const stop = new AbortController();
        const onProgress = () => setTimeout(() => stop.abort(), 100);
        const running = failure(python(code, [], { signal: stop.signal, onProgress }));
        const waiting = failure(python("kept.clear()", [], { signal: stop.signal }));
        const after = python("progress(0, ''); reply = kept['world']");
        return [(await running).name, (await waiting).name, await after, crossOriginIsolated];"""
    assert run(script, code=FOR_A_MINUTE + work) == ["AbortError", "AbortError", "safe", False]


def test_a_call_that_finishes_despite_the_signal_resolves(run):
    script = """
        const stop = new AbortController();
        const onProgress = () => setTimeout(() => stop.abort(), 100);
        const reply = await python(code, [], { signal: stop.signal, onProgress });
        return [reply, stop.signal.aborted];"""
    code = (
        "import time\nprogress(0, '')\nend = time.monotonic() + 1\n"
        "while time.monotonic() < end: reply = 'finished'"
    )
    assert run(script, code=code) == ["finished", True]


def test_after_running_out_of_memory_the_engine_goes_on(run):
    greedy = "import numpy\nheld = []\nwhile True: held.append(numpy.empty(2**27, 'u1'))"
    # The last of these lies past 2 GiB, where an address is negative to careless code.
    high = """
import numpy
held = [numpy.empty(2**27, 'u1') for _ in range(20)]
held[-1][-1] = kept['n']
results = held[-1:]
"""
    script = """
        await python("kept['n'] = 42");
        const { kind } = await failure(python(greedy));
        return [kind, new Uint8Array((await engine.call(high)).buffers[0]).at(-1)];"""
    assert run(script, greedy=greedy, high=high) == ["memory", 42]


@pytest.mark.parametrize(
    ("code", "error"), [("1 / 0", "ZeroDivisionError"), ("def f(): f()\nf()", "RecursionError")]
)
def test_a_fault_comes_with_its_traceback(run, code, error):
    failure = run("return failure(python(code));", code=code)
    assert failure["kind"] == "fault"
    assert error in failure["details"]


def test_after_a_crash_a_new_engine_answers(run):
    script = """
        await python("kept['n'] = 42");
        const crashed = failure(python("import os; os.abort()"));
        const after = python("reply = kept");
        return [(await crashed).kind, await after];"""
    assert run(script) == ["crash", {}]


def test_neither_page_nor_worker_can_reach_a_server(run):
    requests = []

    class Recorder(BaseHTTPRequestHandler):
        def do_GET(self):
            requests.append(self.path)
            self.send_response(204)
            self.send_header("Access-Control-Allow-Origin", "*")
            self.end_headers()

    with HTTPServer(("127.0.0.1", 0), Recorder) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        url = f"http://127.0.0.1:{server.server_port}/"
        code = f"import js\nx = js.XMLHttpRequest.new()\nx.open('GET', '{url}', False)\nx.send()"
        script = "return [await failure(fetch(url)), await failure(python(code))];"
        page, worker = run(script, url=url, code=code)
        server.shutdown()
    assert page["name"] == "TypeError"
    assert "NetworkError" in worker["details"]
    assert requests == []


@pytest.mark.parametrize(("part", "damage"), [("package", "missing"), ("interpreter", "cut")])
def test_a_damaged_file_says_that_it_cannot_start(tab, engine, tmp_path, part, damage):
    parts = dict(engine.parts)
    whole = parts.pop(part)
    if damage == "cut":
        parts[part] = whole[: len(whole) // 2]
    visit(tab, write_page(tmp_path / "damaged.html", Engine(parts, "")))
    script = "return [await failure(engine.ready), await failure(python(''))];"
    assert [failure["kind"] for failure in evaluate(tab, script)] == ["start", "start"]


def test_the_notices_cover_what_is_bundled(engine):
    titles = {title.lower() for title in re.findall(r"^==== (\w+)", engine.notices, re.MULTILINE)}
    assert titles >= {"terravane", "pyodide", "python", "emscripten", "numpy", "hacl", "lazy"}


def test_a_download_with_another_hash_is_refused(monkeypatch):
    monkeypatch.setattr(downloads, "_PYODIDE_SHA256", "0" * 64)
    monkeypatch.setattr(
        downloads.subprocess, "run", lambda _, cwd, **__: Path(cwd, "pyodide.tgz").touch()
    )
    with pytest.raises(SystemExit, match="SHA-256"):
        downloads.pyodide_files.__wrapped__()
