import os
import re
import sys
from pathlib import Path

import pytest
from hypothesis import settings

import terravane

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=50, database=None)
settings.load_profile("seeded")


def pytest_sessionstart(session):
    """A stale binary wins over its source without a word, so stop before testing one."""
    package = Path(terravane.__file__).parent
    if "site-packages" in package.parts:
        return
    for source in package.rglob("*_kernel.py"):
        imported = re.findall(r"cython\.cimports\.terravane\.([\w.]+)", source.read_text("utf-8"))
        headers = [package.joinpath(*module.split(".")) for module in imported]
        inputs = [source, *(path.with_suffix(".pxd") for path in (source, *headers))]
        newest = max(path.stat().st_mtime for path in inputs if path.exists())
        binaries = [
            p for p in source.parent.glob(f"{source.stem}.*") if p.suffix in (".so", ".pyd")
        ]
        if not binaries or min(path.stat().st_mtime for path in binaries) < newest:
            pytest.exit(
                f"{source.name} has changed since it was compiled. Run: pip install -e .", 1
            )


@pytest.fixture(autouse=True)
def _own_folders(tmp_path, monkeypatch):
    """No test sees the real home folder or writes into the checkout."""
    for variable in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(variable, os.fspath(tmp_path / "home"))
    monkeypatch.delenv("XDG_DATA_HOME", raising=False)
    if sys.platform == "win32":  # There the system is asked, whatever the variables say.
        monkeypatch.setattr("platformdirs.user_documents_path", lambda: Path.home() / "Documents")
        monkeypatch.setattr(
            "terravane.saves.folders._steam_folders", lambda: [Path.home() / "Steam"]
        )
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="session")
def chromium():
    """One browser for every test that needs it."""
    from browsers import CHROMIUM, launched_chromium

    if not CHROMIUM and not os.environ.get("CI"):
        pytest.skip("needs Chromium on the PATH")
    with launched_chromium() as browser:
        yield browser
