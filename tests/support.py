"""What the tests share: real worlds, tiny drawn ones, and the command line."""

import json
import os
import sys
from dataclasses import replace
from functools import lru_cache
from pathlib import Path

import numpy as np
import pytest
from click.testing import CliRunner

import terravane
from terravane.cli.main import main
from terravane.wld.blank import new_world
from terravane.world.records import Mods
from terravane.world.tile import RECORD, Tile
from terravane.world.tiles import Tiles

ROOT = Path(__file__).parent.parent
REAL_WORLDS = Path(os.environ.get("TERRAVANE_WORLDS", ROOT.parent / "shared" / "worlds")).resolve()
_EXPECTED_FILE = REAL_WORLDS / "expected.json"
EXPECTED = json.loads(_EXPECTED_FILE.read_bytes()) if _EXPECTED_FILE.exists() else {}

needs_real_worlds = pytest.mark.skipif(
    not EXPECTED and "TERRAVANE_WORLDS" not in os.environ,
    reason="needs real worlds: set TERRAVANE_WORLDS to their folder",
)

CASES = REAL_WORLDS.parent / "cases"

TERRAVANE = [sys.executable, "-m", "terravane"]
WINDOWS = sys.platform == "win32"
windows_only = pytest.mark.skipif(not WINDOWS, reason="needs Windows: .ci/windows runs it in Wine")
posix_only = pytest.mark.skipif(WINDOWS, reason="needs POSIX signals, links, modes or limits")


def real_names(keep=lambda facts: True):
    """The readable real worlds whose facts pass `keep`, for parametrising."""
    return [name for name, facts in EXPECTED.items() if "width" in facts and keep(facts)]


@lru_cache(maxsize=8)
def real_world(name):
    return terravane.load(REAL_WORLDS / name)


@lru_cache(maxsize=4)
def case(name):
    """One of the files beside the real worlds, each of which has a known right answer."""
    return terravane.load(CASES / name)


def without_mods_land(world):
    """A real modded world whose .twld is not to be had, as if that held no blocks or walls."""
    return replace(world, mods=Mods((), True, b"")) if world.sidecar_problem else world


def flat_world(width=400, height=300, *, ground=100, block=terravane.Block.STONE, **header):
    """Sky over one kind of block."""
    draft = Tiles.empty(width, height).draft()
    draft.set(terravane.Box(0, ground, width, height), block=block)
    return new_world(draft.finish(), **{"world_surface": float(ground + 20), **header})


def drawn(picture, key, world=None, at=(0, 0)):
    """A world with a text picture in it. `key` gives each letter's Tile or block; "." is air."""
    rows = picture.split()
    world = world or new_world(Tiles.empty(at[0] + len(rows[0]), at[1] + len(rows)))
    tiles = {".": Tile()} | {k: v if isinstance(v, Tile) else Tile(v) for k, v in key.items()}
    cells = [(x, y, tiles[letter]) for y, row in enumerate(rows) for x, letter in enumerate(row)]
    xs, ys, records = zip(*cells, strict=True)
    draft = world.tiles.draft()
    draft.put(np.int32(xs) + at[0], np.int32(ys) + at[1], np.array(list(records), RECORD))
    return world.with_tiles(draft.finish())


def cli(*arguments, status=0, stdin=None):
    """Runs the command line in this process, and checks its exit status."""
    result = CliRunner().invoke(main, list(map(str, arguments)), stdin, catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result


def cli_json(*arguments, status=0):
    return json.loads(cli(*arguments, "--json", status=status).stdout)


def changed_in(changes, box):
    return int(box.holds_each(*changes.cells).sum())


def snapshot(name, text):
    """Compares words with their reviewed copy. UPDATE_SNAPSHOTS=1 rewrites that."""
    path = ROOT / "tests" / "snapshots" / f"{name}.txt"
    if os.environ.get("UPDATE_SNAPSHOTS"):
        path.parent.mkdir(exist_ok=True)
        path.write_text(text, "utf-8", newline="\n")
    assert text == path.read_text("utf-8")
