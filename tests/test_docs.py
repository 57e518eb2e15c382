"""The manual's examples run, and its generated parts and links are up to date."""

import re
import runpy
import shlex
import shutil
from pathlib import Path

import pytest
from click.testing import CliRunner
from support import ROOT, flat_world

import terravane
from terravane.cli.main import main
from terravane.saves.folders import save_folder

PAGES = {page.name: page for page in (ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md")))}
TEXTS = {name: page.read_text("utf-8") for name, page in PAGES.items()}
EXAMPLES = sorted(
    {
        line.strip()
        for text in TEXTS.values()
        for line in re.findall(
            r"(?:^ *|`|\$ )terravane (worlds\b|[^`\n]*(?: demo|--seed 1\.)[^`\n]*)",
            text,
            re.MULTILINE,
        )
    }
)
# In the order of a page, as one may build on another.
WITH_OWN_FILES = {
    name: lines
    for name, text in TEXTS.items()
    if (
        lines := [
            line
            for line in re.findall(r"(?:^ *|`|\$ )terravane ([^`\n>]*)", text, re.MULTILINE)
            if not line.startswith("app")  # It runs until it is stopped.
            if line.strip() not in EXAMPLES and re.search(r"My_\w*World|--seed(-file)? \S", line)
        ]
    )
}


@pytest.mark.parametrize("name", [name for name, text in TEXTS.items() if "```python" in text])
def test_python_examples_run(name, capsys):
    exec("\n".join(re.findall(r"```python\n(.*?)```", TEXTS[name], re.DOTALL)), {})
    assert capsys.readouterr().out


@pytest.mark.parametrize("line", EXAMPLES)
def test_command_examples_run(line):
    result = CliRunner().invoke(main, shlex.split(line, comments=True), catch_exceptions=False)
    assert result.exit_code in ((0, 3) if line.startswith("leaks") else (0,)), result.output


@pytest.mark.parametrize("name", WITH_OWN_FILES)
def test_examples_with_a_players_own_files_run(name, monkeypatch):
    (folder := save_folder() / "Worlds").mkdir(parents=True)
    monkeypatch.chdir(folder)
    Path("seeds.txt").write_text("1.1.2.436095035\n", "utf-8")
    rock = flat_world(4200, 1200, ground=300, seed="7", dungeon_x=600, format=319)
    terravane.save(rock, "My_Old_World.wld")
    own = rock if name == "aether.md" else terravane.demo_world()
    for _ in range(3):  # Which leaves two backups.
        terravane.save(own.with_header(name="My_World"), "My_World.wld", overwrite=True)
    for earlier in ("My_World.wld.bak", "Monday.wld"):
        shutil.copy("My_World.wld", earlier)
    for line in WITH_OWN_FILES[name]:
        if "--again" in line:
            struck = terravane.start_hardmode(terravane.load("My_World.wld"), random_seed=1)
            terravane.save(struck, "My_World.wld", overwrite=True)
        if "--refill" in line:
            drained = terravane.set_tiles(terravane.add_aether(rock), liquid="none")
            terravane.save(drained, "My_World.wld", overwrite=True)
        # The demo has no Hallow yet.
        test_command_examples_run(line.replace("Hallow Pylon", "Forest Pylon"))


def test_the_command_reference_is_current():
    current = runpy.run_path(ROOT / "docs" / "commands.py")["reference"]()
    assert TEXTS["commands.md"].split() == current.split(), "Run: python docs/commands.py"


def test_the_library_page_names_everything_public():
    assert [name for name in terravane.__all__ if f"`{name}`" not in TEXTS["library.md"]] == []


@pytest.mark.parametrize("name", PAGES)
def test_links_lead_somewhere(name):
    for path, anchor in re.findall(r"\]\((?!https:)([^)#]*)#?([^)]*)\)", TEXTS[name]):
        target = PAGES[name].parent / (path or name)
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings]
