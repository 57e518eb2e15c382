"""Asking the system where Documents and Steam are."""

import json
import os
import subprocess
from pathlib import Path

import pytest
from specimens import specimen
from support import TERRAVANE

from terravane import load, save

pytestmark = pytest.mark.skipif(
    "TERRAVANE_THROWAWAY_WINDOWS" not in os.environ,
    reason="changes the registry, so runs only in the Windows that .ci/windows makes",
)
USER_FOLDERS = r"Software\Microsoft\Windows\CurrentVersion\Explorer\User Shell Folders"


@pytest.fixture
def register():
    import winreg

    before = []

    def set_value(key_name, name, value):
        key = winreg.CreateKey(winreg.HKEY_CURRENT_USER, key_name)
        before.append((key, name))
        winreg.SetValueEx(key, name, 0, winreg.REG_EXPAND_SZ, value)

    yield set_value
    for key, name in before:
        winreg.DeleteValue(key, name)


def put(folder, name):
    folder.mkdir(parents=True)
    return save(specimen().with_header(name=name), folder / f"{name}.wld").path


def terravane(*arguments):
    """In a process of its own, for which no folder has been replaced."""
    return json.loads(subprocess.check_output([*TERRAVANE, *arguments, "--json"]))


def test_documents_in_onedrive_and_steam_elsewhere(register, tmp_path):
    documents, steam = tmp_path / "OneDrive - 学校/Документы", tmp_path / "Игры/Steam"
    saves = documents / "My Games/Terraria"
    expected = {
        put(saves / "Worlds", "Дом"): "Terraria",
        put(saves / "tModLoader/Worlds", "Моды"): "tModLoader",
        put(steam / "userdata/11/105600/remote/worlds", "Облако"): "Steam Cloud",
    }
    put(Path.home() / "Documents/My Games/Terraria/Worlds", "Left behind")
    register(USER_FOLDERS, "Personal", str(documents))
    register(r"Software\Valve\Steam", "SteamPath", steam.as_posix().lower())  # As Steam writes it.
    assert {Path(world["file"]): world["source"] for world in terravane("worlds")} == expected
    copy = Path(terravane("freeze", "облако")["output"])
    assert copy == saves / "Worlds/Облако_frozen.wld"
    assert load(copy).frozen
