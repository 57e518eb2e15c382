import os
import stat
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import pytest
from filelock import FileLock
from specimens import sidecar, specimen
from support import posix_only

import terravane
from terravane import SaveError, encode, list_backups, load, restore, save

ORIGINAL = encode(specimen())
SIDECAR = sidecar(np.zeros((12, 40), int))
NOBODY = 65534


@pytest.fixture
def path(tmp_path):
    (tmp_path / "start").mkdir()
    (tmp_path / "start" / "A.wld").write_bytes(ORIGINAL)
    (tmp_path / "start" / "A.twld").write_bytes(SIDECAR)
    return tmp_path / "start" / "A.wld"


def edited(path):
    return load(path).with_header(hardmode=True)


def test_a_sidecar_goes_along(path):
    saved = save(edited(path), "B.wld")
    assert load("B.wld").hardmode
    assert (saved.sidecar.read_bytes(), saved.backup) == (SIDECAR, None)


@pytest.mark.parametrize("taken", ["B.wld", "B.twld"])
def test_nothing_is_overwritten_unasked(path, taken):
    Path(taken).write_text("mine")
    with pytest.raises(SaveError, match="already exists"):
        save(edited(path), "B.wld")
    assert Path(taken).read_text() == "mine"


def test_overwriting_makes_dated_backups_that_the_game_ignores(path):
    world = load(path)
    first = save(world.with_header(hardmode=True), path, overwrite=True).backup
    second = save(world.with_header(crimson=True), path, overwrite=True).backup
    assert (first.read_bytes(), load(first).mods.sidecar) == (ORIGINAL, SIDECAR)
    assert load(second).hardmode
    assert {first.suffix, second.suffix} == {".backup"}
    assert list(path.parent.glob("*.wld")) == [path]


def test_another_worlds_sidecar_is_not_left_to_be_laid_over_this_one(path):
    backup = save(specimen(seed=1), path, overwrite=True).backup
    assert load(path).mods is None
    assert load(backup).mods.sidecar == SIDECAR


def test_a_file_that_changed_since_it_was_read_is_left_alone(path):
    world = edited(path)
    path.write_bytes(played := encode(specimen(seed=1)))
    with pytest.raises(SaveError, match="has changed since"):
        save(world, path, overwrite=True)
    assert path.read_bytes() == played


def test_bytes_that_do_not_read_back_are_not_published(path, monkeypatch):
    monkeypatch.setattr("terravane.wld.codec._written", lambda world: (ORIGINAL, {0: 0}))
    with pytest.raises(SaveError, match="read back"):
        encode(edited(path))
    with pytest.raises(SaveError, match="read back"):
        save(edited(path), "B.wld")
    assert [file.name for file in Path().iterdir()] == ["start"]


@posix_only
def test_in_place_keeps_owner_and_mode_and_writes_through_a_link(path):
    path.chmod(0o640)
    if os.geteuid() == 0:
        os.chown(path, NOBODY, NOBODY)
    before = path.stat()
    Path("link.wld").symlink_to(path)
    backup = save(edited("link.wld"), "link.wld", overwrite=True).backup
    assert Path("link.wld").is_symlink()
    assert load(path).hardmode
    for file in (path, backup):
        assert (stat.S_IMODE(file.stat().st_mode), file.stat().st_uid) == (0o640, before.st_uid)


@posix_only
def test_the_sidecar_of_a_linked_world_is_found_beside_its_target(path):
    Path("link.wld").symlink_to(path)
    assert load("link.wld").mods.sidecar == SIDECAR


@pytest.mark.parametrize(("how", "at_least"), [("kill", 80), ("ctrl-c", 80), ("full", 6)])
def test_interrupted_at_any_point_the_world_is_whole(path, how, at_least):
    folder = path.parent.parent
    subprocess.run(
        [sys.executable, Path(__file__).with_name("interrupter.py"), how, folder], check=True
    )
    attempts = list(folder.glob("attempt*"))
    outcomes = {(attempt / "A.wld").read_bytes() for attempt in attempts}
    assert len(attempts) > at_least
    assert outcomes == {ORIGINAL, encode(edited(path))}
    for attempt in attempts:
        assert [file.name for file in attempt.glob("*wld")] in (
            ["A.wld", "A.twld"],
            ["A.twld", "A.wld"],
        )
        assert (attempt / "A.twld").read_bytes() == SIDECAR
        backups = [backup.path for backup in list_backups(attempt / "A.wld")]
        assert all(load(backup).mods and backup.read_bytes() == ORIGINAL for backup in backups)
        assert backups or (attempt / "A.wld").read_bytes() == ORIGINAL
        if how == "full":
            assert not list(attempt.glob("*.part"))


