"""Many worlds at once: what is taken, what is said, and stopping halfway."""

import json
import os
import signal
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import pytest
from specimens import specimen
from support import WINDOWS, cli, cli_json, flat_world, posix_only
from windows_console import OWN_CONSOLE, press_ctrl_c

from terravane import Block, Box, encode, load, save, set_tiles
from terravane.cli import workers

KILL = getattr(signal, "SIGKILL", signal.SIGTERM)
PATIENCE = 200  # Seconds. Only a failing test waits so long.


def put(path, world=None):
    Path(path).parent.mkdir(exist_ok=True)
    return save(world or specimen().with_header(name=Path(path).stem), path).path


def newer_format():
    return (400).to_bytes(4, "little") + encode(specimen(329))[4:]


def pid_of(name):
    deadline = time.monotonic() + PATIENCE
    while not Path(f"{name}.pid").exists():
        assert time.monotonic() < deadline
        time.sleep(0.01)
    return int(Path(f"{name}.pid").read_text())


@pytest.fixture
def batch():
    """Starts a batch on worlds of these names, and waits until both its workers have stalled."""
    started = []

    def start(*names, options=(), method=workers.START_METHOD):
        script = Path(__file__).with_name("stalling.py")
        files = [put(f"{name}.wld") for name in names]
        process = subprocess.Popen(
            [sys.executable, script, method, *files, "--in-place", *options],
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            encoding="utf-8",
            start_new_session=True,
            **OWN_CONSOLE,
        )
        started.append(process)
        for name in names[1:3]:
            pid_of(name)
        return process

    yield start
    for process in started:
        process.kill()
        with suppress(subprocess.TimeoutExpired):
            process.communicate(timeout=1)


def ended(process):
    """Its output. The pipes close only when its workers have gone as well."""
    said, errors = process.communicate(timeout=PATIENCE)
    assert "Traceback" not in errors
    assert not list(Path().glob(".terravane-*"))
    return said


def frozen():
    return sorted(path.stem for path in Path().glob("*.wld") if load(path).frozen)


def ctrl_c(process):
    if WINDOWS:
        press_ctrl_c(process)
    else:
        os.killpg(process.pid, signal.SIGINT)


def terminate_all(process):
    os.killpg(process.pid, signal.SIGTERM)


@pytest.mark.parametrize(
    ("stop", "status", "method"),
    [
        (ctrl_c, 130, workers.START_METHOD),
        pytest.param(subprocess.Popen.terminate, 143, "fork", marks=posix_only),
        pytest.param(terminate_all, 143, "spawn", marks=posix_only),
    ],
)
def test_a_stopped_batch_stops_its_workers_and_lists_what_it_changed(batch, stop, status, method):
    process = batch("done", "thinking1", "thinking2", "later", method=method)
    stop(process)
    row, *_, last = ended(process).splitlines()
    assert process.returncode == status
    assert row.startswith("done.wld")
    assert "Backup:" in row
    assert last == "Stopped, with 3 worlds not done and not changed."
    assert frozen() == ["done"]


def test_a_world_that_is_being_written_is_finished_and_listed(batch):
    process = batch("done", "thinking", "writing", "later", options=["--json"])
    ctrl_c(process)
    time.sleep(0.3)  # For the stop to be noticed while the write is held up.
    Path("go").touch()
    listed = {entry["file"]: "error" not in entry for entry in json.loads(ended(process))}
    assert listed == {
        "done.wld": True,
        "thinking.wld": False,
        "writing.wld": True,
        "later.wld": False,
    }
    assert frozen() == ["done", "writing"]


@pytest.mark.parametrize("victim", ["thinking", "written"])
def test_when_a_worker_dies_the_rest_stop_and_what_it_wrote_is_listed(batch, victim):
    process = batch("done", victim, "thinking2", "later", options=["--json"])
    os.kill(pid_of(victim), KILL)
    done, died, *rest = json.loads(ended(process))
    assert process.returncode == 1
    assert done["backup"]
    assert "was killed" in died["error"]
    assert all("stopped before" in entry["error"] for entry in rest)
    assert ["done", *(Path(file).stem for file in died["written"])] == frozen()
    assert len(died["written"]) == (victim == "written")


def test_workers_do_not_outlive_a_killed_command(batch):
    process = batch("done", "thinking1", "thinking2", "later")
    os.kill(pid_of("command"), KILL)
    ended(process)
    assert frozen() == ["done"]


def test_a_folder_does_not_give_an_edit_our_own_copies_unless_they_are_named():
    put("w/A.wld")
    put("w/My_base_(old).wld", specimen().with_header(name="My base (old)"))
    put("w/Lake_frozen.wld", specimen().with_header(name="Lake frozen"))
    for _ in range(3):
        said = cli("freeze", "w").output
    assert len(list(Path("w").iterdir())) == 3 + 3 * 3
    assert "Left out, as Terravane's own copies: A_frozen.wld, A_frozen_2.wld" in said
    named = cli_json("freeze", "w", "w/A_frozen_2.wld", "--dry-run")
    files = [Path(entry["file"]).name for entry in named]
    assert files == ["A.wld", "Lake_frozen.wld", "My_base_(old).wld", "A_frozen_2.wld"]
    assert len(cli_json("freeze", "w/A*.wld", "--dry-run")) == 4
    assert len(cli_json("info", "w")) == 3 + 3 * 3


def test_a_folder_of_nothing_but_copies_says_so():
    cli("freeze", original := put("w/A.wld"))
    original.unlink()
    assert "A_frozen.wld" in cli("freeze", "w", status=1).stderr


@pytest.mark.parametrize(
    ("command", "key"), [("map", "map"), ("report --days 0 --no-open", "output")]
)
def test_worlds_of_one_name_get_a_file_each(command, key):
    for path in ("a/World.wld", "b/world.wld", "b/World_2.wld"):
        put(path)
    written = [Path(entry[key]) for entry in cli_json(*command.split(), "a", "b/world.wld", "b")]
    assert [path.stem for path in written] == ["World", "world_3", "World_2"]
    assert all(path.exists() for path in written)


def test_pages_beside_their_worlds_keep_their_names():
    put("a/World.wld")
    put("b/World.wld")
    cli("report", "a", "b", "--days", 0, "--beside-world")
    assert [path.name for path in Path().rglob("*.html")] == ["World.html"] * 2


def test_a_bad_file_does_not_hide_a_leak():
    world = flat_world(hardmode=True)
    put("w/Sealed.wld", world)
    Path("w/Bad.wld").write_bytes(b"junk")
    arguments = ("leaks", "w", "--protect", "150,90 to 250,150")
    cli(*arguments, status=1)
    put("w/Leaky.wld", set_tiles(world, Box(100, 120, 104, 124), block=Block.EBONSTONE))
    assert "Error" in cli(*arguments, status=3).output


@pytest.mark.parametrize("method", sorted({"spawn", workers.START_METHOD}))
def test_each_worlds_warnings_stand_once_under_its_row(method, monkeypatch, capfd):
    monkeypatch.setattr(workers, "START_METHOD", method)
    Path("new.wld").write_bytes(newer_format())
    put("modded.wld").with_suffix(".twld").write_bytes(bytes(50))
    said = cli("freeze", "new.wld", "modded.wld", put("plain.wld"), "--dry-run").output
    starts = [line[:22] for line in said.splitlines()]
    assert [start.split(".wld")[0] for start in starts[:5]] == [
        "new",
        "  This world's format,",
        "modded",
        "  This modded world's ",
        "plain",
    ]
    assert said.count("format, 400") == 1
    assert capfd.readouterr().err == ""
