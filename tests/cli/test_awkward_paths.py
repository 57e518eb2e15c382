"""Folders, links and names that the system itself objects to."""

import os
import tempfile
from pathlib import Path

import pytest
from specimens import specimen
from support import cli, cli_json, posix_only

from terravane import WorldFileError, encode, load
from terravane.saves.finding import locate

pytestmark = posix_only
NOBODY = 65534


@pytest.mark.parametrize("mode", [0o000, 0o444])
def test_a_folder_that_cannot_be_read(mode):
    user = os.geteuid()
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "A.wld").write_bytes(encode(specimen()))
        Path(folder).chmod(mode)
        os.seteuid(user or NOBODY)  # Nothing stops root.
        try:
            for typed in (folder, f"{folder}/A.wld"):
                with pytest.raises(WorldFileError, match="cannot be read: Permission denied"):
                    load(*locate(typed))
        finally:
            os.seteuid(user)


def test_a_link_to_itself():
    Path("loop.wld").symlink_to("loop.wld")
    Path("A.wld").write_bytes(encode(specimen()))
    assert "symbolic links" in cli("info", "loop.wld", status=1).stderr
    assert "no backups" in cli("restore", "loop.wld", status=1).stderr
    assert ["error" in each for each in cli_json("freeze", "loop.wld", "A.wld", status=1)] == [1, 0]
    for output in ("loop.wld", "loop.wld/B.wld"):
        assert "loop.wld" in cli("freeze", "A.wld", "-o", output, "--overwrite", status=1).stderr


@pytest.mark.parametrize("stem", ["x" * 245, "x" * 251, "界" * 83], ids=range(3))
def test_a_name_at_the_limit(stem):
    path = Path(f"{stem}.wld")
    path.write_bytes(contents := encode(specimen()))
    cli("map", path)
    copy = cli_json("freeze", path)["output"]
    cli("freeze", copy, "--undo", "--in-place")
    assert "too long. Nothing was changed" in cli("freeze", path, "--in-place", status=1).stderr
    assert "no backups" in cli("restore", path, status=1).stderr
    assert "too long" in cli("freeze", path, "-o", f"{stem * 2}.wld", status=1).stderr
    assert path.read_bytes() == contents