@posix_only
def test_a_write_that_runs_out_of_room_leaves_nothing(path):
    import resource

    world, limits = edited(path), resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (1000, limits[1]))
    try:
        with pytest.raises(SaveError, match="could not be written"):
            save(world, path, overwrite=True)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert path.read_bytes() == ORIGINAL
    assert not list(path.parent.glob("*.part"))


@posix_only
def test_without_permission_there_is_a_clear_error():
    user = os.geteuid()
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "A.wld")
        path.write_bytes(ORIGINAL)
        world = edited(path)
        path.parent.chmod(0o555)
        os.seteuid(user or NOBODY)  # Nothing stops root.
        try:
            with pytest.raises(SaveError, match="Permission denied"):
                save(world, path, overwrite=True)
        finally:
            os.seteuid(user)
        assert (list(path.parent.iterdir()), path.read_bytes()) == ([path], ORIGINAL)


def test_a_read_only_world_is_not_replaced(path):
    path.chmod(0o444)
    with pytest.raises(SaveError, match="read-only"):
        save(edited(path), path, overwrite=True)


def test_a_second_writer_is_turned_away(path):
    with FileLock(path.with_name(".A.wld.lock")), pytest.raises(SaveError, match="Another"):
        save(edited(path), path, overwrite=True)


def test_of_several_at_once_no_edit_is_silently_lost(path):
    script = (
        "import sys, terravane as t; w = t.load(sys.argv[1]); print(flush=True); input();"
        "t.save(w.with_header(**{sys.argv[2]: True}), sys.argv[1], overwrite=True)"
    )
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    flags = ("hardmode", "crimson", "raining")
    writers = [
        subprocess.Popen([sys.executable, "-c", script, path, flag], **pipes) for flag in flags
    ]
    for writer in writers:
        writer.stdout.readline()
    for writer in writers:
        writer.stdin.write(b"\n")
        writer.stdin.flush()
    errors = [writer.communicate()[1] for writer in writers]
    assert sum(b"Another Terravane" in error or b"has changed" in error for error in errors) == 2
    assert [load(path).flag(flag) for flag in flags] == [not error for error in errors]


def test_restoring_keeps_what_it_replaces(path):
    save(edited(path), path, overwrite=True)
    saved = restore(path)
    assert (path.read_bytes(), load(saved.backup).hardmode) == (ORIGINAL, True)
    assert list_backups(path)[0].path == saved.backup


def test_restoring_the_games_backup_over_a_zeroed_save(path):
    older = sidecar(np.ones((12, 40), int))
    path.with_name("A.wld.bak").write_bytes(ORIGINAL)
    path.with_name("A.twld.bak").write_bytes(older)
    path.write_bytes(bytes(500))
    restore(path)
    assert (path.read_bytes(), load(path).mods.sidecar) == (ORIGINAL, older)


def test_a_backup_of_the_games_without_a_sidecar_keeps_todays(path):
    path.with_name("A.wld.bak2").write_bytes(encode(edited(path)))
    restore(path)
    assert load(path).mods.sidecar == SIDECAR


def test_damaged_backups_and_sidecars_are_passed_over(path):
    path.with_name("A.wld.bak").write_bytes(ORIGINAL[:-40])
    with pytest.raises(terravane.RefusedError, match="no backup that can be read"):
        restore(path)
    path.with_name("A.wld.bak2").write_bytes(older := encode(edited(path)))
    path.with_name("A.twld.bak2").write_bytes(SIDECAR[:-5])
    os.utime(path.with_name("A.wld.bak2"), (0, 86400))
    restore(path)
    assert (path.read_bytes(), load(path).mods.sidecar) == (older, SIDECAR)
