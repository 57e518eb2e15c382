"""Saving an edit as a copy, to a path or in place."""

import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from specimens import sidecar, specimen
from support import cli, snapshot

from terravane import RefusedError, SaveError, decode, encode, load, plan_freeze, save_plan
from terravane.notices import warning
from terravane.saves import plans, writing
from terravane.saves.naming import name_copy

WLD, TWLD = encode(specimen().with_header(name="Home")), sidecar(np.ones((12, 40), int))


@pytest.fixture
def plan():
    Path("A.wld").write_bytes(WLD)
    Path("A.twld").write_bytes(TWLD)
    return plan_freeze(load("A.wld"))


def test_the_three_places(plan):
    copy, elsewhere = save_plan(plan), save_plan(plan, "B.wld")
    assert (copy.path.name, copy.name, copy.is_copy) == ("A_frozen.wld", "Home (frozen)", True)
    assert (load(elsewhere.path).name, elsewhere.is_copy) == ("Home", False)
    with pytest.raises(SaveError, match="pass overwrite=True"):
        save_plan(plan, "B.wld")
    assert save_plan(plan, in_place=True).backup.read_bytes() == WLD
    assert save_plan(plan_freeze(load("A.wld"))) is None


def test_a_refused_plan_is_not_written(plan):
    with pytest.raises(RefusedError, match="No"):
        save_plan(replace(plan, after=replace(plan.after, refusal=warning("No."))))
    assert len(list(Path().iterdir())) == 2


def test_what_is_said_of_each(plan):
    ways = ([], ["--dry-run"], ["-o", "B.wld"], ["-o", "B.wld"], ["--in-place"])
    statuses = (0, 0, 0, 1, 0)
    said = "\n".join(
        cli("freeze", "A.wld", *way, status=status).output.split("\n\n")[-1]
        for way, status in zip(ways, statuses, strict=True)
    )
    (backup,) = Path().glob("A.wld.*")
    own_folder = str(Path.cwd() / "A")[:-1]
    said = said.replace(backup.name, "A.wld.DATE.backup").replace(own_folder, "")
    snapshot("saving", said.replace('"A.wld"', "A.wld"))


@pytest.mark.parametrize("step", ["is_taken", "refuse_existing", "staged", "write_file", "publish"])
def test_two_edits_at_once_make_two_whole_copies(plan, step):
    """The second runs from start to end just after, or before, one step of the first."""
    module = plans if step == "is_taken" else writing
    original, saved = getattr(module, step), []

    def overtaken(*args, **options):
        monkeypatch.undo()
        is_check = step in ("is_taken", "refuse_existing")
        result = original(*args, **options) if is_check else None
        saved.append(save_plan(plan))
        return result if is_check else original(*args, **options)

    with pytest.MonkeyPatch.context() as monkeypatch:
        monkeypatch.setattr(module, step, overtaken)
        saved.append(save_plan(plan))
    assert {each.path.name for each in saved} == {"A_frozen.wld", "A_frozen_2.wld"}
    for each in saved:
        assert (load(each.path).name, load(each.path).mods.sidecar) == (each.name, TWLD)


def test_a_copy_can_be_had_without_any_file():
    copy = name_copy(decode(WLD, TWLD), "purified", original="My_World.wld")
    assert (copy.file_name, copy.sidecar_name) == (
        "My_World_purified.wld",
        "My_World_purified.twld",
    )
    assert (copy.world.name, copy.world.mods.sidecar) == ("Home (purified)", TWLD)
    assert copy.world.mods.cells_known
    script = (
        "import sys; sys.modules.update(platformdirs=None, filelock=None, click=None);"
        "import terravane.saves.naming, terravane.answers.saving"
    )
    subprocess.run([sys.executable, "-c", script], check=True)


def test_bytes_are_read_back_once_for_a_save(plan, monkeypatch):
    checks = []
    monkeypatch.setattr("terravane.wld.codec.reads_back_as", lambda *both: checks.append(both) or 1)
    save_plan(plan)
    assert len(checks) == 1
