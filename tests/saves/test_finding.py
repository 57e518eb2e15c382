import os
import sys
from datetime import UTC, datetime
from pathlib import Path

import pytest
from specimens import specimen
from support import WINDOWS, cli, cli_json, snapshot

from terravane import WorldFileError, encode, find_worlds, load
from terravane.saves import folders
from terravane.saves.finding import locate
from terravane.wld.container import wrap

linux_only = pytest.mark.skipif(sys.platform != "linux", reason="lays out Linux's folders")
not_on_macos = pytest.mark.skipif(sys.platform == "darwin", reason="lays out other folders")
STEAM = "Steam" if WINDOWS else ".local/share/Steam"
SAVES = "Documents/My Games/Terraria" if WINDOWS else ".local/share/Terraria"
FLATPAK = ".var/app/com.valvesoftware.Steam/.local/share"
PROTON = "games/steamapps/compatdata/105600/pfx/drive_c/users/steamuser"
LOCAL = f"{SAVES}/Worlds"


def put(folder, file, name=None):
    path = Path.home() / folder / file
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(encode(specimen().with_header(name=name or path.stem)))
    return path


@linux_only
def test_every_folder_is_searched_once(tmp_path):
    places = {
        LOCAL: "Terraria",
        ".local/share/Terraria/tModLoader/Worlds": "tModLoader",
        ".local/share/Terraria/ModLoader/Worlds": "tModLoader",
        f"{STEAM}/userdata/11/105600/remote/worlds": "Steam Cloud",
        f"{STEAM}/userdata/22/105600/remote/worlds": "Steam Cloud",
        f"{STEAM}/userdata/22/1281930/remote/ModLoader/Worlds": "tModLoader, Steam Cloud",
        f"{STEAM}/userdata/22/105600/remote/tModLoader/worlds": "tModLoader, Steam Cloud",
        f"{FLATPAK}/Terraria/Worlds": "Terraria",
        f"{FLATPAK}/Steam/userdata/33/105600/remote/worlds": "Steam Cloud",
        f"{PROTON}/Documents/My Games/Terraria/Worlds": "Terraria",
    }
    expected = {put(folder, "A.wld"): source for folder, source in places.items()}
    put(LOCAL, "A.wld.bak")
    home = Path.home()
    (home / STEAM / "steamapps").mkdir()
    (home / STEAM / "steamapps/libraryfolders.vdf").write_text(f'"1" {{ "path"\t"{home}/games" }}')
    (home / ".steam").mkdir()
    (home / ".steam/steam").symlink_to(home / STEAM)
    assert sorted((world.path, world.source) for world in find_worlds()) == sorted(expected.items())


def test_windows_asks_where_documents_is(monkeypatch, tmp_path):
    monkeypatch.setattr("platformdirs.user_documents_path", lambda: tmp_path / "OneDrive" / "Docs")
    monkeypatch.setattr(sys, "platform", "win32")
    assert folders.save_folder() == tmp_path / "OneDrive/Docs/My Games/Terraria"


def test_macos_ignores_xdg_data_home_as_the_game_does(monkeypatch, tmp_path):
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "elsewhere"))
    monkeypatch.setattr(sys, "platform", "darwin")
    assert folders.save_folder() == Path.home() / "Library/Application Support/Terraria"


@linux_only
def test_the_welcome():
    empty = cli().output
    put(LOCAL, "Zeroed.wld").write_bytes(bytes(99))
    put(f"{SAVES}/tModLoader/Worlds", "My_World.wld", "My World")
    for day, path in enumerate(sorted(Path.home().rglob("*.wld")), 1):
        os.utime(path, (0, datetime(2020, 1, day).timestamp()))
    snapshot("welcome", f"{empty}\n{cli().output}".replace(str(Path.home()), "~"))


@not_on_macos
def test_the_copy_of_tmodloaders_cloud_world_goes_to_its_local_worlds():
    path = put(f"{STEAM}/userdata/11/105600/remote/tModLoader/worlds", "A.wld")
    assert Path(cli_json("freeze", path)["output"]).parent.match("Terraria/tModLoader/Worlds")


@not_on_macos
def test_the_list_needs_only_headers_and_survives_a_bad_file():
    path = put(LOCAL, "Cut.wld")
    path.write_bytes(path.read_bytes()[:-300])
    path.with_name("Console.wld").write_bytes(wrap(encode(specimen())))
    path.with_name("Zeroed.wld").write_bytes(bytes(99))
    listed = {Path(world["file"]).stem: world for world in cli_json("worlds")}
    assert (listed["Cut"]["evil"], listed["Console"]["game"]) == ("corruption", "1.4.4.9")
    assert ".wld.bak" in listed["Zeroed"]["error"]
    assert "Cut" in cli().output
    assert "terravane forecast" in cli().output


@not_on_macos
def test_1_4_5_stores_when_a_world_was_last_played():
    stamp = 1 << 62 | 639_000_000_000_000_000
    put(LOCAL, "A.wld").write_bytes(encode(specimen(319).with_header(last_played=stamp)))
    assert find_worlds()[0].last_played.timestamp() == 1_764_403_200


@not_on_macos
def test_a_file_dated_before_1970():
    path = put(LOCAL, "A.wld")
    for file in (path, put(LOCAL, "A.wld.bak")):
        os.utime(file, (0, datetime(1969, 1, 2, tzinfo=UTC).timestamp()))
    assert cli_json("worlds")[0]["error"] is None
    assert "A.wld.bak" in cli("restore", path).output


@not_on_macos
def test_names():
    path = put(LOCAL, "Ünder_Hill.wld", "Ünder Hill!")
    for typed in (
        "ünder hill!",
        "ÜNDER_HILL",
        "ünder hill",
        "Ünder_Hill.wld",
        f'"{path}"',
        f" '{path}' ",
    ):
        assert locate(typed) == [path]
    with pytest.raises(WorldFileError, match='Did you mean "Ünder Hill!"'):
        locate("under hil")
    twin = put(f"{STEAM}/userdata/11/105600/remote/worlds", "Other.wld", "Ünder Hill!")
    with pytest.raises(WorldFileError, match="2 worlds") as error:
        locate("Ünder Hill!")
    assert str(twin) in str(error.value)


@not_on_macos
def test_nothing_new_is_put_in_the_cloud_folder():
    path = put(f"{STEAM}/userdata/11/105600/remote/worlds", "A.wld")
    namesake = put(LOCAL, "A.wld", "Another")
    assert Path(cli_json("freeze", path)["output"]) == Path.home() / LOCAL / "A_frozen.wld"
    cli("freeze", path, "--in-place")
    assert [file.name for file in path.parent.iterdir()] == ["A.wld"]
    assert "no backups" in cli("restore", namesake, status=1).output
    cli("restore", path, 1)
    assert not load(path).frozen
