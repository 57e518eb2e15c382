"""Files that another program holds, and names that Windows objects to."""

import os
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import pytest
from specimens import sidecar, specimen
from support import cli, cli_json, windows_only

from terravane import SaveError, WorldFileError, encode, list_backups, load, save
from terravane.saves.finding import locate

pytestmark = windows_only
ORIGINAL = encode(specimen())
SIDECAR = sidecar(np.zeros((12, 40), int))
SHARE_NOTHING, SHARE_READING, SHARE_WRITING_TOO = 0, 1, 3
OR_A_FOLDER = 0x02000000
CLOSE_IT = "If the game or another program has it open, close that and try again."


@pytest.fixture
def path():
    Path("Миры").mkdir()
    Path("Миры/A.wld").write_bytes(ORIGINAL)
    Path("Миры/A.twld").write_bytes(SIDECAR)
    return Path("Миры/A.wld")


@contextmanager
def held(path, sharing):
    """Windows keeps the rule for each handle, so ours shuts us out as another program's would."""
    import _winapi as api

    handle = api.CreateFile(
        str(path), api.GENERIC_READ, sharing, api.NULL, api.OPEN_EXISTING, OR_A_FOLDER, api.NULL
    )
    try:
        yield
    finally:
        api.CloseHandle(handle)


def files_in(folder):
    return {file.name: file.read_bytes() for file in folder.iterdir()}


@pytest.mark.parametrize("sharing", [SHARE_NOTHING, SHARE_READING, SHARE_WRITING_TOO])
def test_a_world_that_is_held_open_is_replaced_only_once_it_is_let_go(path, sharing):
    before = files_in(path.parent)
    with held(path, sharing):
        assert CLOSE_IT in cli("freeze", path, "--in-place", status=1).stderr
    assert files_in(path.parent) == before
    cli("freeze", path, "--in-place")
    assert load(path).frozen


def test_a_world_that_is_held_open_for_reading_can_be_copied(path):
    with held(path, SHARE_READING):
        assert load(cli_json("freeze", path)["output"]).frozen


def test_a_sidecar_that_is_held_open_is_not_taken_for_missing(path):
    with held(path.with_suffix(".twld"), SHARE_NOTHING):
        said = cli("freeze", path, status=1).stderr
    assert "A.twld cannot be read" in said
    assert CLOSE_IT in said


def test_a_held_world_does_not_stop_a_batch(path):
    path.with_name("B.wld").write_bytes(ORIGINAL)
    with held(path, SHARE_READING):
        refused, done = cli_json("freeze", path.parent, "--in-place", status=1)
    assert CLOSE_IT in refused["error"]
    assert load(done["output"]).frozen
    assert path.read_bytes() == ORIGINAL


def test_a_picture_that_is_open_in_a_viewer(path):
    cli("map", path)
    with held("A.png", SHARE_READING):
        assert CLOSE_IT in cli("map", path, status=1).stderr
    assert not list(Path().glob("*.part"))


def test_a_folder_that_cannot_be_read(path):
    with held(path.parent, SHARE_NOTHING), pytest.raises(WorldFileError, match="cannot be read"):
        locate(str(path.parent))


def test_in_place_leaves_only_the_world_and_its_backup_in_any_case_of_letters(path):
    cli("freeze", "миры/a.WLD", "--in-place")
    (backup,) = list_backups(path)
    assert backup.read() == (ORIGINAL, SIDECAR)
    assert len(files_in(path.parent)) == 4
    assert {"A.wld", "A.twld"} < files_in(path.parent).keys()


def test_a_change_is_noticed_under_another_spelling_of_the_path(path):
    world = load(path).with_header(hardmode=True)
    path.write_bytes(encode(specimen(seed=1)))
    with pytest.raises(SaveError, match="has changed since"):
        save(world, str(path.absolute()).upper(), overwrite=True)


@pytest.mark.parametrize("name", ["a?b.wld", "a|b.wld", "NUL", "x" * 300])
def test_a_name_that_windows_forbids(path, name):
    before = files_in(path.parent)
    cli("info", path.parent / name, status=1)
    cli("freeze", path, "-o", path.parent / name, "--overwrite", status=1)
    assert files_in(path.parent) == before


def test_a_drive_that_is_not_there(path):
    drive = next(f"{letter}:" for letter in "QRSTUV" if not os.path.exists(f"{letter}:/"))  # noqa: PTH110
    assert "does not exist" in cli("info", f"{drive}/A.wld", status=1).stderr
    assert "could not be written" in cli("freeze", path, "-o", f"{drive}/A.wld", status=1).stderr


@pytest.mark.parametrize("typed", ['{}"', '"{}\\A.wld"', "{}\\*.wld", "\\\\?\\{}"])
def test_paths_as_the_command_prompt_gives_them(path, typed):
    """It turns a quoted folder's last backslash into a quote, and leaves wildcards alone."""
    (found,) = locate(typed.format(path.parent.absolute()))
    assert found.samefile(path)
