"""Times Terravane beside the peer, and rebuilds the tables of docs/performance.md.

python benchmarks/speed.py FOLDER_OF_WORLDS [targets] [commands] [library] [scale]
"""

import compileall
import os
import platform
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from pathlib import Path

import numpy as np
from markdown import DOCS, fill, table
from timing import Run, best_call, best_process, peer
from workloads import COMMANDS, FUNCTIONS, WORLDS, Subject, edit_every_column

import terravane
from terravane.world.tiles import Tiles

REPEATS = 5
_SERVED = (0, 3)  # `leaks` exits with 3 when it finds one.


class Bench:
    def __init__(self, folder: Path, scratch: Path) -> None:
        self.scratch = scratch
        self.subjects = {name: Subject(folder / file, scratch) for name, file in WORLDS.items()}
        self.peer = cache(self._peer)

    def _peer(self, world: str, task: str = "load") -> tuple[Run, float] | None:
        subject = self.subjects[world]
        # The peer reads few other formats, and hangs on some.
        return peer(task, subject.path, REPEATS) if subject.world.format == 279 else None

    def command(self, name: str, subject: Subject, repeats: int = REPEATS) -> Run | None:
        line = COMMANDS[name]
        files = {"{before}": subject.before_path, "{after}": subject.after_path}
        arguments = [files[word]() if word in files else word for word in line.split()]
        program = [sys.executable, "-m", "terravane", *arguments]
        return best_process(program, self.scratch, repeats, _SERVED)


def target_rows(bench: Bench) -> Iterator[list[str]]:
    def row(what: str, ours: float, theirs: float, most: float, unit: str = "s") -> list[str]:
        """`most` is the share of the yardstick that we may take."""
        digits = 3 if unit == "s" else 0
        target = f"{1 / most:.3g}x better" if most < 1 else f"at most {most:g}x"
        ratio = f"{theirs / ours:.1f}x better" if ours <= theirs else f"{ours / theirs:.2f}x"
        figures = (f"{figure:.{digits}f} {unit}" for figure in (ours, theirs))
        return [what, *figures, ratio, target, "yes" if ours <= most * theirs else "**no**"]

    @cache
    def whole(name: str, world: str = "large") -> Run:
        run = bench.command(name, bench.subjects[world])
        assert run is not None, name
        return run

    for world in ("small", "large"):
        path = bench.subjects[world].path
        loading = best_call(lambda path=path: terravane.load(path), 3 * REPEATS)
        yield row(f"`load`, {world}", loading, bench.peer(world)[1], 1 / 10)
        saving = best_call(lambda path=path: edit_every_column(terravane.load(path)), 3 * REPEATS)
        yield row(f"Load, edit and encode, {world}", saving, bench.peer(world, "save")[1], 1 / 60)
    yield row(
        "`info`, small", whole("info", "small").seconds, bench.peer("small")[0].seconds, 1 / 1.5
    )

    bare = bench.peer("large")[0]
    limits = {  # Of time and of memory, in the peer's bare loads of the large world.
        "info": (1 / 3, 1 / 2),
        "forecast --map": (1, 1 / 2),
        "hardmode": (1, 1 / 2),
        "aether find": (1 / 2, None),
        "aether add": (1, 1 / 2),
        "purify": (1, 1),
        "leaks": (1, 1),
        "leaks, jungle": (1, 1),
        "spread": (2, 1),
        "quarantine": (3, 1),
        "quarantine, jungle": (3, 1),
        "spray": (1, 1 / 2),
        "report": (4, None),
    }
    for name, (time, memory) in limits.items():
        yield row(f"`{name}`", whole(name).seconds, bare.seconds, time)
        if memory:
            yield row(f"`{name}`, memory", whole(name).mebibytes, bare.mebibytes, memory, "MiB")
    avoiding = whole("hardmode --avoid").seconds
    yield row("`hardmode --avoid`, beside `hardmode`", avoiding, whole("hardmode").seconds, 2)

    played = bench.subjects["much built"]
    townless = Subject(bench.scratch / "townless.wld", bench.scratch)
    terravane.save(replace(played.before, npcs=(), entities=()), townless.path, overwrite=True)
    with_towns, without = (bench.command("forecast", subject) for subject in (played, townless))
    yield row(
        "`forecast` with 28 NPCs and 7 pylons, beside none", with_towns.seconds, without.seconds, 2
    )

    seeds = [f"1.1.1.{number}" for number in range(5000)]
    replay = best_call(lambda: [terravane.predict_aether(seed) for seed in seeds], 3)
    yield row("`predict_aether`, 5,000 small seeds, beside 1 s", replay, 1, 1)


