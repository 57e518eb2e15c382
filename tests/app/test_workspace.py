"""The app's one call, without a browser."""

import io
import json
import zipfile

import click
import pytest

from terravane.app.hosting import Cancelled
from terravane.app.seed_search import SEARCH_CONTROLS
from terravane.app.tasks import SEED_CONTROLS, TASKS
from terravane.app.workspace import Workspace
from terravane.cli import options as shared
from terravane.cli.main import main
from terravane.saves.archives import zipped

# The app does these in its own way, and not as tasks.
NOT_TASKS = {"app", "map", "report", "worlds", "restore"}
NOT_CONTROLS = {
    *(option.name for option in (*shared.WRITING_OPTIONS, shared.MAP, shared.OVERWRITE)),
    *("as_json", "as_csv", "seeds", "seed_file", "limit"),
    *(control.name for control in SEED_CONTROLS),
}


def commands(group=main, prefix=""):
    context = click.Context(group)
    for name in group.list_commands(context):
        command = group.get_command(context, name)
        if isinstance(command, click.Group):
            yield from commands(command, f"{name} ")
        elif name not in NOT_TASKS:
            yield prefix + name, command


def caller(workspace):
    def call(do, *buffers, progress=lambda *_: None, **request):
        return json.loads(
            workspace.call(json.dumps({"do": do, **request}), [*buffers], progress)[0]
        )

    return call


@pytest.fixture
def call(demo_file):
    call = caller(Workspace())
    call("open_files", demo_file, names=["Home.wld"])
    return call


def purposes(notices):
    return [remedy["purpose"] for notice in notices for remedy in notice["remedies"]]


@pytest.mark.parametrize(("name", "command"), [*commands()], ids=[*dict(commands())])
def test_every_command_is_a_task_with_all_its_options(name, command):
    options = {each.name for each in command.params if isinstance(each, click.Option)}
    controls = SEARCH_CONTROLS if name == "seeds" else TASKS[name].controls
    assert options - NOT_CONTROLS <= {control.name for control in controls}


def damaged_lzma_zip():
    with zipfile.ZipFile(packed := io.BytesIO(), "w", zipfile.ZIP_LZMA) as archive:
        archive.writestr("a.wld", bytes(range(256)))
    return packed.getvalue()[:39] + b"\xff" + packed.getvalue()[40:]  # In the stream's settings.


@pytest.mark.parametrize(
    ("files", "words"),
    [
        ({"a.twld": b""}, "only the mods' half"),
        ({"a.wld": b"", "b.wld": b""}, "files of 2 worlds"),
        ({"a.wld": b"", "b.twld": b""}, "b.twld is not the .twld of a.wld"),
        ({"me.plr": b"x" * 99}, "a player, not a world"),
        ({"a.zip": b"PK"}, "a.zip is damaged"),
        ({"a.zip": damaged_lzma_zip()}, "a.zip is not an ordinary zip"),
        ({"a.zip": zipped({"notes.txt": b""})}, "holds no world"),
        ({"a.zip": zipped({"a.wld": b"", "b/a.wld": b""})}, "holds 2 worlds"),
    ],
)
def test_bad_files_are_named_and_the_open_world_stays(call, files, words):
    assert words in call("open_files", *files.values(), names=[*files])["problem"]["text"]
    assert call("ask", task="freeze", options={})["canApply"]


def test_what_is_applied_is_what_was_previewed(call):
    preview = call("ask", task="hardmode", options={})
    assert call("ask", task="hardmode", options=preview["rolled"]) == preview
    assert "get exactly this again" not in purposes(preview["answer"]["notices"])


def test_applying_follows_its_own_options_and_not_a_stale_preview(call):
    call("ask", task="freeze", options={})
    assert call("apply", task="freeze", options={"undo": True})["problem"]


def test_history_knows_what_is_saved(call):
    def state(*request, **more):
        state = call(*request, **more)["state"]
        return state["edits"], state["undone"], state["isUnsaved"]

    assert state("apply", task="freeze", options={}) == (["Freeze"], [], True)
    assert state("undo") == ([], ["Freeze"], False)
    assert state("redo") == (["Freeze"], [], True)
    assert state("download") == (["Freeze"], [], False)
    assert state("undo") == ([], ["Freeze"], True)
    assert state("apply", task="purify", options={}) == (["Purify"], [], True)


def test_a_cancelled_edit_changes_nothing(call):
    def cancel(fraction, _stage):
        if fraction:
            raise Cancelled

    with pytest.raises(Cancelled):
        call("apply", task="spread", options={"days": 5, "write": True}, progress=cancel)
    assert call("undo")["state"]["undone"] == []


def test_a_seed_is_offered_only_what_a_seed_can_do():
    opened = caller(Workspace())("open_seed", seed="1.1.1.5", options={})
    assert {"forecast", "aether find"} <= (offered := {task["id"] for task in opened["tasks"]})
    assert "purify" not in offered
