"""Whose backups are found, which are refused, and a restore that is cut off."""

import os
import subprocess
import sys
from datetime import datetime
from pathlib import Path
from zipfile import ZipFile

import numpy as np
import pytest
from specimens import sidecar, specimen
from support import cli, cli_json, snapshot

from terravane import RefusedError, SaveError, WorldFileError, encode, list_backups, load, restore

WORLD = specimen().with_header(name="Home")
TODAY = encode(WORLD.with_header(hardmode=True)), sidecar(np.zeros((12, 40), int))
EARLIER = encode(WORLD), sidecar(np.ones((12, 40), int))
STRANGER = encode(specimen(seed=1).with_header(name="Stranger"))
PATH = Path("A.wld")
# Ends the process, with no chance to tidy up, just before the world's file is replaced.
KILLED_RESTORE = """
import os, sys, terravane
sys.addaudithook(
    lambda event, args: event == "os.rename" and str(args[1]).endswith("A.wld") and os._exit(9)
)
terravane.restore("A.wld")
"""


def put(name, wld, twld=None, day=1):
    Path(name).write_bytes(wld)
    os.utime(name, (0, datetime(2020, 1, day, 12).timestamp()))
    if twld:
        Path(name.replace(".wld", ".twld")).write_bytes(twld)


def pair():
    twld = Path("A.twld")
    return PATH.read_bytes(), twld.read_bytes() if twld.exists() else None


def archive(name, day):
    Path("Backups").mkdir(exist_ok=True)
    with ZipFile(path := Path("Backups", f"2020-01-0{day}-{name}.zip"), "w") as packed:
        packed.writestr(f"{name}.wld", EARLIER[0])
        packed.writestr(f"{name}.twld", EARLIER[1])
    put(str(path), path.read_bytes(), day=day)
    return path


@pytest.fixture(autouse=True)
def _today(_own_folders):
    put("A.wld", *TODAY)


def test_the_backups_of_every_tool_are_listed():
    put("A.wld.bak", *EARLIER, day=7)
    put("A.wld.bak9", STRANGER, day=6)
    put("A.wld.TEdit", EARLIER[0], day=5)
    put("A.wld.20200104120000.TEdit", EARLIER[0][:-9], day=4)
    put("A.wld.2020-01-03_12-00-00.backup", *TODAY, day=3)
    archive("A", day=2)
    archive("Not-A", day=2)
    put("Backups/2020-01-01-A.zip", b"PK and no more")
    snapshot("restore-list", cli("restore", PATH).output)
    by_the_game = [backup["by_the_game"] for backup in cli_json("restore", PATH)["backups"]]
    assert by_the_game == [True, True, False, False, False, True, True]


def test_tmodloaders_archive_brings_both_files_back():
    assert cli_json("restore", archive("A", day=2))["backup"]
    assert pair() == EARLIER


def test_tedits_backup_keeps_todays_sidecar():
    put("A.wld.TEdit", EARLIER[0])
    assert "today's was kept" in cli("restore", "A.wld.TEdit").output
    assert pair() == (EARLIER[0], TODAY[1])


def test_another_worlds_backup_is_refused_unless_it_is_meant():
    put("A.wld.bak", STRANGER)
    with pytest.raises(RefusedError, match='another world, "Stranger"'):
        restore(PATH)
    for how in (["1"], ["--latest"], ["1", "--dry-run"]):
        assert "add --other-world" in cli("restore", PATH, *how, status=1).stderr
    assert pair() == TODAY
    cli("restore", PATH, 1, "--other-world")
    assert pair() == (STRANGER, None)


def test_two_worlds_of_one_seed_are_told_apart_and_a_new_name_makes_no_other_world():
    put("A.wld.bak", encode(WORLD.with_header(guid=bytes(range(16)))), day=2)
    put("A.wld.bak2", encode(WORLD.with_header(name="Renamed")))
    assert [backup.of_another_world for backup in list_backups(PATH)] == [True, False]


@pytest.mark.parametrize("damaged", [bytes(500), TODAY[0][:900], TODAY[0][:-3]], ids=range(3))
def test_a_damaged_worlds_error_points_to_restore(damaged):
    PATH.write_bytes(damaged)
    assert "use `terravane restore A.wld`" in cli("info", PATH, status=1).stderr
    with pytest.raises(WorldFileError) as error:
        load(PATH)
    assert "terravane" not in str(error.value)


@pytest.mark.parametrize("twld", [EARLIER[1], None], ids=["another .twld", "none"])
def test_a_restore_killed_between_its_renames_is_noticed_and_put_right(twld):
    put("A.wld.2020-01-01_12-00-00.backup", EARLIER[0], twld)
    assert subprocess.run([sys.executable, "-c", KILLED_RESTORE], check=False).returncode == 9
    assert pair() == (TODAY[0], twld)
    assert "`terravane restore A.wld --latest`" in cli("info", PATH, status=1).stderr
    assert "do not belong together" in cli("restore", PATH).output
    cli("restore", PATH, "--latest")
    assert pair() == TODAY
    assert load(PATH).hardmode
    assert [backup.read() for backup in list_backups(PATH)] == [TODAY, (EARLIER[0], twld)]
    assert not list(Path().glob("*.unfinished"))


@pytest.mark.parametrize("held", ["A.wld", "A.twld"])
def test_a_file_that_another_program_holds_open_loses_nothing(held, monkeypatch):
    put("A.wld.bak", *EARLIER)
    replace = Path.replace
    if os.name != "nt":  # Only Windows minds.

        def unless_held(path, target):
            if target.name == held:
                raise PermissionError(13, "Access is denied")
            return replace(path, target)

        monkeypatch.setattr(Path, "replace", unless_held)
    with Path(held).open("rb"), pytest.raises(SaveError, match="Nothing was changed") as error:
        restore(PATH)
    assert ("has it open" in str(error.value)) == (os.name == "nt")
    assert pair() == TODAY
    assert not [*Path().glob("*.part"), *Path().glob("*.unfinished")]
    monkeypatch.setattr(Path, "replace", replace)
    restore(PATH)
    assert pair() == EARLIER