def targets(bench: Bench) -> str:
    return table(["", "Terravane", "Yardstick", "Ratio", "Target", "Met"], target_rows(bench))


def commands(bench: Bench) -> str:
    def cell(run: Run | None) -> str:
        return f"{run.seconds:.2f} / {run.mebibytes:.0f}" if run else "-"

    loads = (bench.peer(world) for world in WORLDS)
    rows = [["**The peer's bare load**", *(cell(load and load[0]) for load in loads)]]
    for name in COMMANDS:
        rows.append(
            [f"`{name}`", *(cell(bench.command(name, s, 2)) for s in bench.subjects.values())]
        )
    return table(["Seconds / MiB", *WORLDS], rows)


def library(bench: Bench) -> str:
    def cell(name: str, subject: Subject) -> str:
        try:
            return f"{1000 * best_call(lambda: FUNCTIONS[name](subject), 3):.0f}"
        except terravane.TerravaneError:
            return "-"

    loads = (bench.peer(world) for world in WORLDS)
    rows = [["**The peer's load**", *(f"{1000 * load[1]:.0f}" if load else "-" for load in loads)]]
    rows += [[f"`{name}`", *(cell(name, s) for s in bench.subjects.values())] for name in FUNCTIONS]
    return table(["Milliseconds", *WORLDS], rows)


def scale(bench: Bench) -> str:
    large = bench.subjects["large"]
    giant = Subject(bench.scratch / "giant.wld", bench.scratch)
    # Wider and deeper alike: 10 times the tiles, in about the same proportions.
    tiles = large.world.tiles
    grid = np.tile(tiles.grid, (4, 3))[: tiles.width * 10 // 3]
    world = large.world.with_tiles(Tiles(grid, tiles.palette))
    terravane.save(world.with_header(width=len(grid), height=3 * tiles.height), giant.path)
    del grid, world
    rows = []
    for name in COMMANDS:
        one, ten = bench.command(name, large, 2), bench.command(name, giant, 1)
        if one and ten:
            rows.append(
                [
                    f"`{name}`",
                    f"{ten.seconds:.1f}",
                    f"{ten.seconds / one.seconds:.1f}x",
                    f"{ten.mebibytes:,.0f}",
                    f"{ten.mebibytes / one.mebibytes:.1f}x",
                ]
            )
    return table(["", "Seconds", "Of the large world's", "MiB", "Of the large world's"], rows)


def machine() -> str:
    return (
        f"Measured on {os.cpu_count()} {platform.machine()} cores under {platform.system()}, "
        f"with Python {platform.python_version()} and NumPy {np.__version__}."
    )


def main(folder: Path, chosen: list[str]) -> None:
    # An installed package has its bytecode; a checkout may not.
    compileall.compile_dir(Path(terravane.__file__).parent, quiet=1)
    page = DOCS / "performance.md"
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(folder.resolve(), Path(scratch))
        for part in (targets, commands, library, scale):
            if not chosen or part.__name__ in chosen:
                text = part(bench)
                print(text, end="\n\n", flush=True)
                fill(page, part.__name__, text)
    fill(page, "machine", machine())


if __name__ == "__main__":
    if len(sys.argv) < 2:
        raise SystemExit(__doc__)
    main(Path(sys.argv[1]), sys.argv[2:])
