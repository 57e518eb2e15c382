"""Other scripts than the code page's, on the screen and redirected."""

import csv
import io
import subprocess
from pathlib import Path

import pytest
from specimens import specimen
from support import TERRAVANE, windows_only
from windows_console import shown_by

from terravane import save

pytestmark = windows_only
NAME = "Мир Ωμέγα é"


@pytest.fixture(autouse=True)
def _as_python_comes(monkeypatch):
    for variable in ("PYTHONIOENCODING", "PYTHONUTF8"):
        monkeypatch.delenv(variable, raising=False)


def test_the_console_shows_any_script_whatever_its_code_page():
    save(specimen().with_header(name=NAME), "Мир.wld")
    assert shown_by(*TERRAVANE, "info", "Мир.wld").startswith(NAME)


def test_redirected_text_keeps_any_script():
    save(specimen(), "世界.wld")
    run = subprocess.run([*TERRAVANE, "freeze", "世界.wld"], capture_output=True, check=True)
    assert "世界_frozen.wld" in run.stdout.decode()


def test_redirected_csv_is_what_excel_reads():
    seeds = [f"1.1.1.{NAME}", "1.1.1.世界"]
    with Path("seeds.csv").open("wb") as file:
        command = [*TERRAVANE, "aether", "find", "--seed", *seeds, "--csv"]
        subprocess.run(command, stdout=file, check=True)
    written = Path("seeds.csv").read_bytes()
    assert written.startswith(b"\xef\xbb\xbfseed,")
    assert written.count(b"\r\n") == written.count(b"\r") == written.count(b"\n") == 3
    assert [
        row["seed"] for row in csv.DictReader(io.StringIO(written.decode("utf-8-sig")))
    ] == seeds
