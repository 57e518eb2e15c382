"""The report's command, and where its file goes."""

import sys
import tempfile
import webbrowser
from pathlib import Path

import pytest
from pages import Frozen
from support import cli, cli_json, flat_world

import terravane
from terravane.cli import main
from terravane.saves import files, folders

SEED = "1.1.1.1395236827"


def embedded(path):
    return Frozen(Path(path).read_text("utf-8"))


def test_the_command_answers_and_names_the_file():
    output = cli("report", "demo", "--days", 1, "--random-seed", 3).stdout
    assert output.startswith(cli_json("forecast", "demo")["answer"])
    assert "random seed 3" in output
    assert "Report: Demo.html" in output
    assert "After 1 day" in embedded("Demo.html").answer("spread")["headline"]


@pytest.mark.parametrize("name", ["flat.wld", "FLAT.WLD"])
def test_a_world_file_alone_gets_its_report(name):
    Path(name).write_bytes(terravane.encode(flat_world()))
    assert cli_json(name)["output"] == f"{name[:4]}.html"
    assert embedded(f"{name[:4]}.html").world["width"] == 400


def test_a_missing_world_file_is_not_called_a_missing_command():
    assert "No such command" not in cli("missing.wld", status=1).stderr


@pytest.mark.parametrize(
    ("terminal", "options", "opens"),
    [(True, [], True), (False, [], False), (True, ["--no-open"], False), (False, ["--open"], True)],
)
def test_opens_the_page_from_a_terminal(monkeypatch, terminal, options, opens):
    opened = []
    monkeypatch.setattr(webbrowser, "open", opened.append)
    fake = type("Sys", (), {"stdout": type("Stream", (), {"isatty": lambda: terminal})})
    cli("report", "--help")
    monkeypatch.setattr(sys.modules["terravane.cli.commands.report"], "sys", fake)
    terravane.save(flat_world(), "flat.wld")
    cli("report", "flat.wld", *options)
    assert opened == [Path("flat.html").resolve().as_uri()] * opens


def test_replaces_its_own_page_and_no_other():
    terravane.save(flat_world(), "flat.wld")
    cli("report", "flat.wld")
    cli("report", "flat.wld")
    Path("flat.html").write_text("<!doctype html><title>Mine</title>")
    assert "--overwrite" in cli("report", "flat.wld", status=1).stderr
    assert "Mine" in Path("flat.html").read_text()
    cli("report", "flat.wld", "--overwrite")
    assert embedded("flat.html").tabs


def test_goes_elsewhere_when_the_current_folder_takes_no_files(monkeypatch, tmp_path):
    write_file = files.write_file

    def write_unless_here(path, contents, **options):
        with files.as_save_error(path):
            if not path.is_absolute():
                raise PermissionError
        write_file(path, contents, **options)

    monkeypatch.setattr(files, "write_file", write_unless_here)
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    path = terravane.write_report(flat_world()).path
    assert path.parent.parent == tmp_path
    assert embedded(path).tabs
    with pytest.raises(terravane.SaveError):
        terravane.write_report(flat_world(), "chosen.html")


@pytest.mark.parametrize("windows", [True, False])
def test_a_dropped_worlds_page_goes_beside_it(monkeypatch, windows):
    monkeypatch.setattr(main, "_FILES_CAN_BE_DROPPED", windows)
    Path("Worlds").mkdir()
    terravane.save(flat_world(), "Worlds/flat.wld")
    cli(Path("Worlds/flat.wld").resolve())
    assert list(Path().rglob("*.html")) == [Path("Worlds/flat.html" if windows else "flat.html")]


@pytest.mark.parametrize("options", [[], ["--beside-world"]])
def test_the_page_stays_out_of_steam_cloud(monkeypatch, tmp_path, options):
    cloud, local = tmp_path / "userdata/1/105600/remote/worlds", tmp_path / "saves/Worlds"
    for folder in (cloud, local):
        folder.mkdir(parents=True)
    monkeypatch.setattr(folders, "save_folder", lambda: local.parent)
    monkeypatch.chdir(cloud)
    Path("flat.wld").write_bytes(terravane.encode(flat_world()))
    cli("report", "flat.wld", *options)
    assert list(tmp_path.rglob("*.html")) == [local / "flat.html"]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--seed", SEED, "--protect", "spawn"], "A seed does not tell the blocks"),
        (["demo", "--protect", "nowhere"], "is not an area"),
    ],
)
def test_refuses_what_it_cannot_show(arguments, cause):
    assert cause in cli("report", *arguments, status=1).stderr
    assert not list(Path().glob("*.html"))
